"""Changing a map's walls and doors. Points and segments are in hundredths of a space."""

from collections.abc import Iterable, Sequence
from math import dist

from tracker.engine import limits
from tracker.engine.copying import replace
from tracker.engine.maps import masks, segments
from tracker.engine.maps.grids import GridKind, Point, Space
from tracker.engine.maps.layout import DoorState
from tracker.engine.maps.segments import SCALE, Segment, as_text, from_text, nearest_on, segment
from tracker.engine.maps.terrain import OPEN, VOID, Door, Map, resized

# How near a wall or a door a tap has to be to mean it.
TAP = 0.3 * SCALE


def too_much(walls: Sequence[segments.Stroke], doors: int) -> str | None:
    if len(walls) > limits.WALL_SEGMENTS:
        return f"A map can have {limits.WALL_SEGMENTS:,} wall segments at most, and that would be {len(walls):,}."
    if doors > limits.DOORS:
        return f"A map can have {limits.DOORS:,} doors and windows at most, and that would be {doors:,}."
    if sum(map(segments.length, walls)) > limits.WALL_LENGTH * SCALE:
        return f"A map’s walls can be {limits.WALL_LENGTH:,} spaces long at most, all told."
    return None


def on_the_map(board: Map, lines: Iterable[Segment]) -> list[Segment]:
    size = segments.scaled(board.grid.size(board.columns, board.rows))
    kept = (segment(part[:2], part[2:]) for line in lines if (part := segments.clipped(line, *size)))
    return [line for line in kept if segments.length(line)]


def with_walls(board: Map, lines: Iterable[Segment]) -> Map:
    """A wall that is drawn across a doorway leaves the door in it."""
    added = segments.with_gaps(on_the_map(board, lines), [door.line for door in board.doors])
    return replace(board, walls=as_text(segments.merged([*from_text(board.walls), *added])))


def with_room(board: Map, corner: Space, opposite: Space) -> Map:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
    spaces = [(column, row) for column in range(left, right + 1) for row in range(top, bottom + 1)]
    floored = board.painted((each for each in spaces if board.terrain[each[1]][each[0]] == VOID), OPEN)
    return with_walls(floored, segments.outline(board.grid, spaces))


def with_doorway(board: Map, line: Segment, state: DoorState) -> Map:
    """It takes the place of whatever wall or door it lies along."""
    if door := board.door_at(line):
        return board.with_door(door._replace(state=state, was_secret=False))
    walls = as_text(segments.with_gaps(from_text(board.walls), [line]))
    rest = (d._replace(line=part) for d in board.doors for part in segments.with_gaps([d.line], [line]))
    return replace(board, walls=walls, doors=tuple(rest)).with_door(Door(line, state))


def _nearest(lines: Iterable[Segment], point: Point, within: float = TAP) -> Segment | None:
    """Their ends do not count, so that a tap at a junction does not mean the wall that it meets."""
    away, line = min(((dist(nearest_on(line, point, margin=0.2), point), line) for line in lines), default=(0, None))
    return line if away <= within else None


def piece_at(board: Map, point: Point) -> Segment | None:
    """The door there, or else one space's length of the wall there."""
    near = board.layout.walls.near(point, TAP)
    lengths = (piece for line, owner in near if owner == "wall" for piece in segments.in_lengths(line))
    return _nearest((line for line, owner in near if owner == line), point) or _nearest(lengths, point)


def doorway_at(board: Map, point: Point) -> Segment:
    """Away from any wall or door, the nearest edge of a space."""
    edges = segments.edges(board.grid, board.grid.space_at((point[0] / SCALE, point[1] / SCALE)))
    return piece_at(board, point) or _nearest(edges, point, SCALE) or edges[0]


def erased(board: Map, points: Iterable[Point]) -> Map:
    """Walls and doors, if the stroke is along any. If not, the terrain and the pins in its spaces."""
    pieces = {point: piece_at(board, point) for point in points}
    gone = sorted(set(filter(None, pieces.values())))
    if gone:
        doors = tuple(door for door in board.doors if door.line not in gone)
        return replace(board, walls=as_text(segments.with_gaps(from_text(board.walls), gone)), doors=doors)
    spaces = set(filter(board.holds, (board.grid.space_at((x / SCALE, y / SCALE)) for x, y in pieces)))
    return replace(board.painted(spaces, OPEN), pins=tuple(pin for pin in board.pins if pin.at not in spaces))


def regridded(board: Map, kind: GridKind, columns: int, rows: int) -> Map:
    """With another grid or size, and all that still lies on it."""
    new = replace(board, kind=kind, terrain=resized(board.terrain, columns, rows))
    explored = filter(new.holds, masks.spaces_in(masks.read(board.explored), board.columns))
    return replace(
        new,
        walls=as_text(on_the_map(new, from_text(board.walls))),
        doors=tuple(door._replace(line=line) for door in board.doors for line in on_the_map(new, [door.line])),
        pins=tuple(pin for pin in board.pins if new.holds(pin.at)),
        explored=masks.written(masks.mask_of(explored, columns)),
    )


def unexplored(board: Map) -> Map:
    return replace(board, explored="", in_sight="", doors=tuple(Door(door.line, door.state) for door in board.doors))
