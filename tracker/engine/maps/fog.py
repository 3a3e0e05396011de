"""What the party has seen of a map, and the map with nothing else on it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import ceil, dist, floor

from tracker.engine.copying import replace
from tracker.engine.maps import masks, segments
from tracker.engine.maps.grids import GRIDS, GridKind, Point, Space
from tracker.engine.maps.layout import DoorState, walls_of
from tracker.engine.maps.segments import PART, SCALE, Segment, as_text, from_text
from tracker.engine.maps.terrain import VOID, Door, Map
from tracker.engine.maps.walls import Walls

# A map is worked out, sent and drawn in squares of this many spaces each way, so that a move redoes only a few.
TILE = 10
# A wall that does not follow the grid is seen from this near. It may run through the centre of the next space.
WALL_SEEN_FROM = 1.1 * SCALE
PIECE = SCALE // 2
TEXTS_KEPT = 2048


def looked_at(board: Map, eyes: Iterable[Space], *, remember: bool) -> Map:
    """With what is in sight brought up to date. What the GM has brushed clear is all in sight."""
    explored = in_sight = masks.read(board.explored)
    layout = board.layout
    if board.fog == "sight":
        in_sight = 0
        for eye in filter(board.holds, eyes):
            in_sight |= layout.view_from(eye)
    doors = board.doors
    if remember:
        explored |= in_sight
        facing = _facing(layout.walls, board.columns, board.rows, tuple(door.line for door in doors))
        doors = tuple(
            door._replace(seen_as=door.looks)
            if door.seen_as != door.looks and spaces & (in_sight if door.seen_as else explored)
            else door
            for door, spaces in zip(doors, facing, strict=True)
        )
    return replace(board, explored=masks.written(explored), in_sight=masks.written(in_sight), doors=doors)


@lru_cache(maxsize=64)
def _facing(walls: Walls, columns: int, rows: int, doors: tuple[Segment, ...]) -> list[int]:
    """For each door, the mask of the spaces that it is seen from."""
    beside = ([(x, y) for x, y in walls.beside(door) if 0 <= x < columns and 0 <= y < rows] for door in doors)
    return [masks.mask_of(spaces, columns) for spaces in beside]


def door_in_sight(board: Map, door: Door) -> bool:
    return any(map(board.shows, board.layout.walls.beside(door.line)))


@lru_cache(maxsize=64)
def as_seen(board: Map) -> Map:
    """For the players: no pins, no locks that they have not tried, secret doors as plain wall, and nothing unexplored."""
    if board.fog == "as-seen":
        return board

    def look_of(door: Door) -> DoorState:
        return door.looks if board.fog == "off" else door.seen_as or door.looks

    secret = tuple(door.line for door in board.doors if look_of(door) == "secret")
    doors = [Door(door.line, look, look) for door in board.doors if (look := look_of(door)) != "secret"]
    walls = _with_secret_doors(board.walls, secret)
    if board.fog == "off":
        return replace(board, walls=walls, doors=tuple(doors), pins=(), explored="", in_sight="")
    known, layout, lines = board.known, board.layout, tuple(door.line for door in doors)
    apparent = walls_of(board.kind, layout.blocks, walls, lines)
    facing = _facing(apparent, board.columns, board.rows, lines)
    whole_row = (1 << board.columns) - 1
    return replace(
        board,
        fog="as-seen",
        terrain=tuple(_row(line, known >> n * board.columns & whole_row) for n, line in enumerate(board.terrain)),
        walls=_survey(apparent, walls, board.columns, board.rows).seen(known),
        doors=tuple(door for door, spaces in zip(doors, facing, strict=True) if spaces & known),
        pins=(),
        explored=masks.written(known),
    )


@lru_cache(maxsize=2048)
def _row(line: str, known: int) -> str:
    return "".join(mark if known >> column & 1 else VOID for column, mark in enumerate(line))


@lru_cache(maxsize=16)
def _with_secret_doors(text: str, secret: tuple[Segment, ...]) -> str:
    """Each becomes one with the wall to either side, even where rounding has left a slanting one a little out of line."""
    by_end: dict[Point, list[Segment]] = defaultdict(list)
    walls = set(from_text(text))
    for line in walls if secret else ():
        by_end[line[:2]].append(line)
        by_end[line[2:]].append(line)
    for line in secret:
        for end in (line[:2], line[2:]):
            for wall in (wall for wall in by_end[end] if wall in walls):
                ends = {wall[:2], wall[2:]} ^ {line[:2], line[2:]}
                if len(ends) == 2 and _spans(whole := segments.segment(*ends), (wall, line)):
                    walls.remove(wall)
                    line = whole
                    break
        walls.add(line)
        by_end[line[:2]].append(line)
        by_end[line[2:]].append(line)
    return as_text(segments.merged(walls))


def _spans(whole: Segment, parts: Sequence[Segment]) -> bool:
    return all(segments.in_line(whole, part) and segments.length(part) < segments.length(whole) for part in parts)


@cache
def _tile_size(kind: GridKind) -> Point:
    (left, top), (right, bottom) = GRIDS[kind].centre((0, 0)), GRIDS[kind].centre((TILE, TILE))
    return (right - left) * SCALE, (bottom - top) * SCALE


def tile_at(kind: GridKind, line: Segment) -> Space:
    """The column and row of the tile that has its middle."""
    width, height = _tile_size(kind)
    return max(0, int((line[0] + line[2]) / 2 // width)), max(0, int((line[1] + line[3]) / 2 // height))


class _Survey:
    """Which spaces each short piece of wall is seen from. A tile is worked out when the party first comes near it."""

    def __init__(self, walls: Walls, text: str, columns: int, rows: int) -> None:
        self.walls, self.columns, self.rows = walls, columns, rows
        self.pieces: dict[Space, list[Segment]] = defaultdict(list)
        for line in from_text(text):
            cuts = [self._rounded(line, point) for point in segments.cuts_every(line, PIECE)]
            for piece in (segments.segment(*ends) for ends in pairwise(cuts) if ends[0] != ends[1]):
                self.pieces[tile_at(walls.kind, piece)].append(piece)
        self.surroundings = {tile: surroundings(tile, columns, rows) for tile in sorted(self.pieces)}
        # For each piece of a tile, the spaces that it might be seen from. Their bits count from the tile's first.
        self.near: dict[Space, list[int]] = {}
        self.verdicts: dict[tuple[Segment, int], bool] = {}
        self.texts: dict[tuple[Space, int], str] = {}

    def _rounded(self, line: Segment, point: Point) -> Point:
        """Away from any centre that the wall all but touches, or whoever stood there might find themselves behind it."""
        x, y = point
        if x == int(x) and y == int(y):
            return point
        middle = self.walls.grid.space_at((x / SCALE, y / SCALE))
        centres = (self.walls.standing(space) for space in (middle, *self.walls.grid.neighbours(middle)))
        near = (centre for centre in centres if dist(centre, point) < 1.5 * PIECE)
        side = min((segments.side_of(line, centre) for centre in near), key=abs, default=1)
        return min((floor(x), floor(y)), (ceil(x), ceil(y)), key=lambda each: side * segments.side_of(line, each))

    def seen(self, known: int) -> str:
        texts = (self._text(tile, known & around) for tile, around in self.surroundings.items() if known & around)
        return "".join(text + PART for text in texts if text)

    def _text(self, tile: Space, known: int) -> str:
        if (text := self.texts.get((tile, known))) is None:
            around, pieces = self.surroundings[tile], self.pieces[tile]
            first = (around & -around).bit_length() - 1
            if tile not in self.near:
                self.near[tile] = [self._near(piece) >> first for piece in pieces]
            here = known >> first
            maybe = ((piece, near & here) for piece, near in zip(pieces, self.near[tile], strict=True) if near & here)
            text = as_text(segments.merged(piece for piece, spaces in maybe if self._is_seen(piece, spaces, first)))
            if len(self.texts) >= TEXTS_KEPT:
                self.texts = {}
            self.texts[tile, known] = text
        return text

    def _near(self, piece: Segment) -> int:
        grid, (x, y), size = self.walls.grid, segments.point_along(piece, 0.5), segments.length(piece)
        across, down = 2 * (piece[3] - piece[1]) / size, 2 * (piece[0] - piece[2]) / size
        one, other = (grid.space_at(((x + way * across) / SCALE, (y + way * down) / SCALE)) for way in (1, -1))
        # A wall on the edge between two spaces belongs to those two.
        near = (one, other) if one != other else (one, *grid.neighbours(one))
        return sum(1 << y * self.columns + x for x, y in near if 0 <= x < self.columns and 0 <= y < self.rows)

    def _is_seen(self, piece: Segment, spaces: int, first: int) -> bool:
        while spaces:
            highest = spaces.bit_length() - 1
            key, spaces = (piece, first + highest), spaces ^ 1 << highest
            if key not in self.verdicts:
                row, column = divmod(key[1], self.columns)
                self.verdicts[key] = self.walls.looks_at(
                    (column, row), segments.point_along(piece, 0.5), WALL_SEEN_FROM
                )
            if self.verdicts[key]:
                return True
        return False


_survey = lru_cache(maxsize=16)(_Survey)


@lru_cache(maxsize=512)
def surroundings(tile: Space, columns: int, rows: int, margin: int = 2) -> int:
    """The mask of a tile and the spaces round it."""
    left, top = (max(0, start * TILE - margin) for start in tile)
    right, bottom = min(columns, (tile[0] + 1) * TILE + margin), min(rows, (tile[1] + 1) * TILE + margin)
    return sum(((1 << right) - (1 << left)) << row * columns for row in range(top, bottom)) if left < right else 0
