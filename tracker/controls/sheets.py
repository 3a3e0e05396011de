"""A combatant's numbers, laid out as a sheet."""

from dataclasses import dataclass, replace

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
class StatBlock:
    """Markdown, whose formulas can name these stats."""

    text: str
    stats: tuple[str, ...]
    # The values that say whose roll a tap makes. With none, its formulas are only text.
    roller: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, kw_only=True)
class SheetLayout:
    # Rows of tiles.
    stats: tuple[tuple[Stat, ...], ...] = ()
    weapon_heads: tuple[str, ...] = ()
    weapons: tuple[WeaponRow, ...] = ()
    # Whatever else it has, such as keywords.
    traits: tuple[Field, ...] = ()
    block: StatBlock | None = None

    def rolled_by(self, **roller: str) -> "SheetLayout":
        return replace(self, block=replace(self.block, roller=tuple(roller.items()))) if self.block else self
