"""Who is in the fight."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.commands.reserves import announce, as_recorded, enter, withdraw
from tracker.engine.copying import replace
from tracker.engine.documents import Frozen, Json
from tracker.engine.play import AnyPlay
from tracker.engine.state import SIDE_IDS, AnyFight, CharacterSnapshot, Combatant, Name, Phase, Side, WeaponSnapshot
from tracker.engine.story import count

# Stands in `Combatant.edited` for its weapons.
WEAPONS = "weapons"


class Arrival(Frozen):
    """One copy of the recruit for each id. The ids are random, so that they say nothing of how many there are."""

    recruit: CharacterSnapshot
    ids: tuple[str, ...]
    side: str
    hidden: bool = False
    alias: str = ""
    secret_numbers: bool = False
    secret_health: bool = False
    initiative: int | None = None


class Add(Command):
    internal: ClassVar[bool] = True
    kind: Literal["add"] = "add"
    arrivals: tuple[Arrival, ...]
    roll_initiative: bool = False
    # Copies of one template share an initiative roll.
    grouped: bool = False
    # Each copy rolls whatever the game lets it, such as its hit points.
    varied: bool = False
    # The round that they are due, if they wait in reserve.
    due: int | None = Field(default=None, ge=1, le=limits.ROUNDS)
    # The name of the group in which they wait, taking no turns.
    waits_in: str = Field(default="", max_length=limits.NAME_LENGTH)

    def run(self, play: AnyPlay) -> None:
        number, nouns = sum(len(arrival.ids) for arrival in self.arrivals), play.rules.nouns
        if not number:
            play.refuse(f"Pick at least one {nouns.combatant} to add.")
        if len(play.combatants) + len(play.fight.awaited) + number > limits.COMBATANTS:
            play.refuse(f"A {nouns.fight} holds at most {limits.COMBATANTS} {nouns.combatants}.")
        ids = []
        for arrival in self.arrivals:
            _require_side(play, arrival.side)
            for id in arrival.ids:
                combatant = self._new_combatant(play, arrival, id)
                if self.waits_in and not self.due and combatant.kind != "player":
                    combatant = replace(combatant, waiting=True, waits_in=self.waits_in, initiative=None)
                ids.append(combatant.id)
                if self.due:
                    others = tuple(c for c in play.fight.offstage if c.id != combatant.id)
                    play.fight = replace(
                        play.fight, offstage=(*others, replace(combatant, away="reserve", due=self.due))
                    )
                else:
                    enter(play, combatant)
        if self.varied:
            self._vary(play, ids)
        play.label = f"adding {self.arrivals[0].recruit.name if number == 1 else count(number, 'combatant')}"
        if not self.due:
            announce(play, ids, roll_initiative=self.roll_initiative)

    def _vary(self, play: AnyPlay, ids: list[str]) -> None:
        play.settle_names()
        copies = [c for c in play.fight.everyone if c.id in ids and c.kind == "template"]
        for copy in play.together(copies, lambda copy: play.rules.varied(play, copy)):
            play.put(copy)

    def _new_combatant(self, play: AnyPlay, arrival: Arrival, id: str) -> Combatant:
        recruit, everyone = arrival.recruit, play.fight.everyone
        known = next((c for c in everyone if c.kind != "template" and c.record_id == recruit.record_id), None)
        if known and known.away != "left":
            play.refuse(f"{recruit.name} is already in this {play.rules.nouns.fight}.")
        if known:
            # It brings back the wounds that it left with, and no second turn in the same round.
            back = as_recorded(play, known, (recruit,))
            return replace(back, side=arrival.side, hidden=arrival.hidden, fogged=False, slot=0)
        new = play.rules.new_combatant(
            recruit,
            id=id,
            kind=recruit.kind,
            side=arrival.side,
            joined=max((c.joined for c in everyone), default=0) + 1,
            record_id=recruit.record_id,
            record_version=recruit.record_version,
            stem=recruit.name,
            name=recruit.name,
            face=recruit.face,
            hidden=arrival.hidden,
            alias=arrival.alias,
            secret_numbers=arrival.secret_numbers,
            secret_health=arrival.secret_health,
            group=arrival.ids[0] if self.grouped and len(arrival.ids) > 1 else "",
            weapons=play.rules.load_weapons(recruit.weapons),
            initiative=arrival.initiative,
        )
        return play.rules.fitted(new, play.fight.settings)


class Remove(Command):
    for_several: ClassVar[bool] = True
    kind: Literal["remove"] = "remove"
    who: str

    def run(self, play: AnyPlay) -> None:
        leaving = play.get(self.who)
        play.label = f"removing {leaving.called}"
        play.say("left", leaving, f" leaves the {play.rules.nouns.fight}.", private=play.fight.phase == "preparing")
        withdraw(play, leaving, "left")


class Edit(Command):
    """Changes this one combatant. Its record, and other copies of its template, stay as they are."""

    internal: ClassVar[bool] = True
    kind: Literal["edit"] = "edit"
    who: str
    name: Name
    side: str
    alias: str = Field(default="", max_length=limits.NAME_LENGTH)
    note: str = Field(default="", max_length=limits.COMBATANT_NOTE_LENGTH)
    sheet: Json
    keep_weapons: tuple[str, ...] = ()
    new_weapons: tuple[WeaponSnapshot, ...] = ()

    def run(self, play: AnyPlay) -> None:
        _require_side(play, self.side)
        before = play.get(self.who)
        combatant = play.rules.with_sheet(before, play.rules.sheet_format.load(self.sheet))
        kept = tuple(weapon for weapon in combatant.weapons if weapon.id in self.keep_weapons)
        combatant = replace(
            combatant, weapons=kept + play.rules.load_weapons(self.new_weapons), alias=self.alias, note=self.note
        )
        edited = {field for field, value in combatant.sheet if value != getattr(before.sheet, field)}
        edited |= {WEAPONS} if combatant.weapons != before.weapons else set()
        combatant = replace(combatant, edited=tuple(sorted({*before.edited, *edited})))
        if self.name != combatant.name:
            combatant = replace(combatant, stem=self.name, number=0, letter=0)
        if self.side != combatant.side:
            combatant = replace(combatant, side=self.side, letter=0, slot=0)
        play.put(combatant)
        play.settle_names()
        play.label = f"editing {play.get(self.who).called}"
        play.say("edited", play.get(self.who), " is edited by the GM.", private=True)


class PickUp(Command):
    internal: ClassVar[bool] = True
    kind: Literal["pick-up"] = "pick-up"
    who: str
    # The profiles of one weapon.
    weapons: tuple[WeaponSnapshot, ...] = Field(min_length=1)

    def controller(self, fight: AnyFight) -> str:
        return self.who

    def run(self, play: AnyPlay) -> None:
        combatant, name = play.get(self.who), self.weapons[0].name
        if name in play.rules.at_hand(play.fight, combatant):
            play.refuse(f"{combatant.called} already carries the {name}.")
        armed = play.rules.picking_up(play, combatant, play.rules.load_weapons(self.weapons))
        play.label = f"{combatant.called} picking up the {name}"
        play.say(
            "picked-up",
            play.put(replace(armed, edited=tuple(sorted({*armed.edited, WEAPONS})))),
            f" picks up the {name}.",
        )


class Refresh(Command):
    """Takes the records' present sheets and settings. The server fills both in."""

    kind: Literal["refresh"] = "refresh"
    recruits: tuple[CharacterSnapshot, ...] = ()
    settings: Json | None = None

    def run(self, play: AnyPlay) -> None:
        play.label = "the refresh from the records"
        take_records(play, self.recruits, self.settings)
        play.say("refreshed", "Sheets and settings are refreshed from the records.", private=True)


