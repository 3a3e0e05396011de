"""The GM's tools for walls, doors, pins and fog. Points are in hundredths of a space."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.commands.mapping import NO_FOG, map_in
from tracker.engine.copying import replace
from tracker.engine.maps import building, masks
from tracker.engine.maps.grids import Space
from tracker.engine.maps.layout import DoorState
from tracker.engine.maps.segments import SCALE, from_text, length, segment
from tracker.engine.maps.terrain import Fog, Map, Pin
from tracker.engine.play import AnyPlay

Coordinate = Annotated[int, Field(ge=-10 * SCALE, le=(limits.MAP_SPACES + 10) * SCALE)]
Spot = tuple[Coordinate, Coordinate]
DOOR_NAMES = {"open": "an open door", "closed": "a door", "locked": "a locked door", "secret": "a secret door"}
OFF_THE_MAP = "That is off the map."
SHORTEST_DOOR, LONGEST_DOOR = SCALE // 5, 10 * SCALE


def _keep(play: AnyPlay, board: Map, label: str, if_unchanged: str) -> None:
    if board == play.fight.map:
        play.refuse(if_unchanged)
    # Cutting the doorways can leave an imported map a little past a limit.
    is_smaller = len(board.walls) <= len(map_in(play).walls) and len(board.doors) <= len(map_in(play).doors)
    if not is_smaller and (problem := building.too_much(from_text(board.walls), len(board.doors))):
        play.refuse(problem)
    play.label, play.fight = label, replace(play.fight, map=board)


def _on_the_map(play: AnyPlay, *spaces: Space) -> Map:
    board = map_in(play)
    return board if all(map(board.holds, spaces)) else play.refuse(OFF_THE_MAP)


class BuildWall(Command):
    kind: Literal["build-wall"] = "build-wall"
    start: Spot
    end: Spot

    def run(self, play: AnyPlay) -> None:
        board = map_in(play)
        lines = building.on_the_map(board, [segment(self.start, self.end)]) or play.refuse(OFF_THE_MAP)
        _keep(play, building.with_walls(board, lines), "building a wall", "There is a wall there already.")


class BuildRoom(Command):
    kind: Literal["build-room"] = "build-room"
    start: Space
    end: Space

    def run(self, play: AnyPlay) -> None:
        board = building.with_room(_on_the_map(play, self.start, self.end), self.start, self.end)
        _keep(play, board, "building a room", "That room has all its walls already.")


class BuildDoor(Command):
    """From one point to another. With only one, it is the door, the length of wall or the edge of a space that is there."""

    kind: Literal["build-door"] = "build-door"
    start: Spot
    end: Spot | None = None
    state: DoorState = "closed"

    def run(self, play: AnyPlay) -> None:
        board, name = map_in(play), DOOR_NAMES.get(self.state, "a window")
        drawn = segment(self.start, self.end) if self.end else building.doorway_at(board, self.start)
        (line,) = building.on_the_map(board, [drawn]) or play.refuse(OFF_THE_MAP)
        if not (board.door_at(line) or SHORTEST_DOOR <= length(line) <= LONGEST_DOOR):
            play.refuse(f"A door is from a fifth of a space to {LONGEST_DOOR // SCALE} spaces wide.")
        _keep(play, building.with_doorway(board, line, self.state), f"making {name}", f"That is {name} already.")


class Erase(Command):
    kind: Literal["erase"] = "erase"
    points: tuple[Spot, ...] = Field(min_length=1, max_length=limits.MAP_SPACES**2)

    def run(self, play: AnyPlay) -> None:
        _keep(play, building.erased(map_in(play), self.points), "erasing", "There is nothing there to erase.")


class SetPin(Command):
    """With no note, the pin goes."""

    kind: Literal["set-pin"] = "set-pin"
    at: Space
    note: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(max_length=limits.PIN_NOTE_LENGTH)

    def run(self, play: AnyPlay) -> None:
        board = _on_the_map(play, self.at)
        pins = [pin for pin in board.pins if pin.at != self.at] + ([Pin(self.at, self.note)] if self.note else [])
        if len(pins) > limits.PINS:
            play.refuse(f"A map can have {limits.PINS} pins at most.")
        changed = replace(board, pins=tuple(sorted(pins, key=lambda pin: pin.at)))
        _keep(play, changed, "writing a pin" if self.note else "removing a pin", "That changes nothing.")


class SetFog(Command):
    """What has been explored is kept, even while the fog is off."""

    kind: Literal["set-fog"] = "set-fog"
    fog: Fog

    def run(self, play: AnyPlay) -> None:
        if not play.rules.explores:
            play.refuse(NO_FOG)
        label = "switching the fog off" if self.fog == "off" else "changing the fog"
        _keep(play, replace(map_in(play), fog=self.fog), label, "The fog is like that already.")


class BrushFog(Command):
    kind: Literal["brush-fog"] = "brush-fog"
    # With none, the whole map.
    spaces: tuple[Space, ...] = Field(default=(), max_length=limits.MAP_SPACES**2)
    # Each space stands for the whole room that it is in.
    rooms: bool = False
    reveal: bool = True

    def run(self, play: AnyPlay) -> None:
        board = _on_the_map(play, *self.spaces)
        if board.fog == "off":
            play.refuse("The fog is off. Pick “By brush” or “By sight” first.")
        brushed = 0 if self.spaces else (1 << board.columns * board.rows) - 1
        for space in self.spaces:
            if not masks.has(brushed, space, board.columns):
                brushed |= board.layout.room_at(space) if self.rooms else masks.mask_of([space], board.columns)
        before = masks.read(board.explored)
        # What the party is looking at cannot be covered.
        kept = masks.read(board.in_sight) if board.fog == "sight" else 0
        after = before | brushed if self.reveal else before & (kept | ~brushed)
        if self.reveal:
            label, if_unchanged = "revealing part of the map", "The players see that already."
        else:
            label, if_unchanged = "covering part of the map", "That is covered already, or the party is looking at it."
        _keep(play, replace(board, explored=masks.written(after)), label, if_unchanged)


COMMANDS: tuple[type[Command], ...] = (BuildWall, BuildRoom, BuildDoor, Erase, SetPin, SetFog, BrushFog)
