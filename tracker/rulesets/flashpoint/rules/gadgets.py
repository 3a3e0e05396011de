"""The items that a model uses up in its own activation. Each docstring is its line on the rules page."""

from typing import ClassVar, Literal

from tracker.engine.copying import replace
from tracker.engine.prompts import ChoicePrompt, Option
from tracker.rulesets.flashpoint.rules.cubes import DIRECTIONS, Cube, cube_of, label_for, no_room
from tracker.rulesets.flashpoint.rules.gear import add_marker
from tracker.rulesets.flashpoint.rules.movement import Advance, Destination, Sprint, arrive, go, owe_assault_on_arrival
from tracker.rulesets.flashpoint.rules.state import (
    GRAPPLESHOT,
    SHROUD_SCREEN,
    THREAT_SENSOR,
    THRUSTER,
    TRANSLOCATOR,
    Marker,
    Match,
    MatchPlay,
    Model,
)
from tracker.rulesets.flashpoint.rules.turns import FREE, Action

OWN_CUBE = "own"


class UseGadget(Action):
    """Its `name` is the item's."""

    def effort(self, fight: Match, actor: Model) -> int:
        return FREE

    def use(self, play: MatchPlay, actor: Model) -> None:
        play.say("item", play.put(replace(actor, boons=(*actor.boons, self.name))), f" uses its {self.name}.")

    def perform(self, play: MatchPlay, actor: Model) -> None:
        if self.name not in actor.items:
            play.refuse(f"{actor.called} does not carry that.")
        self.use(play, play.put(actor.without_item(self.name)))


class Grapple(Destination, UseGadget):
    """A free Advance of 1 cube."""

    name: ClassVar[str] = GRAPPLESHOT
    kind: Literal["grappleshot"] = "grappleshot"

    def use(self, play: MatchPlay, actor: Model) -> None:
        arrive(play, go(play, actor, self.cube(actor), 1), " advances by its Grappleshot.")


class FireThruster(UseGadget):
    """Adds 1 cube to one Advance or Sprint."""

    name: ClassVar[str] = THRUSTER
    kind: Literal["thruster"] = "thruster"

    def objection(self, fight: Match, actor: Model) -> str | None:
        # The Thruster is fired first, so it is no use once no move is left.
        moves = (Advance(actor=actor.id), Sprint(actor=actor.id))
        is_spent = all(move.objection(fight, actor) for move in moves)
        return super().objection(fight, actor) or (f"{actor.called} has no move left." if is_spent else None)


class UseSensor(UseGadget):
    """Its holder shoots without sight for this round."""

    name: ClassVar[str] = THREAT_SENSOR
    kind: Literal["threat-sensor"] = "threat-sensor"


class RaiseShroud(UseGadget):
    """Blocks sight through its own or a neighbouring cube for the round."""

    name: ClassVar[str] = SHROUD_SCREEN
    kind: Literal["shroud-screen"] = "shroud-screen"

    def objection(self, fight: Match, actor: Model) -> str | None:
        gives_away = f"A Shroud Screen would show where {actor.called} hides." if actor.hidden else None
        return super().objection(fight, actor) or gives_away

    def use(self, play: MatchPlay, actor: Model) -> None:
        here, board = cube_of(actor), play.fight.map
        if here and board:
            beside = [Option(way, way.capitalize()) for way in DIRECTIONS if board.holds(here.step(way).at)]
        else:
            beside = [Option("beside", "A neighbouring cube")]
        options = (Option(OWN_CUBE, "Its own cube"), *beside)
        (way,) = play.choose(
            ChoicePrompt(key="shroud", owner=actor.id, label="Where does it go?", options=options, default=(OWN_CUBE,))
        )
        screen = Marker(number=0, name=self.name, at=actor.at, level=actor.level)
        if way == OWN_CUBE:
            screen = replace(screen, cube=label_for(play, actor))
        elif here:
            screen = replace(screen, at=here.step(way).at)
        add_marker(play, screen)
        play.say("item", actor, f" puts a Shroud Screen on {'its own' if way == OWN_CUBE else 'a neighbouring'} cube.")


class Translocate(UseGadget):
    """Returns the model to where its move began, with no free Assault against it."""

    name: ClassVar[str] = TRANSLOCATOR
    kind: Literal["translocate"] = "translocate"

    def objection(self, fight: Match, actor: Model) -> str | None:
        origin = actor.came_from
        crowded = no_room(fight, Cube(origin.at, origin.level), actor) if origin and origin.at else None
        return super().objection(fight, actor) or (crowded if origin else f"{actor.called} has not moved yet.")

    def use(self, play: MatchPlay, actor: Model) -> None:
        origin = actor.came_from or play.refuse(f"{actor.called} has not moved yet.")
        if origin.at and not (play.fight.map and play.fight.map.holds(origin.at)):
            play.refuse("That cube is not on the board.")
        back = play.put(replace(actor, at=origin.at, level=origin.level, cube=origin.cube, came_from=None))
        play.say("moved", back, " translocates back to where its move began.")
        owe_assault_on_arrival(play, back)


GADGETS: dict[str, type[UseGadget]] = {
    gadget.name: gadget for gadget in (Grapple, Translocate, RaiseShroud, UseSensor, FireThruster)
}
