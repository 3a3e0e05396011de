"""Who is in the fight."""

from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.documents import Frozen, Json
from tracker.engine.orders import BY_INITIATIVE, AnyPlay, end_turn
from tracker.engine.play import Command
from tracker.engine.state import SIDE_IDS, Armament, Combatant, Name, Recruit, Side
from tracker.engine.story import count


class Arrival(Frozen):
    """One copy of the recruit for each id. The ids are random, so that they say nothing of how many there are."""

    recruit: Recruit
    ids: tuple[str, ...]
    side: str
    hidden: bool = False


class Add(Command):
    internal: ClassVar[bool] = True
    kind: Literal["add"] = "add"
    arrivals: tuple[Arrival, ...]
    roll_initiative: bool = False

    def run(self, play: AnyPlay) -> None:
        ids = [id for arrival in self.arrivals for id in arrival.ids]
        if not ids:
            play.refuse("Pick at least one combatant to add.")
        if len(play.combatants) + len(ids) > limits.COMBATANTS:
            play.refuse(f"A fight holds at most {limits.COMBATANTS} combatants.")
        for arrival in self.arrivals:
            _require_side(play, arrival.side)
            for id in arrival.ids:
                self._enlist(play, arrival, id)
        play.settle_names()
        arrived = [play.get(id) for id in ids]
        play.label = f"adding {arrived[0].called if len(ids) == 1 else count(len(ids), 'combatant')}"
        if play.fight.phase == "preparing":
            return
        for combatant in arrived:
            play.say("joined", combatant, " joins the fight.")
        if self.roll_initiative and play.rules.order(play.fight).rolled:
            BY_INITIATIVE.roll(play, arrived)

    def _enlist(self, play: AnyPlay, arrival: Arrival, id: str) -> None:
        recruit = arrival.recruit
        if recruit.kind != "template" and any(c.record_id == recruit.record_id for c in play.combatants):
            play.refuse(f"{recruit.name} is already in this fight.")
        returning = next((c for c in play.fight.departed if c.record_id == recruit.record_id), None)
        if returning:
            # It brings back the wounds that it left with, and no second turn in the same round.
            back = replace(returning, id=id, side=arrival.side, hidden=arrival.hidden, initiative=None, slot=0)
            still_out = tuple(c for c in play.fight.departed if c is not returning)
            play.fight = replace(play.fight, combatants=(*play.combatants, back), departed=still_out)
            return
        combatant = play.rules.enlist(
            recruit,
            id=id,
            kind=recruit.kind,
            side=arrival.side,
            joined=max((c.joined for c in play.combatants), default=0) + 1,
            record_id=recruit.record_id,
            record_version=recruit.record_version,
            stem=recruit.name,
            hidden=arrival.hidden,
            weapons=play.rules.arm(recruit.weapons),
        )
        play.fight = replace(play.fight, combatants=(*play.combatants, combatant))


class Remove(Command):
    kind: Literal["remove"] = "remove"
    who: str

    def run(self, play: AnyPlay) -> None:
        leaving = play.get(self.who)
        play.label = f"removing {leaving.called}"
        play.say("left", leaving, " leaves the fight.", private=play.fight.phase == "preparing")
        had_the_turn = play.fight.current == leaving.id
        if had_the_turn:
            end_turn(play)
        departed = play.fight.departed
        if leaving.kind != "template" and play.fight.phase != "preparing":
            departed = (*departed, play.get(leaving.id))
        staying = tuple(c for c in play.combatants if c.id != leaving.id)
        play.fight = replace(play.fight, combatants=staying, departed=departed)
        if had_the_turn:
            play.rules.order(play.fight).advance(play)


class Hide(Command):
    kind: Literal["hide"] = "hide"
    who: str
    hidden: bool

    def run(self, play: AnyPlay) -> None:
        play.put(replace(play.get(self.who), hidden=self.hidden))
        play.settle_names()
        combatant = play.get(self.who)
        play.label = f"{'hiding' if self.hidden else 'revealing'} {combatant.called}"
        words = " is hidden from the players." if self.hidden else " appears."
        play.say("hidden" if self.hidden else "revealed", combatant, words, private=play.fight.phase == "preparing")


