"""Maps with walls, and Universal VTT files, of our own making."""

import base64
import json

from tests.support.records import picture
from tracker.engine.maps import building
from tracker.engine.maps.terrain import Map, resized

# Between the west room and the east one.
DOOR = (400, 100, 400, 200)


def two_rooms(fog="sight", door="closed", columns=12):
    """Columns 0 to 3 and the rest, each four rows deep."""
    board = Map(kind="square", terrain=resized((), columns, 4), fog=fog)
    board = building.with_room(building.with_room(board, (0, 0), (3, 3)), (4, 0), (columns - 1, 3))
    return building.with_doorway(board, DOOR, door)


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def uvtt(image=None, **changes):
    """6 × 4, cropped out of a larger drawing: a wall with a door runs down it, and there is a pillar."""
    document = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 6, "y": 4}, "pixels_per_grid": 10},
        "line_of_sight": [
            points((13, 15), (13, 21.49)),
            points((13, 22.51), (13, 24), (30, 24)),
            points((40, 40), (41, 41)),
        ],
        "objects_line_of_sight": [points((14.5, 20.25), (15, 20.25))],
        "portals": [
            {"position": {"x": 13, "y": 22}, "bounds": points((13, 22.51), (13, 21.49)), "closed": True},
            {"bounds": points((16, 21), (16, 22)), "closed": False},
            {"bounds": points((50, 21), (50, 22)), "closed": True},
        ],
        "lights": [{"position": {"x": 11, "y": 21}, "range": 5}],
        "image": base64.b64encode(picture(size=(60, 40)) if image is None else image).decode(),
    }
    return json.dumps({name: value for name, value in (document | changes).items() if value is not ...}).encode()
