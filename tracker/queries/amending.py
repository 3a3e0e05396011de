"""The GM's panel while an earlier attack is being amended."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from tracker.analysis.amending import CHOSEN, FIRST_CHOSEN, Amendment, Revision, choice_key, revise
from tracker.analysis.comparing import Difference, differences
from tracker.analysis.replaying import Broken, Changed, Finding, Missed, OutOfOrder, Returned
from tracker.analysis.steps import Asking, Step
from tracker.controls.draft import DraftFields, drafting, switch
from tracker.controls.parts import Box, Chip, Field, Part
from tracker.engine.play import Refused
from tracker.engine.prompts import NumberPrompt
from tracker.engine.state import AnyFight
from tracker.engine.story import Line, Span
from tracker.models import Encounter
from tracker.models.history import History, history_from
from tracker.queries.in_progress import Question
from tracker.queries.log import LogLine
from tracker.rulesets.base.game import Game

RETYPED, KEEP = "retyped:", "keep:"
# The seconds that one request gives to a replay, before it shows how far that has got.
SLICE = 0.4
# In the order that they are listed.
MOST_LISTED = {Changed: 20, Broken: 200, OutOfOrder: 20, Missed: 20}


@dataclass(frozen=True, kw_only=True)
class Amending:
    title: str
    fields: tuple[Field, ...]
    summary: Line
    strike: Chip
    # The attack as it would now read.
    lines: tuple[LogLine, ...]
    refused: Refused | None
    question: Question | None
    # The step that the question belongs to.
    asked_for: str
    differences: list[Difference]
    later: tuple[Field, ...]
    accept: str
    take_back: str
    # While the later steps are still being run again: how many are done, of how many.
    progress: tuple[int, int] | None = None


def amending(encounter: Encounter, draft: DraftFields) -> Amending | None:
    if not draft.get("amend"):
        return None
    with history_from(encounter, draft["amend"]) as history:
        return _amending(encounter, history, draft) if history else None


def _amending(encounter: Encounter, history: History, draft: DraftFields) -> Amending:
    game, before, first = encounter.campaign.game, history.before, history.steps[0]
    made, extra = game.rules.parse(first.action.command), encounter.read_amendment_dice()
    answered = {FIRST_CHOSEN + key: " ".join(each.chosen) for key, each in first.action.answers.items() if each.chosen}
    draft = {**draft, **answered}
    composer = game.presenter.revise(before, made, draft)
    assert composer.command is not None
    command = composer.command.model_copy(update={"anyway": True}) if draft.get("anyway") else composer.command
    struck, strike = switch(draft, "strike", "Strike it out")
    amendment = Amendment(
        entry=first.uid,
        command={} if struck else command.model_dump(mode="json"),
        retyped={key.removeprefix(RETYPED): text for key, text in draft.items() if key.startswith(RETYPED)},
        keep=tuple(key.removeprefix(KEEP) for key, value in draft.items() if key.startswith(KEEP) and value == "on"),
        anyway=bool(draft.get("anyway")),
    )
    revision = revise(game.rules, before, first, amendment, extra)
    if chosen := {CHOSEN + key: " ".join(values) for key, values in revision.chosen.items()}:
        composer = game.presenter.revise(before, made, {**draft, **chosen})
    attack = revision.result
    replayer = (
        None if isinstance(attack, Asking | Refused) else history.replayed(attack, amendment.keep, extra, seconds=SLICE)
    )
    asking = attack if isinstance(attack, Asking) else replayer.asking if replayer else None
    settled = replayer if replayer and replayer.finished and not asking else None

    def request(do: str) -> str:
        return json.dumps({"do": do, "entry": encounter.latest.uid, "amendment": amendment.model_dump(mode="json")})

    told = [event.story for event in attack.events if "blows" in event.facts] if isinstance(attack, Step) else []
    leaks = _leaks(game, before, encounter.read_fight(), settled.state) if settled else ()
    return Amending(
        title=f"{first.label}, round {before.round}",
        fields=() if struck else (*composer.fields, *_choices(revision), *_typed_dice(revision, amendment)),
        summary=() if struck else composer.summary,
        strike=strike,
        lines=tuple(LogLine(f"amended-{n}", story) for n, story in enumerate(told)),
        refused=attack if isinstance(attack, Refused) else None,
        question=Question(f"amend-{asking.uid}-{asking.prompt.key}", asking.prompt, request("amend-answer"))
        if asking
        else None,
        asked_for=asking.needs.label if asking and asking.uid != first.uid else "",
        differences=differences(game.presenter, encounter.read_fight(), settled.state) if settled else [],
        later=(*(_later(replayer.findings) if replayer and replayer.finished else ()), *leaks),
        accept=request("amend") if settled else "",
        take_back=request("amend-take-back") if any(not any(each.by_app) for each in extra.values()) else "",
        progress=(replayer.position, len(history.steps)) if replayer and not replayer.finished else None,
    )


def _leaks(game: Game, before: AnyFight, now: AnyFight, amended: AnyFight) -> tuple[Field, ...]:
    """The log is written again as it would have been, and so with the secrets that there were then."""
    gauge, names = game.presenter.gauge, []
    for combatant in amended.combatants:
        then, unamended = before.find(combatant.id), now.find(combatant.id)
        was_open = then and not (then.hidden or then.secret_health)
        if (
            was_open
            and (combatant.hidden or combatant.secret_health)
            and unamended
            and gauge(unamended) != gauge(combatant)
        ):
            names.append(combatant.called)
    words = f"Players will read the new result for {' and '.join(names)}, whose health was no secret at the time."
    return (Field("Secrets", (Span(words, "warn"),)),) if names else ()


def _choices(revision: Revision) -> Iterator[Field]:
    for prompt in revision.choices:
        if isinstance(prompt, NumberPrompt):
            field, typed = RETYPED + choice_key(prompt), revision.chosen[prompt.key][0]
            yield Field("Typed", (Box(label=prompt.label, field=field, value=typed, numeric=True, live=True),))
            continue
        chips = (
            Chip(
                label=option.label,
                on=option.value in revision.chosen[prompt.key],
                draft=drafting(**{RETYPED + choice_key(prompt): option.value}),
            )
            for option in prompt.options
        )
        yield Field("Answered", (Span(prompt.label, "muted"), *chips))


def _typed_dice(revision: Revision, amendment: Amendment) -> list[Field]:
    boxes: list[Part] = []
    for prompt, answer in revision.typed:
        typed = " ".join(map(str, answer.faces[: prompt.count])) if answer.successes is None else str(answer.successes)
        label = prompt.label + ("" if answer.successes is None else ", total" if prompt.totals else ", successes")
        box = Box(label=label, field=RETYPED + prompt.key, value=amendment.retyped.get(prompt.key, typed), live=True)
        boxes += [Span(label.partition(":")[0], "muted"), box]
    return [Field("Dice typed", tuple(boxes))] if boxes else []


def _later(findings: list[Finding]) -> tuple[Field, ...]:
    fields: list[Field] = []
    for kind, most in MOST_LISTED.items():
        found = [_listed(each) for each in findings if isinstance(each, kind)]
        fields += found[:most]
        if more := found[most:]:
            words = f"And {len(more):,} more" + (", which are dropped." if kind is Broken else ".")
            fields.append(Field(more[0].label, (Span(words, "muted"),)))
    return tuple(fields)


def _listed(finding: Finding) -> Field:
    match finding:
        case Broken():
            return _broken(finding)
        case Changed(becomes, was):
            return Field("Later", (Span(becomes), Span(f"(was {was})", "muted")) if was else (Span(becomes),))
        case Returned(words):
            return Field("Later", (Span(words), Span("It does nothing else in that turn.", "muted")))
        case Missed(words):
            advice = "Play it for them: “Act out of turn” on their card, then “Do it anyway”."
            return Field("Missed", (Span(words), Span(advice, "muted")))
        case OutOfOrder(words):
            return Field("Order", (Span(words), Span("It keeps its place, as your ruling.", "muted")))


def _broken(broken: Broken) -> Field:
    key = KEEP + broken.step.uid
    choices = (
        Chip(label="Drop it", on=not broken.kept, draft=drafting(**{key: "off"}), tone="warn"),
        Chip(label="Keep as a GM ruling", on=broken.kept, draft=drafting(**{key: "on"})),
    )
    what = (Span(broken.step.label, "strong"), Span(broken.refused.reason, "warn"))
    return Field(
        "No longer holds", (*what, *(choices if broken.refused.bendable else [Span("It is dropped.", "muted")]))
    )