def take_records(play: AnyPlay, recruits: tuple[CharacterSnapshot, ...], settings: Json | None) -> None:
    before = play.fight.settings
    if settings is not None:
        play.fight = replace(play.fight, settings=play.rules.settings_format.load(settings))
    by_record = {recruit.record_id: recruit for recruit in recruits}
    for combatant in play.fight.everyone:
        fitted, recruit = play.rules.fitted(combatant, play.fight.settings), by_record.get(combatant.record_id)
        play.put(_refreshed(play, fitted, recruit) if recruit else fitted)
    play.settle_names()
    if play.fight.settings != before:
        play.rules.settings_changed(play, before)


def _refreshed(play: AnyPlay, combatant: Combatant, recruit: CharacterSnapshot) -> Combatant:
    if combatant.record_version != recruit.record_version:
        own = {field: value for field, value in combatant.sheet if field in combatant.edited}
        combatant = play.rules.with_sheet(combatant, play.rules.sheet_format.load(recruit.sheet).model_copy(update=own))
        weapons = combatant.weapons if WEAPONS in combatant.edited else play.rules.load_weapons(recruit.weapons)
        combatant = replace(combatant, record_version=recruit.record_version, weapons=weapons, face=recruit.face)
        if combatant.kind != "template" and combatant.stem != recruit.name:
            combatant = replace(combatant, stem=recruit.name, number=0, letter=0)
    if play.fight.phase == "preparing":
        combatant = play.rules.with_condition(combatant, recruit.condition)
    return combatant.with_uses(recruit.used)


class SetSides(Command):
    # The standings go by the sides' names, so those can be put right afterwards.
    phases: ClassVar[tuple[Phase, ...]] = (*Command.phases, "ended")
    kind: Literal["set-sides"] = "set-sides"
    # In order. A side keeps its id, and so its members, when it is renamed.
    names: tuple[Name, ...] = Field(min_length=2, max_length=limits.SIDES)

    def run(self, play: AnyPlay) -> None:
        sides = tuple(Side(id, name) for id, name in zip(SIDE_IDS, self.names, strict=False))
        if len({name.casefold() for name in self.names}) < len(self.names):
            play.refuse("Give each side a different name.")
        if play.fight.phase == "ended" and len(sides) != len(play.fight.sides):
            play.refuse(f"The {play.rules.nouns.fight} has ended, so its sides can only be renamed.")
        for dropped in play.fight.sides[len(sides) :]:
            if any(c.side == dropped.id for c in (*play.combatants, *play.fight.awaited)):
                play.refuse(f"{dropped.name} still has {play.rules.nouns.combatants}. Move or remove them first.")
            if any(c.side == dropped.id for c in play.fight.departed):
                play.refuse(f"{dropped.name} has fought here, so it stays for the result.")
        play.fight = replace(play.fight, sides=sides)
        play.label = "changing the sides"
        play.say("sides", f"The sides are {', '.join(self.names)}.", private=True)


def _require_side(play: AnyPlay, side_id: str) -> None:
    if all(side.id != side_id for side in play.fight.sides):
        play.refuse(f"That side is not in this {play.rules.nouns.fight}.")


COMMANDS: tuple[type[Command], ...] = (Add, Remove, Edit, PickUp, Refresh, SetSides)
