"""Reserves and absent characters: part of the encounter, but not in the fight."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.looking import look_around
from tracker.engine.play import AnyPlay
from tracker.engine.state import Away, CharacterSnapshot, Combatant, Phase
from tracker.engine.turns.initiative import initiative_of, unrolled
from tracker.engine.turns.rounds import end_turn


def withdraw(play: AnyPlay, combatant: Combatant, away: Away, due: int = 0) -> None:
    """Takes it out of the fight, and hands on the turn if it had it."""
    had_the_turn = play.fight.current == combatant.id
    if had_the_turn:
        end_turn(play)
    fought = combatant.fought or play.fight.phase == "running"
    gone = replace(play.get(combatant.id), away=away, due=due, fought=fought, holding=False)
    gone = replace(gone, followed_by=_follower(play, gone))
    is_unbegun = play.fight.phase == "preparing"
    if is_unbegun:
        # Those who stay are numbered afresh, so it takes its number when it enters.
        gone = replace(gone, number=0, letter=0, slot=0)
    if away == "left" and gone.kind == "template":
        # A copy never comes back. It is kept for its number and for the result.
        gone = replace(gone, weapons=(), effects=(), note="")
    kept = () if away == "left" and is_unbegun else (gone,)
    staying = tuple(c for c in play.combatants if c.id != gone.id)
    play.fight = replace(play.fight, combatants=staying, offstage=play.fight.offstage + kept)
    if had_the_turn:
        play.rules.order(play.fight).advance(play)


def _follower(play: AnyPlay, combatant: Combatant) -> str:
    by_side = play.rules.order(play.fight).lists_by_side(play.fight)
    listed = [c.id for c in play.combatants if c.side == combatant.side or not by_side]
    return next(iter(listed[listed.index(combatant.id) + 1 :]), "")


def as_recorded(play: AnyPlay, combatant: Combatant, recruits: tuple[CharacterSnapshot, ...]) -> Combatant:
    """One who has not been in this fight may have been in another since it began."""
    record = next((each for each in recruits if each.record_id == combatant.record_id), None)
    if record is None or combatant.fought:
        return combatant
    return play.rules.with_condition(combatant, record.condition).with_uses(record.used)


def enter(play: AnyPlay, combatant: Combatant) -> None:
    """Puts a newcomer, or someone who was offstage, into the fight. An initiative that it had still stands."""
    waiting = replace(combatant, away="", due=0, followed_by="", initiative=None)
    if any(c.at == waiting.at for c in play.combatants) and not play.rules.shares_spaces:
        waiting = replace(waiting, at=None)
    offstage = tuple(c for c in play.fight.offstage if c.id != combatant.id)
    play.fight = replace(play.fight, combatants=(*play.combatants, waiting), offstage=offstage)
    if combatant.initiative is not None and play.rules.order(play.fight).rolled:
        initiative_of(play).place(play, replace(waiting, initiative=combatant.initiative))


def announce(play: AnyPlay, ids: list[str], *, roll_initiative: bool) -> None:
    look_around(play, quietly=True)
    play.settle_names()
    if play.fight.phase == "preparing":
        return
    arrived = [play.get(id) for id in ids]
    for combatant in arrived:
        is_fighting = play.fight.phase != "exploring" and not (combatant.waiting or combatant.is_passive)
        play.say("joined", combatant, f" joins the {play.rules.nouns.fight}." if is_fighting else " arrives.")
    if roll_initiative and play.fight.phase != "exploring" and play.rules.order(play.fight).rolled:
        initiative_of(play).roll(play, unrolled(arrived))


class SetAbsent(Command):
    kind: Literal["set-absent"] = "set-absent"
    who: str
    absent: bool
    # The records as they stand. The server fills them in.
    recruits: tuple[CharacterSnapshot, ...] = ()

    def run(self, play: AnyPlay) -> None:
        if self.absent:
            combatant = play.get(self.who)
            play.label = f"marking {combatant.called} absent"
            play.say("absent", combatant, " is absent.", private=play.fight.phase == "preparing")
            return withdraw(play, combatant, "absent")
        returning = next((c for c in play.fight.awaited if c.id == self.who), None) or play.refuse(
            "They are not absent."
        )
        play.label = f"{returning.called}’s return"
        enter(play, as_recorded(play, returning, self.recruits))
        return announce(play, [self.who], roll_initiative=False)


class HoldBack(Command):
    """Moves a combatant into the reserve. It keeps its place on the map, to enter there."""

    phases: ClassVar[tuple[Phase, ...]] = ("preparing",)
    kind: Literal["hold-back"] = "hold-back"
    who: str
    due: int = Field(default=2, title="Reserve until round", ge=1, le=limits.ROUNDS)

    def run(self, play: AnyPlay) -> None:
        combatant = play.get(self.who)
        play.label = f"putting {combatant.called} in reserve"
        withdraw(play, combatant, "reserve", self.due)


class BringIn(Command):
    kind: Literal["bring-in"] = "bring-in"
    due: int
    # The records as they stand. The server fills them in.
    recruits: tuple[CharacterSnapshot, ...] = ()

    def run(self, play: AnyPlay) -> None:
        wave = play.fight.reserves().get(self.due) or play.refuse("That reserve has already come in.")
        play.label = "bringing in the reserve"
        for combatant in wave:
            enter(play, as_recorded(play, combatant, self.recruits))
        announce(play, [combatant.id for combatant in wave], roll_initiative=True)


class DropReserve(Command):
    kind: Literal["drop-reserve"] = "drop-reserve"
    due: int

    def run(self, play: AnyPlay) -> None:
        wave = play.fight.reserves().get(self.due) or play.refuse("That reserve is gone.")
        play.label = "dropping the reserve"
        play.fight = replace(play.fight, offstage=tuple(c for c in play.fight.offstage if c not in wave))


COMMANDS: tuple[type[Command], ...] = (SetAbsent, HoldBack, BringIn, DropReserve)
