"""Setting up the map, painting it and moving on it."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.maps import masks
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import COVER, VOID, WALL, Map, Terrain
from tracker.engine.play import AnyPlay
from tracker.engine.state import AnyFight, Combatant

NO_FOG = "This game has no party whose sight could lift a fog."


def map_in(play: AnyPlay) -> Map:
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
    # It is another place altogether, so everyone is to be placed again.
    afresh: bool = False

    def run(self, play: AnyPlay) -> None:
        play.label = "changing the map" if self.map else "removing the map"
        if self.map and self.map.fog != "off" and not play.rules.explores:
            play.refuse(NO_FOG)
        if self.afresh:
            _lay(play, None)
        _lay(play, self.map)


class Paint(Command):
    kind: Literal["paint"] = "paint"
    spaces: tuple[Space, ...] = Field(min_length=1, max_length=limits.MAP_SPACES**2)
    terrain: Terrain

    def run(self, play: AnyPlay) -> None:
        board = map_in(play)
        if not all(map(board.holds, self.spaces)):
            play.refuse("That is off the map.")
        # A stroke of wall goes round whoever stands in its way, or is to enter there.
        taken = {c.at for c in (*play.combatants, *play.fight.awaited)} if self.terrain in (WALL, VOID) else set()
        labels = {WALL: "painting walls", COVER: "painting cover", VOID: "taking floor away"}
        play.label = labels.get(self.terrain, "erasing terrain")
        _lay(play, board.painted(set(self.spaces) - taken, self.terrain))


class Move(Command):
    """In the combatant's own turn, a move by the game's rules. At any other time, or with `place`, the GM's hand."""

    kind: Literal["move"] = "move"
    actor: str
    to: Space
    level: int | None = Field(default=None, ge=0, le=9)
    place: bool = False

    def controller(self, fight: AnyFight) -> str:
        """A player moves in their own turn or while exploring, and may put down a token that is not on the map yet."""
        mover, is_free = fight.find(self.actor), fight.current == self.actor or fight.phase == "exploring"
        return self.actor if mover and (not mover.at or (is_free and not self.place)) else ""

    def run(self, play: AnyPlay) -> None:
        board = map_in(play)
        mover = next((c for c in play.fight.awaited if c.id == self.actor), None) or play.get(self.actor)
        if board.at(self.to) == WALL:
            play.refuse(_why_not_there(board, self.to))
        if mover.at == self.to and self.level in (None, mover.level):
            play.refuse(f"{mover.called} is already there.")
        # Someone hidden blocks nothing, or the refusal would give them away.
        in_view = (c for c in play.combatants if not c.hidden or (c.fogged and not self.by_player))
        there = [c for c in in_view if c.at == self.to and c.able]
        if there and not play.rules.shares_spaces:
            play.check_rule(f"{there[0].called} is in that space.")
        play.label = f"{mover.called}’s move"
        if mover.at and play.fight.current == mover.id and not self.place:
            return play.rules.move(play, mover, self.to, self.level)
        if mover.at and play.fight.phase == "exploring" and self.by_player:
            _check_way(play, board, mover, self.to)
        else:
            play.label = f"placing {mover.called}"
        if not mover.belongs_on_map:
            play.refuse(f"{mover.called} is off the board until it returns.")
        placed = play.put(play.rules.put_down(play, mover, self.to, self.level))
        if not mover.at:
            play.rules.placed(play, placed)
        if mover.at and not mover.away and play.fight.phase == "running":
            play.say("placed", mover, " is moved by the GM.", private=mover.is_foe and not board.shows(self.to))
        return None


def _why_not_there(board: Map, space: Space) -> str:
    if not board.holds(space):
        return "That is off the map."
    if board.terrain[space[1]][space[0]] == WALL:
        return "That space is a wall."
    if board.fog == "as-seen" and not masks.has(board.known, space, board.columns):
        return "Nobody has seen that space yet. Go nearer, or ask the GM."
    return "There is no floor there."


def _check_way(play: AnyPlay, board: Map, mover: Combatant, to: Space) -> None:
    """Exploring has no turns and no pace, but it has walls."""
    if not mover.able:
        play.refuse(f"{mover.called} cannot move.")
    foes = {c.at for c in play.combatants if c.at and c.side != mover.side and c.able and not c.hidden}
    if mover.at and not board.connects(mover.at, to, foes):
        play.refuse(f"{mover.called} has no way to get there. Is a door shut?")


COMMANDS: tuple[type[Command], ...] = (SetMap, Paint, Move)
