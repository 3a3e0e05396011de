"""The map as the board has it: its size, its pieces and its pins."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, cos, pi, sin

from tracker.controls.status import Status
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import Map
from tracker.engine.state import AnyFight, Combatant
from tracker.queries.faces import Token
from tracker.queries.fog import NO_FOG, FogView, fog_of
from tracker.queries.shapes import point_of
from tracker.queries.terrain import size_of, version_of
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
    width, height = size_of(fight.map)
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
