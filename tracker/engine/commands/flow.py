"""From the start of a fight to its end."""

from typing import ClassVar, Literal

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.commands.roster import take_records
from tracker.engine.copying import replace
from tracker.engine.documents import Frozen, Json
from tracker.engine.play import AnyPlay
from tracker.engine.state import AnyFight, CharacterSnapshot, Combatant, Phase, Spoil
from tracker.engine.story import Event, Roll, Span, Story
from tracker.engine.turns.initiative import initiative_of, unrolled
from tracker.engine.turns.rounds import finish


class Begin(Command):
    """Puts the fight on the table. The server fills in the records as they stand now, however long ago it was made."""

    phases: ClassVar[tuple[Phase, ...]] = ("preparing", "exploring")
    kind: Literal["begin"] = "begin"
    recruits: tuple[CharacterSnapshot, ...] = ()
    settings: Json | None = None

    def run(self, play: AnyPlay) -> None:
        if not play.combatants:
            play.refuse("Add at least one combatant first.")
        play.label = f"starting the {play.rules.nouns.fight}"
        take_records(play, self.recruits, self.settings)
        if play.fight.phase == "exploring":
            for members in play.fight.waiting_groups().values():
                if any(not c.hidden for c in members) and not any(c.left_waiting for c in members):
                    stop_waiting(play, members)
        begin_fighting(play)


def stop_waiting(play: AnyPlay, members: list[Combatant]) -> None:
    for combatant in members:
        play.put(replace(combatant, waiting=False, waits_in="", left_waiting=False))


def begin_fighting(play: AnyPlay) -> None:
    if play.rules.order(play.fight).rolled:
        play.fight = replace(play.fight, phase="initiative")
    else:
        _first_round(play)


class RollInitiative(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("initiative", "running")
    kind: Literal["roll-initiative"] = "roll-initiative"
    who: str

    def controller(self, fight: AnyFight) -> str:
        return self.who

    def run(self, play: AnyPlay) -> None:
        combatant = play.get(self.who)
        order = initiative_of(play)
        if combatant.waiting:
            play.refuse(f"{combatant.called} is waiting, and rolls when its group joins.")
        if combatant.is_passive:
            play.refuse(f"{combatant.called} takes no turns.")
        if combatant.initiative is not None:
            play.refuse(f"{combatant.called} has already rolled initiative.")
        play.label = f"{combatant.called}’s initiative"
        order.roll(play, [combatant])


class Start(Command):
    """Rolls the initiative that is still missing, and starts round 1."""

    phases: ClassVar[tuple[Phase, ...]] = ("initiative",)
    kind: Literal["start"] = "start"

    def run(self, play: AnyPlay) -> None:
        play.label = "the start of round 1"
        if play.rules.order(play.fight).rolled:
            initiative_of(play).roll(play, unrolled(play.combatants))
        _first_round(play)


def _first_round(play: AnyPlay) -> None:
    play.fight = replace(play.fight, phase="running")
    play.rules.fight_starting(play)
    _advance(play)


def _advance(play: AnyPlay) -> None:
    order = play.rules.order(play.fight)
    if not any(order.takes_turns(c) for c in play.combatants):
        nouns = play.rules.nouns
        play.refuse(f"Nobody is able to take a turn. Add a {nouns.combatant}, or end the {nouns.fight}.")
    order.advance(play)


class NextTurn(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["next-turn"] = "next-turn"

    def controller(self, fight: AnyFight) -> str:
        return fight.current or ""

    def run(self, play: AnyPlay) -> None:
        current = play.fight.find(play.fight.current)
        play.label = f"end of {current.called}’s turn" if current else "the next turn"
        play.check_rule(play.rules.unfinished(play))
        _advance(play)


class Cancelled(Command):
    """Records that an action was dropped after its app dice had been seen."""

    phases: ClassVar[tuple[Phase, ...]] = (*Command.phases, "ended")
    internal: ClassVar[bool] = True
    kind: Literal["cancelled"] = "cancelled"
    action: str
    rolls: tuple[Roll, ...] = ()

    def run(self, play: AnyPlay) -> None:
        play.label = f"the note on cancelling {self.action}"
        title = (Span("Cancelled after the app had rolled: ", "warn"), Span(self.action))
        play.tell("cancelled", lambda _: Story(title=title, rolls=self.rolls), private=True)


class Recalled(Frozen):
    """What some players knew of an amended attack, and of the later steps that it dropped or changed, as their log had them."""

    seen: bool
    known_as: str = ""
    later: tuple[str, ...] = ()


class Amended(Recalled, Command):
    """Marks in the log that an earlier attack was changed. Players are told only of one that they saw something of."""

    phases: ClassVar[tuple[Phase, ...]] = ("running", "ended")
    internal: ClassVar[bool] = True
    kind: Literal["amended"] = "amended"
    attack: str
    struck: bool
    changes: tuple[str, ...]
    # For those who knew more than the rest.
    confided: dict[str, Recalled] = {}

    def run(self, play: AnyPlay) -> None:
        play.label = f"{'striking out' if self.struck else 'amending'} {self.attack}"
        verb = Span("Struck out: " if self.struck else "Amended: ", "warn")

        def told(recalled: Recalled) -> Story | None:
            title = (verb, Span(recalled.known_as or "an earlier attack"))
            return Story(title=title, notes=recalled.later) if recalled.seen or recalled.later else None

        story = Story(title=(verb, Span(self.attack)), notes=self.changes)
        confided = {owner: told(recalled) for owner, recalled in self.confided.items()}
        play.log(Event(kind="amended", story=story, public=told(self), confided=confided))


class Reset(Command):
    """Goes back to the fight as it was prepared. The server fills that in."""

    phases: ClassVar[tuple[Phase, ...]] = ("exploring", "initiative", "running", "ended")
    kind: Literal["reset"] = "reset"
    prepared: Json = {}

    def run(self, play: AnyPlay) -> None:
        play.label = f"resetting the {play.rules.nouns.fight}"
        play.fight = play.rules.fight_format.load(self.prepared)
        play.say("reset", f"The {play.rules.nouns.fight} is back as it was prepared.", private=True)


class End(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("exploring", "initiative", "running")
    kind: Literal["end"] = "end"
    records_kept: tuple[str, ...] = ()
    fates_shared: tuple[str, ...] = ()
    spoils: tuple[Spoil, ...] = ()

    def run(self, play: AnyPlay) -> None:
        if any(
            not 0 < spoil.count <= limits.AMOUNT or spoil.used < 0 or not spoil.name.strip() for spoil in self.spoils
        ):
            play.refuse("Spoils need a name, and an amount of 1 or more.")
        play.fight = replace(
            play.fight, records_kept=self.records_kept, fates_shared=self.fates_shared, spoils=self.spoils
        )
        for to, words in shares_of(self.spoils).items():
            play.say("spoils", play.get(to) if to else Span(play.rules.nouns.party.capitalize(), "strong"), words)
        play.label = (
            "the end of exploring" if play.fight.phase == "exploring" else f"ending the {play.rules.nouns.fight}"
        )
        finish(play)


def shares_of(spoils: tuple[Spoil, ...]) -> dict[str, str]:
    """By who gets them, the words that follow that name."""
    takers = dict.fromkeys(spoil.to for spoil in spoils)
    return {to: f" gets {', '.join(str(spoil) for spoil in spoils if spoil.to == to)}." for to in takers}


COMMANDS: tuple[type[Command], ...] = (Begin, RollInitiative, Start, NextTurn, Cancelled, Amended, Reset, End)
