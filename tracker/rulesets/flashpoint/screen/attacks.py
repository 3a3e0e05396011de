"""What setting up a shot, an explosion and an Assault have in common."""

from collections.abc import Sequence

from tracker.controls.draft import (
    drafting,
    modifier_chip,
)
from tracker.controls.parts import Chip, Menu, Part, Stepper, Tag
from tracker.controls.targeting import weapon_menu
from tracker.engine.prompts import Option
from tracker.engine.story import Line, Span, count
from tracker.rulesets.flashpoint.rules.assault import Assault
from tracker.rulesets.flashpoint.rules.dice import Pool, labelled
from tracker.rulesets.flashpoint.rules.keywords import handling_of
from tracker.rulesets.flashpoint.rules.opposed_rolls import MOST_EXTRA_DICE, uses_left
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.shooting import Shot
from tracker.rulesets.flashpoint.rules.state import Arm, Match, Model
from tracker.rulesets.flashpoint.screen.cards import terms
from tracker.rulesets.flashpoint.screen.draft import LEVELS, FlashpointDraft

NO_TARGET = (Span("No enemy is on the table.", "muted"),)
# Chips that the board fills in, so that overruling one holds for one target only.
FROM_THE_BOARD = ("high-ground", "friend-in-cube")


def guns_of(fight: Match, model: Model) -> list[Arm]:
    guns = (weapon for weapon in model.weapons if weapon.stats.range is not None)
    return sorted(guns, key=lambda weapon: (uses_left(fight, model, weapon) == 0, handling_of(fight, weapon).at_cube))


def gun_parts(fight: Match, actor: Model, guns: Sequence[Arm], gun: Arm) -> tuple[Part, ...]:
    parts: list[Part] = [weapon_menu(guns, gun), Tag(f"Range {gun.stats.range}"), Tag(f"AP {gun.stats.ap}")]
    left = uses_left(fight, actor, gun)
    if left is not None:
        parts.append(Tag(f"{count(left, 'use')} left", "warn"))
    return *parts, *terms(fight, gun.stats.keywords)


def target_and_weapon(fight: Match, attack: Shot | Assault, weapons: Sequence[Arm]) -> tuple[Model, Arm]:
    target = fight.find(attack.target)
    assert target is not None
    return target, next(weapon for weapon in weapons if weapon.id == attack.weapon)


def level_menu(label: str, field: str, level: int | None) -> Menu:
    options = tuple(Option(str(n), f"{label} {n}") for n in LEVELS)
    return Menu(label=label, field=field, options=options, value="" if level is None else str(level))


def extra_dice(
    fight: Match, actor: Model, target: Model, draft: FlashpointDraft, *, offer_defence_dice: bool
) -> tuple[int, int, list[Chip]]:
    """How many "+1 Die" dice the attacker and the defender have put on this test, and the controls that change that."""
    attack, attack_chips = _sides_dice(fight, actor.side, "attack_dice", draft.attack_dice, named=offer_defence_dice)
    if not offer_defence_dice:
        return attack, 0, attack_chips
    defence, defence_chips = _sides_dice(fight, target.side, "defence_dice", draft.defence_dice, named=True)
    return attack, defence, attack_chips + defence_chips


def _sides_dice(fight: Match, side: str, field: str, drafted: int | None, *, named: bool) -> tuple[int, list[Chip]]:
    held = min(fight.team(side).unspent("+1 Die"), MOST_EXTRA_DICE)
    chosen = drafted if drafted and drafted <= held else 0
    name, likely = fight.side_name(side), field == "attack_dice"
    more, fewer = (drafting(**{field: str(number)}) for number in (min(chosen + 1, held), max(chosen - 1, 0)))
    if held > 1:
        return chosen, [
            Stepper(
                label=f"+1 Die for {name}" if named else "+1 Die",
                on=chosen > 0,
                likely=likely,
                draft=more,
                fewer=fewer,
                taken=chosen,
                most=held,
            )
        ]
    chip = Chip(label=f"Spend {name}’s +1 Die", on=chosen > 0, likely=likely, draft=fewer if chosen else more)
    return chosen, [chip] if held else []


def pool_chips(pool: Pool, scope: str = "", prefix: str = "") -> list[Part]:
    shown = (m for m in pool.modifiers if m.key != "command-die")
    chips = (modifier_chip(m, labelled(m), scope if m.key in FROM_THE_BOARD else "", prefix) for m in shown)
    return [Tag(f"Base {pool.base}"), *chips]


def plan_summary(plan: Plan) -> Line:
    extras = f" ({', '.join(plan.attack.extras)})" if plan.attack.extras else ""
    return Span(str(plan.attack), "strong"), Span(extras, "muted"), Span(" against "), Span(str(plan.defence), "strong")
