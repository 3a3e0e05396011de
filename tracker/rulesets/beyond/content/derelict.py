"""The sample's map: a shuttle docked to a derelict freighter."""

from tracker.engine.maps import masks, segments
from tracker.engine.maps.grids import GRIDS, Space
from tracker.engine.maps.layout import DoorState
from tracker.engine.maps.terrain import COVER, OPEN, VOID, Door, Map, Pin

# Each letter is a room: shuttle, tube, hold, reactor room, bridge and vault.
DECK = (
    "_____hhhhhhhhhhrrrrr_",
    "_____hhhhhhhhhhrrrrr_",
    "_____hhhhhhhhhhrrrrr_",
    "sss__hhhhhhhhhhrrrrr_",
    "ssstthhhhhhhhhhrrrrr_",
    "ssstthhhhhhhhhh___vv_",
    "sss__hhhhhhhhhh___vv_",
    "sss__hhhhhhhhhhbbbbbb",
    "_____hhhhhhhhhhbbbbbb",
    "_____hhhhhhhhhhbbbbbb",
    "_____hhhhhhhhhhbbbbbb",
)
CRATES = ((7, 3), (7, 7), (8, 7), (11, 5), (11, 2), (13, 3), (10, 9), (13, 10), (17, 2), (19, 9))
# Each is between two spaces.
DOORS: tuple[tuple[Space, Space, DoorState], ...] = (
    ((2, 5), (3, 5), "open"),
    ((4, 5), (5, 5), "open"),
    ((14, 2), (15, 2), "closed"),
    ((14, 8), (15, 8), "locked"),
    ((18, 6), (18, 7), "secret"),
    ((20, 8), (21, 8), "window"),
    ((20, 9), (21, 9), "window"),
)
PINS = (
    Pin((16, 4), "Keycard\nIt hangs by the coolant valve, and opens the bridge."),
    Pin((18, 5), "The cargo\nWhat Dray came for. A panel on the bridge slides aside."),
)


def _halcyon() -> Map:
    grid, rooms = GRIDS["square"], dict[str, list[Space]]()
    for row, line in enumerate(DECK):
        for column, letter in enumerate(line):
            rooms.setdefault(letter, []).append((column, row))
    del rooms[VOID]
    doors = sorted((min(set(segments.edges(grid, a)) & set(segments.edges(grid, b))), state) for a, b, state in DOORS)
    walls = segments.merged(line for spaces in rooms.values() for line in segments.outline(grid, spaces))
    bare = Map(
        kind="square",
        terrain=tuple("".join(VOID if letter == VOID else OPEN for letter in line) for line in DECK),
        walls=segments.as_text(segments.with_gaps(walls, [line for line, _ in doors])),
        doors=tuple(Door(line, state) for line, state in doors),
        pins=PINS,
        fog="sight",
        # The party has come through these.
        explored=masks.written(masks.mask_of(rooms["s"] + rooms["t"], len(DECK[0]))),
    )
    return bare.painted(CRATES, COVER)


HALCYON = _halcyon()
