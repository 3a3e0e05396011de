"""How a combatant, and a fight, stand."""

from dataclasses import dataclass
from typing import Protocol

from tracker.controls.parts import Chip, Field, Part, Tag
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.story import Tone
from tracker.engine.visibility import Viewer


@dataclass(frozen=True)
class Cell:
    on: bool
    label: str = ""
    request: str = ""


@dataclass(frozen=True, kw_only=True)
class Track:
    # "bar", "pip", or a word of the game's own, which its stylesheet draws.
    shape: str
    name: str
    cells: tuple[Cell, ...]
    # `spoken` is for screen readers; `text` is printed beside the cells.
    spoken: str
    text: str = ""
    tone: Tone = ""
    # For a number too large for cells: how much of it is left, in per cent.
    percent: int | None = None
    # A change to the draft that brings up its `Amount`.
    draft: str = ""


def emptying(value: int, size: int) -> list[tuple[bool, int]]:
    """For each cell of a track: whether it is lit, and the value that a click sets. The last lit cell goes out."""
    return [(cell <= value, cell - 1 if cell == value else cell) for cell in range(1, size + 1)]


@dataclass(frozen=True, kw_only=True)
class Status:
    tracks: tuple[Track, ...]
    tags: tuple[Tag, ...] = ()
    # The named steps of a track, for the large card.
    steps: tuple[Chip, ...] = ()
    # What anyone can tell of it while its health is secret.
    looks: Tag = Tag("Health unknown", "muted")


@dataclass(frozen=True)
class Gauge:
    """How much harm a combatant can still take, in the game's own steps."""

    left: int
    full: int
    word: str
    tone: Tone

    def as_track(self) -> Track:
        cells = tuple(Cell(lit) for lit, _ in emptying(self.left, self.full))
        return Track(shape="bar", name="Health", cells=cells, spoken=self.word, text=self.word, tone=self.tone)

    def as_number(self) -> Track:
        return Track(
            shape="bar",
            name="Health",
            cells=(),
            spoken=f"{self.left} of {self.full}",
            text=f"{self.left}/{self.full}",
            tone=self.tone,
            percent=round(100 * self.left / max(self.full, 1)),
        )


@dataclass(frozen=True, kw_only=True)
class Result:
    text: str
    # A side's id. Empty for a draw.
    winner: str
    # By side id, in a game that keeps score.
    scores: dict[str, int]


class Describer(Protocol):
    """The part of a game's presenter that reports and comparisons read."""

    def status(self, fight: AnyFight, combatant: Combatant, viewer: Viewer) -> Status: ...
    def side_fields(self, fight: AnyFight, side: str, viewer: Viewer) -> tuple[Field, ...]: ...
    def situation(self, fight: AnyFight, viewer: Viewer) -> tuple[Part, ...]: ...
    def gauge(self, combatant: Combatant) -> Gauge: ...
    def result(self, fight: AnyFight) -> Result: ...
