"""Players' requests that wait for the GM. Each seat's queue in order, and lapse with their turn."""

from dataclasses import replace

from django.db import transaction

from tracker.analysis.previews import as_if_done
from tracker.engine.command import Command
from tracker.engine.commands.flow import NextTurn
from tracker.engine.documents import Format
from tracker.engine.pending import PENDING
from tracker.engine.play import Refused, Rules
from tracker.engine.state import AnyFight
from tracker.engine.step import Needs, step
from tracker.models import Campaign, Encounter, Proposal, Seat
from tracker.services.actions import ActionRunner
from tracker.services.answering import answer_from
from tracker.services.request_outcomes import TAKEN_BACK_BY, clear, drop, follow_history, lapse, queue_of, turn_for
from tracker.services.requests import Reply, Request
from tracker.services.writing import Rejected

PROPOSED = Format("request for approval", Request)
MOST_QUEUED = 12
Status = Proposal.Status
GONE = "That request has been withdrawn or dealt with."


def propose(runner: ActionRunner, request: Request, command: Command) -> None:
    """It is checked against the fight as the seat's earlier requests would leave it."""
    encounter, actor, reply = runner.encounter, runner.actor, request.reply
    assert actor.seat is not None
    rules, now, queued = encounter.campaign.game.rules, encounter.read_fight(), list(queue_of(encounter, actor.seat))
    earlier = [each.command for each in queued]
    fight = as_if_done(rules, now, earlier)
    if fight.turn != now.turn or len(queued) >= MOST_QUEUED:
        raise Rejected(f"Wait for the GM to answer, or withdraw {queued[-1].public_label}.")
    command = command.model_copy(update={"by_player": True})
    # A trial of the earlier ones on the whole fight would show its secrets at work.
    known = as_if_done(rules, actor.viewer(now).redact(now), earlier)
    if queued and isinstance(command, NextTurn):
        # What they will leave owed depends on their dice, so that is checked when this one's time comes.
        actor.require(command, known)
        label, public_label = (_end_of_turn(rules, each) for each in (fight, known))
    else:
        label, public_label = _try_out(runner, command, reply, fight, known)
    clear(actor.seat)
    encounter.proposals.create(
        seat=actor.seat,
        request=PROPOSED.dump(request.model_copy(update={"command": command.model_dump(mode="json")})),
        label=label,
        public_label=public_label,
        turn=turn_for(encounter, actor.seat),
    )


def _end_of_turn(rules: Rules, fight: AnyFight) -> str:
    result = step(rules, fight, NextTurn(anyway=True), {})
    if isinstance(result, Refused):
        raise Rejected("The turn cannot be ended now.")
    return result.label


def _try_out(
    runner: ActionRunner, command: Command, reply: Reply | None, fight: AnyFight, known: AnyFight
) -> tuple[str, str]:
    """Its label for the GM, and for its player. Raises Rejected if it could not be done, or its dice would not do."""
    encounter, actor = runner.encounter, runner.actor
    public_label = actor.try_out(encounter, command, known)
    result = step(encounter.campaign.game.rules, fight, command, {})
    if isinstance(result, Refused):
        raise actor.rejection(encounter, result)
    dice = ""
    if reply and not reply.roll and isinstance(result, Needs):
        typed = answer_from(result.prompts[0], reply, runner.roll_die, actor.dice_shown(encounter, command, known))
        dice = ", with " + (" ".join(map(str, typed.faces)) or f"{typed.successes} successes")
    return result.label + dice, public_label + dice


def approve(encounter: Encounter, key: str) -> None:
    """This one, and those that its seat made before it. `move_on` carries them out."""
    last = _waiting(encounter, key)
    queue_of(encounter, last.seat).filter(pk__lte=last.pk).update(status=Status.APPROVED)


def decline(encounter: Encounter, key: str) -> None:
    """What came after it counted on it, so that goes back too."""
    proposal = _waiting(encounter, key)
    queue = queue_of(encounter, proposal.seat).filter(pk__gte=proposal.pk)
    queue.update(status=Status.DECLINED, declined=True)


