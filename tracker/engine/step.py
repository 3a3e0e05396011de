"""`step`, the one way that a fight changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from tracker.engine.command import Command
from tracker.engine.looking import look_around
from tracker.engine.play import Play, Refusal, Refused, Rules, Unanswered
from tracker.engine.prompts import Answer, Answers, ChoicePrompt, DicePrompt, Prompt
from tracker.engine.state import C, Combatant, F, Phase
from tracker.engine.story import Event, Roll, plain

WRONG_PHASE: dict[Phase, str] = {
    "preparing": "The fight has not started yet.",
    "exploring": "The party is exploring, and the fight has not started.",
    "initiative": "Initiative is still being rolled.",
    "running": "The fight has already started.",
    "ended": "The fight has ended. Undo the ending to play on.",
}


@dataclass(frozen=True)
class Done(Generic[F]):
    state: F
    events: tuple[Event, ...]
    label: str


@dataclass(frozen=True)
class Needs:
    prompts: tuple[Prompt, ...]
    label: str
    rolls: tuple[Roll, ...]


class _Rehearsal(Play[F, C]):
    """Rolls its own dice as they are asked for, takes each default, and keeps no log."""

    narrated = False
    roll_die: Callable[[int], int]

    def dice(self, prompt: DicePrompt) -> Answer:
        return prompt.rolled(self.roll_die)

    def choose(self, prompt: ChoicePrompt) -> tuple[str, ...]:
        return prompt.default if prompt.accepts(prompt.default) else (prompt.options[0].value,)

    def tell(self, *args: Any, **options: Any) -> bool:
        return True

    def say(self, *args: Any, **options: Any) -> None:
        return None


def step(rules: Rules, fight: F, command: Command, answers: Answers) -> Done[F] | Needs | Refused:
    return _run(Play(rules, fight, command, answers), command)


def rehearse(rules: Rules, fight: F, command: Command, roll_die: Callable[[int], int]) -> Done[F] | Needs | Refused:
    """The same step for a forecast, which wants only the state that it leads to."""
    play = _Rehearsal[F, Combatant](rules, fight, command, {})
    play.roll_die = roll_die
    return _run(play, command)


def _run(play: Play[F, Any], command: Command) -> Done[F] | Needs | Refused:
    rules = play.rules
    if play.fight.phase not in command.phases:
        return Refused(WRONG_PHASE[play.fight.phase].replace("fight", rules.nouns.fight))
    try:
        command.run(play)
        look_around(play)
        rules.step_finished(play)
    except Refusal as stop:
        return stop.refused
    except Unanswered as wait:
        return Needs(wait.prompts, play.label, tuple(play.rolls.values()))
    play.settle_names()
    first_line = next((plain(event.story.title) for event in play.events if event.kind != "overruled"), "")
    return Done(play.fight, tuple(play.events), play.label or first_line.rstrip("."))


def step_with_app_dice(
    rules: Rules,
    fight: F,
    command: Command,
    answers: dict[str, Answer],
    roll_die: Callable[[int], int],
    app_answers: Callable[[Prompt], bool] = lambda prompt: isinstance(prompt, DicePrompt),
) -> Done[F] | Needs | Refused:
    """Step until the command ends or needs a person. The app rolls into `answers`, and takes the default of a choice."""
    while True:
        result = step(rules, fight, command, answers)
        prompts = list(filter(app_answers, result.prompts)) if isinstance(result, Needs) else []
        if not prompts:
            return result
        for prompt in prompts:
            answers[prompt.key] = (
                prompt.rolled(roll_die) if isinstance(prompt, DicePrompt) else prompt.picked(prompt.default)
            )
