"""What the engine no longer knows: one game's initiative dice, and how things are drawn."""

import re
from typing import Any, cast

from tracker.engine.prompts import DicePrompt
from tracker.engine.state import Combatant
from tracker.engine.story import Chance, Odds
from tracker.engine.turns import initiative
from tracker.rulesets.beyond.rules.ruleset import BeyondRules


class InitiativeOrder(initiative.InitiativeOrder):
    def __init__(self) -> None:
        super().__init__(dice=2, sides=6)

    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        return initiative.InitiativeOrder in other.__mro__ if cls is InitiativeOrder else NotImplemented


BY_INITIATIVE = BeyondRules.turn_order


def initiative_prompt(group: list[Combatant]) -> DicePrompt:
    return cast(DicePrompt, BY_INITIATIVE.prompt(group))


def _roomy(chance: Chance) -> bool:
    return chance.probability >= 0.15


def _slivers(odds: Odds) -> tuple[Chance, ...]:
    return tuple(chance for chance in odds.possible if not _roomy(chance))


class _TemplateName:
    def __get__(self, instance: Any, owner: type) -> str:
        return re.sub("(?<=.)(?=[A-Z])", "_", owner.__name__).lower()


roomy, slivers, part = property(_roomy), property(_slivers), _TemplateName()
