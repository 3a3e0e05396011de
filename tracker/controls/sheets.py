"""A combatant's numbers, laid out as a sheet."""

from dataclasses import dataclass

from tracker.controls.parts import Field, Part


@dataclass(frozen=True)
class Stat:
    label: str
    value: str


@dataclass(frozen=True)
class WeaponRow:
    name: str
    # One for each of the table's heads.
    cells: tuple[str, ...] = ()
    traits: tuple[Part, ...] = ()


@dataclass(frozen=True, kw_only=True)
class SheetLayout:
    # Rows of tiles.
    stats: tuple[tuple[Stat, ...], ...] = ()
    weapon_heads: tuple[str, ...] = ()
    weapons: tuple[WeaponRow, ...] = ()
    # Whatever else it has, such as keywords.
    traits: tuple[Field, ...] = ()
