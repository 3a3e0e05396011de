"""What an action would be, before its dice are known."""

from collections.abc import Iterable
from dataclasses import dataclass

from tracker.analysis.amending import is_attack
from tracker.engine.command import Command
from tracker.engine.maps.grids import Space
from tracker.engine.play import Refused, Rules
from tracker.engine.prompts import Answer, DicePrompt, Prompt
from tracker.engine.state import AnyFight
from tracker.engine.step import Done, Needs, rehearse, step
from tracker.engine.story import Event, Odds, plain


@dataclass(frozen=True, kw_only=True)
class Preview:
    # The weapon, the modifiers and the pools, or else what the log would say.
    details: tuple[str, ...] = ()
    odds: Odds | None = None
    # The space that it moves to or aims at.
    space: Space | None = None
    level: int = 0
    is_attack: bool = False
    refusal: str = ""
    # What the app would have applied, and the player switched off or overruled.
    waived: str = ""


def as_if_done(rules: Rules, fight: AnyFight, commands: Iterable[Command]) -> AnyFight:
    """Each roll is taken to fail, so that actions are spent and nothing else is assumed."""
    for command in commands:
        result = rehearse(rules, fight, command.as_failed(), lambda sides: 1)
        fight = result.state if isinstance(result, Done) else fight
    return fight


def preview(rules: Rules, fight: AnyFight, command: Command) -> Preview:
    """Taken from the log lines of a trial run, less all that its made-up dice decided."""
    answers: dict[str, Answer] = {}
    while isinstance(result := step(rules, fight, command, answers), Needs):
        answers[result.prompts[0].key] = _made_up(result.prompts[0], is_first=not answers)
    if isinstance(result, Refused):
        return Preview(refusal=result.reason)
    details, odds = list[str](), None
    for event in result.events:
        story = event.story
        if story.rolls and (story.odds or story.outcomes):
            # Without odds it is no single roll, and any note past the weapon may be of how it came out.
            notes = story.notes if story.odds else (*story.notes[:1], f"At {_targets(fight, event) or 'nobody'}")
            details += [
                plain(story.title),
                *notes,
                *(f"{roll.label}: {roll.detail}" for roll in story.rolls if roll.detail),
            ]
            odds = odds or story.odds
        elif event.kind in ("overruled", "spent") or (not answers and result.state.turn == fight.turn):
            details.append(plain(story.title))
    details = [line.rstrip(".") for line in details if line.rstrip(".") != result.label]
    return Preview(
        details=tuple(details),
        odds=odds,
        space=getattr(command, "to", None),
        level=getattr(command, "level", None) or 0,
        is_attack=is_attack(result.events),
    )


def _targets(fight: AnyFight, event: Event) -> str:
    struck = (fight.find(blow["target"]) for blow in event.facts.get("blows", ()))
    return ", ".join(combatant.called for combatant in struck if combatant)


def _made_up(prompt: Prompt, *, is_first: bool) -> Answer:
    if not isinstance(prompt, DicePrompt):
        return prompt.picked(prompt.default if prompt.accepts(prompt.default) else [prompt.options[0].value])
    # A pool with no success would leave the opposing one unrolled, and so untold.
    is_counted = is_first and prompt.countable_as and not prompt.totals
    return prompt.counted("1") if is_counted else prompt.rolled(lambda sides: 1)
