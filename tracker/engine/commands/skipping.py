"""Passing several turns in one step. Each still starts and ends, so conditions and clocks run as they would have."""

from typing import ClassVar, Literal

from tracker.engine.command import Command
from tracker.engine.commands.flow import NextTurn
from tracker.engine.play import AnyPlay
from tracker.engine.state import Phase


class SkipGroup(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["skip-group"] = "skip-group"
    # The member whose turn it is.
    who: str

    def run(self, play: AnyPlay) -> None:
        member, round = play.get(self.who), play.fight.round
        if play.fight.current != member.id:
            play.refuse(f"It is not {member.called}’s turn.")
        group = {each.id for each in play.fight.group_of(member)}
        while play.fight.current in group and play.fight.round == round:
            NextTurn().run(play)
        play.label = f"skipping the rest of {member.called}’s group"


class NextRound(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["next-round"] = "next-round"
    # The one to end, so that a second press cannot end another.
    round: int

    def run(self, play: AnyPlay) -> None:
        if play.fight.round != self.round:
            play.refuse(f"It is no longer round {self.round}.")
        play.say("skipped", f"The GM skips the rest of round {self.round}.")
        while play.fight.phase == "running" and play.fight.round == self.round:
            NextTurn().run(play)
        play.label = f"skipping the rest of round {self.round}"


COMMANDS: tuple[type[Command], ...] = (SkipGroup, NextRound)
