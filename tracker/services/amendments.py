"""Carrying out an amendment, and storing the dice that it asks for on the way.

The replay comes first, with no lock on the database. Only its result is stored under one, if the fight has stayed as it was.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pydantic import ValidationError

from tracker.analysis.amending import EXTRA, Amendment, revise, with_extra
from tracker.analysis.comparing import differences
from tracker.analysis.recalling import MOST_NAMED, recalled
from tracker.analysis.replaying import Broken, Missed, OutOfOrder, Replayer
from tracker.analysis.steps import Asking, Step
from tracker.engine.commands.flow import Amended
from tracker.engine.documents import Json
from tracker.engine.pending import Pending
from tracker.engine.play import Refused
from tracker.engine.prompts import Answer, Answers, DicePrompt, Prompt
from tracker.engine.step import Done, step
from tracker.models import Encounter
from tracker.models.encounters import entry_fields
from tracker.models.history import History, history_from
from tracker.models.records import new_id
from tracker.services import journal
from tracker.services.requests import Reply, Request
from tracker.services.writing import Rejected

# The requests that run later steps again.
REPLAYING = ("amend", "amend-answer")
OVERTAKEN = "Something else has happened since. Check the preview again, and then accept it."

Answerer = Callable[[Prompt, Reply], Answer]
Store = Callable[[Encounter], None]


def amend(encounter: Encounter, request: Request, answer: Answerer) -> None:
    """All within the caller's transaction."""
    if request.do == "amend-take-back":
        extra = encounter.read_amendment_dice()
        encounter.amendment_dice = EXTRA.dump({key: each for key, each in extra.items() if any(each.by_app)})
        return
    with history_from(encounter, request.amendment.entry if request.amendment else "") as history:
        _work_out(encounter, history, request, answer)(encounter)


@contextmanager
def worked_out(encounter_id: int, request: Request, answer: Answerer) -> Iterator[Store]:
    """Gives what is left to do under the lock. A refusal waits until then too, since a retry is not to be refused."""
    seen = Encounter.objects.select_related("campaign", "head").get(pk=encounter_id)
    with history_from(seen, request.amendment.entry if request.amendment else "") as history:
        outcome: Store | Rejected = Rejected(OVERTAKEN)
        try:
            if not seen.receipts.filter(request_id=request.id).exists():
                outcome = _work_out(seen, history, request, answer)
        except Rejected as rejection:
            outcome = rejection

        def store(encounter: Encounter) -> None:
            if isinstance(outcome, Rejected):
                raise outcome
            if encounter.amendment_dice != seen.amendment_dice:
                raise Rejected(OVERTAKEN)
            outcome(encounter)

        yield store


def _work_out(encounter: Encounter, history: History | None, request: Request, answer: Answerer) -> Store:
    amendment = request.amendment
    if amendment is None or history is None:
        raise Rejected(f"That attack is no longer in the log of a running {encounter.campaign.game.nouns.fight}.")
    if amendment.command and amendment.command.get("kind") != history.steps[0].action.command["kind"]:
        raise Rejected("An amendment keeps the kind of attack. Strike it out instead.")
    if request.do == "amend-answer":
        return _answer(history, amendment, encounter.read_amendment_dice(), request.reply, answer)
    return _accept(encounter, history, amendment, request)


def _attack(history: History, amendment: Amendment, extra: Answers) -> Step | Asking | None:
    try:
        attack = revise(history.rules, history.before, history.steps[0], amendment, extra).result
    except ValidationError as error:
        raise Rejected("That is not an attack that can be made.") from error
    if isinstance(attack, Refused):
        raise Rejected(attack.reason)
    return attack


def _answer(history: History, amendment: Amendment, extra: Answers, reply: Reply | None, answer: Answerer) -> Store:
    def question() -> Asking | None:
        attack = _attack(history, amendment, extra)
        return attack if isinstance(attack, Asking) else history.replayed(attack, amendment.keep, extra).asking

    asking = question()
    if not (asking and reply and reply.prompt in ("", asking.prompt.key)):
        raise Rejected("That roll has already been answered.")
    extra = with_extra(extra, asking, answer(asking.prompt, reply))
    while reply.roll == "rest" and (asking := question()) and isinstance(asking.prompt, DicePrompt):
        extra = with_extra(extra, asking, answer(asking.prompt, reply))

    def store(encounter: Encounter) -> None:
        encounter.amendment_dice = EXTRA.dump(dict(extra))

    return store


def _accept(seen: Encounter, history: History, amendment: Amendment, request: Request) -> Store:
    extra = seen.read_amendment_dice()
    attack = _attack(history, amendment, extra)
    if request.entry != seen.latest.uid or isinstance(attack, Asking):
        raise Rejected(OVERTAKEN)
    replayer = history.replayed(attack, amendment.keep, extra)
    if replayer.asking:
        raise Rejected(OVERTAKEN)
    first = history.steps[0]
    recall = partial(recalled, first, history.before.round, attack, replayer.findings, seen.read_fight().rolls_revealed)
    public, owners = recall(()), (*seen.read_fight().confidants, *replayer.state.confidants)
    mark = Amended(
        **public.model_dump(),
        confided={owner: own for owner in owners if (own := recall([owner])) != public},
        attack=f"{first.label} in round {history.before.round}",
        struck=attack is None,
        changes=_changes(seen, replayer),
    )
    done = step(history.rules, replayer.state, mark, {})
    assert isinstance(done, Done)
    action = Pending(id=request.id, command=mark.model_dump(mode="json"))
    amended = [entry_fields(history.rules, attack)] if attack else []
    steps = [*amended, *replayer.made, entry_fields(history.rules, Step(new_id(), action, done))]

    def store(encounter: Encounter) -> None:
        if encounter.head_id != seen.head_id:
            raise Rejected(OVERTAKEN)
        encounter.amendment_dice = None
        journal.graft(encounter, history.fork, steps)

    return store


def _changes(encounter: Encounter, replayer: Replayer[Json]) -> tuple[str, ...]:
    found = differences(encounter.campaign.game.presenter, encounter.read_fight(), replayer.state)
    later = [
        f"{'Kept as a ruling' if each.kept else 'Dropped'}: {each.step.label}"
        if isinstance(each, Broken)
        else each.words
        for each in replayer.findings
        if isinstance(each, Broken | Missed | OutOfOrder)
    ]
    more = [f"and {len(later) - MOST_NAMED:,} more"] if len(later) > MOST_NAMED else []
    return *(f"{each.who}: {each.was} → {each.becomes}" for each in found), *later[:MOST_NAMED], *more
