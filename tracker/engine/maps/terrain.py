"""A map, and what it means for moving and seeing."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, StringConstraints

from tracker.engine.copying import replace
from tracker.engine.documents import Format
from tracker.engine.maps import masks
from tracker.engine.maps.grids import GRIDS, Grid, GridKind, Space
from tracker.engine.maps.layout import DoorState, Layout, layout_of
from tracker.engine.maps.segments import Segment
from tracker.engine.secrecy import Explored, GmOnly, Public

Terrain = Literal[".", "#", "c", "_"]
OPEN: Terrain = "."
WALL: Terrain = "#"
COVER: Terrain = "c"
# Nothing to stand on, though it can be seen across. To the players, every space that they have not seen is so.
VOID: Terrain = "_"

Fog = Literal["off", "brush", "sight"]
WallText = Annotated[str, StringConstraints(pattern=r"^(-?[0-9]{1,5}( -?[0-9]{1,5}){3}(,|$))*$")]
MaskText = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]*$")]
Offset = Annotated[float, Field(ge=-1000, le=1000)]
Extent = Annotated[float, Field(ge=0.5, le=1000)]
Frame = tuple[Offset, Offset, Extent, Extent]


# A tuple, since a map can have a thousand and is hashed many times for each step.
class Door(NamedTuple):
    line: Segment
    state: DoorState = "closed"
    # As the party last saw it, so that they do not see it open when they have left.
    seen_as: DoorState | None = None
    # While it is open: it was a secret door, and was opened out of the party's sight.
    was_secret: bool = False

    def swung(self, *, is_seen: bool) -> "Door":
        """Opened, or closed. A secret door that nobody has seen open is secret again."""
        if self.state != "open":
            return self._replace(state="open", was_secret=self.state == "secret" and not is_seen)
        is_secret = self.was_secret and self.seen_as != "open" and not is_seen
        return self._replace(state="secret" if is_secret else "closed", was_secret=False)

    @property
    def looks(self) -> DoorState:
        """A lock does not show until someone has tried it."""
        return "closed" if self.state == "locked" and self.seen_as != "locked" else self.state


@dataclass(frozen=True)
class Pin:
    at: Space
    note: str


@dataclass(frozen=True, kw_only=True)
class Map:
    kind: Public[GridKind]
    # One string a row, one character a space.
    terrain: Explored[tuple[str, ...]]
    # The id of a picture in the campaign's records.
    picture: Public[str] = ""
    # The picture's left, top, width and height, in spaces. Without them it is stretched over the grid.
    frame: Public[Frame | None] = None
    shows_grid: Public[bool] = True
    # Thin walls: see `segments.as_text`.
    walls: Explored[WallText] = ""
    doors: Explored[tuple[Door, ...]] = ()
    pins: GmOnly[tuple[Pin, ...]] = ()
    # The last is the fog of a map that has been cut down for the players already.
    fog: Public[Fog | Literal["as-seen"]] = "off"
    explored: Public[MaskText] = ""
    in_sight: Public[MaskText] = ""

    @property
    def grid(self) -> Grid:
        return GRIDS[self.kind]

    @property
    def columns(self) -> int:
        return len(self.terrain[0])

    @property
    def rows(self) -> int:
        return len(self.terrain)

    def holds(self, space: Space) -> bool:
        return 0 <= space[1] < len(self.terrain) and 0 <= space[0] < len(self.terrain[0])

    def at(self, space: Space) -> str:
        """Wherever nobody can stand counts as wall."""
        return self.terrain[space[1]][space[0]].replace(VOID, WALL) if self.holds(space) else WALL

    @property
    def is_drawn(self) -> bool:
        """Whether it goes by exact lines. One with nothing but whole spaces goes from space to space."""
        return bool(self.walls or self.doors) or self.fog != "off" or any(VOID in line for line in self.terrain)

    @property
    def layout(self) -> Layout:
        doors = tuple((door.line, door.state) for door in self.doors)
        return layout_of(self.kind, self.columns, tuple(map(_blocks_in, self.terrain)), self.walls, doors)

    @property
    def known(self) -> int:
        """The mask of the spaces that are in sight or remembered."""
        return masks.read(self.explored) | masks.read(self.in_sight)

    def shows(self, space: Space | None) -> bool:
        """Whether the players would see someone who stood there."""
        if self.fog == "off":
            return True
        return space is not None and self.holds(space) and masks.has(masks.read(self.in_sight), space, self.columns)

    def door_at(self, line: Segment) -> Door | None:
        return next((door for door in self.doors if door.line == line), None)

    def with_door(self, changed: Door) -> "Map":
        others = (door for door in self.doors if door.line != changed.line)
        return replace(self, doors=tuple(sorted((*others, changed), key=lambda door: door.line)))

    def doors_beside(self, space: Space) -> list[Door]:
        lines = self.layout.walls.doors_beside(space) if self.doors else []
        return [door for door in self.doors if door.line in lines] if lines else []

    def spaces(self, terrain: Terrain) -> Iterator[Space]:
        return (
            (column, row)
            for row, line in enumerate(self.terrain)
            for column, mark in enumerate(line)
            if mark == terrain
        )

    def painted(self, spaces: Iterable[Space], terrain: Terrain) -> "Map":
        rows = [list(line) for line in self.terrain]
        for column, row in spaces:
            rows[row][column] = terrain
        return replace(self, terrain=tuple(map("".join, rows)))

    def _is_open(self, a: Space, b: Space) -> bool:
        """Whether a step, or a line of sight, can pass from a into its neighbour b."""
        if self.at(b) == WALL:
            return False
        flanks = self.grid.flanks(a, b)
        return not (flanks and all(self.at(flank) == WALL for flank in flanks))

    def _steps_from(self, space: Space, layout: Layout | None) -> list[Space]:
        if layout:
            return [onward for onward in layout.steps_from(space) if self.terrain[onward[1]][onward[0]] not in "#_"]
        return [onward for onward in self.grid.neighbours(space) if self._is_open(space, onward)]

    def connects(self, start: Space, goal: Space, blocked: Collection[Space] = ()) -> bool:
        """Whether there is any way at all. It heads for the goal first, and so seldom tries much of the map."""
        found, edge, layout = {start}, [(0, start)], self.layout if self.is_drawn else None
        while edge and goal not in found:
            for onward in self._steps_from(heappop(edge)[1], layout):
                if onward not in found and onward not in blocked:
                    found.add(onward)
                    heappush(edge, ((onward[0] - goal[0]) ** 2 + (onward[1] - goal[1]) ** 2, onward))
        return goal in found

    def reach(self, start: Space, most: int, blocked: Collection[Space] = ()) -> dict[Space, int]:
        """The fewest steps to each space within `most` of the start, going round walls and blocked spaces."""
        return dict(self._reach(start, most, frozenset(blocked)))

    # This and the next are asked again at each pick of a turn.
    @lru_cache(maxsize=32)  # noqa: B019 - a map is a value
    def _reach(self, start: Space, most: int, blocked: frozenset[Space]) -> dict[Space, int]:
        steps, edge, layout = {start: 0}, [start], self.layout if self.is_drawn else None
        for space in edge:
            if steps[space] >= most:
                break
            for onward in self._steps_from(space, layout):
                if onward not in steps and onward not in blocked:
                    steps[onward] = steps[space] + 1
                    edge.append(onward)
        return steps

    @lru_cache(maxsize=64)  # noqa: B019
    def _clear_lines(self, a: Space, b: Space) -> list[list[Space]]:
        return [line for line in self.grid.lines(a, b) if all(self._is_open(p, q) for p, q in pairwise(line))]

    def sees(self, a: Space, b: Space) -> bool:
        return self.layout.sees(a, b) if self.is_drawn else bool(self._clear_lines(a, b))

    def covers(self, attacker: Space, target: Space) -> bool:
        """Whether the target stands in cover, or right behind some from where the attacker is."""
        lines = self._clear_lines(attacker, target) or self.grid.lines(attacker, target)
        if self.at(target) == COVER:
            return True
        if all(len(line) > 2 and self.at(line[-2]) == COVER for line in lines):
            # Cover on the far side of a wall is no use.
            return not self.is_drawn or all(self.sees(line[-2], target) for line in lines)
        return bool(self.walls or self.doors) and self.sees(attacker, target) and self.layout.shields(attacker, target)


MAP = Format("map", Map)


@lru_cache(maxsize=2048)
def _blocks_in(line: str) -> tuple[int, ...]:
    return tuple(column for column, mark in enumerate(line) if mark == WALL)


def resized(terrain: tuple[str, ...], columns: int, rows: int) -> tuple[str, ...]:
    return tuple(line[:columns].ljust(columns, OPEN) for line in (*terrain, *[""] * rows)[:rows])
