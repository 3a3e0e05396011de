"""The GM setting a model's state directly."""

from dataclasses import replace
from typing import Literal

from tracker.engine.play import Command
from tracker.engine.story import Span
from tracker.rulesets.flashpoint.damage import health_tone, with_wounds
from tracker.rulesets.flashpoint.sheets import Value
from tracker.rulesets.flashpoint.state import MatchPlay

State = Literal["crouched", "acted"]
STATE_NAMES: dict[State, str] = {"crouched": "Crouched", "acted": "Activated"}


class SetHealth(Command):
    kind: Literal["set-health"] = "set-health"
    who: str
    left: Value

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        health = model.sheet.health
        if self.left > health:
            play.refuse(f"{model.called} has Health {health}. Edit its card to give it more.")
        play.label = f"setting {model.called}’s Health to {self.left}"
        play.put(with_wounds(model, health - self.left))
        now = Span(str(self.left), health_tone(self.left, health))
        play.say("set", model, f" is set by the GM: Health {model.health_left} → ", now)


class SetShields(Command):
    kind: Literal["set-shields"] = "set-shields"
    who: str
    shields: Value

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if self.shields > model.sheet.shields:
            play.refuse(f"{model.called} has Energy Shield ({model.sheet.shields}). Edit its card to give it more.")
        play.label = f"setting {model.called}’s shields to {self.shields}"
        play.put(replace(model, shields=self.shields))
        play.say("set", model, f" is set by the GM: shields {model.shields} → ", Span(str(self.shields), "accent"))


class SetState(Command):
    kind: Literal["set-state"] = "set-state"
    who: str
    state: State
    on: bool

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        play.put(replace(model, crouched=self.on) if self.state == "crouched" else replace(model, acted=self.on))
        change = f"{STATE_NAMES[self.state]} {'on' if self.on else 'off'}"
        play.label = f"setting {change} for {model.called}"
        play.say("set", model, f" is set by the GM: {change}.")
