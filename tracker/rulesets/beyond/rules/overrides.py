"""The GM setting Beyond's state directly."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.story import Span, count
from tracker.rulesets.beyond.rules.damage import after_steps, at_step, named
from tracker.rulesets.beyond.rules.sheets import MOST_RATING, Wound
from tracker.rulesets.beyond.rules.state import BeyondPlay, DownKind
from tracker.rulesets.beyond.rules.turns import aiming

State = Literal["aim", "in_cover", "assisted", "reeling", "action_used"]
STATE_NAMES: dict[State, str] = {
    "aim": "Aiming",
    "in_cover": "In cover",
    "assisted": "Assisted",
    "reeling": "Stunned’s Noise",
    "action_used": "Action used",
}


class SetWound(Command):
    for_several: ClassVar[bool] = True
    kind: Literal["set-wound"] = "set-wound"
    who: str
    wound: Wound

    def run(self, play: BeyondPlay) -> None:
        fighter = play.get(self.who)
        before, after = fighter.word_for(fighter.wound), named(self.wound, fighter)
        if before == after.text:
            play.refuse(f"{fighter.called} is already {before}.")
        play.label = f"setting {fighter.called} to {after.text}"
        play.put(at_step(fighter, self.wound, play.fight.settings.dying_clock))
        play.say_of_health("set", fighter, f" is set by the GM: {before} → ", after)


class Worsen(Command):
    for_several: ClassVar[bool] = True
    kind: Literal["worsen"] = "worsen"
    who: str

    def run(self, play: BeyondPlay) -> None:
        SetWound(who=self.who, wound=after_steps(play.get(self.who), 1)).run(play)


class SetState(Command):
    kind: Literal["set-state"] = "set-state"
    who: str
    state: State
    on: bool

    def run(self, play: BeyondPlay) -> None:
        fighter = play.get(self.who)
        match self.state:
            case "aim":
                play.put(aiming(play.fight, fighter) if self.on else replace(fighter, aim=0))
            case "in_cover":
                play.put(replace(fighter, in_cover=self.on))
            case "assisted":
                play.put(replace(fighter, assisted=self.on))
            case "reeling":
                play.put(replace(fighter, reeling=self.on))
            case "action_used":
                play.put(replace(fighter, action_used=self.on))
        change = f"{STATE_NAMES[self.state]} {'on' if self.on else 'off'}"
        play.label = f"setting {change} for {fighter.called}"
        play.say_of_health("set", fighter, f" is set by the GM: {change}.")


class SetDown(Command):
    """What kind of Down it is. This also answers a dying clock that has run out: the app never kills by itself."""

    kind: Literal["set-down"] = "set-down"
    who: str
    down: DownKind | Literal["dead"]
    rounds: int | None = Field(default=None, ge=1, le=MOST_RATING)

    def run(self, play: BeyondPlay) -> None:
        fighter = play.get(self.who)
        if fighter.able:
            play.refuse(f"{fighter.called} is not Down.")
        clock = (self.rounds or play.fight.settings.dying_clock or 1) if self.down == "dying" else 0
        play.put(
            replace(fighter, dead=True)
            if self.down == "dead"
            else replace(fighter, down=self.down, clock=clock, dead=False)
        )
        left = f", with {count(clock, 'round')} left." if clock else "."
        play.say_of_health("set", fighter, " is ", Span(self.down, "bad"), left)


class Refill(Command):
    kind: Literal["refill"] = "refill"
    who: str
    weapon: str

    def run(self, play: BeyondPlay) -> None:
        fighter = play.get(self.who)
        if not fighter.uses_gone.get(self.weapon):
            play.refuse("That weapon is full already.")
        play.label = f"refilling {fighter.called}’s {self.weapon}"
        full = play.put(replace(fighter, uses_gone=fighter.uses_gone | {self.weapon: 0}))
        play.say("refilled", full, f"’s {self.weapon} is refilled.", only_if=lambda viewer: viewer.knows_numbers(full))


class SetZeroG(Command):
    kind: Literal["set-zero-g"] = "set-zero-g"
    on: bool

    def run(self, play: BeyondPlay) -> None:
        play.fight = replace(play.fight, zero_g=self.on)
        play.label = f"switching zero-g {'on' if self.on else 'off'}"
        play.say("zero-g", "The fight is in zero-g." if self.on else "Gravity returns.")
