"""The geometry of squares and hexes."""

from abc import ABC, abstractmethod
from functools import lru_cache
from math import dist, floor, sqrt
from typing import Literal

# Column and row, from the top left.
Space = tuple[int, int]
Point = tuple[float, float]
GridKind = Literal["square", "hex", "flat-hex"]

# A line that runs exactly between two spaces is tried a hair to each side.
NUDGES = (1e-6, -1e-6)


class Grid(ABC):
    """Points are in units of one space's width."""

    corners: tuple[Point, ...]

    @abstractmethod
    def distance(self, a: Space, b: Space) -> int: ...

    @abstractmethod
    def centre(self, space: Space) -> Point: ...

    @abstractmethod
    def size(self, columns: int, rows: int) -> Point: ...

    @abstractmethod
    def _between(self, a: Space, b: Space, share: float, nudge: float) -> Space: ...

    def neighbours(self, space: Space) -> tuple[Space, ...]:
        return _neighbours(self, space)

    def around(self, point: Point) -> list[Space]:
        """Every space whose centre is within one and a half spaces of the point, and some more."""
        (left, top), (right, bottom) = self.centre((0, 0)), self.centre((2, 2))
        column, row = round(2 * (point[0] - left) / (right - left)), round(2 * (point[1] - top) / (bottom - top))
        return [(column + across, row + down) for down in range(-2, 3) for across in range(-2, 3)]

    def space_at(self, point: Point) -> Space:
        return min(self.around(point), key=lambda space: dist(self.centre(space), point))

    def flanks(self, a: Space, b: Space) -> tuple[Space, ...]:
        """The spaces that a step between two neighbours squeezes past. Only a diagonal has any."""
        return ()

    def lines(self, a: Space, b: Space) -> list[list[Space]]:
        """The straight runs of neighbouring spaces from a to b, both included."""
        steps = self.distance(a, b)
        return [[self._between(a, b, step / (steps or 1), nudge) for step in range(steps + 1)] for nudge in NUDGES]


class Squares(Grid):
    corners = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))

    def distance(self, a: Space, b: Space) -> int:
        return max(abs(a[0] - b[0]), abs(a[1] - b[1]))

    def centre(self, space: Space) -> Point:
        return space[0] + 0.5, space[1] + 0.5

    def size(self, columns: int, rows: int) -> Point:
        return columns, rows

    def space_at(self, point: Point) -> Space:
        return floor(point[0]), floor(point[1])

    def flanks(self, a: Space, b: Space) -> tuple[Space, ...]:
        return ((a[0], b[1]), (b[0], a[1])) if a[0] != b[0] and a[1] != b[1] else ()

    def _between(self, a: Space, b: Space, share: float, nudge: float) -> Space:
        return floor(a[0] + (b[0] - a[0]) * share + nudge + 0.5), floor(a[1] + (b[1] - a[1]) * share + nudge + 0.5)


class Hexes(Grid):
    """Points up, with odd rows set half a space to the right."""

    RADIUS = 1 / sqrt(3)
    corners = (
        (0, -RADIUS),
        (0.5, -RADIUS / 2),
        (0.5, RADIUS / 2),
        (0, RADIUS),
        (-0.5, RADIUS / 2),
        (-0.5, -RADIUS / 2),
    )

    def distance(self, a: Space, b: Space) -> int:
        return max(abs(p - q) for p, q in zip(_cube(a), _cube(b), strict=True))

    def centre(self, space: Space) -> Point:
        return space[0] + 0.5 + space[1] % 2 / 2, self.RADIUS * (1 + 1.5 * space[1])

    def size(self, columns: int, rows: int) -> Point:
        return columns + 0.5, self.RADIUS * (0.5 + 1.5 * rows)

    def _between(self, a: Space, b: Space, share: float, nudge: float) -> Space:
        exact = [p + (q - p) * share + nudge * k for p, q, k in zip(_cube(a), _cube(b), (1, 2, -3), strict=True)]
        rounded = [round(value) for value in exact]
        # The three must add up to 0, so the one that rounding moved most gives way.
        rounded[max(range(3), key=lambda axis: abs(rounded[axis] - exact[axis]))] -= sum(rounded)
        return rounded[0] + rounded[1] // 2, rounded[1]


class FlatHexes(Grid):
    """`Hexes` with columns and rows swapped: flat on top, with odd columns set half a space lower."""

    _pointed = Hexes()
    corners = tuple((y, x) for x, y in Hexes.corners)

    def distance(self, a: Space, b: Space) -> int:
        return self._pointed.distance(a[::-1], b[::-1])

    def centre(self, space: Space) -> Point:
        return self._pointed.centre(space[::-1])[::-1]

    def size(self, columns: int, rows: int) -> Point:
        return self._pointed.size(rows, columns)[::-1]

    def _between(self, a: Space, b: Space, share: float, nudge: float) -> Space:
        return self._pointed._between(a[::-1], b[::-1], share, nudge)[::-1]


@lru_cache(maxsize=16384)
def _neighbours(grid: Grid, space: Space) -> tuple[Space, ...]:
    around = ((space[0] + across, space[1] + down) for down in (-1, 0, 1) for across in (-1, 0, 1))
    return tuple(other for other in around if grid.distance(space, other) == 1)


def _cube(space: Space) -> tuple[int, int, int]:
    slant = space[0] - space[1] // 2
    return slant, space[1], -slant - space[1]


GRIDS: dict[GridKind, Grid] = {"square": Squares(), "hex": Hexes(), "flat-hex": FlatHexes()}
