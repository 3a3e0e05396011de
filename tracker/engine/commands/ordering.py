"""Changing who goes when."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command, OwnCommand
from tracker.engine.copying import replace
from tracker.engine.play import AnyPlay
from tracker.engine.state import AnyFight, Combatant, Phase
from tracker.engine.turns.initiative import initiative_of
from tracker.engine.turns.rounds import end_turn, start_turn


class Reorder(Command):
    """Moves one combatant next to another. No roll changes, and nobody gains or loses a turn."""

    kind: Literal["reorder"] = "reorder"
    who: str
    beside: str
    after: bool = False

    def run(self, play: AnyPlay) -> None:
        moved, beside = play.get(self.who), play.get(self.beside)
        if moved is beside:
            play.refuse("Drop it on another row.")
        if moved.side != beside.side and play.rules.order(play.fight).lists_by_side(play.fight):
            play.refuse("This list goes by sides. Edit the combatant to change its side.")
        others = [c for c in play.combatants if c is not moved]
        others.insert(others.index(beside) + self.after, moved)
        play.fight = replace(play.fight, combatants=tuple(others))
        play.label = f"moving {moved.called} in the order"
        play.say("reordered", moved, f" now goes {'after' if self.after else 'before'} ", beside, ".", private=True)


class SetInitiative(Command):
    kind: Literal["set-initiative"] = "set-initiative"
    who: str
    total: int = Field(default=0, title="Initiative", ge=-9999, le=9999)

    def run(self, play: AnyPlay) -> None:
        order = initiative_of(play)
        combatant = play.get(self.who)
        play.label = f"setting {combatant.called}’s initiative"
        for member in play.fight.group_of(combatant):
            order.place(play, replace(member, initiative=self.total))
            if play.fight.phase != "preparing":
                play.say("set", member, f"’s initiative is set to {self.total}.")


class SetRerolling(Command):
    kind: Literal["set-rerolling"] = "set-rerolling"
    on: bool

    def run(self, play: AnyPlay) -> None:
        initiative_of(play)
        words = "rolled again each round" if self.on else "kept from round to round"
        if play.fight.rerolls_initiative == self.on:
            play.refuse(f"Initiative is already {words}.")
        play.fight = replace(play.fight, rerolls_initiative=self.on)
        play.label = f"having initiative {words}"
        play.say("rerolling", f"Initiative is now {words}.", private=play.fight.phase == "preparing")


def lookalikes(fight: AnyFight, combatant: Combatant) -> list[Combatant]:
    return [c for c in fight.combatants if c is not combatant and (c.stem, c.side) == (combatant.stem, combatant.side)]


class Group(Command):
    """Puts every copy of a template on this one's initiative, or takes this one off its group's."""

    kind: Literal["group"] = "group"
    who: str
    grouped: bool

    def run(self, play: AnyPlay) -> None:
        order = initiative_of(play)
        leader = play.get(self.who)
        if not self.grouped:
            play.say("grouped", play.put(replace(leader, group="")), " leaves its group.", private=True)
            return
        others = lookalikes(play.fight, leader)
        total = next((c.initiative for c in (leader, *others) if c.initiative is not None), None)
        for member in (leader, *others):
            order.place(play, replace(member, group=f"{leader.side}:{leader.stem}", initiative=total))
        play.say("grouped", f"Every {leader.stem} shares one initiative roll.", private=True)


class Hold(OwnCommand):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["hold"] = "hold"

    def objection(self, fight: AnyFight, actor: Combatant) -> str | None:
        if fight.current != actor.id:
            return f"It is not {actor.called}’s turn."
        return f"{actor.called} has already acted, so there is nothing to hold." if actor.committed else None

    def run(self, play: AnyPlay) -> None:
        order = initiative_of(play)
        actor = play.get(self.actor)
        if objection := self.objection(play.fight, actor):
            play.refuse(objection)
        if not any(c is not actor and order.takes_turns(c) and not (c.acted or c.holding) for c in play.combatants):
            play.refuse("Nobody is left to wait for in this round.")
        play.say("held", play.put(replace(actor, holding=True)), " holds.")
        play.fight = replace(play.fight, current=None)
        order.hand_on(play)


class StepIn(OwnCommand):
    """Takes a held turn now. A turn that it interrupts is picked up again afterwards, unless its action was taken."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["step-in"] = "step-in"

    def run(self, play: AnyPlay) -> None:
        actor = play.get(self.actor)
        if not actor.holding:
            play.refuse(f"{actor.called} is not holding.")
        current = play.fight.find(play.fight.current)
        if current and current.committed:
            end_turn(play)
        play.label = f"{actor.called} stepping in"
        play.say("stepped-in", actor, " steps in.")
        start_turn(play, actor)


class GiveTurn(Command):
    """For an amendment, where the order would now give another. A turn that it interrupts is picked up afterwards."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    internal: ClassVar[bool] = True
    kind: Literal["give-turn"] = "give-turn"
    who: str

    def run(self, play: AnyPlay) -> None:
        combatant = play.put(replace(play.get(self.who), acted=False))
        play.label = f"giving {combatant.called} the turn"
        start_turn(play, combatant)


COMMANDS: tuple[type[Command], ...] = (Reorder, SetInitiative, SetRerolling, Group, Hold, StepIn, GiveTurn)
