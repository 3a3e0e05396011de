"""Setting up a blast."""

from tracker.analysis.amending import FIRST_CHOSEN
from tracker.controls.actions import Composer
from tracker.controls.draft import chip_fields, is_on, switch_chip
from tracker.controls.parts import Field, Part, Tag
from tracker.controls.targeting import pick_target
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.state import Weapon
from tracker.engine.story import Span, count, percent, signed
from tracker.engine.visibility import GM, Viewer
from tracker.rulesets.beyond.rules.attack import Plan
from tracker.rulesets.beyond.rules.blast import Blast, reaches
from tracker.rulesets.beyond.rules.sheets import WeaponStats
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter
from tracker.rulesets.beyond.screen.draft import CAUGHT, BeyondDraft
from tracker.rulesets.beyond.screen.rolls import arsenal_menu, band_chips, career_menu, situation_chips


def compose_blast(
    fight: BeyondFight,
    actor: Fighter,
    weapon: Weapon[WeaponStats],
    draft: BeyondDraft,
    viewer: Viewer,
    *,
    is_made: bool = False,
) -> Composer:
    on_a_map = bool(fight.map and actor.at)
    to = _aimed_at(fight, actor, draft) if on_a_map else None
    others = sorted((c for c in fight.combatants if c.able), key=lambda c: c.side == actor.side)
    ticked = () if on_a_map else tuple(c.id for c in others if is_on(draft.get(CAUGHT + c.id, "")))
    scope = f"@{to}{actor.at}" if to else ""
    blast = Blast(
        actor=actor.id,
        weapon=weapon.id,
        to=to,
        caught=ticked,
        band=draft.band(scope),
        career=draft.career,
        chips=draft.chips(),
    )
    attempt, sight = blast.attempt(fight, actor, weapon), blast.sight(fight, actor, weapon)
    plans = {p.target.id: p for p in blast.plans(fight, actor, weapon, blast.in_its_way(fight, weapon))}
    caught: tuple[Part, ...]
    if on_a_map:
        tags = tuple(Tag(_with_odds(p, viewer), "hurt" if _is_enemy(p) else "warn") for p in plans.values())
        nobody = "Nobody" if viewer.gm else "Nobody whom you can see"
        caught = tags or (Span(nobody if to else "Tap a space to aim at it", "muted"),)
        caught += () if viewer.gm else (Span("“To the map” aims it somewhere else.", "muted"),)
    else:
        labels = {c.id: _with_odds(plans[c.id], viewer) if c.id in plans else c.called for c in others}
        caught = tuple(switch_chip(CAUGHT + id, label, on=id in plans) for id, label in labels.items())
    # A player's ticks are only a suggestion, since the GM is asked.
    is_ready = bool(to) if on_a_map else bool(ticked) or is_made or not viewer.gm
    usual, rare = situation_chips(attempt)
    left = "" if actor.uses_left(weapon) is None else f" · {actor.uses_left(weapon)} left"
    arms: tuple[Part, ...] = (
        arsenal_menu(actor, weapon),
        *career_menu(actor, attempt),
        Tag(f"Blast {weapon.stats.blast}{left}", "hurt"),
    )
    foremost = max(plans.values(), key=_is_enemy, default=None)
    odds = foremost.odds() if foremost else None
    return Composer(
        fields=(
            Field("Weapon", arms),
            Field("Caught", caught),
            *([Field("Range", band_chips(sight, scope), one_of=True)] if weapon.stats.reach == "ranged" else []),
            Field("Situation", tuple(usual), folded=on_a_map and not any(chip.on for chip in usual)),
            Field("Also", tuple(rare), folded=True),
        ),
        summary=(
            Span(f"{attempt.pool}, {signed(attempt.bonus)}", "strong"),
            Span(" against each one’s Defense" if is_ready or on_a_map else ". Tick who is caught."),
            Span(f" ({attempt.arithmetic})", "muted"),
        ),
        odds=replace(odds, headline=f"{odds.headline} {foremost.target.called}") if odds and foremost else None,
        command=blast if is_ready else None,
        targets=tuple(plans),
        measure="" if sight.distance is None else f"{count(sight.distance, 'space')} · {sight.band_name}",
        picks_space=on_a_map,
        space=to,
        area=_area(fight, to, weapon.stats.blast) if to else (),
    )


def _aimed_at(fight: BeyondFight, actor: Fighter, draft: BeyondDraft) -> Space | None:
    if draft.space and not draft.target and fight.map and fight.map.holds(draft.space):
        return draft.space
    target = pick_target(fight, actor, draft)
    return target.at if target else None


def _is_enemy(plan: Plan) -> bool:
    return plan.target.side != plan.attacker.side and plan.target.is_contender


def _with_odds(plan: Plan, viewer: Viewer) -> str:
    odds = f" {percent(1 - plan.chances()[0])}" if viewer.knows_numbers(plan.target) else ""
    return plan.target.called + odds


def _area(fight: BeyondFight, centre: Space, radius: int) -> tuple[Space, ...]:
    board, offsets = fight.map, range(-radius, radius + 1)
    assert board is not None
    around = ((centre[0] + across, centre[1] + down) for across in offsets for down in offsets)
    return tuple(space for space in around if board.holds(space) and reaches(board, centre, radius, space)) or (centre,)


def revise_blast(fight: BeyondFight, blast: Blast, draft: BeyondDraft) -> Composer:
    """The weapon and the space stay as they were."""
    actor = fight.find(blast.actor)
    assert actor is not None
    weapon = next(each for each in actor.arsenal if each.id == blast.weapon)
    made = {draft.band_field(f"@{blast.to}{actor.at}" if blast.to else ""): blast.band, "career": blast.career}
    as_made = {field: str(value) for field, value in made.items() if value is not None}
    # The GM's ticks stand in for a player's, and are not asked for again.
    was_asked = blast.by_player and not blast.to
    caught = draft.get(f"{FIRST_CHOSEN}caught", "").split() if was_asked else blast.caught
    as_made |= chip_fields(blast.chips) | {CAUGHT + id: "on" for id in caught}
    fixed = {"target": "", "space": ",".join(map(str, blast.to or ()))}
    composer = compose_blast(fight, actor, weapon, BeyondDraft({**draft.laid_over(as_made), **fixed}), GM, is_made=True)
    changed = composer.command.model_dump(include={"band", "career", "chips", "caught"}) if composer.command else {}
    arms, *rest = composer.fields
    return replace(
        composer,
        fields=(replace(arms, parts=(Span(weapon.title), *arms.parts[1:])), *rest),
        command=blast.model_copy(update=changed | ({"by_player": False} if was_asked else {})),
    )
