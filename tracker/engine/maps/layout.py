"""A map's walls with its doors as they now stand, and what that means for steps, sight and cover."""

from collections.abc import Iterator
from functools import lru_cache
from math import dist
from typing import Literal

from tracker.engine.maps.grids import GridKind, Space
from tracker.engine.maps.masks import mask_of, spaces_in
from tracker.engine.maps.segments import SCALE, Segment, point_along, side_of
from tracker.engine.maps.sight import field_of_view
from tracker.engine.maps.walls import Owner, Walls

# A window is a door that never opens and can be seen through.
DoorState = Literal["open", "closed", "locked", "secret", "window"]
# For each row, the columns that are solid wall.
Blocks = tuple[tuple[int, ...], ...]

# A wall this near a target gives cover if it hides a point this far to one side of the target's middle.
COVER_WITHIN, SHOULDER = 1.5 * SCALE, 0.35 * SCALE
VIEWS_KEPT = 256
BLOCKS = frozenset[Owner](["block"])

walls_of = lru_cache(maxsize=64)(Walls)


class Layout:
    def __init__(
        self, kind: GridKind, columns: int, blocks: Blocks, text: str, doors: tuple[tuple[Segment, DoorState], ...]
    ) -> None:
        self.walls = walls_of(kind, blocks, text, tuple(line for line, _ in doors))
        self.columns, self.rows, self.blocks = columns, len(blocks), blocks
        self.open = frozenset[Owner](line for line, state in doors if state == "open")
        self.see_through = self.open | {line for line, state in doors if state == "window"}
        self._views: dict[Space, int] = {}
        self._steps: dict[Space, list[Space]] = {}

    def holds(self, space: Space) -> bool:
        return 0 <= space[0] < self.columns and 0 <= space[1] < self.rows

    def steps_from(self, space: Space) -> list[Space]:
        if space not in self._steps:
            around = filter(self.holds, self.walls.grid.neighbours(space))
            straight = (other for other in around if not self.walls.between(space, other, self.open))
            self._steps[space] = [*straight, *self._through_doors(space)]
        return self._steps[space]

    def sees(self, a: Space, b: Space) -> bool:
        return not self.walls.between(a, b, self.see_through) or b in self._through_doors(a)

    def _through_doors(self, space: Space) -> Iterator[Space]:
        """No line from centre to centre fits through some real doors. Open, each joins its nearest space on either side."""
        walls = self.walls
        for door in filter(self.open.__contains__, walls.doors_beside(space)) if self.open else ():
            beside = list(filter(self.holds, walls.beside(door)))
            near = [each for each in beside if side_of(door, walls.standing(each)) > 0]
            pairs = [(a, b) for a in near for b in beside if b not in near]
            if any(walls.grid.distance(a, b) == 1 and not walls.between(a, b, self.open) for a, b in pairs):
                continue
            middle = point_along(door, 0.5)
            by_way = ((round(sum(dist(walls.standing(end), middle) for end in pair)), pair) for pair in pairs)
            _, nearest = min(by_way, default=(0, ()))
            if space in nearest:
                yield from (end for end in nearest if end != space)

    def view_from(self, eye: Space) -> int:
        """As a mask, with the solid walls that bound it."""
        if (seen := self._views.get(eye)) is None:
            seen = field_of_view(self.walls, self.see_through, eye, self.columns, self.rows)
            seen = self.with_blocks(seen | mask_of(self._through_doors(eye), self.columns))
            if len(self._views) >= VIEWS_KEPT:
                self._views = {}
            self._views[eye] = seen
        return seen

    def with_blocks(self, floor: int) -> int:
        """Adds the solid walls that are next to these spaces."""
        solid = sum(sum(1 << column for column in row) << n * self.columns for n, row in enumerate(self.blocks) if row)
        wider = floor | floor << 1 | floor >> 1
        maybe = solid & (wider | wider << self.columns | wider >> self.columns)
        passing = self.see_through | BLOCKS

        def is_faced(block: Space) -> bool:
            around = (each for each in self.walls.grid.neighbours(block) if self.holds(each))
            facing = (each for each in around if floor >> each[1] * self.columns + each[0] & 1)
            return any(not self.walls.between(each, block, passing) for each in facing)

        return floor | mask_of(filter(is_faced, spaces_in(maybe, self.columns)), self.columns)

    def room_at(self, start: Space) -> int:
        """As a mask: all that can be walked to with every door shut, and the solid walls round it."""
        found, edge = {start}, [start]
        for space in edge:
            for other in self.walls.grid.neighbours(space):
                if other not in found and self.holds(other) and not self.walls.between(space, other):
                    found.add(other)
                    edge.append(other)
        return self.with_blocks(mask_of(found, self.columns))

    def shields(self, attacker: Space, target: Space) -> bool:
        """Whether the target is at a corner, in a doorway or behind a window, from where the attacker is."""
        eye, (x, y) = self.walls.standing(attacker), self.walls.standing(target)
        if not (away := dist(eye, (x, y))):
            return False
        across, down = (y - eye[1]) * SHOULDER / away, (eye[0] - x) * SHOULDER / away
        passing = self.open | BLOCKS
        for shoulder in ((x + across, y + down), (x - across, y - down)):
            # The half of the way that is nearer the attacker shields the attacker.
            start = point_along((*eye, *shoulder), max(0.55, 1 - COVER_WITHIN / away))
            if self.walls.clear((x, y), shoulder, passing) and not self.walls.clear(start, shoulder, passing):
                return True
        return False


layout_of = lru_cache(maxsize=64)(Layout)
