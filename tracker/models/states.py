"""The fights that were lately read or written, so that a step need not unpack what the last one packed."""

import threading
from collections import OrderedDict

from tracker.engine.state import AnyFight
from tracker.rulesets import GAMES

# Packed. It is some 300 fights of ten, or 60 of two hundred.
BYTES_KEPT = 400_000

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
        size = sum(len(each) for _, each in _kept)
        while size > BYTES_KEPT:
            size -= len(_kept.popitem(last=False)[0][1])


def drop(game_key: str, packed: bytes) -> None:
    with _lock:
        _kept.pop((game_key, packed), None)


def forget() -> None:
    with _lock:
        _kept.clear()
