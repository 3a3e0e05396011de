"""A map with walls or fog, cut into tiles. A screen fetches only those whose version has changed."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, cos, radians, sin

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

    @property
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

    @property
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


@lru_cache(maxsize=4096)
def _hashed(value: Tile | Cutting) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=4).hexdigest()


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


@lru_cache(maxsize=16)
def tiles_of(board: Map) -> list[Tile | None]:
    """Row after row, with None for each that has nothing in it. `board` has been redacted to its audience."""
    if not board.is_drawn:
        return []
    across, down = ceil(board.columns / TILE), ceil(board.rows / TILE)
    walls: dict[Space, str] = defaultdict(str)
    doors: dict[Space, list[Door]] = defaultdict(list)
    for text in board.walls.split(PART):
        for tile, path in _walls_by_tile(board.kind, text, across, down).items():
            walls[tile] += path
    for door in board.doors:
        doors[_within(tile_at(board.kind, door.line), across, down)].append(door)
    known, frame = masks.read(board.explored) if board.picture and board.fog == "as-seen" else 0, frame_of(board)

    def tile_for(at: Space) -> Tile | None:
        left, top = at[0] * TILE, at[1] * TILE
        terrain, cutting = tuple(line[left : left + TILE] for line in board.terrain[top : top + TILE]), None
        if known & surroundings(at, board.columns, board.rows, 0):
            cutting = Cutting(
                kind=board.kind,
                picture=board.picture,
                frame=frame,
                columns=board.columns,
                known=known & surroundings(at, board.columns, board.rows, 1),
                box=_box(board.kind, at, board.columns, board.rows),
            )
        if not (cutting or walls[at] or doors[at] or "".join(terrain).strip(VOID)):
            return None
        return Tile(kind=board.kind, at=at, terrain=terrain, walls=walls[at], doors=tuple(doors[at]), cutting=cutting)

    return [tile_for((column, row)) for row in range(down) for column in range(across)]


@lru_cache(maxsize=16)
def versions_of(board: Map) -> str:
    return ",".join(tile.version if tile else "" for tile in tiles_of(board))
