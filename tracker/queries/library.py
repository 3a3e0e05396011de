"""The library's maps, each with a small plan."""

from collections.abc import Iterable
from dataclasses import dataclass

from tracker.engine.documents import Unreadable
from tracker.engine.maps.segments import from_text
from tracker.engine.maps.terrain import WALL, Map
from tracker.engine.story import count
from tracker.models import SavedMap
from tracker.queries.shapes import UNIT, area, strokes

GRID_NAMES = {"square": "squares", "hex": "hexes", "flat-hex": "flat-topped hexes"}


@dataclass(frozen=True, kw_only=True)
class ListedMap:
    record: SavedMap
    summary: str
    readable: bool = True
    size: str = ""
    walls: str = ""
    blocks: str = ""
    doors: str = ""


def listed_maps(records: Iterable[SavedMap]) -> list[ListedMap]:
    listed = []
    for record in records:
        try:
            listed.append(_listed(record, record.read()))
        except Unreadable as error:
            listed.append(ListedMap(record=record, summary=str(error), readable=False))
    return listed


def _listed(record: SavedMap, board: Map) -> ListedMap:
    windows = sum(door.state == "window" for door in board.doors)
    numbers = {"door": len(board.doors) - windows, "window": windows, "pin": len(board.pins)}
    facts = [f"{board.columns} × {board.rows} {GRID_NAMES[board.kind]}"]
    facts += [count(number, noun) for noun, number in numbers.items() if number]
    facts += ["a picture"] * bool(board.picture) + [f"fog by {board.fog}"] * (board.fog != "off")
    return ListedMap(
        record=record,
        summary=" · ".join(facts),
        size=" ".join(f"{round(side * UNIT)}" for side in board.grid.size(board.columns, board.rows)),
        walls=strokes(from_text(board.walls)),
        blocks=area(board.grid, board.spaces(WALL)),
        doors=strokes(door.line for door in board.doors),
    )
