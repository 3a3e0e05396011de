"""What lies under a map's pieces. It is fetched apart from them, so a move resends none of it."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from tracker.engine.maps.grids import Point
from tracker.engine.maps.terrain import COVER, WALL, Map
from tracker.queries.shapes import UNIT, outlines
from tracker.queries.tiles import Tile, frame_of, tiles_of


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


def size_of(board: Map) -> Point:
    width, height = board.grid.size(board.columns, board.rows)
    return round(width * UNIT, 1), round(height * UNIT, 1)


@lru_cache(maxsize=64)
def version_of(board: Map) -> str:
    """Tiles have versions of their own, so for a map that has them this is of all the rest."""
    whole = board.kind, board.columns, board.rows, board.picture, board.frame, board.shows_grid
    details = board.fog == "as-seen" if board.is_drawn else board.terrain
    return hashlib.blake2b(repr((whole, details)).encode(), digest_size=8).hexdigest()


def terrain_of(board: Map, wanted: Collection[int] | None = None) -> TerrainView:
    """With `wanted`, only the tiles that have those numbers."""
    width, height = size_of(board)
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
