"""The fights that were lately read or written, so that a step need not unpack what the last one packed."""

import threading
from collections import OrderedDict
from operator import itemgetter

from tracker.engine.state import AnyFight
from tracker.rulesets import GAMES

# A fight of ten takes 100 KB of memory. The bytes are counted packed, and are for far larger ones.
FIGHTS_KEPT, BYTES_KEPT = 48, 200_000

_kept: OrderedDict[tuple[str, bytes], AnyFight] = OrderedDict()
_lock = threading.Lock()


def fight_in(game_key: str, packed: bytes) -> AnyFight:
    if (fight := _kept.get((game_key, packed))) is None:
        fight = GAMES[game_key].rules.fight_format.unpack(packed)
        keep(game_key, packed, fight)
    return fight


def keep(game_key: str, packed: bytes, fight: AnyFight) -> None:
    with _lock:
        _kept[game_key, packed] = fight
        size = sum(map(len, map(itemgetter(1), _kept)))
        while size > BYTES_KEPT or len(_kept) > FIGHTS_KEPT:
            size -= len(_kept.popitem(last=False)[0][1])


def drop(game_key: str, packed: bytes) -> None:
    with _lock:
        _kept.pop((game_key, packed), None)


def forget() -> None:
    with _lock:
        _kept.clear()
