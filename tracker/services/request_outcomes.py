"""Keeping word of what became of players' requests true, as turns pass and steps are taken back."""

from itertools import chain

from django.db.models import QuerySet

from tracker.engine.pending import Pending
from tracker.models import Encounter, JournalEntry, Proposal, Seat

Status = Proposal.Status
# What becomes of a request that was carried out, when one of these takes its step away.
TAKEN_BACK_BY = {"cancel": Status.CANCELLED, "undo": Status.UNDONE, "redo": Status.AMENDED, "amend": Status.AMENDED}
CARRIED_OUT = (Status.DONE, Status.CHANGED, Status.FILED)
MOST_FILED = 12


def queue_of(encounter: Encounter, seat: Seat) -> QuerySet[Proposal]:
    return encounter.proposals.filter(seat=seat, status__in=Proposal.QUEUED)


def turn_for(encounter: Encounter, seat: Seat) -> str:
    fight = encounter.read_fight()
    return seat.viewer_of(fight).redact(fight).turn


def clear(seat: Seat) -> None:
    """Takes all word off its phone. The latest that were carried out are filed, in case they are taken back."""
    seat.proposals.filter(status__in=CARRIED_OUT).update(status=Status.FILED)
    filed = seat.proposals.filter(status=Status.FILED).reverse().values_list("pk", flat=True)[:MOST_FILED]
    seat.proposals.exclude(status__in=Proposal.QUEUED).exclude(pk__in=list(filed)).delete()


def drop(seat: Seat, proposals: QuerySet[Proposal]) -> None:
    """For when they can no longer be answered. Adds those that were still waiting to its news, which the caller saves."""
    if labels := [each.public_label for each in proposals if each.is_queued]:
        seat.news = f"{seat.news} {Seat.NOT_DONE} {', then '.join(labels)}.".strip()
    proposals.delete()


def forget_dropped(seat: Seat) -> None:
    """It has gone on playing, so word of what was dropped has done its job."""
    if seat.news.startswith(Seat.NOT_DONE):
        seat.news = ""
        seat.save(update_fields=["news"])


def lapse(encounter: Encounter) -> None:
    """Word of what became of a request lasts for the turn in which it was given."""
    for proposal in encounter.proposals.exclude(status=Status.FILED).select_related("seat"):
        turn = turn_for(encounter, proposal.seat)
        if proposal.turn == turn:
            continue
        if proposal.is_queued:
            proposal.status = Status.ENDED if encounter.phase == "ended" else Status.LAPSED
        elif proposal.turn and proposal.status in CARRIED_OUT:
            proposal.status = Status.FILED
        elif proposal.turn:
            proposal.delete()
            continue
        proposal.turn = turn
        proposal.save()


def follow_history(encounter: Encounter, taken_back: Status) -> None:
    """After a step is cancelled, undone, redone or amended. Each player hears whether what they asked for still stands."""
    proposals = encounter.proposals.all()
    proposals.filter(status=Status.APPROVED).update(status=Status.WAITING)
    if taken_back == Status.UNDONE:
        proposals.filter(status__in=(Status.LAPSED, Status.ENDED)).update(status=Status.MISSED)
    # Word of each stays, whichever turn the fight has gone back to. "Ask again" does not outlast a Redo of the turn's end.
    fleeting = () if taken_back == Status.UNDONE else (Status.MISSED,)
    proposals.exclude(status__in=(*Proposal.QUEUED, *fleeting)).update(turn="")
    for proposal in proposals.exclude(done_after=None):
        action = _standing(encounter, proposal)
        if action and proposal.status != Status.FILED:
            proposal.status = Status.CHANGED if action.amended else Status.DONE
        elif not action and proposal.status in CARRIED_OUT:
            proposal.status = taken_back
            queue_of(encounter, proposal.seat).update(status=Status.STRANDED, turn="")
        proposal.save()


def _standing(encounter: Encounter, proposal: Proposal) -> Pending | None:
    """Its action, if that is in progress or in the journal."""
    asked = proposal.request["data"]
    steps = encounter.entries.filter(status=JournalEntry.Status.STANDS, pk__gt=proposal.done_after).order_by("pk")
    for action in chain([encounter.read_pending()], (each.action for each in steps.only("command", "encounter"))):
        # The note on a cancelled action has its id too.
        if action and (action.id, action.command["kind"]) == (asked["id"], asked["command"]["kind"]):
            return action
    return None
