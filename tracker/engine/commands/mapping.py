"""Setting up the map, painting it and moving on it."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import COVER, WALL, Map, Terrain
from tracker.engine.play import AnyPlay
from tracker.engine.state import AnyFight


def _map_of(play: AnyPlay) -> Map:
    return play.fight.map or play.refuse(f"This {play.rules.nouns.fight} has no map.")


def _lay(play: AnyPlay, board: Map | None) -> None:
    """Whoever is left off the edge or inside a wall comes off the map, to be placed again."""
    play.fight = replace(play.fight, map=board)
    for combatant in play.fight.everyone:
        if combatant.at and (board is None or board.at(combatant.at) == WALL):
            play.put(replace(combatant, at=None))


class SetMap(Command):
    internal: ClassVar[bool] = True
    kind: Literal["set-map"] = "set-map"
    map: Map | None

    def run(self, play: AnyPlay) -> None:
        play.label = "changing the map" if self.map else "removing the map"
        _lay(play, self.map)


class Paint(Command):
    kind: Literal["paint"] = "paint"
    spaces: tuple[Space, ...] = Field(min_length=1, max_length=limits.MAP_SPACES**2)
    terrain: Terrain

    def run(self, play: AnyPlay) -> None:
        board = _map_of(play)
        if not all(map(board.holds, self.spaces)):
            play.refuse("That is off the map.")
        # A stroke of wall goes round whoever stands in its way, or is to enter there.
        taken = {c.at for c in (*play.combatants, *play.fight.awaited)} if self.terrain == WALL else set()
        play.label = {WALL: "painting walls", COVER: "painting cover"}.get(self.terrain, "erasing terrain")
        _lay(play, board.painted(set(self.spaces) - taken, self.terrain))


class Move(Command):
    """In the combatant's own turn, a move by the game's rules. At any other time, or with `place`, the GM's hand."""

    kind: Literal["move"] = "move"
    actor: str
    to: Space
    level: int | None = Field(default=None, ge=0, le=9)
    place: bool = False

    def controller(self, fight: AnyFight) -> str:
        """A player moves in their own turn, and may put down a token that is not on the map yet."""
        mover = fight.find(self.actor)
        return self.actor if mover and (not mover.at or (fight.current == self.actor and not self.place)) else ""

    def run(self, play: AnyPlay) -> None:
        board = _map_of(play)
        mover = next((c for c in play.fight.awaited if c.id == self.actor), None) or play.get(self.actor)
        if board.at(self.to) == WALL:
            play.refuse("That space is a wall." if board.holds(self.to) else "That is off the map.")
        if mover.at == self.to and self.level in (None, mover.level):
            play.refuse(f"{mover.called} is already there.")
        # Someone hidden blocks nothing, or the refusal would give them away.
        there = [c for c in play.combatants if c.at == self.to and c.able and not c.hidden]
        if there and not play.rules.shares_spaces:
            play.check_rule(f"{there[0].called} is in that space.")
        play.label = f"{mover.called}’s move"
        if mover.at and play.fight.current == mover.id and not self.place:
            return play.rules.move(play, mover, self.to, self.level)
        play.label = f"placing {mover.called}"
        if not mover.belongs_on_map:
            play.refuse(f"{mover.called} is off the board until it returns.")
        placed = play.put(play.rules.put_down(play, mover, self.to, self.level))
        if not mover.at:
            play.rules.placed(play, placed)
        if mover.at and not mover.away and play.fight.phase == "running":
            play.say("placed", mover, " is moved by the GM.")
        return None


COMMANDS: tuple[type[Command], ...] = (SetMap, Paint, Move)
