"""Spaces and segments as SVG paths."""

from collections.abc import Iterable
from itertools import groupby, pairwise

from tracker.engine.maps.grids import GRIDS, Grid, Point, Space
from tracker.engine.maps.segments import SCALE, Stroke

# SVG units to a space.
UNIT = 40


def point_of(grid: Grid, space: Space, offset: Point = (0, 0)) -> Point:
    x, y = grid.centre(space)
    return round((x + offset[0]) * UNIT, 1), round((y + offset[1]) * UNIT, 1)


def outlines(grid: Grid, spaces: Iterable[Space]) -> str:
    edges = "".join(f"l{(x2 - x1) * UNIT:.3g} {(y2 - y1) * UNIT:.3g}" for (x1, y1), (x2, y2) in pairwise(grid.corners))
    return "".join(f"M{x:g} {y:g}{edges}z" for x, y in (point_of(grid, space, grid.corners[0]) for space in spaces))


def area(grid: Grid, spaces: Iterable[Space]) -> str:
    """For filling. Squares are joined along their rows, which is far shorter."""
    if grid is not GRIDS["square"]:
        return outlines(grid, spaces)
    in_order, runs = sorted(spaces, key=lambda space: space[::-1]), []
    for _, run in groupby(enumerate(in_order), key=lambda pair: (pair[1][0] - pair[0], pair[1][1])):
        (_, (column, row)), *rest = run
        width = UNIT * (1 + len(rest))
        runs.append(f"M{column * UNIT} {row * UNIT}h{width}v{UNIT}h-{width}z")
    return "".join(runs)


def in_units(hundredths: float) -> float:
    return round(hundredths * UNIT / SCALE, 1)


def strokes(lines: Iterable[Stroke]) -> str:
    return "".join("M{:g} {:g} {:g} {:g}".format(*map(in_units, line)) for line in lines)
