"""Changing an earlier attack. `replaying` then runs every later step again with its own dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import Field

from tracker.analysis.objections import new_ruling
from tracker.analysis.replaying import Broken, Missed, OutOfOrder, Replayer
from tracker.analysis.steps import Asking, Played, Step, joined, run_again
from tracker.engine.copying import replace
from tracker.engine.documents import Format, Frozen, Json
from tracker.engine.pending import Pending
from tracker.engine.play import Refused, Rules
from tracker.engine.prompts import Answer, Answers, BadAnswer, ChoicePrompt, DicePrompt
from tracker.engine.state import AnyFight
from tracker.engine.step import Needs, step
from tracker.engine.story import Event

# Dice and choices that were given for an amendment, by "uid:key". They are stored, so the app never rolls one twice.
EXTRA = Format("amendment", dict[str, Answer])
# Starts the draft fields that tell a game's `revise` what was chosen at the attack's prompts.
CHOSEN = "chosen:"
# The same, for what was chosen when the attack was first made.
FIRST_CHOSEN = "first-chosen:"


class Amendment(Frozen):
    entry: str = Field(max_length=40)
    # Empty strikes the attack out.
    command: Json = {}
    # Corrected faces, counts or choices, by the key of their prompt.
    retyped: dict[str, str] = {}
    # Later steps that no longer hold, and are to stand as the GM's ruling.
    keep: tuple[str, ...] = ()
    # The GM waives more rules than were waived when the attack was made.
    anyway: bool = False


@dataclass
class Revision:
    """The attack as amended."""

    # None if it is struck out.
    result: Step | Asking | Refused | None = None
    # The rolls that can be retyped, as they are now asked for, with what was first entered.
    typed: list[tuple[DicePrompt, Answer]] = field(default_factory=list)
    chosen: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The questions with one answer that can be answered afresh.
    choices: list[ChoicePrompt] = field(default_factory=list)


@dataclass
class Replay:
    state: AnyFight
    steps: list[Step] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)
    # Those who were out of the fight and now are not, and so have missed a turn.
    missed: list[str] = field(default_factory=list)
    # Either of these stops it short.
    asking: Asking | None = None
    refused: Refused | None = None
    out_of_order: list[str] = field(default_factory=list)


def is_attack(events: Sequence[Event]) -> bool:
    return any("blows" in event.facts for event in events)


def typed_rolls(rules: Rules, fight: AnyFight, action: Pending) -> list[tuple[DicePrompt, Answer]]:
    """The rolls of a step that were entered by hand, and so may have been mistyped."""
    command, given, rolls = rules.parse(action.command), dict[str, Answer](), []
    while isinstance(result := step(rules, fight, command, given), Needs):
        prompt = result.prompts[0]
        if prompt.key in given or prompt.key not in action.answers:
            break
        given[prompt.key] = answer = action.answers[prompt.key]
        if isinstance(prompt, DicePrompt) and not any(answer.by_app):
            rolls.append((prompt, replace(answer, faces=answer.faces[: prompt.count])))
    return rolls


def revise(rules: Rules, before: AnyFight, attack: Played, amendment: Amendment, extra: Answers) -> Revision:
    """`before` is the fight as the attack found it."""
    revision = Revision()
    if not amendment.command:
        return revision
    first, command = rules.parse(attack.action.command), rules.parse(amendment.command)
    typed = {prompt.key: answer for prompt, answer in typed_rolls(rules, before, attack.action)}
    # What was chosen for one target, such as a die for its defence, is asked afresh for another.
    is_same_target = getattr(first, "target", "") == getattr(command, "target", "")
    given = {key: answer for key, answer in attack.action.answers.items() if is_same_target or answer.chosen is None}
    answers, topped_up = dict[str, Answer](), set[str]()
    # The answers go in one at a time, so that retyped dice meet the pool as it now is.
    while isinstance(result := step(rules, before, command, answers), Needs):
        prompt = result.prompts[0]
        key, more = prompt.key, extra.get(f"{attack.uid}:{prompt.key}")
        if key not in answers and key in given:
            answers[key] = given[key]
            if isinstance(prompt, DicePrompt) and key in typed and typed[key].counted_for in ("", prompt.countable_as):
                revision.typed.append((prompt, typed[key]))
                try:
                    if key in amendment.retyped:
                        answers[key] = _retyped(prompt, typed[key], amendment.retyped[key], more)
                except BadAnswer as error:
                    return replace(revision, result=Refused(str(error)))
        elif more and key not in topped_up:
            topped_up.add(key)
            answers[key] = joined(prompt.kept, more) if isinstance(prompt, DicePrompt) else more
        else:
            break
        if isinstance(prompt, ChoicePrompt) and not prompt.many and prompt.accepts(answers[key].chosen or ()):
            revision.choices.append(prompt)
            if prompt.accepts(chosen := (amendment.retyped.get(choice_key(prompt), ""),)):
                answers[key] = prompt.picked(chosen)
    revision.chosen = {key: answer.chosen for key, answer in (given | answers).items() if answer.chosen is not None}
    action = replace(attack.action, answers={**given, **answers}, amended=True)
    revision.result = run_again(rules, before, attack.uid, action, command, lambda key: None)
    is_ruled_on = not first.anyway or amendment.anyway or isinstance(revision.result, Refused)
    if not is_ruled_on and (reason := new_ruling(rules, before, first, before, command, action.answers)):
        revision.result = Refused(reason, bendable=True)
    return revision


def choice_key(prompt: ChoicePrompt) -> str:
    """An answer for one target must not pass to another."""
    return f"{prompt.key}@{prompt.owner}"


def _retyped(prompt: DicePrompt, first: Answer, text: str, more: Answer | None) -> Answer:
    """Either the pool as it now is, or the dice that were first thrown. A die that the app has added stays."""
    if first.successes is not None:
        return prompt.counted(text)
    as_thrown = replace(prompt, count=len(first.faces))
    if more and any(more.by_app) and prompt.count > as_thrown.count:
        return as_thrown.typed(text)
    try:
        return as_thrown.typed(text)
    except BadAnswer:
        return prompt.typed(text)


def replay(rules: Rules, before: AnyFight, steps: Sequence[Played], amendment: Amendment, extra: Answers) -> Replay:
    """The whole amendment at once, with every step held in memory. `steps` run from the attack to the present."""
    attack = revise(rules, before, steps[0], amendment, extra).result
    if isinstance(attack, Refused):
        return Replay(before, refused=attack)
    if isinstance(attack, Asking):
        return Replay(before, asking=attack)
    replayer = Replayer(rules, before, steps, attack, lambda made: made)
    replayer.decide(amendment.keep, extra)
    replayer.finish()
    return Replay(
        replayer.state,
        [*([attack] if attack else []), *replayer.made],
        broken=[each for each in replayer.findings if isinstance(each, Broken)],
        missed=[each.words for each in replayer.findings if isinstance(each, Missed)],
        asking=replayer.asking,
        out_of_order=[each.words for each in replayer.findings if isinstance(each, OutOfOrder)],
    )


def with_extra(extra: Answers, asking: Asking, answer: Answer) -> dict[str, Answer]:
    """`answer` is to the whole prompt. Only the dice that it adds are kept."""
    key, prompt = f"{asking.uid}:{asking.prompt.key}", asking.prompt
    if isinstance(prompt, DicePrompt) and answer.successes is None:
        known = len(prompt.kept.faces)
        answer = joined(extra.get(key, Answer()), Answer(faces=answer.faces[known:], by_app=answer.by_app[known:]))
    return {**extra, key: answer}
