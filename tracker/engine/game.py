"""A whole game as the rest of the app meets it: rules, presentation, starter content and rules page."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal

from tracker.engine.analysis import Analyst
from tracker.engine.columns import Columns
from tracker.engine.controls import Actions, Button, Composer, Draft, Field, Part, Status, Tap
from tracker.engine.grids import Space
from tracker.engine.maps import Map
from tracker.engine.play import Command
from tracker.engine.ruleset import Ruleset
from tracker.engine.state import C, F, Kind
from tracker.engine.story import Span, Tone
from tracker.engine.visibility import Eyes


@dataclass(frozen=True)
class Gauge:
    """How much harm a combatant can still take, in the game's own steps."""

    left: int
    full: int
    word: str
    tone: Tone


@dataclass(frozen=True, kw_only=True)
class Result:
    text: str
    # A side's id. Empty for a draw.
    winner: str
    # By side id, in a game that keeps score.
    scores: dict[str, int]


class Presenter(ABC, Generic[F, C]):
    """Turns state into screen parts. It is handed a fight that `Eyes.narrow` has already cut down."""

    @abstractmethod
    def status(self, fight: F, combatant: C, eyes: Eyes) -> Status: ...

    @abstractmethod
    def headline(self, fight: F, combatant: C) -> str:
        """The numbers that matter most, on one line."""

    @abstractmethod
    def sheet(self, fight: F, combatant: C) -> tuple[Field, ...]: ...

    @abstractmethod
    def overrides(self, fight: F, combatant: C) -> tuple[Field, ...]:
        """The GM's controls for setting its state directly."""

    @abstractmethod
    def actions(self, fight: F, actor: C, draft: Draft, eyes: Eyes) -> Actions: ...

    @abstractmethod
    def revise(self, fight: F, attack: Command, draft: Draft) -> Composer:
        """An attack that has been made, laid out to be changed. With an empty draft it is the same attack."""

    @abstractmethod
    def shift_name(self, value: int) -> str:
        """What a condition worth this much does to a roll."""

    @abstractmethod
    def gauge(self, combatant: C) -> Gauge: ...

    @abstractmethod
    def result(self, fight: F) -> Result:
        """Who has won, if the fight goes no further."""

    def questions(self, fight: F) -> tuple[Field, ...]:
        """What the GM is asked to decide. Play goes on meanwhile."""
        return ()

    def interrupter(self, fight: F) -> C | None:
        """Someone with an action to take before the current turn goes on."""
        return None

    def rolls_owed(self, fight: F) -> tuple[Command, ...]:
        """Commands that only wait for their dice, apart from initiative."""
        return ()

    def tap(self, fight: F, draft: Draft) -> Tap | None:
        return None

    def markers(self, fight: F) -> tuple[tuple[Space, str], ...]:
        """Things that lie on the map."""
        return ()

    def belongings(self, fight: F, combatant: C) -> tuple[Field, ...]:
        """Controls for what its own player may change about it."""
        return ()

    def side_fields(self, fight: F, side: str, eyes: Eyes) -> tuple[Field, ...]:
        return ()

    def verdict(self, fight: F) -> str:
        return "The fight is over"

    def row_button(self, fight: F, combatant: C, eyes: Eyes) -> Button | None:
        return None

    def situation(self, fight: F, eyes: Eyes) -> tuple[Part, ...]:
        """What stands beside the round on every screen."""
        return ()

    def fight_controls(self, fight: F, draft: Draft) -> tuple[Field, ...]:
        """The GM's switches for the encounter as a whole."""
        return ()

    @abstractmethod
    def describe_sheet(self, sheet: Any, settings: Any) -> str: ...

    @abstractmethod
    def describe_weapon(self, stats: Any, settings: Any) -> str: ...

    def describe_condition(self, condition: Any) -> Span | None:
        return None

    def fit_to_fight(self, condition: Any) -> bool:
        return True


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
    weapons: tuple[StockWeapon, ...]
    characters: tuple[StockCharacter, ...]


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

    standing: Literal["rule", "one source", "ruling", "setting"]
    text: str

    @property
    def label(self) -> str:
        labels = {"rule": "Rule", "one source": "Rule (one source)", "ruling": "Our ruling", "setting": "Our ruling ⚙"}
        return labels[self.standing]


@dataclass(frozen=True)
class Chapter:
    title: str
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, kw_only=True)
class Rulebook:
    preface: str
    chapters: tuple[Chapter, ...]


@dataclass(frozen=True, kw_only=True)
class Game:
    rules: Ruleset[Any, Any]
    presenter: Presenter[Any, Any]
    short_title: str
    blurb: str
    library: Library
    columns: Columns
    analyst: Analyst[Any, Any]
    sample: Sample
    # What the map form starts from.
    blank_map: Map
    # The rules page for a campaign's settings.
    rulebook: Callable[[Any], Rulebook]
