"""Squads that players build from a campaign's records, and what a game says of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.documents import Format, Frozen
from tracker.engine.prompts import Option
from tracker.engine.state import CharacterSnapshot, Name, WeaponSnapshot
from tracker.rulesets.base.content import StockWeapon
from tracker.rulesets.base.parsing import squashed

Points = Annotated[int, Field(ge=0, le=limits.POINTS)]
ExtraKind = Literal["item", "order", "upgrade"]
# How a table came by its result, if not by being played out.
Ending = Literal["", "conceded", "typed", "forfeit"]
EXTRA_NAMES: dict[ExtraKind, str] = {"item": "Item", "order": "Special Order", "upgrade": "Team upgrade"}


class Extra(Frozen):
    """Something with a cost that is neither a model nor a weapon."""

    kind: ExtraKind
    name: Name
    points: Points = 0
    # In one squad. 0 is no limit.
    most: Points = 0


EXTRAS = Format("list of costs", tuple[Extra, ...])


def with_extras(held: Iterable[Extra], newer: Iterable[Extra]) -> tuple[Extra, ...]:
    return tuple({(each.kind, squashed(each.name)): each for each in (*held, *newer)}.values())


class Member(Frozen):
    id: str
    record_id: int
    # The title of one of the model's loadouts. Empty for its first.
    loadout: str = ""
    # What was bought for it, by name.
    weapons: tuple[Name, ...] = ()
    items: tuple[Name, ...] = ()

    def with_weapon_renamed(self, old: str, new: str) -> "Member":
        loadout = " + ".join(new if name == old else name for name in self.loadout.split(" + "))
        weapons = tuple(new if name == old else name for name in self.weapons)
        return self.model_copy(update={"loadout": loadout, "weapons": weapons})


class SquadList(Frozen):
    # 0 is a casual squad, which counts places and not points.
    limit: Points = 0
    members: tuple[Member, ...] = Field(default=(), max_length=limits.SQUAD_MODELS)
    orders: tuple[Name, ...] = ()
    upgrades: tuple[Name, ...] = ()


SQUAD = Format("squad", SquadList)


class Terms(Frozen):
    """What two players agree on before a match."""

    scenario: str
    limit: Points = 0
    # None is the scenario's own.
    target: int | None = Field(default=None, ge=0, le=999)
    own_dice: bool = False


TERMS = Format("table’s terms", Terms)


@dataclass(frozen=True, kw_only=True)
class Offer:
    """One thing that a squad can take: a model with one loadout, a weapon, or an extra."""

    name: str
    # None has no cost yet, and counts as 0.
    points: int | None
    most: int = 0
    # A model's.
    weapons: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return " + ".join(self.weapons)

    @property
    def unit(self) -> str:
        """The same for a model with one of its loadouts, and for a catalogue's “Model (Weapon)”."""
        return squashed(self.name if self.name.endswith(")") else " ".join([self.name, *self.weapons[:1]]))


@dataclass(frozen=True, kw_only=True)
class Stock:
    """A campaign's records, as a squad draws on them."""

    models: Mapping[int, CharacterSnapshot]
    # Each weapon's profiles, by its name.
    weapons: Mapping[str, tuple[WeaponSnapshot, ...]]
    extras: tuple[Extra, ...]
    # The models that only a squad which has them already can field.
    replaced: frozenset[int] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Fielded:
    member: Member
    model: CharacterSnapshot
    loadout: Offer
    bought: tuple[Offer, ...]

    @property
    def points(self) -> int:
        return sum(each.points or 0 for each in (self.loadout, *self.bought))

    @property
    def gear(self) -> tuple[str, ...]:
        return *self.loadout.weapons, *(each.name for each in self.bought)


@dataclass(frozen=True, kw_only=True)
class Reckoning:
    """A squad at today's costs."""

    members: tuple[Fielded, ...]
    orders: tuple[Offer, ...]
    upgrades: tuple[Offer, ...]
    # How much of it there is, and may be: points or, in a casual squad, places.
    size: int
    room: int
    unit: str
    broken: tuple[str, ...]

    @property
    def summary(self) -> str:
        return f"{self.size} of {self.room} {self.unit}"


class SquadRules(ABC):
    """A game that has these has players, squads, a lobby and events."""

    # The points limits that are usually played. The first is the default.
    usual_limits: tuple[int, ...]
    scenarios: tuple[Option, ...]
    # The library's own.
    extras: tuple[Extra, ...]
    # Weapons that have a cost at launch and are not in the library.
    more_weapons: tuple[StockWeapon, ...] = ()
    # The fields of a sheet or a weapon's stats that hold its cost. The first is its points, and the second its limit.
    cost_fields: tuple[str, ...]

    @abstractmethod
    def loadouts(self, model: CharacterSnapshot) -> tuple[Offer, ...]:
        """At least one."""

    @abstractmethod
    def with_loadouts(self, sheet: Any, points: Sequence[int | None], most: int) -> Any:
        """The sheet with a new cost for each of its `loadouts`."""

    @abstractmethod
    def with_weapon_renamed(self, sheet: Any, old: str, new: str) -> Any: ...

    @abstractmethod
    def weapon(self, profiles: Sequence[WeaponSnapshot]) -> Offer: ...

    @abstractmethod
    def effect(self, name: str) -> str:
        """What an extra does in a match."""

    @abstractmethod
    def reckon(self, squad: SquadList, stock: Stock) -> Reckoning: ...

    @abstractmethod
    def brief(self, terms: Terms) -> str: ...

    @abstractmethod
    def settings_for(self, terms: Terms, settings: Any) -> Any:
        """The campaign's, as they hold at a table with no GM."""

    @abstractmethod
    def set_up(self, terms: Terms, squads: Mapping[str, Reckoning], stock: Stock) -> list[Command]:
        """What brings each side's squad into a new fight. A member's id becomes its combatant's."""

    @abstractmethod
    def concession(self, side: str) -> Command: ...

    @abstractmethod
    def typed_result(self, scores: Mapping[str, int], winner: str) -> Command:
        """It ends the fight."""

    @abstractmethod
    def ending(self, fight: Any) -> Ending: ...

    @abstractmethod
    def needs_a_referee(self, fight: Any, command: Command) -> str | None:
        """Why a player may not give a command at a table, where nobody is watching over the result."""
