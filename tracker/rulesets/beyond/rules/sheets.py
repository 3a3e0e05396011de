"""Beyond's records: campaign settings, character sheets, weapons and what lasts between fights."""

from enum import IntEnum
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tracker.engine.documents import Format, Frozen
from tracker.engine.state import Name, Rolls

MOST_RATING = 30
MOST_ATTRIBUTES = 12
MOST_LIST_ITEMS = 12
MOST_SAVED = 24
MOST_BLAST = 10
MOST_USES = 99
BAND_NAMES = ("Point Blank", "Short", "Medium", "Long")

Role = Literal["fighter", "bystander", "object", "turret"]
Rating = Annotated[int, Field(ge=-MOST_RATING, le=MOST_RATING)]


def _rising(ends: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    if ends[0] < 0 or ends[-1] > 999 or any(near > far for near, far in pairwise(ends)):
        raise ValueError("Each band must end no nearer than the one before it, between 0 and 999 spaces.")
    return ends


Bands = Annotated[tuple[int, int, int, int], AfterValidator(_rising)]


class Wound(IntEnum):
    HEALTHY = 0
    STUNNED = 1
    WOUNDED = 2
    DOWN = 3

    @property
    def label(self) -> str:
        return self.name.capitalize()


class Attribute(Frozen):
    """Sheets and weapons refer to the key, so a rename keeps every value."""

    key: str
    name: Name


class Trait(Frozen):
    """An Edge or a Drawback. `shift` is 1 for a Signal and −1 for a Noise."""

    text: Name
    shift: Literal[-1, 0, 1] = 0

    def __str__(self) -> str:
        return self.text + {1: " (Signal)", 0: "", -1: " (Noise)"}[self.shift]


class Situation(Frozen):
    """A chip or a condition of the campaign's own."""

    name: Name
    shift: int = Field(default=0, ge=-3, le=3)
    rolls: Rolls = "own"

    def __str__(self) -> str:
        whose = " to attackers" if self.rolls == "against" else ""
        return f"{self.name} ({shift_name(self.shift)}{whose})" if self.shift else self.name


def shift_name(shift: int) -> str:
    name = "Signal" if shift > 0 else "Noise"
    return name if abs(shift) == 1 else f"{abs(shift)} {name}"


class Settings(Frozen):
    attributes: tuple[Attribute, ...] = Field(
        default=tuple(Attribute(key=name.lower(), name=name) for name in ("Body", "Reflex", "Mind", "Presence")),
        min_length=1,
        max_length=MOST_ATTRIBUTES,
    )
    one_extra_die: bool = False
    defense_base: int = Field(default=8, ge=0, le=MOST_RATING)
    # 0 means that no margin adds a step.
    strong_margin: int = Field(default=4, ge=0, le=MOST_RATING)
    heavy_adds_step: bool = True
    stunned_clears: bool = False
    run_keeps_action: bool = False
    # In rounds. 0 means that nobody is dying unless the GM says so.
    dying_clock: int = Field(default=3, ge=0, le=MOST_RATING)
    zero_g_careers: tuple[Name, ...] = ("Spacer", "Boarding Specialist")
    bands: Bands = (1, 6, 12, 24)
    # What cover adds to Defense against a blast.
    blast_cover: int = Field(default=2, ge=0, le=MOST_RATING)
    chips: tuple[Situation, ...] = Field(default=(), max_length=MOST_SAVED)
    conditions: tuple[Situation, ...] = Field(default=(), max_length=MOST_SAVED)

    def attribute(self, key: str) -> Attribute:
        """The first Attribute stands in for one that has been dropped from the list."""
        return next((attribute for attribute in self.attributes if attribute.key == key), self.attributes[0])


class Career(Frozen):
    name: Name
    rating: Rating

    def __str__(self) -> str:
        return f"{self.name} {self.rating}"


class Sheet(Frozen):
    initiative: Rating = 0
    melee: Rating = 0
    ranged: Rating = 0
    defense: Rating = 0
    attributes: dict[str, Rating] = {}
    careers: tuple[Career, ...] = Field(default=(), max_length=MOST_LIST_ITEMS)
    morphotype: str = ""
    edges: tuple[Trait, ...] = Field(default=(), max_length=MOST_LIST_ITEMS)
    drawbacks: tuple[Trait, ...] = Field(default=(), max_length=MOST_LIST_ITEMS)
    zero_g_trained: bool = False
    # It goes Down on any hit.
    mook: bool = False
    role: Role = "fighter"


class WeaponStats(Frozen):
    reach: Literal["melee", "ranged"] = "ranged"
    attribute: str = "reflex"
    # None takes the campaign's bands.
    bands: Bands | None = None
    heavy: bool = False
    # A radius in spaces, and the attacks that it has until the GM refills it. 0 is no blast, and no limit.
    blast: int = Field(default=0, ge=0, le=MOST_BLAST)
    uses: int = Field(default=0, ge=0, le=MOST_USES)


class Condition(Frozen):
    wound: Wound = Wound.HEALTHY
    dead: bool = False

    @property
    def label(self) -> str:
        return "Dead" if self.dead else self.wound.label


SETTINGS = Format("campaign’s settings page", Settings)
SHEET = Format("character sheet", Sheet)
WEAPON = Format("weapon profile", WeaponStats)
CONDITION = Format("character’s condition", Condition)
