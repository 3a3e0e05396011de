"""Opening and closing doors in play."""

from typing import Literal

from tracker.engine.command import Command
from tracker.engine.commands.mapping import map_in
from tracker.engine.copying import replace
from tracker.engine.maps.fog import door_in_sight
from tracker.engine.maps.segments import Segment
from tracker.engine.maps.terrain import Door
from tracker.engine.play import AnyPlay
from tracker.engine.state import AnyFight, Combatant


def within_reach(fight: AnyFight, actor: Combatant) -> list[Door]:
    """Those that it could try now."""
    if not (fight.map and actor.at and actor.able and (fight.phase == "exploring" or fight.current == actor.id)):
        return []
    return [door for door in fight.map.doors_beside(actor.at) if door.looks in ("open", "closed")]


class UseDoor(Command):
    """By someone who stands next to it or, with no actor, by the GM's hand, which no lock stops."""

    kind: Literal["use-door"] = "use-door"
    # A door is named by where it is, since a number would count those that are unseen.
    line: Segment
    open: bool
    actor: str = ""

    def controller(self, fight: AnyFight) -> str:
        return self.actor

    def run(self, play: AnyPlay) -> None:
        board = map_in(play)
        door = board.door_at(self.line) or play.refuse("There is no door there.")
        if door.state == "window":
            play.refuse("That is a window, and does not open.")
        if (door.state == "open") == self.open:
            play.refuse(f"That door is {'open' if self.open else 'shut'} already.")
        actor = play.get(self.actor) if self.actor else None
        if actor:
            play.check_rule(self._objection(play.fight, actor, door))
        if actor and door.state == "locked":
            play.label = f"{actor.called} trying a door"
            tried = door if actor.hidden else door._replace(seen_as="locked")
            play.fight = replace(play.fight, map=board.with_door(tried))
            return play.say("door", actor, " tries a door. It is locked.")
        verb = "opens" if self.open else "closes"
        play.label = f"{actor.called + ' ' if actor else ''}{'opening' if self.open else 'closing'} a door"
        is_seen = door_in_sight(board, door) and play.fight.phase != "preparing"
        play.fight = replace(play.fight, map=board.with_door(door.swung(is_seen=is_seen)))
        if actor:
            play.say("door", actor, f" {verb} a door.")
        if is_seen and (actor is None or actor.hidden):
            play.say("door", f"A {'secret ' if door.state == 'secret' else ''}door {verb}.")
        return None

    def _objection(self, fight: AnyFight, actor: Combatant, door: Door) -> str | None:
        if not actor.able:
            return f"{actor.called} is in no state to do that."
        if fight.phase != "exploring" and fight.current != actor.id:
            return f"It is not {actor.called}’s turn."
        is_beside = fight.map and actor.at and door in fight.map.doors_beside(actor.at)
        return None if is_beside else f"{actor.called} is not next to that door."


COMMANDS: tuple[type[Command], ...] = (UseDoor,)
