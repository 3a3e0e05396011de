"""The action panel of a turn."""

from tracker.controls.actions import Actions, Composer
from tracker.controls.draft import (
    ACTOR,
    ATTACK,
    CHIP,
    TARGET,
    Draft,
    DraftField,
    chip_fields,
    drafting,
    modifier_chip,
    one_of,
    switch_chip,
)
from tracker.controls.parts import Box, Button, Chip, Field, Menu, Tag
from tracker.controls.targeting import pick_friend, pick_target, pick_weapon, target_menu, weapon_menu
from tracker.engine.copying import replace
from tracker.engine.prompts import Option
from tracker.engine.story import Line, Span, signed
from tracker.engine.visibility import GM, Viewer
from tracker.rulesets.custom.rules.attack import EDGES, VERDICTS, Attack
from tracker.rulesets.custom.rules.healing import Heal
from tracker.rulesets.custom.rules.movement import measured, paths
from tracker.rulesets.custom.rules.plan import Plan
from tracker.rulesets.custom.rules.settings import MOST_SHIFT
from tracker.rulesets.custom.rules.state import Creature, CustomFight
from tracker.rulesets.custom.rules.turns import TurnCommand
from tracker.rulesets.custom.screen.words import shifts_for, with_numbers

DRAFTED = ("target", "weapon", "modifier", "judged")


class CustomDraft(Draft):
    modifier = DraftField(one_of(range(-MOST_SHIFT, MOST_SHIFT + 1)), of=TARGET)
    judged = DraftField(str, of=ATTACK, spent=True)
    # For healing.
    amount = DraftField(str, of=ACTOR)
    actors_chips = ("step", *EDGES)


def actions(fight: CustomFight, actor: Creature, draft: CustomDraft, viewer: Viewer) -> Actions:
    cannot_act = TurnCommand(kind="", actor=actor.id).objection(fight, actor)
    # After an attack its result stays in view, until another is asked for.
    chosen = draft.get("action", "" if cannot_act or actor.has_acted else "attack")
    composer = None
    if chosen == "attack":
        composer = compose_attack(fight, actor, draft, viewer)
    elif chosen == "heal":
        composer = _compose_healing(fight, actor, draft)
    buttons = (
        Button(
            label=label, key=key, icon=icon, draft=drafting(action=action), pressed=chosen == action, why_not=cannot_act
        )
        for action, label, key, icon in (
            ("attack", "Attack", "A", "crosshair"),
            ("heal", "Heal an ally", "E", "stethoscope"),
        )
    )
    left = max(fight.settings.move - actor.moved, 0)
    move = Tag(f"Move {measured(left, fight.settings)} left", "good") if left else Tag("Moved")
    return Actions(
        budget=(move,) if actor.at and fight.settings.move else (),
        buttons=tuple(buttons),
        composer=composer,
        reach=(tuple(paths(fight, actor)), ()),
    )


def compose_attack(fight: CustomFight, actor: Creature, draft: CustomDraft, viewer: Viewer) -> Composer:
    target, weapon = pick_target(fight, actor, draft), pick_weapon(actor.arsenal, actor, draft)
    arms = (
        ()
        if [each.id for each in actor.arsenal] == ["own"]
        else (Span("with", "muted"), weapon_menu(actor.arsenal, weapon))
    )
    who = Field("Target", (target_menu(fight, actor, target), *arms))
    if target is None:
        return Composer(fields=(who,), summary=(Span("No enemy is left standing.", "muted"),))
    judged = next((each for each in VERDICTS if each == draft.judged and not weapon.stats.attack), "hit")
    attack = Attack(
        actor=actor.id,
        target=target.id,
        weapon=weapon.id,
        chips=draft.chips(),
        modifier=draft.modifier or 0,
        judged=judged,
    )
    plan, distance = attack.plan(fight, actor, target, weapon), fight.distance(actor, target)
    has_dice = plan.attempt or (weapon.stats.damage and plan.counts_points and judged != "miss")
    return Composer(
        fields=(who, _situation(plan, attack) if plan.attempt else _judging(plan)),
        summary=summary_of(plan, number_known=viewer.knows_numbers(target)),
        odds=plan.odds(),
        command=attack,
        targets=(target.id,),
        verb="Roll" if has_dice else "Attack",
        measure="" if distance is None else measured(distance, fight.settings),
    )


