"""What a game comes with: a starter library, grades of foe, a sample fight and a rules page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tracker.engine.faces import Face
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import Map
from tracker.engine.state import Kind


@dataclass(frozen=True, kw_only=True)
class StockWeapon:
    name: str
    profile: str = ""
    stats: Any
    notes: str = ""


@dataclass(frozen=True, kw_only=True)
class StockCharacter:
    name: str
    kind: Kind = "template"
    sheet: Any
    weapons: tuple[str, ...] = ()
    notes: str = ""


@dataclass(frozen=True, kw_only=True)
class Library:
    summary: str
    # Shown above the campaign's lists of templates and weapons.
    caution: str = ""
    weapons: tuple[StockWeapon, ...] = ()
    characters: tuple[StockCharacter, ...] = ()
    # By name, for its characters and the sample's.
    faces: Mapping[str, Face] = field(default_factory=dict)

    def weapons_named(self, *names: str) -> tuple[StockWeapon, ...]:
        """Every profile of each."""
        return tuple(weapon for name in names for weapon in self.weapons if weapon.name == name)


@dataclass(frozen=True, kw_only=True)
class StartingPoint:
    """Settings for a new campaign, with a library that goes by them."""

    key: str
    title: str
    settings: Any
    library: Library


@dataclass(frozen=True, kw_only=True)
class Grade:
    """Ready numbers for a foe that is made up on the spot."""

    name: str
    sheet: Any
    weapons: tuple[StockWeapon, ...] = ()
    # Only for what anyone can tell at a glance. Otherwise it would give secret numbers away.
    icon: str = ""

    @property
    def weapon_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(weapon.name for weapon in self.weapons))


@dataclass(frozen=True)
class SampleEntry:
    name: str
    side: str
    copies: int = 1
    hidden: bool = False
    # One for each copy.
    spaces: tuple[Space, ...] = ()
    initiatives: tuple[int, ...] = ()
    # The round that it is due, if it waits in reserve.
    due: int | None = None
    # The name of its group, if it waits on the map.
    waits_in: str = ""


@dataclass(frozen=True, kw_only=True)
class Sample:
    campaign: str
    encounter: str
    characters: tuple[StockCharacter, ...] = ()
    lineup: tuple[SampleEntry, ...]
    map: Map | None = None


@dataclass(frozen=True)
class Clause:
    """One statement on a rules page. A ruling is ours; a setting is a ruling that a campaign can change."""

    standing: Literal["rule", "one source", "ruling", "setting", "house"]
    text: str

    @property
    def label(self) -> str:
        labels = {"rule": "Rule", "one source": "Rule (one source)", "ruling": "Our ruling", "setting": "Our ruling ⚙"}
        return labels.get(self.standing, "House rule")


@dataclass(frozen=True)
class Chapter:
    title: str
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, kw_only=True)
class Rulebook:
    preface: str
    chapters: tuple[Chapter, ...]
