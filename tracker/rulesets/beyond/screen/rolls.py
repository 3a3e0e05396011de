"""Setting up an attack or a check."""

from tracker.controls.actions import Composer
from tracker.controls.draft import chip_fields, drafting, modifier_chip, scope_for
from tracker.controls.parts import Box, Chip, Field, Menu, Part, Tag
from tracker.controls.targeting import pick_target, pick_weapon, target_menu, weapon_menu
from tracker.engine.copying import replace
from tracker.engine.modifiers import Modifier
from tracker.engine.prompts import Option
from tracker.engine.state import Weapon
from tracker.engine.story import Span, count, signed
from tracker.engine.visibility import GM, Viewer
from tracker.rulesets.beyond.rules.attack import Attack
from tracker.rulesets.beyond.rules.attempts import GMS_WORD, Attempt
from tracker.rulesets.beyond.rules.checks import NUMBERS, Interact, check_odds
from tracker.rulesets.beyond.rules.dice import cancelled, labelled, shift_name
from tracker.rulesets.beyond.rules.ranges import BAND_SHIFTS, Sight
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES, WeaponStats
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter
from tracker.rulesets.beyond.screen.draft import ADJUSTMENTS, STEPS, BeyondDraft

DRAFTED = ("target", "weapon", "career", "adjustment", "steps")
RARE_CHIPS = {modifier.key for modifier in GMS_WORD} - {"surprise", "position"}


def compose_attack(fight: BeyondFight, actor: Fighter, draft: BeyondDraft, viewer: Viewer) -> Composer:
    target = pick_target(fight, actor, draft)
    weapon = pick_weapon(actor.arsenal, actor, draft)
    who: tuple[Part, ...] = (
        target_menu(fight, actor, target),
        Span("with", "muted"),
        arsenal_menu(actor, weapon),
    )
    if target is None:
        has_others = any(c.able and c.side != actor.side and not c.is_contender for c in fight.combatants)
        words = "Pick a target." if has_others else "No enemy is left standing."
        return Composer(fields=(Field("Target", who),), summary=(Span(words, "muted"),))

    scope = scope_for(fight, actor, target)
    attack = Attack(
        actor=actor.id,
        target=target.id,
        weapon=weapon.id,
        band=draft.band(scope),
        career=draft.career,
        chips=draft.chips(scope),
        adjustment=draft.adjustment or 0,
        steps=draft.steps,
    )
    plan, sight = attack.plan(fight, actor, target, weapon), attack.sight(fight, actor, target, weapon)
    ranged = weapon.stats.reach == "ranged"
    usual, rare = situation_chips(plan, scope)
    if scope:
        blocked = modifier_chip(Modifier("blocked", "Sight blocked", 0, on=sight.blocked), "Sight blocked", scope)
        (usual if sight.blocked else rare).insert(0, blocked)
    measure = ""
    if sight.distance is not None:
        measure = f"{sight.distance} · {sight.band_name}" if ranged else count(sight.distance, "space")
    return Composer(
        fields=(
            Field("Target", (*who, *career_menu(actor, plan), *([Tag("Heavy", "hurt")] if weapon.stats.heavy else []))),
            *([Field("Range", band_chips(sight, scope), one_of=True)] if ranged else []),
            Field("Situation", tuple(usual)),
            Field("Also", tuple(rare), folded=True),
            *([Field("GM’s word", _gms_word(attack), folded=True)] if viewer.gm else []),
        ),
        summary=attempt_summary(plan, "Defense "),
        odds=plan.odds(),
        command=attack,
        targets=(target.id,),
        measure=measure + (" · blocked" if sight.blocked else ""),
    )


def arsenal_menu(actor: Fighter, chosen: Weapon[WeaponStats]) -> Menu:
    def with_uses(weapon: Weapon[WeaponStats]) -> Weapon[WeaponStats]:
        left = actor.uses_left(weapon)
        return weapon if left is None else replace(weapon, name=f"{weapon.title} · {left} left", profile="")

    return weapon_menu([with_uses(weapon) for weapon in actor.arsenal], chosen)


