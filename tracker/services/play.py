"""Carrying out a request on a fight: once, whole or not at all."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from tracker.engine.commands.flow import Begin, Cancelled, Reset
from tracker.engine.commands.roster import Refresh
from tracker.engine.pending import PENDING, Pending
from tracker.engine.play import Command, Done, Needs, Refused, step, step_with_app_dice
from tracker.engine.prompts import Answer, BadAnswer, ChoicePrompt, Prompt
from tracker.models import Encounter
from tracker.services import journal
from tracker.services.requests import Reply, Request
from tracker.services.writing import Rejected, writing

GM = "gm"
_system_random = random.SystemRandom()


def roll_die(sides: int) -> int:
    return _system_random.randint(1, sides)


def perform(encounter: Encounter, request: Request, actor: str = GM) -> None:
    """Carry out a request from a browser. Raises Rejected, with nothing changed, if it cannot be."""
    _once(encounter, request.id, lambda fresh: _dispatch(fresh, request, actor))


def run(encounter: Encounter, command: Command, request_id: str, reply: Reply | None = None) -> None:
    """Carry out a command that the server has built for the GM."""
    _once(encounter, request_id, lambda fresh: _start(fresh, command, request_id, reply, GM))


def _once(stale: Encounter, request_id: str, change: Callable[[Encounter], None]) -> None:
    with writing(stale.campaign_id):
        encounter = Encounter.objects.select_related("campaign", "head").get(pk=stale.pk)
        if encounter.receipts.filter(request_id=request_id).exists():
            return
        change(encounter)
        encounter.revision += 1
        encounter.save()
        encounter.receipts.create(request_id=request_id)


def _dispatch(encounter: Encounter, request: Request, actor: str) -> None:
    if request.do == "undo":
        return journal.undo(encounter, request.entry)
    if request.do == "redo":
        return journal.redo(encounter, request.entry)
    if request.do == "command":
        if request.turn is not None and request.turn != encounter.read_fight().turn:
            raise Rejected("The turn had already moved on, so that did nothing.")
        return _start(encounter, _parse(encounter, request), request.id, request.reply, actor)

    pending = encounter.read_pending()
    if pending is None or pending.id != request.action:
        raise Rejected("That action has already been finished or cancelled.")
    encounter.pending = None
    if request.do == "cancel":
        return _cancel(encounter, pending, actor)
    if request.do == "insist":
        pending = replace(pending, command={**pending.command, "anyway": True})
    if request.do == "take-back":
        if pending.last_typed is None:
            raise Rejected("Dice that the app has rolled cannot be taken back. Cancel the action instead.")
        pending = replace(pending, answers={k: a for k, a in pending.answers.items() if k != pending.last_typed})
    return _continue(encounter, pending, request.reply, actor)


def _parse(encounter: Encounter, request: Request) -> Command:
    try:
        command = encounter.campaign.game.rules.parse(request.command)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Rejected(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}.") from error
    except ValueError as error:
        raise Rejected(str(error)) from error
    if command.internal:
        raise Rejected("That can be done only through its form.")
    return command


def _start(encounter: Encounter, command: Command, request_id: str, reply: Reply | None, actor: str) -> None:
    if isinstance(command, Begin | Refresh):
        command = _with_records(encounter, command)
    if isinstance(command, Reset):
        command = Reset(prepared=encounter.campaign.game.rules.fight_format.dump(encounter.read_prepared_fight()))
    _continue(encounter, Pending(id=request_id, command=command.model_dump(mode="json")), reply, actor)


def _with_records(encounter: Encounter, command: Begin | Refresh) -> Command:
    ids = {combatant.record_id for combatant in encounter.read_fight().everyone}
    characters = encounter.campaign.characters.filter(pk__in=ids).prefetch_related("weapons")
    recruits = tuple(character.as_recruit() for character in characters)
    return command.model_copy(update={"recruits": recruits, "settings": encounter.campaign.settings})


def _continue(encounter: Encounter, action: Pending, reply: Reply | None, actor: str) -> None:
    rules, fight = encounter.campaign.game.rules, encounter.read_fight()
    command, answers = rules.parse(action.command), dict(action.answers)
    result = step_with_app_dice(rules, fight, command, answers, roll_die, every=False)
    if reply and isinstance(result, Needs):
        prompt = next((p for p in result.prompts if reply.prompt in ("", p.key)), None)
        if prompt is None:
            raise Rejected("That roll has already been answered.")
        if reply.roll != "rest":
            answers.pop(prompt.key, None)
            answers[prompt.key] = _answer(prompt, reply)
        action = replace(action, rolling=action.rolling or reply.roll == "rest")
        result = step_with_app_dice(rules, fight, command, answers, roll_die, every=action.rolling)
    _settle(encounter, replace(action, answers=answers), result, actor)


def _answer(prompt: Prompt, reply: Reply) -> Answer:
    try:
        if isinstance(prompt, ChoicePrompt):
            return prompt.picked(prompt.default if reply.chosen is None else reply.chosen)
        if reply.roll:
            return prompt.rolled(roll_die)
        return prompt.typed(reply.typed or "") if reply.successes is None else prompt.counted(reply.successes)
    except BadAnswer as error:
        raise Rejected(str(error)) from error


def _settle(encounter: Encounter, action: Pending, result: Done[Any] | Needs | Refused, actor: str) -> None:
    if isinstance(result, Refused):
        raise Rejected(result.reason, bendable=result.bendable)
    if isinstance(result, Done):
        return journal.append(encounter, actor, action, result)
    if other := encounter.read_pending():
        raise Rejected(f"Finish or cancel {other.label} first.")
    encounter.pending = PENDING.dump(replace(action, label=result.label))
    return None


def _cancel(encounter: Encounter, pending: Pending, actor: str) -> None:
    if not pending.app_dice_seen:
        return
    rules = encounter.campaign.game.rules
    so_far = step(rules, encounter.read_fight(), rules.parse({**pending.command, "anyway": True}), pending.answers)
    note = Cancelled(action=pending.label, rolls=so_far.rolls if isinstance(so_far, Needs) else ())
    _start(encounter, note, pending.id, None, actor)