def edge_chips(chips: dict[str, bool]) -> list[Chip]:
    return [
        replace(
            switch_chip(CHIP + key, key.capitalize(), on=chips.get(key, False)), tone="good" if edge > 0 else "hurt"
        )
        for key, edge in EDGES.items()
    ]


def _situation(plan: Plan, attack: Attack) -> Field:
    chips = (
        modifier_chip(each, f"{each.label} {signed(each.value)}") for each in plan.modifiers if each.key != "other"
    )
    values = sorted({*shifts_for(plan.settings), attack.modifier}, reverse=True)
    options = tuple(Option(str(n), f"Modifier {signed(n)}" if n else "No modifier") for n in values)
    menu = Menu(label="Modifier", field="modifier", options=options, value=str(attack.modifier))
    return Field("Situation", (*edge_chips(attack.chips), *chips, menu))


def _judging(plan: Plan) -> Field:
    can_be_critical = plan.settings.critical is not None and plan.weapon.stats.damage
    chips = (
        Chip(label=label, on=verdict == plan.judged, draft=drafting(judged=verdict))
        for verdict, label in VERDICTS.items()
        if verdict != "critical" or can_be_critical
    )
    return Field("You judge", tuple(chips), one_of=True)


def summary_of(plan: Plan, *, number_known: bool = True) -> Line:
    """The first span, and any muted one after it, owe nothing to the target."""
    attempt, damage = plan.attempt, plan.damage(plan.judged)
    harm = "one step" if not plan.counts_points else with_numbers(damage, plan.stats) if damage else "typed damage"
    if attempt is None:
        return (Span("A miss" if plan.judged == "miss" else f"{VERDICTS[plan.judged]} for {harm}", "strong"),)
    dice = with_numbers(attempt.formula, attempt.stats, attempt.bonus)
    twice = {1: ", the better of two", -1: ", the worse of two"}.get(attempt.edge, "")
    own = Span(dice + twice, "strong"), Span(f" for {harm}", "muted")
    goal = (
        Span(f", {'at or under' if attempt.under else 'against'} {plan.number_name}"),
        Span(str(attempt.goal), "strong"),
    )
    less = (
        f" ({plan.settings.names[plan.settings.armour]} {plan.armour} is taken off)"
        if plan.armour and plan.counts_points
        else ""
    )
    is_exact = plan.odds() and (plan.known_chances or not damage)
    if not number_known:
        # Their own stat is theirs to know.
        return (*own, Span("".join(span.text for span in goal), "muted")) if plan.holder is not plan.target else own
    return *own, *goal, Span(less + ("" if is_exact else ". Too many dice for exact odds."), "muted")


def revise_attack(fight: CustomFight, attack: Attack, draft: CustomDraft) -> Composer:
    actor = fight.find(attack.actor)
    assert actor is not None
    as_made = {field: str(getattr(attack, field)) for field in DRAFTED} | chip_fields(attack.chips)
    composer = compose_attack(fight, actor, draft.laid_over(as_made), GM)
    assert composer.command is not None
    return replace(composer, command=attack.model_copy(update=composer.command.model_dump(include={*DRAFTED, "chips"})))


def _compose_healing(fight: CustomFight, actor: Creature, draft: CustomDraft) -> Composer:
    friends = sorted((c for c in fight.combatants if c.side == actor.side), key=lambda c: c.left / c.most)
    patient, menu = pick_friend(friends, draft)
    amount = Box(label="How much: 7, or 2d4 + 2", field="amount", value=draft.amount, live=True)
    return Composer(
        fields=(Field("Who", (menu,)), Field("Heals", (amount,))),
        summary=(
            Span(f"{patient.called} heals {draft.amount}")
            if draft.amount
            else Span("Type how much it heals.", "muted"),
        ),
        command=Heal(actor=actor.id, target=patient.id, amount=draft.amount) if draft.amount else None,
        targets=(patient.id,),
        verb="Heal",
    )
