"""What a screen needs to fetch its tiles and shade them."""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import reduce
from operator import or_

from tracker.engine.maps import masks
from tracker.engine.maps.fog import as_seen
from tracker.engine.maps.terrain import Map
from tracker.queries.tiles import versions_of

_IS_FLOOR = str.maketrans(".#c_", "1110")


@dataclass(frozen=True, kw_only=True)
class FogView:
    mode: str = "off"
    tiles: str = ""
    # Masks are in base64, lowest bit first, and “A(12)” stands for twelve As.
    in_sight: str = ""
    # The first column and row that are explored, and the last.
    bounds: tuple[int, ...] = ()
    # These two are for the GM: the floor that the players have not seen, and their tiles, to look as they do.
    unseen: str = ""
    players_tiles: str = ""


NO_FOG = FogView()


def fog_of(board: Map, *, for_gm: bool) -> FogView:
    tiles, players_tiles = versions_of(board), versions_of(as_seen(board)) if for_gm else ""
    if board.fog == "off":
        return FogView(tiles=tiles, players_tiles=players_tiles)
    floor = int("".join(board.terrain).translate(_IS_FLOOR)[::-1], 2)
    return FogView(
        mode=board.fog,
        tiles=tiles,
        in_sight=_encoded(masks.read(board.in_sight)),
        bounds=_bounds(board.known & floor, board.columns),
        unseen=_encoded(floor & ~board.known) if for_gm else "",
        players_tiles=players_tiles,
    )


def _encoded(mask: int) -> str:
    text = b64encode(mask.to_bytes((mask.bit_length() + 7) // 8, "little")).decode()
    return re.sub(r"(.)\1{4,}", lambda run: f"{run[1]}({len(run[0])})", text)


def _bounds(mask: int, columns: int) -> tuple[int, ...]:
    if not mask:
        return ()
    top, bottom = ((mask & -mask).bit_length() - 1) // columns, (mask.bit_length() - 1) // columns
    across = reduce(or_, (mask >> row * columns for row in range(top, bottom + 1))) & (1 << columns) - 1
    return (across & -across).bit_length() - 1, top, across.bit_length() - 1, bottom
