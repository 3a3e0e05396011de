"""A game's characters and weapons as the columns of a spreadsheet."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from tracker.engine.documents import Json
from tracker.engine.state import Kind
from tracker.rulesets.base.squads import ExtraKind

T = TypeVar("T")
Noun = Literal["character", "weapon"]

# Each column's title, with the other words that may head it.
Headings = dict[str, str]


# The cell in which a roster gives the weapons that a model's cost includes, when it has bought others.
INCLUDED = "included weapons"


class BadFile(Exception):
    """The message names the place and the cause."""


@dataclass
class Row:
    where: str
    # By column title. A column that the file lacks is not here.
    cells: dict[str, str]
    warnings: list[str] = field(default_factory=list)
    label: Callable[[str], str] = field(default=str.capitalize, compare=False, repr=False)
    # From a file that nobody edits by hand, so that a refusal could not be acted on.
    generated: bool = False

    def refusal(self, column: str, cause: str) -> BadFile:
        return BadFile(f"{self.where}, {self.label(column)}: {cause}")

    def warn(self, warning: str) -> None:
        self.warnings.append(f"{self.where}: {warning}")

    def read(self, column: str, reader: Callable[[str], T], otherwise: T) -> T:
        """An empty cell is read too, since it may mean “none”."""
        try:
            return reader(self.cells[column]) if column in self.cells else otherwise
        except ValueError as error:
            raise self.refusal(column, str(error)) from error

    def require(self, column: str, reader: Callable[[str], T], stored: T, *, is_new: bool) -> T:
        """Only a record that exists already can do without the column."""
        if not self.cells.get(column, not is_new):
            raise self.refusal(column, "this is empty." if column in self.cells else "there is no such column.")
        return self.read(column, reader, stored)


class Columns(ABC):
    """`stored` is what the campaign holds under the row's name, if anything. A missing column leaves its value alone."""

    default_kind: Kind
    reads_battlescribe: bool = False
    # The other words that may head the Kind column.
    kind_words = "type"

    def likelier(self, columns: Collection[str | None]) -> Noun:
        """What a table with these of a character's columns holds, when it has as many of a weapon's."""
        return "character"

    def label(self, column: str) -> str:
        """The column's title as a message spells it."""
        return column.capitalize()

    def is_battlescribe_system(self, name: str) -> bool:
        """Whether a BattleScribe game system of this name is this game."""
        return True

    def least_in_profile(self, noun: Noun) -> int:
        """How many known columns, with the name, tell a BattleScribe profile of this kind from any other."""
        return 3

    def extra_named(self, name: str, labels: str) -> tuple[ExtraKind, str] | None:
        """The kind and the name of a BattleScribe entry, if it is an extra. `labels` has its types and categories."""
        return None

    @abstractmethod
    def character_headings(self, settings: Any) -> Headings: ...

    @abstractmethod
    def weapon_headings(self, settings: Any) -> Headings: ...

    @abstractmethod
    def read_sheet(self, row: Row, settings: Any, stored: Any | None) -> Any: ...

    def read_condition(self, row: Row) -> Any | None:
        """None leaves it as it is."""
        return None

    @abstractmethod
    def read_weapon(self, row: Row, settings: Any, stored: Any | None) -> Any: ...

    @abstractmethod
    def missing_weapon(self, settings: Any, in_library: dict[str, Any]) -> tuple[dict[str, Any], str]:
        """Stats by profile for a weapon that the campaign lacks, and the words that say where they came from."""

    @abstractmethod
    def character_cells(self, sheet: Any, condition: Any, settings: Any) -> Json:
        """Everything about it, spelled so that a spreadsheet leaves it alone."""

    @abstractmethod
    def weapon_cells(self, stats: Any, settings: Any) -> Json: ...

    @abstractmethod
    def character_json(self, kind: Kind, sheet: Any, condition: Any, settings: Any) -> Json: ...

    def weapon_json(self, stats: Any, settings: Any) -> Json:
        return self.weapon_cells(stats, settings)
