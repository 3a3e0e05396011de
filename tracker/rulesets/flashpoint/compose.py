"""The action panel of a Flashpoint activation."""

from tracker.engine.controls import (
    Actions,
    Button,
    Chip,
    Composer,
    Draft,
    Field,
    Part,
    Tag,
    chips_in,
    drafting,
    modifier_chip,
    order_for,
)
from tracker.engine.story import Span, percent
from tracker.engine.targeting import pick_target, pick_weapon, target_menu, weapon_menu
from tracker.rulesets.flashpoint import explosions
from tracker.rulesets.flashpoint.attack import Shoot, WeaponAction, aims_at_cube
from tracker.rulesets.flashpoint.dice import Pool, labelled
from tracker.rulesets.flashpoint.odds import wound_odds
from tracker.rulesets.flashpoint.sheets import has
from tracker.rulesets.flashpoint.state import Arm, Match, Model
from tracker.rulesets.flashpoint.turns import Action, Advance, Crouch, Sprint, reach

BUDGET = (Tag("2 short actions or 1 long", "good"), Tag("1 short action left", "good"), Tag("No action left"))


def actions(fight: Match, actor: Model, draft: Draft) -> Actions:
    def button(key: str, action: Action) -> Button:
        return Button(label=action.name, key=key, order=order_for(action), why_not=action.objection(fight, actor))

    cannot_shoot = WeaponAction(kind="", actor=actor.id, weapon="").objection(fight, actor)
    shooting = draft.get("action") == "attack" or not cannot_shoot
    return Actions(
        budget=(BUDGET[min(actor.effort, 2)],),
        buttons=(
            Button(label="Shoot", key="A", draft=drafting(action="attack"), pressed=shooting, why_not=cannot_shoot),
            button("M", Advance(actor=actor.id)),
            button("C", Crouch(actor=actor.id)),
            button("R", Sprint(actor=actor.id)),
        ),
        composer=_shot(fight, actor, draft) if shooting else None,
        reach=tuple(
            ()
            if move.objection(fight, actor)
            else tuple(s for s, steps in reach(fight, actor).items() if least < steps <= most)
            for move, least, most in (
                (Advance(actor=actor.id), 0, actor.sheet.advance),
                (Sprint(actor=actor.id), actor.sheet.advance, actor.sheet.sprint),
            )
        ),
    )


def _shot(fight: Match, actor: Model, draft: Draft) -> Composer:
    guns = sorted((weapon for weapon in actor.weapons if weapon.stats.range is not None), key=aims_at_cube)
    if not guns:
        return Composer(summary=(Span(f"{actor.called} has nothing to shoot with. Edit it to add a weapon.", "muted"),))
    weapon = pick_weapon(guns, actor, draft)
    armed: tuple[Part, ...] = (
        weapon_menu(guns, weapon),
        Tag(f"Range {weapon.stats.range}"),
        Tag(f"AP {weapon.stats.ap}"),
    )
    target = pick_target(fight, actor, draft)
    if aims_at_cube(weapon):
        return _at_cube(fight, actor, weapon, target, draft, armed)

    who = Field("Target", (target_menu(fight, actor, target), Span("with", "muted"), *armed))
    if target is None:
        return Composer(fields=(who,), summary=(Span("No enemy is left standing.", "muted"),))
    has_scope = has(weapon.stats.keywords, "Sniper Scope")
    scoped = has_scope and draft.get("scoped") == "on"
    shoot = Shoot(actor=actor.id, target=target.id, weapon=weapon.id, scoped=scoped, chips=chips_in(draft))
    plan = shoot.plan(actor, target, weapon)
    scope = Chip(label="Use the scope (long action)", on=scoped, draft=drafting(scoped="off" if scoped else "on"))
    extras = f" ({', '.join(plan.attack.extras)})" if plan.attack.extras else ""
    return Composer(
        fields=(
            who,
            Field("Pool", (*_pool_chips(plan.attack), *([scope] if has_scope else []))),
            Field("Survive", _pool_chips(plan.defence)),
        ),
        summary=(
            Span(str(plan.attack), "strong"),
            Span(extras, "muted"),
            Span(" against "),
            Span(str(plan.defence), "strong"),
        ),
        odds=wound_odds(plan.chances()),
        command=shoot,
        targets=(target.id,),
        by_hand=tuple(plan.by_hand),
    )


def _pool_chips(pool: Pool) -> tuple[Part, ...]:
    return Tag(f"Base {pool.base}"), *(modifier_chip(modifier, labelled(modifier)) for modifier in pool.modifiers)


def _at_cube(
    fight: Match, actor: Model, weapon: Arm, target: Model | None, draft: Draft, armed: tuple[Part, ...]
) -> Composer:
    standing = [model for model in fight.combatants if model.able]
    ticked = [m for m in standing if draft.get(f"in:{m.id}") == "on"]
    ticks = tuple(
        Chip(label=m.called, on=m in ticked, draft=drafting(**{f"in:{m.id}": "off" if m in ticked else "on"}))
        for m in sorted(standing, key=lambda m: m.side == actor.side)
    )
    summary = [
        Span(str(explosions.aim_pool(actor)), "strong"),
        Span(f", {percent(explosions.chance_to_land(actor))} to land"),
    ]
    odds = None
    if frag := explosions.frag_dice(weapon):
        summary.append(Span(f", then Frag: {frag} dice at 4+"))
        if ticked:
            shown = target if target and target in ticked else ticked[0]
            odds = wound_odds(explosions.chances_when_aimed_at(actor, weapon, shown), f" {shown.badge}")
    return Composer(
        fields=(Field("Weapon", armed), Field("In the cube", ticks)),
        summary=tuple(summary),
        odds=odds,
        command=explosions.ShootCube(actor=actor.id, weapon=weapon.id, in_cube=tuple(m.id for m in ticked)),
        targets=tuple(m.id for m in ticked),
        by_hand=tuple(explosions.left_to_the_table(weapon)),
    )
