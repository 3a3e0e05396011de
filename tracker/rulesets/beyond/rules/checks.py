"""Interact, and its optional check."""

from typing import Literal

from pydantic import Field

from tracker.engine.copying import replace
from tracker.engine.modifiers import overruled
from tracker.engine.prompts import Answer, DicePrompt
from tracker.engine.story import Chance, Odds, Outcome, Span, percent
from tracker.rulesets.beyond.rules.attempts import Attempt, career_for, personal_modifiers, sheet_terms
from tracker.rulesets.beyond.rules.odds import kept_totals
from tracker.rulesets.beyond.rules.state import BeyondFight, BeyondPlay, Fighter
from tracker.rulesets.beyond.rules.turns import Action

NUMBERS = range(2, 25)


def check_odds(attempt: Attempt) -> Odds:
    success = sum(
        chance for total, chance in kept_totals(attempt.pool).items() if total + attempt.bonus >= attempt.number
    )
    return Odds(f"{percent(success)} to succeed", (Chance("Failure", 1 - success), Chance("Success", success, "good")))


def verdict_of(attempt: Attempt, answer: Answer) -> Outcome:
    return Outcome((Span("Success", "good") if attempt.total(answer) >= attempt.number else Span("Failure", "hurt"),))


class Interact(Action):
    kind: Literal["interact"] = "interact"
    text: str = Field(default="", max_length=200)
    # The GM's number. Without one there is no check.
    number: int | None = Field(default=None, ge=NUMBERS.start, lt=NUMBERS.stop)
    attribute: str = ""
    career: str | None = None
    chips: dict[str, bool] = {}

    def attempt(self, fight: BeyondFight, actor: Fighter, number: int) -> Attempt:
        career = career_for(actor, self.career)
        return Attempt(
            settings=fight.settings,
            career=career,
            terms=tuple(sheet_terms(fight, actor, self.attribute, career)),
            number=number,
            modifiers=overruled(personal_modifiers(fight, actor), self.chips),
        )

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        play.label = f"{actor.called}’s Interact"
        words = f" interacts: {self.text.strip()}" if self.text.strip() else " interacts."
        if self.number is None:
            play.say("interacted", actor, words)
            return
        attempt = self.attempt(play.fight, actor, self.number)
        answer = play.dice(DicePrompt(key="check", owner=actor.id, label="Check", count=attempt.pool.size, sides=6))
        if attempt.career:
            play.put(replace(actor, last_career=attempt.career.name))
        play.tell(
            "check",
            lambda viewer: replace(
                attempt.told(viewer, actor, "Check", answer),
                title=viewer.line(actor, words),
                outcomes=(verdict_of(attempt, answer),),
                odds=check_odds(attempt) if viewer.knows_all(actor) else None,
            ),
            about=[actor],
        )
