"""Setting a model's state directly: the GM for any, and a player for their own."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.story import Span
from tracker.rulesets.flashpoint.rules.casualties import died
from tracker.rulesets.flashpoint.rules.cubes import MOST_LEVEL
from tracker.rulesets.flashpoint.rules.damage import health_tone, with_wounds
from tracker.rulesets.flashpoint.rules.sheets import Value
from tracker.rulesets.flashpoint.rules.state import Match, MatchPlay

State = Literal["crouched", "pinned", "acted", "vip"]
STATE_NAMES: dict[State, str] = {"crouched": "Crouched", "pinned": "Pinned", "acted": "Activated", "vip": "VIP"}
POSTURES: tuple[State, ...] = ("crouched", "pinned")


class Correction(Command):
    who: str

    def controller(self, fight: Match) -> str:
        return self.who

    @property
    def is_set(self) -> str:
        return " is corrected by its player:" if self.by_player else " is set by the GM:"


class SetHealth(Correction):
    kind: Literal["set-health"] = "set-health"
    left: Value

    def controller(self, fight: Match) -> str:
        return self.who if self.left else ""

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        health = model.sheet.health
        if self.left > health:
            play.refuse(f"{model.called} has Health {health}. Edit its card to give it more.")
        play.label = f"setting {model.called}’s Health to {self.left}"
        # One that is brought back comes with its shields. One that is killed by hand scores nothing.
        after = play.put(
            with_wounds(model if model.able else replace(model, shields=model.sheet.shields), health - self.left)
        )
        now = Span(str(self.left), health_tone(self.left, health))
        play.say_of_health("set", model, f"{self.is_set} Health {model.health_left} → ", now)
        if model.able and not after.able:
            died(play, after, None)
        elif after.able and not (model.able or model.out):
            # Its death was charged to its side's respawns, and it will not be needing that one.
            team = play.fight.team(model.side)
            play.fight = play.fight.with_team(model.side, replace(team, respawns_used=max(0, team.respawns_used - 1)))


class DealWound(Command):
    for_several: ClassVar[bool] = True
    kind: Literal["deal-wound"] = "deal-wound"
    who: str

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if not model.able:
            play.refuse(f"{model.called} is dead.")
        SetHealth(who=self.who, left=model.health_left - 1).run(play)


class SetShields(Correction):
    kind: Literal["set-shields"] = "set-shields"
    shields: Value

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if not model.able:
            play.refuse(f"{model.called} is dead.")
        if self.shields > model.sheet.shields:
            play.refuse(f"{model.called} has Energy Shield ({model.sheet.shields}). Edit its card to give it more.")
        play.label = f"setting {model.called}’s shields to {self.shields}"
        play.put(replace(model, shields=self.shields))
        play.say_of_health("set", model, f"{self.is_set} shields {model.shields} → ", Span(str(self.shields), "accent"))


class SetState(Correction):
    for_several: ClassVar[bool] = True
    kind: Literal["set-state"] = "set-state"
    state: State
    on: bool

    def controller(self, fight: Match) -> str:
        return self.who if self.state in POSTURES else ""

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if not model.able and self.state in POSTURES:
            play.refuse(f"{model.called} is dead.")
        changed: dict[str, Any] = {self.state: self.on}
        play.put(replace(model, **changed))
        change = f"{STATE_NAMES[self.state]} {'on' if self.on else 'off'}"
        play.label = f"setting {change} for {model.called}"
        play.say("set", model, f"{self.is_set} {change}.")


class SetLevel(Command):
    kind: Literal["set-level"] = "set-level"
    who: str
    level: int = Field(default=0, ge=0, le=MOST_LEVEL)

    def run(self, play: MatchPlay) -> None:
        model = play.put(replace(play.get(self.who), level=self.level))
        play.label = f"setting {model.called}’s level"
        play.say("set", model, f" is set by the GM: level {self.level}.", private=play.fight.phase == "preparing")
