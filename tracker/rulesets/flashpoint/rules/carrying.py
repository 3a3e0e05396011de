"""Who has the flag or the ball."""

from typing import ClassVar, Literal

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.state import Phase
from tracker.rulesets.flashpoint.rules.state import Match, MatchPlay, Model


def rival_carriers(match: Match, model: Model) -> list[Model]:
    """Whoever has the one that this model would take. There is one ball, and a flag for each side to take."""
    others = (m for m in match.combatants if m.carrying and m.id != model.id)
    return [m for m in others if match.scenario.carried == "Ball" or m.side == model.side]


def dropped(match: Match) -> list[Model]:
    return [model for model in match.combatants if model.carrying and not model.able]


def _hand_to(play: MatchPlay, model: Model) -> None:
    thing = play.fight.scenario.carried or play.refuse("Nothing is carried in this scenario.")
    if not model.able:
        play.refuse(f"{model.called} is dead.")
    for other in rival_carriers(play.fight, model):
        play.put(replace(other, carrying=""))
    play.say("carried", play.put(replace(model, carrying=thing)), f" has the {thing.lower()}.")


class Carry(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["carry"] = "carry"
    who: str
    on: bool = True

    def controller(self, fight: Match) -> str:
        return self.who

    def objection(self, fight: Match, model: Model) -> str | None:
        holders = [m for m in rival_carriers(fight, model) if m.able and m.side != model.side and not m.hidden]
        return f"{holders[0].called} has the ball." if holders and self.on else None

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if self.on == bool(model.carrying):
            play.refuse(f"{model.called} {'has it already' if self.on else 'does not have it'}.")
        play.check_rule(self.objection(play.fight, model))
        if self.on:
            _hand_to(play, model)
        else:
            play.say("carried", play.put(replace(model, carrying="")), f" puts the {model.carrying.lower()} down.")


class SayWhere(Command):
    """Where it went, when its carrier died."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["say-where"] = "say-where"
    who: str
    # A model's id, or one of these.
    went: str = ""
    PLACES: ClassVar[dict[str, str]] = {"ground": "lies where its carrier fell", "start": "is back where it started"}

    def controller(self, fight: Match) -> str:
        return self.who

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if model not in dropped(play.fight):
            play.refuse("That has been answered already.")
        play.put(replace(model, carrying=""))
        if self.went in self.PLACES:
            play.say("carried", f"The {model.carrying.lower()} {self.PLACES[self.went]}.")
        else:
            _hand_to(play, play.get(self.went))
