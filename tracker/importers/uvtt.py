"""Universal VTT files, which Dungeondraft and other map makers export: a picture, a grid, walls and doors in one JSON."""

import base64
import json
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from tracker.engine import limits
from tracker.engine.documents import Json
from tracker.engine.maps import building, segments
from tracker.engine.maps.segments import SCALE, Stroke
from tracker.engine.maps.terrain import Door, Map, resized
from tracker.engine.story import count
from tracker.importers.kinds import mistaken_for
from tracker.rulesets.base.columns import BadFile

T = TypeVar("T")

SUFFIXES = (".dd2vtt", ".uvtt", ".df2vtt")
TOO_LARGE = f"A map file can be {limits.MAP_FILE_BYTES // 2**20} MB at most."
# Reading JSON takes some hundred bytes for each value, and a cropped export holds the whole drawing's walls.
MOST_VALUES = 1_000_000

Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
Several = Annotated[list[T], BeforeValidator(lambda value: [] if value is None else value)]


class _Shape(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Point(_Shape):
    x: Number
    y: Number


class _Resolution(_Shape):
    map_size: _Point
    map_origin: _Point | None = None


class _Portal(_Shape):
    bounds: tuple[_Point, _Point]
    closed: bool = True


class _File(_Shape):
    resolution: _Resolution
    line_of_sight: Several[list[_Point]] = []
    objects_line_of_sight: Several[list[_Point]] = []
    portals: Several[_Portal] = []
    image: str | None = None


@dataclass(frozen=True, kw_only=True)
class MapFile:
    """In spaces from the picture's top left, and clipped to the picture."""

    width: float
    height: float
    walls: list[Stroke]
    # Each with whether it is closed.
    doors: list[tuple[Stroke, bool]]
    picture: bytes
    warnings: list[str]

    @property
    def size(self) -> tuple[int, int]:
        return max(2, ceil(self.width - 0.01)), max(2, ceil(self.height - 0.01))

    def as_json(self) -> Json:
        columns, rows = self.size
        doors = [{"line": line, "closed": closed} for line, closed in self.doors]
        return {"columns": columns, "rows": rows, "walls": self.walls, "doors": doors, "warnings": self.warnings}

    def summary(self) -> str:
        columns, rows = self.size
        walls = f"{sum(map(segments.length, self.walls)):,.1f} spaces of wall in {count(len(self.walls), 'segment')}"
        return f"{columns} × {rows} spaces, {walls}, and {count(len(self.doors), 'door')}"

    def as_map(self) -> Map:
        doors = {line: closed for stroke, closed in self.doors if segments.length(line := _rounded(stroke))}
        walls = segments.with_gaps(segments.merged(map(_rounded, self.walls)), list(doors))
        return Map(
            kind="square",
            terrain=resized((), *self.size),
            frame=(0, 0, self.width, self.height),
            walls=segments.as_text(walls),
            doors=tuple(Door(line, "closed" if closed else "open") for line, closed in sorted(doors.items())),
        )


def _rounded(line: Stroke) -> segments.Segment:
    return segments.segment(segments.scaled(line[:2]), segments.scaled(line[2:]))


def read_map(content: bytes, *, objects: bool = True) -> MapFile:
    """Raises BadFile. With `objects`, their outlines are walls too."""
    file = _parsed(content)
    size, origin = file.resolution.map_size, file.resolution.map_origin or _Point(x=0, y=0)
    if min(size.x, size.y) < 1:
        raise BadFile(f"The file says that the map is {size.x:g} × {size.y:g} spaces, which is no size at all.")
    if max(size.x, size.y) > limits.MAP_SPACES:
        most = f"{limits.MAP_SPACES} × {limits.MAP_SPACES}"
        raise BadFile(f"A map is {most} spaces at most, and this one is {size.x:g} × {size.y:g}. Export a part of it.")

    def on_picture(start: _Point, end: _Point) -> Stroke | None:
        moved = _tidied((start.x - origin.x, start.y - origin.y, end.x - origin.x, end.y - origin.y))
        kept = segments.clipped(moved, size.x, size.y)
        return _tidied(kept) if kept and segments.length(kept) > 1e-5 else None

    outlines = file.line_of_sight + (file.objects_line_of_sight if objects else [])
    walls = [line for points in outlines for ends in pairwise(points) if (line := on_picture(*ends))]
    doors = [(line, portal.closed) for portal in file.portals if (line := on_picture(*portal.bounds))]
    if problem := building.too_much([(a * SCALE, b * SCALE, c * SCALE, d * SCALE) for a, b, c, d in walls], len(doors)):
        may_help = objects and file.objects_line_of_sight and len(doors) <= limits.DOORS
        raise BadFile(problem + (" Leaving out the objects’ outlines may bring it within that." if may_help else ""))
    picture, warnings = _picture(file.image or ""), []
    if left_out := len(file.portals) - len(doors):
        warnings.append(f"Left out, as they are not on the picture: {count(left_out, 'door')}.")
    if not walls:
        warnings.append("The file has no walls on its picture.")
    if not picture:
        warnings.append("The file has no picture.")
    return MapFile(width=size.x, height=size.y, walls=walls, doors=doors, picture=picture, warnings=warnings)


def _tidied(line: Stroke) -> Stroke:
    """Without the noise of subtraction, which could put a wall on the edge just outside it."""
    x1, y1, x2, y2 = (round(value, 6) + 0.0 for value in line)
    return x1, y1, x2, y2


def _parsed(content: bytes) -> _File:
    if len(content) > limits.MAP_FILE_BYTES:
        raise BadFile(TOO_LARGE)
    if not content.strip():
        raise BadFile("That file is empty.")
    if kind := mistaken_for(content[:16]):
        raise BadFile(f"That is not a Universal VTT file. It is {kind}")
    if sum(map(content.count, (b",", b"{", b"["))) > MOST_VALUES:
        raise BadFile(f"That file has far too many points. A map can have {limits.WALL_SEGMENTS:,} wall segments.")
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise BadFile(
            f"That is not a Universal VTT file, or it is cut short: its JSON breaks off at {where}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise BadFile("That is not a Universal VTT file: it is not JSON in UTF-8.") from error
    if not isinstance(document, dict) or "resolution" not in document:
        raise BadFile(
            "That is JSON, but not a Universal VTT file: it has no “resolution”. Export the map as Universal VTT."
        )
    try:
        return _File.model_validate(document)
    except ValidationError as error:
        raise BadFile(_fault(error.errors(include_input=False)[0])) from error


def _fault(error: Any) -> str:
    where = " › ".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    problem = "is missing" if error["type"] == "missing" else "is not what a map can have there"
    return f"That map file is damaged: “{where}” {problem}."


def _picture(text: str) -> bytes:
    try:
        # Some exporters write it as a data: address.
        return base64.b64decode(text[text.find(",", 0, 100) + 1 :])
    except ValueError as error:
        raise BadFile("That map file is damaged: its “image” is not a picture in base64.") from error