def revise_attack(fight: BeyondFight, attack: Attack, draft: BeyondDraft) -> Composer:
    actor, target = fight.find(attack.actor), fight.find(attack.target)
    assert actor is not None
    assert target is not None
    made = {draft.band_field(scope_for(fight, actor, target)): attack.band, **attack.model_dump(include=set(DRAFTED))}
    as_made = {field: str(value) for field, value in made.items() if value is not None}
    composer = compose_attack(fight, actor, draft.laid_over(as_made | chip_fields(attack.chips)), GM)
    assert composer.command is not None
    return replace(
        composer, command=attack.model_copy(update=composer.command.model_dump(include={*DRAFTED, "band", "chips"}))
    )


def compose_interact(fight: BeyondFight, actor: Fighter, draft: BeyondDraft) -> Composer:
    attribute = fight.settings.attribute(draft.attribute)
    interact = Interact(
        actor=actor.id,
        text=draft.text,
        number=draft.number,
        attribute=attribute.key,
        career=draft.career,
        chips=draft.chips(),
    )
    what = Field("What", (Box(label="What they do", field="text", value=interact.text),))
    numbers = (Option("", "No check"), *(Option(str(number), f"Against {number}") for number in NUMBERS))
    number = Menu(label="Number to reach", field="number", options=numbers, value=str(interact.number or ""))
    if interact.number is None:
        summary = (Span("A line in the log. Pick a number to make it a check.", "muted"),)
        return Composer(fields=(what, Field("Check", (number,))), summary=summary, command=interact, verb="Interact")
    attempt = interact.attempt(fight, actor, interact.number)
    attributes = tuple(Option(each.key, each.name) for each in fight.settings.attributes)
    menus = (number, Menu(label="Attribute", field="attribute", options=attributes, value=attribute.key))
    usual, rare = situation_chips(attempt)
    return Composer(
        fields=(
            what,
            Field("Check", (*menus, *career_menu(actor, attempt))),
            Field("Situation", tuple(usual)),
            Field("Also", tuple(rare), folded=True),
        ),
        summary=attempt_summary(attempt, ""),
        odds=check_odds(attempt),
        command=interact,
    )


def situation_chips(attempt: Attempt, scope: str = "") -> tuple[list[Chip], list[Chip]]:
    """The usual ones, and the rare ones."""
    usual, rare = list[Chip](), list[Chip]()
    for modifier in attempt.modifiers:
        if modifier.key != "range":
            chip = modifier_chip(modifier, labelled(modifier), scope if modifier.key == "cover" else "")
            (rare if modifier.key in RARE_CHIPS and not modifier.on else usual).append(chip)
    return usual, rare


def career_menu(actor: Fighter, attempt: Attempt) -> tuple[Menu, ...]:
    options = (*(Option(career.name, str(career)) for career in actor.sheet.careers), Option("", "No Career"))
    menu = Menu(label="Career", field="career", options=options, value=attempt.career.name if attempt.career else "")
    return (menu,) if actor.sheet.careers else ()


def band_chips(sight: Sight, scope: str) -> tuple[Part, ...]:
    chips = (
        Chip(
            label=f"{name} · {shift_name(shift)}" if shift else name,
            on=band == sight.band,
            draft=drafting(**{BeyondDraft.band_field(scope): str(band)}),
            tone="good" if shift > 0 else "hurt" if shift else "accent",
        )
        for band, (name, shift) in enumerate(zip(BAND_NAMES, BAND_SHIFTS, strict=True))
    )
    return *chips, *([] if sight.distance is None else [Tag(count(sight.distance, "space"))])


def _gms_word(attack: Attack) -> tuple[Menu, ...]:
    adjustments = tuple(Option(str(n), f"Defense {signed(n)}" if n else "Defense as it is") for n in ADJUSTMENTS)
    steps = (Option("", "Steps by the rules"), *(Option(str(n), f"A hit moves {n}") for n in STEPS))
    return (
        Menu(label="Defense adjustment", field="adjustment", options=adjustments, value=str(attack.adjustment)),
        Menu(label="Steps for a hit", field="steps", options=steps, value=str(attack.steps or "")),
    )


def attempt_summary(attempt: Attempt, number_name: str) -> tuple[Span, ...]:
    details = "; ".join(filter(None, [attempt.arithmetic, cancelled(attempt.modifiers)]))
    return (
        Span(f"{attempt.pool}, {signed(attempt.bonus)}", "strong"),
        Span(f" against {number_name}"),
        Span(str(attempt.number), "strong"),
        Span(f" ({details})", "muted"),
    )
