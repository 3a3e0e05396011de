"""A model's card, and the rule behind each of its keywords."""

import re
from collections.abc import Iterable

from tracker.controls.parts import Field, Term
from tracker.controls.sheets import SheetLayout, Stat, WeaponRow
from tracker.engine.story import count
from tracker.rulesets.flashpoint.rules.gadgets import GADGETS
from tracker.rulesets.flashpoint.rules.keywords import ITEMS, KEYWORDS
from tracker.rulesets.flashpoint.rules.opposed_rolls import uses_left
from tracker.rulesets.flashpoint.rules.orders import ORDERS
from tracker.rulesets.flashpoint.rules.sheets import Keyword
from tracker.rulesets.flashpoint.rules.state import Arm, Match, Model
from tracker.rulesets.flashpoint.rules.upgrades import UPGRADES

BY_HAND = "Roundkeeper does not know this one, so apply it by hand."


def effect_of(name: str) -> str:
    """Of an order, an upgrade or an item that is used. Empty for one that the app does not know."""
    if name in ORDERS:
        return f"For {ORDERS[name].whom}. {ORDERS[name].effect}"
    return UPGRADES.get(name) or (GADGETS[name].__doc__ or "" if name in GADGETS else "")


def terms(match: Match, keywords: Iterable[Keyword]) -> tuple[Term, ...]:
    return tuple(_term(match, keyword) for keyword in keywords)


def _term(match: Match, keyword: Keyword) -> Term:
    rule = KEYWORDS.get(keyword.name) or ITEMS.get(keyword.name)
    if rule is None and keyword.name in GADGETS:
        return Term(keyword.name, effect_of(keyword.name))
    if rule is None:
        return Term(f"{keyword} – apply by hand", match.settings.reminder_for(keyword.name) or BY_HAND)
    text = " ".join(((match.settings.errata and rule.errata_text) or rule.__doc__ or "").split())
    return Term(str(keyword), text if keyword.n is None else re.sub(r"\bn\b", str(keyword.n), text))


def uses(match: Match, model: Model, weapon: Arm) -> str:
    left = uses_left(match, model, weapon)
    if left is None or weapon.name not in model.used:
        return ""
    return f" ({count(left, 'use')} left)" if left else " (spent)"


def layout(match: Match, model: Model) -> SheetLayout:
    sheet = model.sheet
    traits = {
        "Keywords": terms(match, sheet.keywords),
        "Items": terms(match, (Keyword(name=item) for item in model.items)),
    }
    return SheetLayout(
        stats=(
            (
                Stat("Ranged", f"{sheet.ranged}+"),
                Stat("Fight", f"{sheet.fight}+"),
                Stat("Survive", f"{sheet.survive}+"),
            ),
            (
                Stat("Speed", f"{sheet.advance}-{sheet.sprint}"),
                Stat("Armour", str(sheet.armour)),
                Stat("Health", str(sheet.health)),
            ),
        ),
        weapon_heads=("Range", "AP"),
        weapons=tuple(
            WeaponRow(
                weapon.title + uses(match, model, weapon),
                ("Close" if weapon.stats.range is None else str(weapon.stats.range), str(weapon.stats.ap)),
                terms(match, weapon.stats.keywords),
            )
            for weapon in model.weapons
        ),
        traits=tuple(Field(label, parts) for label, parts in traits.items() if parts),
    )
