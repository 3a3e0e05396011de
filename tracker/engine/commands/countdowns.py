"""Clocks that count rounds down, on every screen or on the GM's alone."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.play import AnyPlay
from tracker.engine.state import Countdown, Name
from tracker.engine.story import Span, count


class SetCountdown(Command):
    """One that has the name of another takes its place."""

    internal: ClassVar[bool] = True
    kind: Literal["set-countdown"] = "set-countdown"
    id: str
    name: Name
    rounds: int = Field(ge=1, le=limits.ROUNDS)
    gm_only: bool = False

    def run(self, play: AnyPlay) -> None:
        for other in _all(play):
            if other.name.casefold() == self.name.casefold():
                _remove(play, other)
        if len(_all(play)) >= limits.COUNTDOWNS:
            play.refuse(f"At most {limits.COUNTDOWNS} countdowns can run at once. Stop one first.")
        countdown = Countdown(id=self.id, name=self.name, due=max(play.fight.round, 1) + self.rounds)
        play.label = f"the countdown “{self.name}”"
        _start(play, countdown, gm_only=self.gm_only)


class RevealCountdown(Command):
    kind: Literal["reveal-countdown"] = "reveal-countdown"
    id: str

    def run(self, play: AnyPlay) -> None:
        countdown = _find(play, self.id)
        if countdown in play.fight.countdowns:
            play.refuse("The players see that countdown already.")
        play.label = f"revealing the countdown “{countdown.name}”"
        _remove(play, countdown)
        _start(play, countdown, gm_only=False)


class StopCountdown(Command):
    kind: Literal["stop-countdown"] = "stop-countdown"
    id: str

    def run(self, play: AnyPlay) -> None:
        countdown = _find(play, self.id)
        play.label = f"stopping the countdown “{countdown.name}”"
        is_private = countdown in play.fight.secret_countdowns or play.fight.phase == "preparing"
        _remove(play, countdown)
        play.say("countdown", Span(countdown.name, "strong"), ": the countdown stops.", private=is_private)


def _all(play: AnyPlay) -> tuple[Countdown, ...]:
    return play.fight.countdowns + play.fight.secret_countdowns


def _find(play: AnyPlay, id: str) -> Countdown:
    return next((each for each in _all(play) if each.id == id), None) or play.refuse("That countdown has stopped.")


def _remove(play: AnyPlay, countdown: Countdown) -> None:
    play.fight = replace(
        play.fight,
        countdowns=tuple(each for each in play.fight.countdowns if each != countdown),
        secret_countdowns=tuple(each for each in play.fight.secret_countdowns if each != countdown),
    )


def _start(play: AnyPlay, countdown: Countdown, *, gm_only: bool) -> None:
    fight = play.fight
    if gm_only:
        play.fight = replace(fight, secret_countdowns=(*fight.secret_countdowns, countdown))
    else:
        play.fight = replace(fight, countdowns=(*fight.countdowns, countdown))
    left = f": {count(fight.rounds_left(countdown), 'round')} left."
    play.say("countdown", Span(countdown.name, "strong"), left, private=gm_only or fight.phase == "preparing")


COMMANDS: tuple[type[Command], ...] = (SetCountdown, RevealCountdown, StopCountdown)
