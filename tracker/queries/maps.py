"""The map as shapes to draw. Terrain, tokens and the action's overlay are sent apart, so a move resends no terrain."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, cos, pi, sin

from tracker.controls.actions import Actions, Composer, Tap
from tracker.controls.draft import DraftFields
from tracker.controls.parts import request_for
from tracker.controls.status import Status
from tracker.engine.commands.doors import UseDoor, within_reach
from tracker.engine.maps.grids import Point, Space
from tracker.engine.maps.segments import point_along
from tracker.engine.maps.terrain import COVER, WALL, Map
from tracker.engine.state import AnyFight, Combatant
from tracker.queries.faces import Token
from tracker.queries.fog import NO_FOG, FogView, fog_of
from tracker.queries.shapes import UNIT, area, in_units, outlines, point_of
from tracker.queries.tiles import Tile, frame_of, tiles_of
from tracker.rulesets.base.game import Game


@dataclass(frozen=True)
class Bar:
    """A track, small enough to go on a token."""

    lit: int
    size: int
    tone: str


@dataclass(frozen=True, kw_only=True)
class Piece:
    id: str
    name: str
    badge: str
    side: str
    space: Space
    x: float
    y: float
    scale: float
    level: int
    current: bool
    faded: bool
    hidden: bool
    # It has yet to enter. Only the GM sees these.
    awaited: bool = False
    token: Token | None = None
    # Health is last.
    bars: tuple[Bar, ...] = ()
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Ping:
    id: str
    space: Space
    by: str


@dataclass(frozen=True, kw_only=True)
class MapView:
    kind: str
    columns: int
    rows: int
    width: float
    height: float
    # Changes when the terrain does.
    version: str
    pieces: tuple[Piece, ...]
    unplaced: tuple[tuple[str, str], ...]
    markers: tuple[tuple[float, float, str], ...]
    fog: FogView = NO_FOG
    pins: tuple[tuple[float, float, Space, str], ...] = ()
    ping: Ping | None = None

    @property
    def squarish(self) -> bool:
        """No screen asks this now, but released code may."""
        return self.columns <= 12 and self.width < 1.4 * self.height


@dataclass(frozen=True, kw_only=True)
class TerrainView:
    width: float
    height: float
    picture: str
    lines: str
    walls: str
    cover: str
    # The picture's x, y, width and height, if it is aligned.
    frame: tuple[float, ...] | None = None
    shows_grid: bool = True
    # A map with walls or fog has these in place of the three paths above, each with its number.
    tiles: list[tuple[int, Tile]] | None = None
    has_picture: bool = False


@dataclass(frozen=True, kw_only=True)
class DoorHandle:
    """A door that the mover can open or close with a tap."""

    x: float
    y: float
    label: str
    opens: bool
    # Only the GM is told so before it is tried.
    is_locked: bool
    request: str


@dataclass(frozen=True, kw_only=True)
class Overlay:
    # Whom a tap on a space moves, and whether by the GM's hand rather than by the rules.
    mover: str = ""
    placing: bool = False
    # Whether a tap on a token counts as a tap on its space.
    onto_tokens: bool = False
    level: str = ""
    # Or the request that a tap completes, or that a tap picks a space for the draft.
    request: str = ""
    picking: bool = False
    picked: str = ""
    hint: str = ""
    reach: tuple[str, ...] = ()
    line: tuple[float, float, float, float] | None = None
    middle: Point = (0, 0)
    measure: str = ""
    # A small map is drawn large, and its label should not be.
    measure_scale: float = 1
    doors: tuple[DoorHandle, ...] = ()


def _size(board: Map) -> Point:
    width, height = board.grid.size(board.columns, board.rows)
    return round(width * UNIT, 1), round(height * UNIT, 1)


@lru_cache(maxsize=64)
def version_of(board: Map) -> str:
    """Tiles have versions of their own, so for a map that has them this is of all the rest."""
    whole = board.kind, board.columns, board.rows, board.picture, board.frame, board.shows_grid
    details = board.fog == "as-seen" if board.is_drawn else board.terrain
    return hashlib.blake2b(repr((whole, details)).encode(), digest_size=8).hexdigest()


def with_marker(view: MapView, board: Map, space: Space, name: str) -> MapView:
    return replace(view, markers=(*view.markers, (*point_of(board.grid, space), name)))


def with_looks(view: MapView, tokens: Mapping[str, Token], statuses: Mapping[str, Status]) -> MapView:
    """Each piece with the face and the state that its row has, so that the map cannot tell more than the list."""
    return replace(view, pieces=tuple(_dressed(p, tokens[p.id], statuses.get(p.id)) for p in view.pieces))


@lru_cache(maxsize=4096)
def _dressed(piece: Piece, token: Token, status: Status | None) -> Piece:
    if status is None:
        return replace(piece, token=token)
    bars = [
        Bar(sum(cell.on for cell in track.cells), len(track.cells), track.tone)
        if track.percent is None
        else Bar(ceil(track.percent / 20), 5, track.tone)
        for track in status.tracks
    ]
    # Someone unhurt needs no bar to say so.
    shown = [bar for bar in bars if bar.size and (len(bars) > 1 or bar.lit < bar.size)]
    conditions = tuple(tag.text for tag in status.tags if tag.tone != "muted")
    return replace(piece, token=token, bars=tuple(shown), conditions=conditions)


def terrain_of(board: Map, wanted: Collection[int] | None = None) -> TerrainView:
    """With `wanted`, only the tiles that have those numbers."""
    width, height = _size(board)
    view = TerrainView(
        width=width,
        height=height,
        # Under fog the players get it tile by tile.
        picture="" if board.fog == "as-seen" else board.picture,
        has_picture=bool(board.picture),
        frame=board.frame and tuple(round(value * UNIT, 2) for value in frame_of(board)),
        shows_grid=board.shows_grid,
        lines="",
        walls="",
        cover="",
    )
    if board.is_drawn:
        numbered = enumerate(tiles_of(board))
        return replace(view, tiles=[(n, tile) for n, tile in numbered if tile and (wanted is None or n in wanted)])
    every_space = ((column, row) for row in range(board.rows) for column in range(board.columns))
    return replace(
        view,
        lines=outlines(board.grid, every_space),
        walls=outlines(board.grid, board.spaces(WALL)),
        cover=outlines(board.grid, board.spaces(COVER)),
    )


def map_of(game: Game, fight: AnyFight, *, for_gm: bool = False) -> MapView | None:
    """`fight` has been redacted to its audience, so even how tokens share a space owes nothing to the unseen."""
    if fight.map is None:
        return None
    sharing: dict[Space, list[Combatant]] = defaultdict(list)
    for combatant in (*fight.combatants, *(c for c in fight.awaited if c.away == "reserve")):
        if combatant.at:
            sharing[combatant.at].append(combatant)
    pieces = []
    for space, group in sharing.items():
        for position, c in enumerate(group):
            angle = 2 * pi * position / len(group) - 3 * pi / 4
            x, y = point_of(fight.map.grid, space, (0.3 * cos(angle), 0.3 * sin(angle)) if len(group) > 1 else (0, 0))
            piece = Piece(
                id=c.id,
                name=f"{c.called}, in reserve until round {c.due}" if c.away else c.called,
                badge=c.badge,
                side=c.side,
                space=space,
                x=x,
                y=y,
                scale=_scale(len(group), roomy=game.rules.shares_spaces),
                level=c.level,
                current=c.id == fight.current,
                faded=not c.able,
                hidden=c.hidden or bool(c.away),
                awaited=bool(c.away),
            )
            pieces.append((c.joined, piece))
    width, height = _size(fight.map)
    return MapView(
        kind=fight.map.kind,
        columns=fight.map.columns,
        rows=fight.map.rows,
        width=width,
        height=height,
        version=version_of(fight.map),
        fog=fog_of(fight.map, for_gm=for_gm),
        pins=tuple((*point_of(fight.map.grid, pin.at), pin.at, pin.note) for pin in fight.map.pins),
        pieces=tuple(piece for _, piece in sorted(pieces, key=lambda pair: pair[0])),
        unplaced=tuple((c.id, c.called) for c in fight.combatants if not c.at and c.belongs_on_map),
        markers=tuple(
            (*point_of(fight.map.grid, at), name) for at, name in game.presenter.markers(fight) if fight.map.holds(at)
        ),
    )


def _scale(sharing: int, *, roomy: bool) -> float:
    """Where spaces can be shared, even a lone token leaves room to tap the space."""
    if sharing == 1:
        return 0.75 if roomy else 1
    return 0.6 if sharing <= 4 else 0.4


def overlay_of(
    fight: AnyFight,
    actor: Combatant | None,
    actions: Actions | None,
    to_place: Combatant | None,
    tap: Tap | None,
    draft: DraftFields,
    *,
    shares_spaces: bool = False,
) -> Overlay:
    if fight.map is None or fight.phase == "ended":
        return Overlay()
    if tap:
        return Overlay(request=tap.request, hint=tap.hint, level=draft.get("level", ""))
    if to_place:
        # One that is on the map already is only selected, and the next tap on a token may be to select another.
        onto_tokens = shares_spaces and (not to_place.at or draft.get("place") == to_place.id)
        hint = f"Tap a space to place {to_place.called}"
        return Overlay(mover=to_place.id, placing=True, onto_tokens=onto_tokens, hint=hint)
    if actor and fight.phase == "exploring":
        doors = handles(fight, actor)
        return Overlay(mover=actor.id, hint=_at_a_door(doors) or f"Tap a space to move {actor.called}", doors=doors)
    if not (actor and actor.at and actions):
        return Overlay(hint="Drag a token to move it")
    grid, composer = fight.map.grid, actions.composer or Composer()
    target = fight.find(composer.targets[0]) if composer.targets and composer.measure else None
    aimed_at = composer.space or (target.at if target else None)
    start, end = point_of(grid, actor.at), point_of(grid, aimed_at) if aimed_at else None
    doors = handles(fight, actor)
    usual = _at_a_door(doors) or "Tap a space to move, a token to target"
    hint = "Tap a space or a token to move there" if actions.is_moving else usual
    return Overlay(
        mover=actor.id,
        onto_tokens=actions.is_moving,
        level=draft.get("level", ""),
        picking=composer.picks_space,
        picked=outlines(grid, [composer.space] if composer.space else []),
        hint="Tap a space or a token to aim at it" if composer.picks_space else hint,
        reach=() if composer.picks_space else tuple(area(grid, spaces) for spaces in actions.reach),
        line=(*start, *end) if end else None,
        middle=_label_point(start, end) if end else (0, 0),
        doors=doors,
        measure=composer.measure,
        measure_scale=round(min(1, max(fight.map.columns, fight.map.rows, 8) / 14), 2),
    )


def _at_a_door(doors: tuple[DoorHandle, ...]) -> str:
    return "Tap the door to open it, a space to move" if any(door.opens for door in doors) else ""


def handles(fight: AnyFight, actor: Combatant) -> tuple[DoorHandle, ...]:
    doors, handles = within_reach(fight, actor), []
    for door in doors:
        (x, y), opens = map(in_units, point_along(door.line, 0.5)), door.state != "open"
        label = f"{'Open' if opens else 'Close'} the door"
        if len(doors) > 1 and fight.map and actor.at:
            from_x, from_y = point_of(fight.map.grid, actor.at)
            is_level = abs(x - from_x) > abs(y - from_y)
            label += (" to the left", " to the right")[x > from_x] if is_level else (" above", " below")[y > from_y]
        request = request_for(UseDoor(line=door.line, open=opens, actor=actor.id))
        handles.append(
            DoorHandle(x=x, y=y, label=label, opens=opens, is_locked=door.state == "locked", request=request)
        )
    return tuple(handles)


def _label_point(start: Point, end: Point) -> Point:
    """Half way along the line, or just past both tokens when they are too close to leave room."""
    roomy = abs(start[0] - end[0]) >= 4 * UNIT or abs(start[1] - end[1]) >= 2 * UNIT
    y = (start[1] + end[1]) / 2 if roomy else min(start[1], end[1]) - UNIT * 0.8
    if y < 0:
        y = max(start[1], end[1]) + UNIT * 0.8
    return round(max((start[0] + end[0]) / 2, UNIT), 1), round(y, 1)
