"""Everything that can be seen from one space: what `Walls.clear` would say of each in turn, far more quickly.

It sweeps up and then down from the eye, a line of centres at a time, and keeps the fans of directions that no wall has
closed yet. A direction is how far it goes across for each unit away. So it looks only at walls that are in view.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import copysign

from tracker.engine.maps.grids import Point, Space
from tracker.engine.maps.segments import Stroke
from tracker.engine.maps.walls import Lane, Passing, Walls, lanes_of, stretches

Fan = tuple[float, float]
SIDEWAYS = 1e7
# What rounding can do to a direction, and to a place.
NARROWEST, HAIR = 1e-9, 1e-6


def field_of_view(walls: Walls, passing: Passing, eye: Space, columns: int, rows: int) -> int:
    """As a mask."""
    lanes = [lane for lane in lanes_of(walls.kind) if lane.row < rows]
    own = next(n for n, lane in enumerate(lanes) if lane.row == eye[1] and eye[0] in lane.columns)
    sweep = _Sweep(walls, passing, eye, columns)
    sweep.along(lanes[own])
    sweep.away(lanes, own, -1)
    sweep.away(lanes, own, 1)
    return sum((bits & (1 << columns) - 1) << row * columns for row, bits in sweep.seen.items())


class _Sweep:
    def __init__(self, walls: Walls, passing: Passing, eye: Space, columns: int) -> None:
        self.walls, self.passing, self.eye, self.columns = walls, passing, eye, columns
        self.point = walls.standing(eye)
        self.width = walls.standing((columns, 1))[0]
        # By row, the columns as bits.
        self.seen: dict[int, int] = defaultdict(int)
        self.off_centre: dict[int, int] = defaultdict(int)
        for column, row in walls.centres_met:
            self.off_centre[row] |= 1 << column if 0 <= column < columns else 0

    def _ask(self, space: Space) -> bool:
        is_seen = not self.walls.between(self.eye, space, self.passing)
        self.seen[space[1]] |= is_seen << space[0]
        return is_seen

    def along(self, lane: Lane) -> None:
        """The eye's own lane."""
        columns, met = [column for column in lane.columns if column < self.columns], self.walls.centres_met
        own = columns.index(self.eye[0])
        for run in (columns[own:], columns[:own][::-1]):
            for column in run:
                if not self._ask((column, lane.row)) and met.isdisjoint([self.eye, (column, lane.row)]):
                    break

    def away(self, lanes: list[Lane], own: int, way: int) -> None:
        (x, y), fans, near = self.point, [(-SIDEWAYS, SIDEWAYS)], 0.0
        for number in range(own + way, len(lanes) if way > 0 else -1, way):
            lane = lanes[number]
            far = (lane.y - y) * way
            # Those who stand off a wall are not on the lane, so each that might be in view is asked about.
            if off_centre := self.off_centre[lane.row]:
                doubtful = off_centre & self._columns_in(fans, lane, far, spare=1)
                for column in (c for c in range(doubtful.bit_length()) if doubtful >> c & 1):
                    self._ask((column, lane.row))
            # An eye that stands off a wall is a little way into the band below its lane.
            bands = (own, own + 1) if not near else (number + (way < 0),)
            reached = {
                stretch
                for left, right in fans
                for stretch in stretches(
                    min(max(x + min(left * near, left * far), 0), self.width),
                    max(min(x + max(right * near, right * far), self.width), 0),
                )
            }
            files = self.walls.files
            pieces = {f.piece for b in bands for s in reached for f in files[b, s] if f.owner not in self.passing}
            fans = list(_less(fans, sorted(_shadows(pieces, self.point, way, far))))
            if not fans:
                return
            self.seen[lane.row] |= self._columns_in(fans, lane, far) & ~off_centre
            near = far

    def _columns_in(self, fans: list[Fan], lane: Lane, far: float, spare: int = 0) -> int:
        x, bits = self.point[0], 0
        for left, right in fans:
            first, last = bisect_left(lane.xs, x + left * far - HAIR), bisect_right(lane.xs, x + right * far + HAIR)
            bits |= lane.before[min(last + spare, len(lane.xs))] ^ lane.before[max(first - spare, 0)]
        return bits


def _shadows(pieces: Iterable[Stroke], eye: Point, way: int, far: float) -> Iterator[Fan]:
    x, y = eye
    for x1, y1, x2, y2 in pieces:
        one, other = (y1 - y) * way, (y2 - y) * way
        if one > other:
            x1, x2, one, other = x2, x1, other, one
        # It is behind the eye, or lies along the lane and so hides only what comes after.
        if other <= 0 or one == far:
            continue
        end = (x2 - x) / other
        start = (x1 - x) / one if one > 0 else copysign(SIDEWAYS, x1 + (x2 - x1) * one / (one - other) - x)
        if start != end:
            yield (start, end) if start < end else (end, start)


def _less(fans: list[Fan], shadows: list[Fan]) -> Iterator[Fan]:
    """Both are sorted."""
    position, number, shaded_to = 0, len(shadows), -SIDEWAYS
    for left, right in fans:
        shaded_to = max(left, shaded_to)
        while position < number and shadows[position][0] < right:
            start, end = shadows[position]
            position += 1
            if start - shaded_to > NARROWEST:
                yield shaded_to, start
            if end > shaded_to:
                shaded_to = end
        if right - shaded_to > NARROWEST:
            yield shaded_to, right