def withdraw(encounter: Encounter, seat: Seat | None, key: str) -> None:
    proposal = _waiting(encounter, key)
    if proposal.seat != seat:
        raise Rejected(GONE)
    queue_of(encounter, proposal.seat).filter(pk__gte=proposal.pk).delete()


def drop_all(campaign: Campaign) -> None:
    """For when players no longer need approval."""
    proposals = Proposal.objects.filter(encounter__campaign=campaign)
    for seat in campaign.seats.filter(proposals__in=proposals.filter(status__in=Proposal.QUEUED)).distinct():
        drop(seat, proposals.filter(seat=seat))
        seat.news += " The GM changed how players act."
        seat.save(update_fields=["news"])
    proposals.delete()


def move_on(runner: ActionRunner, just_done: str) -> None:
    """After every change: clears away what belongs to a turn that is over, and runs what is approved and free to go."""
    if just_done in TAKEN_BACK_BY:
        follow_history(runner.encounter, TAKEN_BACK_BY[just_done])
    lapse(runner.encounter)
    while not runner.encounter.pending and any(_take_next(runner, seat) for seat in _asking(runner.encounter)):
        lapse(runner.encounter)
    _review_reasons(runner)


def _asking(encounter: Encounter) -> list[Seat]:
    queued = encounter.proposals.filter(status__in=Proposal.QUEUED).select_related("seat")
    return [seat for seat in dict.fromkeys(each.seat for each in queued) if seat.follows(encounter)]


def _as_player(runner: ActionRunner, seat: Seat) -> ActionRunner:
    return replace(runner, actor=replace(runner.actor, seat=seat))


def _take_next(runner: ActionRunner, seat: Seat) -> bool:
    """Says whether its first request was carried out. One that no longer can be goes back, or it would block the rest."""
    encounter, first = runner.encounter, queue_of(runner.encounter, seat)[0]
    reason = _objection(runner, first)
    if not reason and first.status == Status.APPROVED:
        encounter.save(update_fields=Encounter.PLAY_FIELDS)
        try:
            with transaction.atomic():
                _carry_out(_as_player(runner, seat), first)
            return True
        except Rejected as rejection:
            encounter.refresh_from_db()
            reason = str(rejection)
    if reason:
        queue_of(encounter, seat).update(status=Status.SENT_BACK, reason=reason)
    return False


def _objection(runner: ActionRunner, proposal: Proposal) -> str:
    reply, fight = PROPOSED.load(proposal.request).reply, runner.encounter.read_fight()
    try:
        _try_out(_as_player(runner, proposal.seat), proposal.command, reply, fight, fight)
    except Rejected as rejection:
        return str(rejection)
    return ""


def _review_reasons(runner: ActionRunner) -> None:
    """A reason such as "B2 is dead" must not outlast an Undo. A seat has one set of requests that went back, at most."""
    sent_back = runner.encounter.proposals.filter(status=Status.SENT_BACK)
    for seat, first in {each.seat: each for each in sent_back.select_related("seat").reverse()}.items():
        reason = _objection(runner, first)
        sent_back.filter(seat=seat).update(reason=reason, status=Status.SENT_BACK if reason else Status.MISSED)


def _carry_out(runner: ActionRunner, proposal: Proposal) -> None:
    encounter, request = runner.encounter, PROPOSED.load(proposal.request)
    proposal.status, proposal.done_after = Status.DONE, encounter.head_id
    runner.start(proposal.command.model_copy(update={"by_player": True}), request.id, request.reply)
    if action := encounter.read_pending():
        encounter.pending = PENDING.dump(replace(action, approved=tuple(action.answers)))
    proposal.save()
    # If that ended the turn, word of all that was approved in it lasts through the next.
    encounter.proposals.filter(seat=proposal.seat, status=Status.DONE).update(turn=turn_for(encounter, proposal.seat))


def _waiting(encounter: Encounter, key: str) -> Proposal:
    for proposal in encounter.proposals.filter(status__in=Proposal.QUEUED):
        # A player who has gone to another fight has no side in this one.
        if str(proposal.pk) == key and proposal.seat.follows(encounter):
            return proposal
    raise Rejected(GONE)
