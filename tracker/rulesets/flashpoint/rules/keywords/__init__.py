"""Looks keywords and items up, and runs their hooks. One that is not known is shown as “apply by hand”."""

from collections.abc import Iterable
from functools import lru_cache
from types import ModuleType

from tracker.rulesets.flashpoint.rules.keywords import items, models, weapons
from tracker.rulesets.flashpoint.rules.keywords.base import Abilities, Handling, Rule
from tracker.rulesets.flashpoint.rules.plan import Plan
from tracker.rulesets.flashpoint.rules.sheets import Keyword
from tracker.rulesets.flashpoint.rules.state import (
    GRAPPLESHOT,
    SHROUD_SCREEN,
    THREAT_SENSOR,
    THRUSTER,
    TRANSLOCATOR,
    Arm,
    Match,
    Model,
)


def _defined_in(*modules: ModuleType) -> dict[str, type[Rule]]:
    found = (
        each
        for module in modules
        for each in vars(module).values()
        if getattr(each, "__module__", "") == module.__name__
    )
    return {rule.name: rule for rule in sorted(found, key=lambda rule: rule.name.casefold())}


KEYWORDS = _defined_in(models, weapons)
ITEMS = _defined_in(items)


def _rules(match: Match, keywords: Iterable[Keyword], held: tuple[str, ...] = ()) -> tuple[Rule, ...]:
    return _rules_named(tuple([(k.name, k.n or 0) for k in keywords]), held, match.settings.errata)


@lru_cache(maxsize=1024)
def _rules_named(keywords: tuple[tuple[str, int], ...], held: tuple[str, ...], errata: bool) -> tuple[Rule, ...]:
    """Numbers of one keyword add up. One without a number counts once, however many times it is listed."""
    totals: dict[type[Rule], int] = {}
    for name, n in keywords:
        if rule := KEYWORDS.get(name):
            totals[rule] = totals.get(rule, 0) + n
    totals |= {ITEMS[name]: 0 for name in held if name in ITEMS}
    return tuple(rule(n, errata=errata) for rule, n in totals.items())


def item_named(name: str) -> str:
    """As the rules know it. Cards call the camouflage item Active Camouflage, which here is the keyword."""
    names = (*ITEMS, GRAPPLESHOT, TRANSLOCATOR, SHROUD_SCREEN, THRUSTER, THREAT_SENSOR)
    known = {each.casefold(): each for each in names} | {models.ActiveCamouflage.name.casefold(): items.Camouflage.name}
    return known.get(name.casefold(), name)


def by_hand(keywords: Iterable[Keyword]) -> list[str]:
    return [str(keyword) for keyword in keywords if keyword.name not in KEYWORDS]


def with_reminders(match: Match, keywords: Iterable[Keyword]) -> list[str]:
    """Those that are applied by hand."""
    reminded = ((name, match.settings.reminder_for(name).rstrip(".")) for name in by_hand(keywords))
    return [f"{name} ({text})" if text else name for name, text in reminded]


def abilities_of(match: Match, model: Model) -> Abilities:
    can = Abilities(advance=model.sheet.advance, sprint=model.sheet.sprint)
    carried = _rules(match, (keyword for weapon in model.weapons for keyword in weapon.stats.keywords))
    for rule in (
        *_rules(match, model.sheet.keywords, model.items),
        *(rule for rule in carried if rule.burdens_carrier),
    ):
        rule.grants(can)
    if THRUSTER in model.boons:
        can.advance, can.sprint = can.advance + 1, can.sprint and can.sprint + 1
    return can


def handling_of(match: Match, weapon: Arm) -> Handling:
    handling = Handling()
    for rule in _rules(match, weapon.stats.keywords):
        rule.handles(handling)
    return handling


def apply_keywords(match: Match, plan: Plan, attacking: tuple[Keyword, ...]) -> Plan:
    target = plan.target
    for rule in _rules(match, attacking):
        rule.attacking(plan)
    for rule in _rules(match, target.sheet.keywords, target.items):
        rule.attacked(plan)
    plan.pinnable = abilities_of(match, target).pinnable
    plan.by_hand = list(dict.fromkeys(with_reminders(match, attacking + target.sheet.keywords)))
    return plan
