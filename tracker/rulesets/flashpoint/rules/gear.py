"""Items, picked-up weapons, healing, Barriers and markers."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.state import Name
from tracker.engine.story import count
from tracker.rulesets.flashpoint.rules.cubes import MOST_LEVEL, label_for, together
from tracker.rulesets.flashpoint.rules.damage import with_wounds
from tracker.rulesets.flashpoint.rules.keywords import abilities_of, item_named
from tracker.rulesets.flashpoint.rules.keywords.items import DropWall, HealthPack
from tracker.rulesets.flashpoint.rules.keywords.models import EnergyShieldBarrier
from tracker.rulesets.flashpoint.rules.sheets import Value
from tracker.rulesets.flashpoint.rules.state import Arm, Marker, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.turns import FREE, SHORT, Action

MOST_MARKERS = 40


def pick_up(play: MatchPlay, model: Model, weapons: tuple[Arm, ...]) -> Model:
    """With its hands full, it drops what it picked up longest ago."""
    if not model.able:
        play.refuse(f"{model.called} is dead.")
    unspent = tuple(name for name in model.used if name != weapons[0].name)
    if any(weapon.name == weapons[0].name for weapon in model.weapons):
        # It takes the place of the spent one.
        return replace(model, used=unspent)
    held = (*model.picked_up, weapons[0].name)
    dropped = held[: -abilities_of(play.fight, model).weapon_slots]
    for name in dropped:
        play.say("dropped", model, f" drops the {name}.")
    return replace(
        model,
        weapons=(*(weapon for weapon in model.weapons if weapon.name not in dropped), *weapons),
        picked_up=held[len(dropped) :],
        used=unspent,
    )


class TakeItem(Command):
    kind: Literal["take-item"] = "take-item"
    who: str
    item: Name = Field(default="Item", title="Another item’s name")

    def controller(self, fight: Match) -> str:
        return self.who

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if not model.able:
            play.refuse(f"{model.called} is dead.")
        slots = abilities_of(play.fight, model).item_slots
        play.check_rule(f"{model.called} can carry {count(slots, 'item')}." if len(model.items) >= slots else None)
        item = item_named(self.item)
        play.say_of_health("item", play.put(replace(model, items=(*model.items, item))), f" picks up {item}.")


class DropItem(Command):
    kind: Literal["drop-item"] = "drop-item"
    who: str
    item: str

    def controller(self, fight: Match) -> str:
        return self.who

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if self.item not in model.items:
            play.refuse(f"{model.called} does not carry that.")
        play.say_of_health("item", play.put(model.without_item(self.item)), f" uses or drops {self.item}.")


class Auxiliary(Action):
    name: ClassVar[str] = "Auxiliary"
    kind: Literal["auxiliary"] = "auxiliary"

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.say("auxiliary", actor, " takes an Auxiliary action.")


class Heal(Action):
    """A Medic's care for a friend or, under the errata, a model's own Health Pack."""

    name: ClassVar[str] = "Auxiliary"
    kind: Literal["heal"] = "heal"
    target: str

    def effort(self, fight: Match, actor: Model) -> int:
        return SHORT if self.target == actor.id else abilities_of(fight, actor).healing_effort or FREE

    def is_possible(self, fight: Match, actor: Model, patient: Model) -> bool:
        if patient.id == actor.id:
            means = fight.settings.errata and HealthPack.name in actor.items
        else:
            near = together(actor, patient) or not (actor.at and patient.at)
            means = near and patient.side == actor.side and abilities_of(fight, actor).healing_effort is not None
        return means and patient.able and patient.wounds > 0

    def perform(self, play: MatchPlay, actor: Model) -> None:
        patient = play.get(self.target)
        if not self.is_possible(play.fight, actor, patient):
            play.refuse(
                f"{actor.called} cannot heal {patient.called}: that takes a Medic, and a wounded friend in its cube."
            )
        if patient.id == actor.id:
            play.say_of_health(
                "healed", play.put(with_wounds(actor.without_item(HealthPack.name), 0)), " uses a Health Pack."
            )
        else:
            play.say(
                "healed",
                actor,
                " heals 1 wound on ",
                play.put(with_wounds(patient, patient.wounds - 1)),
                ".",
                only_if=lambda viewer: viewer.knows_health(patient),
            )


def lift_stranded_markers(play: MatchPlay) -> None:
    """When the board shrinks or goes, what lay on the lost cubes stays in the match, as it would without a board."""
    board = play.fight.map
    markers = tuple(m if m.at and board and board.holds(m.at) else replace(m, at=None) for m in play.fight.markers)
    play.fight = replace(play.fight, markers=markers)


def add_marker(play: MatchPlay, marker: Marker) -> None:
    if len(play.fight.markers) >= MOST_MARKERS:
        play.refuse(f"A match holds at most {MOST_MARKERS} Barriers and markers.")
    number = max((each.number for each in play.fight.markers), default=0) + 1
    play.fight = replace(play.fight, markers=(*play.fight.markers, replace(marker, number=number)))


class RaiseBarrier(Action):
    name: ClassVar[str] = "Barrier"
    kind: Literal["raise-barrier"] = "raise-barrier"

    def effort(self, fight: Match, actor: Model) -> int:
        return FREE

    def objection(self, fight: Match, actor: Model) -> str | None:
        return super().objection(fight, actor) or (
            f"A Barrier would show where {actor.called} hides." if actor.hidden else None
        )

    def shields(self, fight: Match, actor: Model) -> int:
        own = 0 if EnergyShieldBarrier.name in actor.used else abilities_of(fight, actor).barrier
        return DropWall.shields if DropWall.name in actor.items else own

    def perform(self, play: MatchPlay, actor: Model) -> None:
        shields = self.shields(play.fight, actor) or play.refuse(f"{actor.called} has no Barrier to put up.")
        spent = actor.without_item(DropWall.name)
        actor = play.put(spent if spent != actor else replace(actor, used=(*actor.used, EnergyShieldBarrier.name)))
        add_marker(
            play,
            Marker(
                number=0, name="Barrier", shields=shields, at=actor.at, level=actor.level, cube=label_for(play, actor)
            ),
        )
        play.say("barrier", actor, f" puts a Barrier ({shields}) on its cube.")


class PlaceMarker(Command):
    kind: Literal["place-marker"] = "place-marker"
    name: Name = "Marker"
    shields: Value = 0
    to: Space | None = None
    level: int = Field(default=0, ge=0, le=MOST_LEVEL)

    def run(self, play: MatchPlay) -> None:
        if self.to and not (play.fight.map and play.fight.map.holds(self.to)):
            play.refuse("That cube is not on the board.")
        play.label = f"placing {self.name}"
        add_marker(play, Marker(number=0, name=self.name, shields=self.shields, at=self.to, level=self.level))


class RemoveMarker(Command):
    kind: Literal["remove-marker"] = "remove-marker"
    number: int

    def run(self, play: MatchPlay) -> None:
        marker = next((m for m in play.fight.markers if m.number == self.number), None) or play.refuse(
            "That is gone already."
        )
        play.label = f"removing {marker.name}"
        play.fight = replace(play.fight, markers=tuple(m for m in play.fight.markers if m is not marker))