class Edit(Command):
    """Changes this one combatant. Its record, and other copies of its template, stay as they are."""

    internal: ClassVar[bool] = True
    kind: Literal["edit"] = "edit"
    who: str
    name: Name
    side: str
    sheet: Json
    keep_weapons: tuple[str, ...] = ()
    new_weapons: tuple[Armament, ...] = ()

    def run(self, play: AnyPlay) -> None:
        _require_side(play, self.side)
        combatant = play.rules.with_sheet(play.get(self.who), play.rules.sheet_format.load(self.sheet))
        kept = tuple(weapon for weapon in combatant.weapons if weapon.id in self.keep_weapons)
        combatant = replace(combatant, weapons=kept + play.rules.arm(self.new_weapons))
        if self.name != combatant.name:
            combatant = replace(combatant, stem=self.name, number=0)
        if self.side != combatant.side:
            combatant = replace(combatant, side=self.side, slot=0)
        play.put(combatant)
        play.settle_names()
        play.label = f"editing {play.get(self.who).called}"
        play.say("edited", play.get(self.who), " is edited by the GM.", private=True)


class Refresh(Command):
    """Takes the records' present sheets and settings. The server fills both in."""

    kind: Literal["refresh"] = "refresh"
    recruits: tuple[Recruit, ...] = ()
    settings: Json | None = None

    def run(self, play: AnyPlay) -> None:
        play.label = "the refresh from the records"
        take_records(play, self.recruits, self.settings)
        play.say("refreshed", "Sheets and settings are refreshed from the records.", private=True)


def take_records(play: AnyPlay, recruits: tuple[Recruit, ...], settings: Json | None) -> None:
    if settings is not None:
        play.fight = replace(play.fight, settings=play.rules.settings_format.load(settings))
    by_record = {recruit.record_id: recruit for recruit in recruits}
    for combatant in play.combatants:
        if recruit := by_record.get(combatant.record_id):
            play.put(_refreshed(play, combatant, recruit))
    play.settle_names()


def _refreshed(play: AnyPlay, combatant: Combatant, recruit: Recruit) -> Combatant:
    if combatant.record_version != recruit.record_version:
        combatant = play.rules.with_sheet(combatant, play.rules.sheet_format.load(recruit.sheet))
        combatant = replace(combatant, record_version=recruit.record_version, weapons=play.rules.arm(recruit.weapons))
        if combatant.kind != "template" and combatant.stem != recruit.name:
            combatant = replace(combatant, stem=recruit.name, number=0)
    if play.fight.phase == "preparing":
        combatant = play.rules.with_condition(combatant, recruit.condition)
    return combatant


class SetSides(Command):
    kind: Literal["set-sides"] = "set-sides"
    # In order. A side keeps its id, and so its members, when it is renamed.
    names: tuple[Name, ...] = Field(min_length=2, max_length=limits.SIDES)

    def run(self, play: AnyPlay) -> None:
        sides = tuple(Side(id, name) for id, name in zip(SIDE_IDS, self.names, strict=False))
        if len({name.casefold() for name in self.names}) < len(self.names):
            play.refuse("Give each side a different name.")
        for dropped in play.fight.sides[len(sides) :]:
            if any(c.side == dropped.id for c in play.combatants):
                play.refuse(f"{dropped.name} still has combatants. Move or remove them first.")
        play.fight = replace(play.fight, sides=sides)
        play.label = "changing the sides"
        play.say("sides", f"The sides are {', '.join(self.names)}.", private=True)


def _require_side(play: AnyPlay, side_id: str) -> None:
    if all(side.id != side_id for side in play.fight.sides):
        play.refuse("That side is not in this fight.")


COMMANDS: tuple[type[Command], ...] = (Add, Remove, Hide, Edit, Refresh, SetSides)
