"""Flashpoint's records: campaign settings, model cards and weapon profiles."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from tracker.engine.documents import Format, Frozen
from tracker.engine.state import Name
from tracker.rulesets.base.parsing import squashed
from tracker.rulesets.base.squads import Points

MOST_VALUE = 20
MOST_KEYWORDS = 24
MOST_LOADOUTS = 12
REMINDER_LENGTH = 200

Value = Annotated[int, Field(ge=0, le=MOST_VALUE)]
NumberToRoll = Annotated[int, Field(ge=2, le=8)]


class Reminder(Frozen):
    """The table's own words for a keyword that the app does not know."""

    keyword: Name
    text: str = Field(min_length=1, max_length=REMINDER_LENGTH)

    def __str__(self) -> str:
        return f"{self.keyword}: {self.text}"


class Settings(Frozen):
    errata: bool = False
    rolled_initiative: bool = False
    # The table enters Command Dice and the roll-off, which the app otherwise rolls unasked.
    enter_dice: bool = False
    reminders: tuple[Reminder, ...] = ()

    def reminder_for(self, keyword: str) -> str:
        """One for “Dazzle” is for “Dazzle (2)” too."""
        texts = {squashed(each.keyword): each.text for each in self.reminders}
        return texts.get(squashed(keyword)) or texts.get(squashed(keyword.partition("(")[0]), "")


class Keyword(Frozen):
    name: Name
    n: Value | None = None

    def __str__(self) -> str:
        return self.name if self.n is None else f"{self.name} ({self.n})"


Keywords = Annotated[tuple[Keyword, ...], Field(max_length=MOST_KEYWORDS)]


def has(keywords: Iterable[Keyword], name: str) -> bool:
    return any(keyword.name == name for keyword in keywords)


def amount(keywords: Iterable[Keyword], name: str) -> int:
    return sum(keyword.n or 0 for keyword in keywords if keyword.name == name)


class Loadout(Frozen):
    weapons: tuple[Name, ...] = Field(min_length=1, max_length=MOST_LOADOUTS)
    # None is the model's own cost.
    points: Points | None = None

    def __str__(self) -> str:
        return " + ".join(self.weapons) + ("" if self.points is None else f" = {self.points}")


class Sheet(Frozen):
    advance: Value = 2
    sprint: Value = 3
    ranged: NumberToRoll = 4
    fight: NumberToRoll = 4
    survive: NumberToRoll = 5
    armour: Value = 2
    health: int = Field(default=4, ge=1, le=MOST_VALUE)
    keywords: Keywords = ()
    initiative: int = Field(default=0, ge=-MOST_VALUE, le=MOST_VALUE)
    # With its default weapon, and how many a squad may have with each loadout. 0 is no limit.
    points: Points | None = None
    most: Points = 0
    # What a squad picks from. With none, the model comes with what it carries.
    loadouts: tuple[Loadout, ...] = Field(default=(), max_length=MOST_LOADOUTS)

    @property
    def shields(self) -> int:
        return min(amount(self.keywords, "Energy Shield"), MOST_VALUE)


class WeaponStats(Frozen):
    # In cubes. None is close combat.
    range: Value | None = 4
    ap: Value = 0
    keywords: Keywords = ()
    # To buy it, and how many a squad may buy. 0 is no limit, and None goes by the rule for its kind.
    points: Points | None = None
    most: Points | None = None


class Condition(Frozen):
    """Nothing lasts from one match to the next."""


SETTINGS = Format("campaign’s settings page", Settings)
SHEET = Format("model card", Sheet)
WEAPON = Format("weapon profile", WeaponStats)
CONDITION = Format("model’s condition", Condition)
