"""Whether a straight line gets past the walls. Moving, seeing, cover and fog all ask `Walls.clear`."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from math import dist
from typing import Literal, NamedTuple

from tracker.engine import limits
from tracker.engine.maps.grids import GRIDS, GridKind, Point, Space
from tracker.engine.maps.segments import PART, SCALE, Segment, Stroke, from_text, nearest_on, outline, scaled

# What a segment belongs to: a thin wall, a wall that fills its spaces, or the door that is that segment.
Owner = Literal["wall", "block"] | Segment
Passing = Collection[Owner]

# Segments are filed by the band between two lines of centres, and then by stretches of this width.
STRETCH = 2 * SCALE
# Whoever is in a space whose centre is on a wall stands this far off it. No segment can pass through such a point.
OFF_THE_WALL = (0.25 + 2**-14, 0.125 + 2**-22)
# From the middle of a door, this takes in the spaces in front of it and diagonally next to those.
ARMS_LENGTH = 1.2 * SCALE


class Filed(NamedTuple):
    # The part of it that is in one band.
    piece: Stroke
    segment: Segment
    owner: Owner


@dataclass(frozen=True)
class Lane:
    """The centres that lie on one level line: a row, or with flat-topped hexes every other space of one."""

    y: int
    row: int
    xs: list[int]
    columns: list[int]
    # The columns before each position, as bits.
    before: list[int]


@cache
def lanes_of(kind: GridKind) -> list[Lane]:
    found: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    for row in range(limits.MAP_SPACES):
        for column in range(limits.MAP_SPACES):
            x, y = scaled(GRIDS[kind].centre((column, row)))
            found[y, row].append((x, column))
    return [
        Lane(y, row, [x for x, _ in at], [c for _, c in at], [0, *accumulate(1 << c for _, c in at)])
        for (y, row), at in sorted(found.items())
    ]


@lru_cache(maxsize=32768)
def _centre(kind: GridKind, space: Space) -> tuple[int, int]:
    return scaled(GRIDS[kind].centre(space))


@cache
def _levels(kind: GridKind) -> list[int]:
    return [lane.y for lane in lanes_of(kind)]


def _x_at(line: Stroke, y: float) -> float:
    return line[0] + (line[2] - line[0]) * (y - line[1]) / (line[3] - line[1])


def _in_bands(line: Stroke, levels: list[int]) -> Iterator[tuple[int, Stroke]]:
    """Band n lies just above lane n. A level line that runs along a lane is in the band to each side."""
    x1, y1, x2, y2 = line if line[1] <= line[3] else (*line[2:], *line[:2])
    if y1 == y2:
        yield from ((band, line) for band in range(bisect_left(levels, y1), bisect_right(levels, y1) + 1))
        return
    last = bisect_left(levels, y2)
    for band in range(bisect_right(levels, y1), last):
        x = _x_at(line, levels[band])
        yield band, (x1, y1, x, levels[band])
        x1, y1 = x, levels[band]
    yield last, (x1, y1, x2, y2)


def stretches(x1: float, x2: float) -> range:
    left, right = (x1, x2) if x1 < x2 else (x2, x1)
    return range(int(left - 1) // STRETCH, int(right + 1) // STRETCH + 1)


class _Part:
    """Some segments, filed by where they are."""

    def __init__(self, kind: GridKind, owned: Iterable[tuple[Segment, Owner]]) -> None:
        lanes, levels = lanes_of(kind), _levels(kind)
        self.filed: dict[tuple[int, int], list[Filed]] = {}
        self.centres_met: set[Space] = set()
        for line, owner in owned:
            for band, piece in _in_bands(line, levels):
                for stretch in stretches(piece[0], piece[2]):
                    self.filed.setdefault((band, stretch), []).append(Filed(piece, line, owner))
            top, bottom = sorted(line[1::2])
            for lane in lanes[bisect_left(levels, top) : bisect_right(levels, bottom)]:
                left, right = sorted(line[::2]) if top == bottom else (_x_at(line, lane.y),) * 2
                met = lane.columns[bisect_left(lane.xs, left) : bisect_right(lane.xs, right)]
                self.centres_met.update((column, lane.row) for column in met)


@lru_cache(maxsize=512)
def _small_part(kind: GridKind, text: str) -> _Part:
    return _Part(kind, ((line, "wall") for line in from_text(text)))


# A map's own walls are one part of up to several megabytes, so few of those are kept.
_large_part = lru_cache(maxsize=32)(_small_part.__wrapped__)


@lru_cache(maxsize=1024)
def _door_part(kind: GridKind, doors: tuple[Segment, ...]) -> _Part:
    return _Part(kind, ((line, line) for line in doors))


@lru_cache(maxsize=512)
def _block_part(kind: GridKind, row: int, blocks: tuple[int, ...]) -> _Part:
    return _Part(kind, ((line, "block") for line in outline(GRIDS[kind], ((column, row) for column in blocks))))


class _Files(dict[tuple[int, int], list[Filed]]):
    """Gathered only where someone looks, since what the players know of the walls is new after most moves."""

    def __init__(self, parts: Sequence[_Part]) -> None:
        self.parts = [part.filed for part in parts if part.filed]

    def __missing__(self, key: tuple[int, int]) -> list[Filed]:
        found = self[key] = [each for part in self.parts if key in part for each in part[key]]
        return found


class Walls:
    """Where a map's walls and doors are, whatever state the doors are in. Points are in hundredths of a space."""

    def __init__(self, kind: GridKind, blocks: Sequence[tuple[int, ...]], text: str, doors: Sequence[Segment]) -> None:
        """`blocks` has, for each row, the columns that are solid wall."""
        self.kind, self.grid = kind, GRIDS[kind]
        self.levels = _levels(kind)
        by_place: dict[int, list[Segment]] = defaultdict(list)
        for door in doors:
            by_place[door[0] // (5 * SCALE)].append(door)
        parts = [
            *((_small_part if PART in text else _large_part)(kind, part) for part in text.split(PART)),
            *(_door_part(kind, tuple(near)) for near in by_place.values()),
            *(_block_part(kind, row, columns) for row, columns in enumerate(blocks) if columns),
        ]
        self.files = _Files(parts)
        self.centres_met: set[Space] = set().union(*(part.centres_met for part in parts))
        self._beside: dict[Segment, list[Space]] = {}

    def standing(self, space: Space) -> Point:
        """Where lines to and from a space end. It is never on a wall, so it is on one side of each."""
        x, y = _centre(self.kind, space)
        return (x + OFF_THE_WALL[0], y + OFF_THE_WALL[1]) if space in self.centres_met else (x, y)

    def clear(self, start: Point, end: Point, passing: Passing = ()) -> bool:
        """A line may brush past the ends of walls on one side of it. It cannot squeeze between two, so a corner is tight."""
        (x, y), (to_x, to_y) = sorted((start, end))
        across, down, brushed = to_x - x, to_y - y, set()
        for band, piece in _in_bands((x, y, to_x, to_y), self.levels):
            for stretch in stretches(piece[0], piece[2]):
                for _, (x1, y1, x2, y2), owner in self.files[band, stretch]:
                    one, other = across * (y1 - y) - down * (x1 - x), across * (y2 - y) - down * (x2 - x)
                    if one * other > 0 or one == other or owner in passing:
                        continue
                    run, rise = x2 - x1, y2 - y1
                    if (run * (y - y1) - rise * (x - x1)) * (run * (to_y - y1) - rise * (to_x - x1)) >= 0:
                        continue
                    brushed.add(one + other > 0)
                    if (one and other) or len(brushed) == 2:
                        return False
        return True

    def between(self, a: Space, b: Space, passing: Passing = ()) -> bool:
        """Whether something is in the way."""
        return not self.clear(self.standing(a), self.standing(b), passing)

    def near(self, point: Point, within: float) -> set[tuple[Segment, Owner]]:
        """All that are so near, and some more."""
        x, y = point
        bands = range(bisect_left(self.levels, y - within), bisect_right(self.levels, y + within) + 1)
        found = (self.files[band, stretch] for band in bands for stretch in stretches(x - within, x + within))
        return {(each.segment, each.owner) for filed in found for each in filed}

    def looks_at(self, space: Space, point: Point, within: float) -> bool:
        """Whether a point on a wall or a door is that near, with nothing else in front of it."""
        eye = self.standing(space)
        away = dist(eye, point)
        if away > within:
            return False
        share = max(0.0, 1 - 3 / away) if away else 0
        return self.clear(eye, (eye[0] + (point[0] - eye[0]) * share, eye[1] + (point[1] - eye[1]) * share))

    def reaches(self, space: Space, door: Segment) -> bool:
        margin = min(0.5, SCALE / 2 / dist(door[:2], door[2:]))
        return self.looks_at(space, nearest_on(door, self.standing(space), margin=margin), ARMS_LENGTH)

    def doors_beside(self, space: Space) -> list[Segment]:
        near = self.near(self.standing(space), ARMS_LENGTH)
        return sorted(line for line, owner in near if owner == line and self.reaches(space, line))

    def beside(self, door: Segment) -> list[Space]:
        """The spaces from which it can be reached. Some may be off the map."""
        if door not in self._beside:
            x1, y1, x2, y2 = (value / SCALE for value in door)
            number = int(dist((x1, y1), (x2, y2))) + 1
            along = ((x1 + (x2 - x1) * (n + 0.5) / number, y1 + (y2 - y1) * (n + 0.5) / number) for n in range(number))
            around = {space for point in along for space in self.grid.around(point)}
            self._beside[door] = sorted(space for space in around if self.reaches(space, door))
        return self._beside[door]
