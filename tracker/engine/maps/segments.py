"""The straight pieces that walls and doors are made of. They are in whole hundredths of a space, so that ends meet exactly."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, gcd, hypot

from tracker.engine.maps.grids import Grid, Point, Space

SCALE = 100
Segment = tuple[int, int, int, int]
Stroke = tuple[float, float, float, float]
# Parts the text of a map's walls, so that what is worked out from each part can be kept when another changes.
PART = "|"
# Rounding can leave two segments of one straight wall this far out of line.
IN_LINE = 2


def segment(start: Point, end: Point) -> Segment:
    """Either way round, it is the same segment."""
    (x1, y1), (x2, y2) = sorted((round(x), round(y)) for x, y in (start, end))
    return x1, y1, x2, y2


def scaled(point: Point) -> tuple[int, int]:
    return round(point[0] * SCALE), round(point[1] * SCALE)


def length(line: Stroke) -> float:
    return dist(line[:2], line[2:])


def point_along(line: Stroke, share: float) -> Point:
    return line[0] + (line[2] - line[0]) * share, line[1] + (line[3] - line[1]) * share


def share_at(line: Stroke, point: Point) -> float:
    """How far along it the point lies: 0 at its start, and 1 at its end."""
    across, down = line[2] - line[0], line[3] - line[1]
    return ((point[0] - line[0]) * across + (point[1] - line[1]) * down) / (across * across + down * down)


def nearest_on(line: Stroke, point: Point, *, margin: float = 0) -> Point:
    """That share of each end is left out."""
    return point_along(line, min(max(share_at(line, point), margin), 1 - margin))


def side_of(line: Stroke, point: Point) -> float:
    """How far the point is to one side of the whole line, or below zero to the other."""
    across, down = line[2] - line[0], line[3] - line[1]
    return (across * (point[1] - line[1]) - down * (point[0] - line[0])) / hypot(across, down)


def as_text(lines: Iterable[Segment]) -> str:
    """“x y across down”, sorted. Each step of the journal holds it, and text is far quicker to read than 5,000 lists."""
    return ",".join(f"{x1} {y1} {x2 - x1} {y2 - y1}" for x1, y1, x2, y2 in sorted(lines))


@lru_cache(maxsize=512)
def from_text(text: str) -> tuple[Segment, ...]:
    numbers = (map(int, each.split()) for each in text.replace(PART, ",").split(",") if each)
    return tuple((x, y, x + across, y + down) for x, y, across, down in numbers if across or down)


def merged(lines: Iterable[Segment]) -> list[Segment]:
    """Those that touch or overlap in one straight line become one, so the result does not show how it was drawn."""
    by_line: dict[tuple[int, int, int], list[Segment]] = defaultdict(list)
    for x1, y1, x2, y2 in lines:
        if common := gcd(x2 - x1, y2 - y1):
            across, down = (x2 - x1) // common, (y2 - y1) // common
            by_line[across, down, across * y1 - down * x1].append((x1, y1, x2, y2))
    result: list[Segment] = []
    for first, *rest in map(sorted, by_line.values()):
        result.append(first)
        for line in rest:
            if line[:2] <= result[-1][2:]:
                result[-1] = (*result[-1][:2], *max(line[2:], result[-1][2:]))
            else:
                result.append(line)
    return result


def in_line(line: Segment, other: Segment, within: float = IN_LINE) -> bool:
    return abs(side_of(line, other[:2])) <= within and abs(side_of(line, other[2:])) <= within


def with_gaps(lines: Iterable[Segment], gaps: Sequence[Segment]) -> Iterator[Segment]:
    """Less each stretch that a gap lies along."""
    for line in lines:
        left, right, (top, bottom) = line[0] - 5, line[2] + 5, sorted(line[1::2])
        parts = [line]
        for gap in gaps:
            if gap[0] <= right and gap[2] >= left and min(gap[1::2]) <= bottom + 5 and max(gap[1::2]) >= top - 5:
                parts = [rest for part in parts for rest in _with_gap(part, gap)]
        yield from parts


def _with_gap(line: Segment, gap: Segment) -> list[Segment]:
    longer, shorter = sorted((line, gap), key=length, reverse=True)
    (first, start), (last, end) = sorted((share_at(line, point), point) for point in (gap[:2], gap[2:]))
    if not in_line(longer, shorter) or (min(last, 1) - max(first, 0)) * length(line) < IN_LINE:
        return [line]
    # What is left ends on the gap's own ends, so that a door there leaves no crack.
    before = [segment(line[:2], start)] if first > 0 else []
    return before + ([segment(end, line[2:])] if last < 1 else [])


def in_lengths(line: Segment) -> list[Segment]:
    """Equal pieces of about one space."""
    number = max(1, round(length(line) / SCALE))
    return [segment(*ends) for ends in pairwise(point_along(line, n / number) for n in range(number + 1))]


def cuts_every(line: Segment, step: int) -> list[Point]:
    """Its ends, and the points between at fixed places on the map, which tell nothing of where it ends."""
    axis = 0 if line[2] - line[0] >= abs(line[3] - line[1]) else 1
    start, end = line[axis], line[axis + 2]
    cuts = range((min(start, end) // step + 1) * step, max(start, end), step)
    shares = sorted([0, 1, *((cut - start) / (end - start) for cut in cuts)])
    return [(round(x, 6), round(y, 6)) for x, y in (point_along(line, share) for share in shares)]


def clipped(line: Stroke, width: float, height: float) -> Stroke | None:
    """The part of it that lies on a picture of that size, edges included."""
    first, last = 0.0, 1.0
    for start, end, most in ((line[0], line[2], width), (line[1], line[3], height)):
        if start != end:
            enters, leaves = sorted(((0 - start) / (end - start), (most - start) / (end - start)))
            first, last = max(first, enters), min(last, leaves)
        elif not 0 <= start <= most:
            return None
    return (*point_along(line, first), *point_along(line, last)) if first < last and length(line) else None


def edges(grid: Grid, space: Space) -> list[Segment]:
    x, y = grid.centre(space)
    corners = [scaled((x + across, y + down)) for across, down in grid.corners]
    return [segment(*ends) for ends in pairwise([*corners, corners[0]])]


def outline(grid: Grid, spaces: Iterable[Space]) -> list[Segment]:
    times = Counter(edge for space in spaces for edge in edges(grid, space))
    return merged(edge for edge, number in times.items() if number == 1)
