"""Carrying out a request on a fight: once, whole or not at all."""

import random
from collections.abc import Callable
from functools import partial

from django.utils import timezone
from pydantic import ValidationError

from tracker.engine.command import Command
from tracker.engine.commands.flow import End, RollInitiative
from tracker.engine.complaints import complaint
from tracker.engine.documents import Json
from tracker.engine.pending import Pending
from tracker.engine.permissions import RunTheFight
from tracker.engine.prompts import Answer
from tracker.models import Encounter, in_play
from tracker.services import agreed_undo, amendments, approvals, journal, results, summaries
from tracker.services.actions import ActionRunner
from tracker.services.actors import THE_GM, Actor
from tracker.services.answering import answer_from
from tracker.services.request_outcomes import forget_dropped
from tracker.services.requests import Reply, Request
from tracker.services.writing import Rejected, tell_screens, writing

OTHER_FIGHT = "This phone has moved to another {0.fight}, so that did nothing."

_system_random = random.SystemRandom()


def roll_die(sides: int) -> int:
    return _system_random.randint(1, sides)


def perform(encounter: Encounter, request: Request, actor: Actor = THE_GM) -> None:
    """Carry out a request from a browser. Raises Rejected, with nothing changed, if it cannot be."""
    if request.do in amendments.REPLAYING and not actor.seat:
        with amendments.worked_out(encounter.pk, request, partial(answer_from, roll_die=roll_die)) as store:
            _once(encounter, request.id, actor, lambda runner: store(runner.encounter), request.do)
    else:
        _once(encounter, request.id, actor, lambda runner: _dispatch(runner, request), request.do)


def run(
    encounter: Encounter, command: Command, request_id: str, reply: Reply | None = None, actor: Actor = THE_GM
) -> None:
    """Carry out a command that the server has built from a form."""

    def change(runner: ActionRunner) -> None:
        runner.start(actor.check_command(runner.encounter, command), request_id, reply)

    _once(encounter, request_id, actor, change)


def end_fight(
    encounter: Encounter,
    end: End,
    answers: dict[str, Answer],
    reviewed: dict[int, Json],
    request_id: str,
    outcome: str | None = None,
) -> None:
    """With the aftermath decided. `reviewed` has, by character, the changed condition that the GM was asked about."""

    def change(runner: ActionRunner) -> None:
        for character_id, condition in reviewed.items():
            runner.encounter.appearances.filter(character=character_id).update(reviewed=condition)
        if outcome is not None:
            Encounter.objects.filter(pk=encounter.pk).update(outcome=outcome)
        runner.go_on(Pending(id=request_id, command=end.model_dump(mode="json"), answers=answers), None)

    _once(encounter, request_id, THE_GM, change)


def _once(
    stale: Encounter, request_id: str, actor: Actor, change: Callable[[ActionRunner], None], do: str = "command"
) -> None:
    with writing(stale.campaign_id, announce=False):
        encounter = in_play.encounter_with_its_head(stale.pk)
        # A refusal further on takes the receipt back with the rest.
        if not in_play.take_receipt(encounter, request_id):
            return
        if actor.seat and not actor.seat.follows(encounter):
            raise Rejected(OTHER_FIGHT.format(encounter.campaign.game.nouns))
        if actor.seat:
            results.require_open(encounter)
        runner, before = ActionRunner(encounter, actor, roll_die), encounter.read_fight()
        change(runner)
        if encounter.campaign.needs_approval:
            approvals.move_on(runner, do)
        encounter.revision, encounter.played = encounter.revision + 1, timezone.now()
        in_play.save_play(encounter)
        tell_screens(encounter.campaign_id, results.topics_of(encounter, before))
    if encounter.phase == "ended":
        summaries.catch_up(Encounter.objects.filter(pk=encounter.pk))


def _dispatch(runner: ActionRunner, request: Request) -> None:
    encounter, actor, fight = runner.encounter, runner.actor, runner.encounter.read_fight()
    if actor.seat and not actor.viewer(fight).acts:
        raise Rejected("In this campaign the GM enters every action.")
    match request.do:
        case "command":
            _command(runner, request)
        case "withdraw":
            approvals.withdraw(encounter, actor.seat, request.action)
        case "answer" | "take-back" | "insist" | "cancel":
            runner.resume(request)
        case "ask-undo" | "agree-undo" | "refuse-undo":
            agreed_undo.perform(encounter, actor, request)
        case "undo":
            only_own = (
                "You can undo only your own last step, and only if the app rolled no dice in it, nobody reacted to it, "
                "and it showed no foe."
            )
            if actor.seat and encounter.latest.uid != request.entry:
                raise Rejected("Something else has happened since, so that step can no longer be undone.")
            actor.require(encounter.undoing, fight, only_own)
            journal.undo(encounter, request.entry)
        case _:
            actor.require(RunTheFight(), fight)
            _for_the_gm(runner, request)


def _for_the_gm(runner: ActionRunner, request: Request) -> None:
    encounter = runner.encounter
    match request.do:
        case "redo":
            journal.redo(encounter, request.entry)
        case "decline":
            approvals.decline(encounter, request.action)
        case "approve":
            approvals.approve(encounter, request.action)
        case _:
            amendments.amend(encounter, request, partial(answer_from, roll_die=runner.roll_die))


def _command(runner: ActionRunner, request: Request) -> None:
    encounter, actor, fight = runner.encounter, runner.actor, runner.encounter.read_fight()
    viewer = actor.viewer(fight)
    if request.turn is not None and request.turn != viewer.redact(fight).turn:
        raise Rejected("The turn had already moved on, so that did nothing.")
    command = _parse(encounter, request)
    if actor.seat:
        forget_dropped(actor.seat)
        results.require_fair(encounter, command)
    if viewer.needs_approval and not isinstance(command, RollInitiative):
        approvals.propose(runner, request, command)
    else:
        runner.start(actor.check_command(encounter, command), request.id, request.reply)


def _parse(encounter: Encounter, request: Request) -> Command:
    rules = encounter.campaign.game.rules
    try:
        command = rules.parse(request.command)
    except ValidationError as error:
        raise Rejected(complaint(error, rules.command_types[request.command["kind"]])) from error
    except ValueError as error:
        raise Rejected(str(error)) from error
    if command.internal:
        raise Rejected("That can be done only through its form.")
    return command
