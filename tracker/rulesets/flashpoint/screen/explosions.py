"""Setting up a shot at a cube."""

from collections.abc import Sequence

from tracker.controls.actions import Composer
from tracker.controls.draft import (
    switch_chip,
)
from tracker.controls.parts import Chip, Field, Part
from tracker.controls.targeting import pick_target
from tracker.engine.copying import replace
from tracker.engine.story import Span, count, percent
from tracker.rulesets.flashpoint.rules.cubes import cube_of
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.keywords import handling_of, with_reminders
from tracker.rulesets.flashpoint.rules.state import Arm, Match, Model
from tracker.rulesets.flashpoint.screen.attacks import gun_parts, level_menu
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft


def compose_explosion(
    fight: Match, actor: Model, draft: FlashpointDraft, shot: ShootCube, guns: Sequence[Arm]
) -> Composer:
    """`shot` has its weapon and how it is paid for. The draft says where it goes."""
    target = pick_target(fight, actor, draft)
    if actor.at:
        shot, where = _on_the_board(fight, draft, shot, target)
        ready = shot.to is not None
    else:
        caught, ticks = tick_who_is_in_the_cube(fight, actor, draft)
        shot = shot.model_copy(update={"in_cube": caught})
        where = ticks if caught else (*ticks, switch_chip("empty", "Nobody", on=draft.empty))
        ready = bool(caught) or draft.empty
    composer = lay_out_explosion(fight, actor, draft, shot, guns, where, featured=target, ready=ready)
    return replace(composer, picks_space=bool(actor.at))


def _on_the_board(
    fight: Match, draft: FlashpointDraft, shot: ShootCube, target: Model | None
) -> tuple[ShootCube, tuple[Part, ...]]:
    """The shot, aimed at the tapped cube or else at the target's, and the parts that say who is there."""
    tapped = bool(draft.space and not draft.target and fight.map and fight.map.holds(draft.space))
    there = sorted(
        (m for m in fight.combatants if m.able and m.at == draft.space), key=lambda m: m.id != draft.selected
    )
    level = next((m.level for m in there), 0) if draft.cube_level is None else draft.cube_level
    if tapped:
        shot = shot.model_copy(update={"to": draft.space, "level": level})
    elif target:
        shot = shot.model_copy(update={"to": target.at, "level": target.level})
    if shot.to is None:
        return shot, (Span("Tap a cube or a token."),)
    names = Span(", ".join(model.called for model in shot.aimed_at(fight)) or "Nobody")
    return shot, (names, level_menu("At level", "cube_level", level)) if tapped else (names,)


def tick_who_is_in_the_cube(
    fight: Match, actor: Model, draft: FlashpointDraft
) -> tuple[tuple[str, ...], tuple[Chip, ...]]:
    """For a table without a board: the ids of those who are ticked, and a chip for each model, enemies first."""
    standing = sorted((model for model in fight.combatants if model.able), key=lambda model: model.side == actor.side)
    caught = tuple(model.id for model in standing if draft.is_in_cube(model.id))
    return caught, tuple(switch_chip(draft.in_cube_field(m.id), m.called, on=m.id in caught) for m in standing)


def lay_out_explosion(
    fight: Match,
    actor: Model,
    draft: FlashpointDraft,
    shot: ShootCube,
    guns: Sequence[Arm],
    where: tuple[Part, ...],
    *,
    featured: Model | None = None,
    ready: bool = True,
) -> Composer:
    """Finishes a shot that has its weapon and its cube. If `featured` is caught, its odds are the ones shown in full."""
    gun = next(gun for gun in guns if gun.id == shot.weapon)
    handling = handling_of(fight, gun)
    # One that comes lobbed already was allowed by the GM's ruling.
    may_lob = handling.lobbed or shot.lobbed
    shot = shot.model_copy(update={"lobbed": draft.lobbed and may_lob})

    caught, here = shot.aimed_at(fight), cube_of(actor)
    forecasts = {m.id: shot.forecast(fight, actor, gun, m).odds(f" {m.badge}") for m in caught if handling.force}
    shown = featured.id if featured and featured.id in forecasts else next(iter(forecasts), "")
    summary = (
        Span(str(shot.aim_pool(fight, actor, gun)), "strong"),
        Span(f", {percent(shot.chance_to_land(fight, actor, gun))} to land"),
        Span(f", then {handling.force} dice at 4+" if handling.force else ""),
        Span("" if ready else ". Say who is in the cube.", "warn"),
        Span("".join(f" · {odds.headline}" for id, odds in forecasts.items() if id != shown), "muted"),
    )
    return Composer(
        fields=(Field("Weapon", gun_parts(fight, actor, guns, gun)), Field("In the cube", where)),
        options=(switch_chip("lobbed", "Lobbed without sight", on=shot.lobbed),) if may_lob else (),
        summary=summary,
        odds=forecasts.get(shown),
        command=shot if ready else None,
        targets=tuple(model.id for model in caught),
        by_hand=tuple(with_reminders(fight, gun.stats.keywords)),
        measure=count(here.range_to(shot.cube), "cube") if here and shot.cube else "",
        space=shot.to,
    )
