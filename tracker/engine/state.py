"""The state of a fight. Each game subclasses `Combatant` and `Fight` to add its own fields."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import StringConstraints

from tracker.engine import limits
from tracker.engine.documents import Frozen, Json

Phase = Literal["preparing", "initiative", "running", "ended"]
Kind = Literal["player", "named", "template"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_LENGTH)]
SIDE_IDS = "abcd"


class Armament(Frozen):
    """A weapon profile as the records hold it. `stats` is the game's own document."""

    id: str
    name: Name
    profile: str = ""
    stats: Json


class Recruit(Frozen):
    """A character as the records hold it, ready to be copied into a fight."""

    record_id: int | None = None
    record_version: int = 0
    name: Name
    kind: Kind
    sheet: Json
    condition: Json
    weapons: tuple[Armament, ...] = ()


Stats = TypeVar("Stats")


@dataclass(frozen=True, kw_only=True)
class Weapon(Generic[Stats]):
    id: str
    name: str
    profile: str = ""
    stats: Stats

    @property
    def title(self) -> str:
        return f"{self.name} ({self.profile})" if self.profile else self.name


@dataclass(frozen=True)
class Side:
    id: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Combatant:
    id: str
    kind: Kind
    side: str
    joined: int
    record_id: int | None = None
    record_version: int = 0
    # `naming` derives the next four from the stem. A number or slot of 0 has not been given yet.
    stem: str
    name: str = ""
    badge: str = ""
    number: int = 0
    slot: int = 0
    hidden: bool = False
    initiative: int | None = None
    acted: bool = False
    last_weapon: str = ""
    last_target: str = ""
    # A game's subclass narrows these two.
    sheet: Any
    weapons: tuple[Weapon[Any], ...] = ()

    @property
    def called(self) -> str:
        """How the log and the menus refer to it."""
        return self.name

    @property
    def able(self) -> bool:
        """Whether it takes turns."""
        return True

    @property
    def initiative_bonus(self) -> int:
        return 0


C = TypeVar("C", bound=Combatant)


@dataclass(frozen=True, kw_only=True)
class Fight(Generic[C]):
    sides: tuple[Side, ...]
    settings: Any
    phase: Phase = "preparing"
    round: int = 0
    current: str | None = None
    # With rolled initiative, this is also the turn order.
    combatants: tuple[C, ...] = ()
    # Named characters who left early. What they suffered still goes on their records.
    departed: tuple[C, ...] = ()
    # With alternating sides: who moved last, and the sides in the order that they ran out of combatants this round.
    side_up: str = ""
    finished: tuple[str, ...] = ()

    def find(self, combatant_id: str | None) -> C | None:
        for combatant in self.combatants:
            if combatant.id == combatant_id:
                return combatant
        return None

    def side_name(self, side_id: str) -> str:
        return next(side.name for side in self.sides if side.id == side_id)

    def with_combatant(self, changed: C) -> Self:
        def swapped(group: tuple[C, ...]) -> tuple[C, ...]:
            return tuple(changed if c.id == changed.id else c for c in group)

        return replace(self, combatants=swapped(self.combatants), departed=swapped(self.departed))

    @property
    def individuals(self) -> list[C]:
        """Everyone with a record of their own who has been in the fight."""
        return [c for c in (*self.combatants, *self.departed) if c.kind != "template"]

    @property
    def turn(self) -> str:
        """Names this turn without counting turns, since a count would give hidden ones away."""
        return f"{self.phase}:{self.round}:{self.current or ''}"


F = TypeVar("F", bound=Fight[Any])
