"""Setting up an Assault."""

from tracker.controls.actions import Composer
from tracker.controls.draft import drafting, modifier_chip
from tracker.controls.parts import Button, Chip, Field, Menu, Part, Tag, request_for
from tracker.controls.targeting import pick_target, pick_weapon, target_menu, weapon_menu
from tracker.engine.copying import replace
from tracker.engine.prompts import Option
from tracker.engine.story import Span
from tracker.rulesets.flashpoint.rules.assault import Assault, How, blades
from tracker.rulesets.flashpoint.rules.cubes import cube_of, enemies_with, together
from tracker.rulesets.flashpoint.rules.dice import Pool, labelled
from tracker.rulesets.flashpoint.rules.free_actions import Waive, assault_owed, reminder
from tracker.rulesets.flashpoint.rules.keywords import abilities_of
from tracker.rulesets.flashpoint.rules.movement import steps_to
from tracker.rulesets.flashpoint.rules.state import Match, Model, Owed
from tracker.rulesets.flashpoint.screen.attacks import NO_TARGET, extra_dice, plan_summary, target_and_weapon
from tracker.rulesets.flashpoint.screen.cards import terms
from tracker.rulesets.flashpoint.screen.draft import FlashpointDraft


def ways_to_assault(fight: Match, actor: Model, target: Model | None) -> dict[str, tuple[Assault, str | None]]:
    """Each way by its words on screen, with the objection to it. The likeliest is first."""
    beside = together(actor, target) if target else bool(enemies_with(fight, actor))
    cube = cube_of(target) if target and actor.at else None
    too_far = cube is not None and steps_to(fight, actor, cube, abilities_of(fight, actor).advance) is None
    moving: list[tuple[str, How, bool]] = [("Advance in", "advance", False), ("Sprint in (long)", "sprint", False)]
    within: list[tuple[str, How, bool]] = [
        ("In its own cube (long)", "within", False),
        ("Spend Assault die", "within", True),
    ]
    just_moved: list[tuple[str, How, bool]] = [] if actor.at else [("Its move took it in", "moved", False)]
    ways = within if beside else [*just_moved, *(moving[::-1] if too_far else moving), *([] if actor.at else within)]
    built = {
        words: Assault(actor=actor.id, target=target.id if target else "", how=how, by_die=by_die)
        for words, how, by_die in ways
    }
    return {words: (assault, assault.objection(fight, actor)) for words, assault in built.items()}


def compose_assault(fight: Match, actor: Model, draft: FlashpointDraft, *, offer_defence_dice: bool) -> Composer:
    owed = assault_owed(fight, actor.id)
    near = [m for m in fight.combatants if m.id in owed.targets] if owed else enemies_with(fight, actor)
    target = pick_target(fight, actor, draft)
    if near and (owed or not draft.target):
        target = min(near, key=lambda model: model.id != draft.target)
    menu = target_menu(fight, actor, target)
    if target is None or not target.able:
        return Composer(fields=(Field("Target", (menu,)),), summary=NO_TARGET)

    if owed:
        assault, how = Assault(actor=actor.id, target=target.id, how="owed"), _free_attack_field(fight, actor, owed)
        menu = replace(menu, options=tuple(Option(m.id, m.called) for m in near))
    else:
        assault, how = _pick_way(fight, actor, target, draft)
    weapon = pick_weapon(blades(actor), actor, draft)
    attack_dice, defence_dice, dice_chips = extra_dice(
        fight, actor, target, draft, offer_defence_dice=offer_defence_dice
    )
    assault = assault.model_copy(update={"weapon": weapon.id, "attack_dice": attack_dice, "defence_dice": defence_dice})
    composer = lay_out_assault(fight, actor, draft, assault, menu)
    return replace(composer, fields=(how, *composer.fields), options=tuple(dice_chips))


def _free_attack_field(fight: Match, actor: Model, owed: Owed) -> Field:
    others = (m for m in fight.combatants if m.id in owed.who and m.id != actor.id)
    parts: tuple[Part, ...] = (
        Span(reminder(fight, replace(owed, who=(actor.id,))), "warn"),
        *(Button(label=f"{model.badge} instead", draft=drafting(actor=model.id)) for model in others),
        Button(label="Skip it", request=request_for(Waive(actor=actor.id, assault=True))),
    )
    return Field("Free attack", parts)


def _pick_way(fight: Match, actor: Model, target: Model, draft: FlashpointDraft) -> tuple[Assault, Field]:
    ways = ways_to_assault(fight, actor, target)
    allowed = [words for words, (_, objection) in ways.items() if not objection] or list(ways)[:1]
    chosen = draft.how if draft.how in allowed else allowed[0]
    chips = tuple(Chip(label=words, on=words == chosen, draft=drafting(how=words)) for words in allowed)
    return ways[chosen][0], Field("How", chips, one_of=True)


def lay_out_assault(fight: Match, actor: Model, draft: FlashpointDraft, assault: Assault, targets: Menu) -> Composer:
    """Finishes an Assault that has its way in, its target, its weapon and its Command Dice."""
    target, weapon = target_and_weapon(fight, assault, blades(actor))
    # A shot's chips, or an earlier Assault's, say nothing about this one.
    scope = f"@{actor.id}{target.id}{assault.how}"
    assault = assault.model_copy(update={"chips": draft.chips(scope)})
    plan = assault.plan(fight, actor, target, weapon)

    def chips(pool: Pool) -> tuple[Part, ...]:
        shown = (m for m in pool.modifiers if m.key != "command-die")
        return Tag(f"Base {pool.base}"), *(modifier_chip(m, labelled(m), scope) for m in shown)

    who = (targets, Span("with", "muted"), weapon_menu(blades(actor), weapon), Tag(f"AP {weapon.stats.ap}"))
    return Composer(
        fields=(
            Field("Target", (*who, *terms(fight, weapon.stats.keywords))),
            Field("Fight", chips(plan.attack)),
            Field("Survive", chips(plan.defence)),
        ),
        summary=plan_summary(plan),
        odds=plan.forecast().odds(),
        command=assault,
        targets=(target.id,),
        by_hand=tuple(plan.by_hand),
    )
