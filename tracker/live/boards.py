"""A drawn board, cut into pieces so that a screen is sent only those that it lacks.

A board is a run of regions, each of which names its own place on the page. A region can hold parts, such as rows. If only
its parts differ from the board that a screen has, then only those that are new or changed are sent. A part
that has changed only in its own attributes, as a row does when the turn passes, is sent empty.
"""

import hashlib
import re
import sys
import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

# The templates write these marks, and no screen receives them but the last.
REGION, PART = "<!--region-->", "<!--part-->"
# What follows this is not of the board, and is always sent.
PANEL_FOLLOWS = "<!--panel-->"

# A hash of what is around a region's parts and, for each unbroken list of them, each part's `_hash` by its id.
RegionOutline = tuple[int, list[dict[str, int]]]
# That many low bits of a part's hash are of its first tag, and the rest of what is inside it.
_TAG_BITS = 64
Outline = tuple[RegionOutline, ...]

# The outlines of the boards that screens were lately sent, by audience and stamp. One that is gone costs a whole board.
OUTLINES_KEPT = 1536
_outlines: OrderedDict[tuple[Hashable, str], Outline] = OrderedDict()
_outlines_lock = threading.Lock()


def stamp_of(fragment: str) -> str:
    """Tells two renderings apart by content alone, since a revision number would count hidden steps."""
    return Pieces.of(fragment).stamp


@dataclass(frozen=True)
class Pieces:
    stamp: str
    # Each is cut at its marks, so every second piece is a part.
    regions: list[list[str]]
    outline: Outline
    rest: str

    @classmethod
    def of(cls, fragment: str) -> "Pieces":
        board, mark, panel = fragment.partition(PANEL_FOLLOWS)
        regions, outline, digests = zip(*map(_cut, board.split(REGION)), strict=True)
        stamp = hashlib.sha256(b"".join(digests) + panel.encode()).hexdigest()[:16]
        return cls(stamp, list(regions), outline, mark + panel)

    def since(self, outline: Outline | None) -> str:
        """What a screen that has that board lacks of this one. With None, all of it."""
        if outline is None or len(outline) != len(self.outline):
            return "".join(piece for region in self.regions for piece in region)
        return "".join(map(_lacking, self.regions, self.outline, outline))


@lru_cache(maxsize=48)
def _cut(region: str) -> tuple[list[str], RegionOutline, bytes]:
    """Most of a board is the same on each of a table's phones."""
    pieces = region.split(PART)
    return pieces, _outline(pieces), hashlib.sha256(region.encode()).digest()


def _hash(part: str) -> int:
    tag, _, inside = part.partition(">")
    return (hash(inside) << _TAG_BITS) + hash(tag) % (1 << _TAG_BITS)


def _outline(region: list[str]) -> RegionOutline:
    lists: list[dict[str, int]] = []
    for before, part in zip(region[::2], region[1::2], strict=False):
        if before.strip() or not lists:
            lists.append({})
        lists[-1][sys.intern(part.partition(' id="')[2].partition('"')[0])] = _hash(part)
    return hash(tuple(filter(str.strip, region[::2]))), lists


def _lacking(region: list[str], now: RegionOutline, before: RegionOutline) -> str:
    """Its parts that have changed, come or gone. It is sent whole if the rest has changed, or parts have changed places."""
    (frame, lists), (old_frame, old_lists) = now, before
    if frame != old_frame or len(lists) != len(old_lists):
        return "".join(region)
    parts, lacking = iter(region[1::2]), []
    for new, old in zip(lists, old_lists, strict=True):
        staying = [id for id in new if id in old]
        if not staying or staying != [id for id in old if id in new]:
            return "".join(region)
        place = f"beforebegin:#{staying[0]}"
        for stays, run in groupby(zip(new, parts, strict=False), key=lambda pair: pair[0] in old):
            ids, drawn = zip(*run, strict=True)
            if stays:
                changed = ((part, new[id] ^ old[id]) for id, part in zip(ids, drawn, strict=True))
                lacking += [_alone(part, is_same_inside=not bits >> _TAG_BITS) for part, bits in changed if bits]
                place = f"afterend:#{ids[-1]}"
            else:
                wrapper = "svg" if drawn[0].startswith("<g ") else "div"
                lacking.append(f'<{wrapper} hx-swap-oob="{place}">{"".join(drawn)}</{wrapper}>')
        lacking += [f'<i hx-swap-oob="delete:#{id}"></i>' for id in old if id not in new]
    return "".join(lacking)


def _alone(part: str, *, is_same_inside: bool) -> str:
    """board.js leaves the children of `data-same` as they are."""
    # htmx has to see a control's own attributes change.
    if is_same_inside and " hx-" not in part.partition(">")[0]:
        part = f"{part.partition('>')[0]} data-same>{part[part.rindex('</') :]}"
    placed = re.sub(r"\s", ' hx-swap-oob="outerMorph" ', part, count=1)
    # Outside an <svg>, a browser would take it for HTML.
    return f"<svg>{placed}</svg>" if part.startswith("<g ") else placed


def remember(audience: Hashable, board: Pieces) -> None:
    """Notes a board that screens are being sent, by their streams or in a reply."""
    with _outlines_lock:
        _outlines[audience, board.stamp] = board.outline
        _outlines.move_to_end((audience, board.stamp))
        if len(_outlines) > OUTLINES_KEPT:
            _outlines.popitem(last=False)


def remembered(audience: Hashable, stamp: str) -> Outline | None:
    return _outlines.get((audience, stamp))
