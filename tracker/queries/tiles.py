"""A map with walls or fog, cut into tiles. A screen fetches only those whose version has changed."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, cos, radians, sin

from tracker.engine.copying import replace
from tracker.engine.maps import masks, segments
from tracker.engine.maps.fog import TILE, surroundings, tile_at
from tracker.engine.maps.grids import GRIDS, GridKind, Point, Space
from tracker.engine.maps.segments import PART, Segment
from tracker.engine.maps.terrain import COVER, VOID, WALL, Door, Frame, Map
from tracker.queries.shapes import UNIT, in_units, outlines, strokes

SWING = radians(55)
# A tile's picture overlaps the next by this much of a space, or a hairline would show between them.
OVERLAP = 0.1
DOOR_NAMES = {
    "open": "Open door",
    "closed": "Door",
    "locked": "Locked door",
    "secret": "Secret door",
    "window": "Window",
}


@dataclass(frozen=True, kw_only=True)
class Cutting:
    """The part of a picture that players may have for one tile. Lengths are in spaces."""

    kind: GridKind
    picture: str
    frame: Frame
    columns: int
    # The mask of the spaces in and round the tile that they have seen.
    known: int
    # Left, top, right and bottom.
    box: tuple[float, float, float, float]

    @cached_property
    def version(self) -> str:
        return _hashed(self)

    @property
    def placed(self) -> tuple[float, ...]:
        """x, y, width and height, as the SVG has them."""
        left, top, right, bottom = self.box
        return tuple(round(value * UNIT, 2) for value in (left, top, right - left, bottom - top))


@dataclass(frozen=True, kw_only=True)
class DoorShape:
    state: str
    name: str
    line: Segment
    path: str
    # An open one has a leaf that swings out of the doorway.
    leaf: str
    middle: Point


@dataclass(frozen=True, kw_only=True)
class Tile:
    kind: GridKind
    at: Space
    terrain: tuple[str, ...]
    walls: str
    doors: tuple[Door, ...]
    cutting: Cutting | None

    @cached_property
    def version(self) -> str:
        return _hashed(self)

    def _outlines(self, marks: str) -> str:
        left, top = (start * TILE for start in self.at)
        spaces = ((left + x, top + y) for y, line in enumerate(self.terrain) for x, m in enumerate(line) if m in marks)
        return outlines(GRIDS[self.kind], spaces)

    @property
    def floor(self) -> str:
        return self._outlines("".join(set("".join(self.terrain)) - {VOID}))

    @property
    def blocks(self) -> str:
        return self._outlines(WALL)

    @property
    def cover(self) -> str:
        return self._outlines(COVER)

    @property
    def door_shapes(self) -> list[DoorShape]:
        return [_shape(door) for door in self.doors]


def _hashed(value: Tile | Cutting) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=3).hexdigest()


def _shape(door: Door) -> DoorShape:
    x, y, to_x, to_y = door.line
    # A wide door would swing across half the room.
    share = min(1, segments.SCALE / segments.length(door.line)) * 0.85
    across, down = (to_x - x) * share, (to_y - y) * share
    leaf = x, y, x + across * cos(SWING) + down * sin(SWING), y - across * sin(SWING) + down * cos(SWING)
    return DoorShape(
        state=door.state,
        name=DOOR_NAMES[door.state],
        line=door.line,
        path=strokes([door.line]),
        leaf=strokes([leaf]) if door.state == "open" else "",
        middle=(in_units((x + to_x) / 2), in_units((y + to_y) / 2)),
    )


def frame_of(board: Map) -> Frame:
    return board.frame or (0, 0, *board.grid.size(board.columns, board.rows))


def _within(tile: Space, across: int, down: int) -> Space:
    return min(tile[0], across - 1), min(tile[1], down - 1)


@lru_cache(maxsize=512)
def _walls_by_tile(kind: GridKind, text: str, across: int, down: int) -> dict[Space, str]:
    found: dict[Space, list[Segment]] = defaultdict(list)
    for line in segments.from_text(text):
        found[_within(tile_at(kind, line), across, down)].append(line)
    return {tile: strokes(lines) for tile, lines in found.items()}


@lru_cache(maxsize=512)
def _box(kind: GridKind, tile: Space, columns: int, rows: int) -> tuple[float, float, float, float]:
    grid, (left, top) = GRIDS[kind], (start * TILE for start in tile)
    spaces = ((x, y) for x in range(left, min(left + TILE, columns)) for y in range(top, min(top + TILE, rows)))
    xs, ys = zip(*map(grid.centre, spaces), strict=True)
    wide, high = (max(corner[axis] for corner in grid.corners) + OVERLAP for axis in (0, 1))
    return min(xs) - wide, min(ys) - high, max(xs) + wide, max(ys) + high


@lru_cache(maxsize=32)
def _doors_by_tile(kind: GridKind, doors: tuple[Door, ...], across: int, down: int) -> dict[Space, tuple[Door, ...]]:
    found: dict[Space, tuple[Door, ...]] = {}
    for door in doors:
        tile = _within(tile_at(kind, door.line), across, down)
        found[tile] = (*found.get(tile, ()), door)
    return found


def tiles_of(board: Map) -> list[Tile | None]:
    """Row after row, with None for each that has nothing in it. `board` has been redacted to its audience."""
    # Most moves change nothing but what is in sight, which no tile shows.
    explored = board.explored if board.picture and board.fog == "as-seen" else ""
    return _tiles(replace(board, explored=explored, in_sight="")) if board.is_drawn else []


@lru_cache(maxsize=16)
def _tiles(board: Map) -> list[Tile | None]:
    kind, columns, rows = board.kind, board.columns, board.rows
    across, down = ceil(columns / TILE), ceil(rows / TILE)
    walls: dict[Space, str] = defaultdict(str)
    for text in board.walls.split(PART):
        for tile, path in _walls_by_tile(kind, text, across, down).items():
            walls[tile] += path
    doors, known, frame = _doors_by_tile(kind, board.doors, across, down), masks.read(board.explored), frame_of(board)

    def tile_for(at: Space) -> Tile | None:
        cutting = None
        if known & surroundings(at, columns, rows, 0):
            near, box = known & surroundings(at, columns, rows, 1), _box(kind, at, columns, rows)
            cutting = Cutting(kind=kind, picture=board.picture, frame=frame, columns=columns, known=near, box=box)
        lines = board.terrain[at[1] * TILE : (at[1] + 1) * TILE]
        terrain = tuple([line[at[0] * TILE : (at[0] + 1) * TILE] for line in lines])
        return _tile(kind, at, terrain, walls[at], doors.get(at, ()), cutting)

    return [tile_for((column, row)) for row in range(down) for column in range(across)]


@lru_cache(maxsize=2048)
def _tile(
    kind: GridKind, at: Space, terrain: tuple[str, ...], walls: str, doors: tuple[Door, ...], cutting: Cutting | None
) -> Tile | None:
    if not (cutting or walls or doors or "".join(terrain).strip(VOID)):
        return None
    return Tile(kind=kind, at=at, terrain=terrain, walls=walls, doors=doors, cutting=cutting)


def versions_of(board: Map) -> str:
    return ",".join([tile.version if tile else "" for tile in tiles_of(board)])
