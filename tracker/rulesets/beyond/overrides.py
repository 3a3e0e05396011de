"""The GM setting Beyond's state directly."""

from dataclasses import replace
from typing import Literal

from tracker.engine.play import Command
from tracker.rulesets.beyond.damage import at_step, named
from tracker.rulesets.beyond.sheets import Wound
from tracker.rulesets.beyond.state import BeyondPlay
from tracker.rulesets.beyond.turns import aiming

State = Literal["aim", "in_cover", "reeling", "action_used"]
STATE_NAMES: dict[State, str] = {
    "aim": "Aiming",
    "in_cover": "In cover",
    "reeling": "Stunned’s Noise",
    "action_used": "Action used",
}


class SetWound(Command):
    kind: Literal["set-wound"] = "set-wound"
    who: str
    wound: Wound

    def run(self, play: BeyondPlay) -> None:
        fighter = play.get(self.who)
        if fighter.wound == self.wound:
            play.refuse(f"{fighter.called} is already {self.wound.label}.")
        play.label = f"setting {fighter.called} to {self.wound.label}"
        play.put(at_step(fighter, self.wound))
        play.say("set", fighter, f" is set by the GM: {fighter.wound.label} → ", named(self.wound))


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
            case "reeling":
                play.put(replace(fighter, reeling=self.on))
            case "action_used":
                play.put(replace(fighter, action_used=self.on))
        change = f"{STATE_NAMES[self.state]} {'on' if self.on else 'off'}"
        play.label = f"setting {change} for {fighter.called}"
        play.say("set", fighter, f" is set by the GM: {change}.")


class SetZeroG(Command):
    kind: Literal["set-zero-g"] = "set-zero-g"
    on: bool

    def run(self, play: BeyondPlay) -> None:
        play.fight = replace(play.fight, zero_g=self.on)
        play.label = f"switching zero-g {'on' if self.on else 'off'}"
        play.say("zero-g", "The fight is in zero-g." if self.on else "Gravity returns.")
