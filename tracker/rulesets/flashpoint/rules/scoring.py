"""The score, the winner, and the table's choice of scenario."""

from typing import ClassVar, Literal

from pydantic import Field, ValidationError

from tracker.engine.command import Command
from tracker.engine.complaints import complaint
from tracker.engine.copying import replace
from tracker.engine.state import Name, Phase
from tracker.engine.story import Span, signed
from tracker.rulesets.flashpoint.rules.scenarios import SCENARIOS, Scenario
from tracker.rulesets.flashpoint.rules.state import Match, MatchPlay, Model, TypedResult


def playing_sides(match: Match) -> list[str]:
    """A side with nobody in sight is left out, unless that would leave no opponent."""
    present = {model.side for model in match.combatants if not model.hidden}
    return [side.id for side in match.sides if side.id in present or len(present) < 2]


def _survivors(match: Match) -> list[str]:
    """The sides with a model left, or to come."""
    waiting = [model for model in match.offstage if model.away == "reserve"]
    alive = {model.side for model in (*match.combatants, *waiting) if model.takes_turns}
    return [side for side in playing_sides(match) if side in alive]


def _wiped_out(match: Match) -> bool:
    return any(not model.takes_turns for model in match.combatants) and len(_survivors(match)) < 2


def is_decided(match: Match) -> bool:
    target = match.scenario.target
    return (
        bool(match.conceded or match.typed)
        or _wiped_out(match)
        or any(0 < target <= match.team(side).score for side in playing_sides(match))
    )


def winner(match: Match) -> str:
    """Empty for a draw."""
    if match.typed:
        return match.typed.winner
    sides = _survivors(match) if _wiped_out(match) else playing_sides(match)
    sides = [side for side in sides if side != match.conceded]
    best = max((match.team(side).score for side in sides), default=0)
    leaders = [side for side in sides if match.team(side).score == best]
    return leaders[0] if len(leaders) == 1 else ""


def verdict(match: Match) -> str:
    return f"{match.side_name(side)} wins" if (side := winner(match)) else "A draw"


def outcome(match: Match) -> tuple[str, dict[str, int]]:
    """The verdict with its grounds, and the score of every side that has played."""
    played = {*playing_sides(match), *(model.side for model in match.departed if not model.hidden)}
    scores = {side.id: match.score(side.id) for side in match.sides if side.id in played}
    beaten = [match.side_name(side) for side in scores if side not in _survivors(match)] if _wiped_out(match) else []
    grounds = [f"{name} has no model left" for name in beaten]
    if match.conceded:
        grounds.append(f"{match.side_name(match.conceded)} conceded")
    if match.typed:
        grounds = ["the organiser typed the result"]
    if any(scores.values()) or match.scenario.kills != "nothing" or match.scenario.objective:
        grounds.append(", ".join(f"{match.side_name(side)} {score}" for side, score in scores.items()))
    return f"{verdict(match)}: {'. '.join(grounds)}" if grounds else verdict(match), scores


def award(play: MatchPlay, side: str, points: int, reason: str) -> None:
    team = play.fight.team(side)
    play.fight = play.fight.with_team(side, replace(team, score=team.score + points))
    now = Span(str(team.score + points), "accent")
    play.say("scored", Span(play.fight.side_name(side), "strong"), f" {signed(points)}, {reason}: score ", now)


def is_still_counted(match: Match) -> bool:
    """Whether objectives can be scored, in a match that is over."""
    return bool(match.scenario.objective) and not (match.conceded or match.typed)


def _put_back(play: MatchPlay, models: list[Model]) -> None:
    for model in models:
        if model.carrying:
            play.put(replace(model, carrying=""))


class Concede(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["concede"] = "concede"
    side: str

    def controller(self, fight: Match) -> str:
        return self.side

    def run(self, play: MatchPlay) -> None:
        sides = playing_sides(play.fight)
        if self.side not in sides or len(sides) != 2:
            play.refuse("Only one of two sides can concede.")
        play.fight = replace(play.fight, conceded=self.side)
        play.label = f"{play.fight.side_name(self.side)}’s conceding"
        play.say("conceded", Span(play.fight.side_name(self.side), "strong"), " concedes.")


class Score(Command):
    # Objectives are often counted once the last round is over.
    phases: ClassVar[tuple[Phase, ...]] = ("running", "ended")
    kind: Literal["score"] = "score"
    side: str
    points: int = Field(ge=-99, le=99)

    def controller(self, fight: Match) -> str:
        return self.side

    def run(self, play: MatchPlay) -> None:
        if self.side not in playing_sides(play.fight):
            play.refuse("That side is not in this match.")
        if play.fight.team(self.side).score + self.points < 0:
            play.refuse("A score cannot go below 0.")
        if play.fight.typed:
            play.refuse("The result has been typed. Correct it on the table’s page, in the lobby.")
        if play.by_player and play.fight.phase == "ended" and not is_still_counted(play.fight):
            play.refuse("The match is over, and has no objectives left to score.")
        play.label = f"{play.fight.side_name(self.side)}’s {signed(self.points)} to the score"
        award(
            play,
            self.side,
            self.points,
            play.fight.scenario.objective if self.points > 0 and play.fight.scenario.objective else "by hand",
        )
        if self.points > 0 and play.fight.scenario.carried == "Flag":
            _put_back(play, [model for model in play.combatants if model.side == self.side])
        if play.fight.phase == "ended":
            play.say("verdict", Span(f"{verdict(play.fight)}.", "strong"))


class TypeResult(Command):
    internal: ClassVar[bool] = True
    phases: ClassVar[tuple[Phase, ...]] = ("running", "ended")
    kind: Literal["type-result"] = "type-result"
    result: TypedResult

    def run(self, play: MatchPlay) -> None:
        play.fight = replace(play.fight, typed=self.result)
        play.label = "typing the result"
        play.say("verdict", Span(f"{outcome(play.fight)[0]}.", "strong"))


class SetScenario(Command):
    """`key` starts afresh from that scenario. Each other field changes one thing."""

    kind: Literal["set-scenario"] = "set-scenario"
    key: str | None = None
    name: Name | None = Field(default=None, title="The scenario’s name")
    objective: Name | None = Field(default=None, title="What scores")
    kills: Literal["score", "vip", "nothing"] | None = None
    target: int | None = Field(default=None, title="Wins at")
    last_round: int | None = None
    respawns: int | None = Field(default=None, title="Respawns a side")

    def run(self, play: MatchPlay) -> None:
        start = (
            play.fight.scenario
            if self.key is None
            else SCENARIOS.get(self.key) or play.refuse("There is no such scenario.")
        )
        try:
            scenario = Scenario(
                **start.model_dump() | self.model_dump(exclude_none=True, exclude=set(Command.model_fields))
            )
        except ValidationError as error:
            play.refuse(complaint(error, SetScenario))
        play.fight = replace(play.fight, scenario=scenario)
        _put_back(play, [model for model in play.fight.everyone if model.carrying != scenario.carried])
        if play.fight.phase == "running" and is_decided(play.fight):
            play.check_rule(f"{describe(scenario)} would end the match at once. {verdict(play.fight)}.")
        play.label = "changing the scenario"
        if play.fight.phase != "preparing":
            play.say("scenario", f"The scenario is {describe(scenario)}.")


def describe(scenario: Scenario) -> str:
    rounds = f", {scenario.last_round} rounds" if scenario.last_round else ""
    return scenario.name + (f" to {scenario.target}" if scenario.target else "") + rounds
