"""Moving a fight's head: forward by a new entry, back by undo, and forward again by redo."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery

from tracker.analysis.steps import Step
from tracker.engine.documents import Json
from tracker.engine.pending import Pending
from tracker.engine.state import AnyFight
from tracker.engine.step import Done
from tracker.models import Encounter, JournalEntry, states
from tracker.models.encounters import entry_fields
from tracker.models.records import new_id
from tracker.services import aftermath, backups, following, results, summaries
from tracker.services.writing import Rejected

Status = JournalEntry.Status


def append(encounter: Encounter, action: Pending, done: Done[Any]) -> None:
    _abandon_undone(encounter)
    parent = encounter.head
    is_reset = done.state.phase == "preparing" and encounter.phase != "preparing"
    if is_reset:
        encounter.pending = None
    log_after = 0 if parent is None else parent.pk if is_reset else parent.log_after
    fields = entry_fields(encounter.campaign.game.rules, Step(new_id(), action, done))
    states.keep(encounter.campaign.game_key, fields["state"], done.state)
    _move_head(
        encounter, JournalEntry.objects.create(encounter=encounter, parent=parent, log_after=log_after, **fields)
    )
    if parent and parent.state != fields["state"]:
        states.drop(encounter.campaign.game_key, bytes(parent.state))


def branch(encounter: Encounter, fork: JournalEntry, steps: Sequence[Step], mark: Step) -> None:
    graft(encounter, fork, [entry_fields(encounter.campaign.game.rules, each) for each in (*steps, mark)])


def graft(encounter: Encounter, fork: JournalEntry, steps: Sequence[Json]) -> None:
    """Puts packed steps in place of all that follows `fork`. The old ones stay, and one Undo goes back to them."""
    _abandon_undone(encounter)
    encounter.entries.filter(status=Status.STANDS, pk__gt=fork.pk).update(status=Status.REPLACED)
    entries = [JournalEntry(encounter_id=encounter.pk, log_after=fork.log_after, **fields) for fields in steps]
    entries[-1].amends = encounter.head
    JournalEntry.objects.bulk_create(entries, batch_size=500)
    # Their keys are known only now.
    standing = encounter.entries.filter(status=Status.STANDS)
    previous = standing.filter(pk__lt=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    standing.filter(pk__gt=fork.pk).update(parent=Subquery(previous))
    _move_head(encounter, standing.latest("pk"))


def _abandon_undone(encounter: Encounter) -> None:
    if encounter.may_have_undone:
        encounter.undone_steps().update(status=Status.ABANDONED)
        encounter.may_have_undone = False


def undo(encounter: Encounter, uid: str) -> None:
    entry = encounter.latest
    if entry.uid != uid:
        raise Rejected("Something else has happened since. Check what Undo says now, and press it again.")
    if entry.parent is None:
        raise Rejected("There is nothing to undo.")
    if entry.amends:
        _switch_branch(encounter, entry.amends, Status.ABANDONED)
    encounter.entries.filter(pk=entry.pk).update(status=Status.UNDONE)
    encounter.may_have_undone = True
    _move_head(encounter, entry.amends or entry.parent)


def redo(encounter: Encounter, uid: str) -> None:
    entry = encounter.next_to_redo()
    if entry is None or entry.uid != uid:
        raise Rejected("That step can no longer be redone.")
    if entry.amends_id:
        _switch_branch(encounter, entry, Status.REPLACED)
    encounter.entries.filter(pk=entry.pk).update(status=Status.STANDS)
    _move_head(encounter, entry)


def _switch_branch(encounter: Encounter, tip: JournalEntry, left_as: JournalEntry.Status) -> None:
    """Makes the path to `tip` the one that stands."""
    entries = {pk: (parent, status) for pk, parent, status in encounter.entries.values_list("pk", "parent", "status")}
    path, pk = [], tip.pk
    while entries[pk][1] != Status.STANDS:
        path.append(pk)
        pk = entries[pk][0] or 0
    encounter.entries.filter(status=Status.STANDS, pk__gt=pk).update(status=left_as)
    for start in range(0, len(path), 500):
        encounter.entries.filter(pk__in=path[start : start + 500]).update(status=Status.STANDS)


def _move_head(encounter: Encounter, entry: JournalEntry) -> None:
    before = encounter.read_fight() if encounter.head else None
    encounter.head = entry
    after = encounter.read_fight()
    if before is not None:
        aftermath.keep_records_in_step(encounter, before, after)
    encounter.phase = after.phase
    encounter.standing = _standing(after)
    encounter.played_on = (
        None if after.phase == "preparing" else encounter.played_on or encounter.campaign.day_of_play()
    )
    if "ended" in (after.phase, before and before.phase):
        summaries.keep_in_step(encounter)
    if after.phase == "ended":
        transaction.on_commit(lambda: backups.after_fight(encounter.pk))
    if before is not None:
        following.keep_seats_in_step(encounter, before, after)
        results.keep_in_step(encounter, before)


def _standing(fight: AnyFight) -> str:
    current = fight.find(fight.current)
    match fight.phase:
        case "preparing":
            return "being prepared"
        case "exploring":
            return "exploring"
        case "initiative":
            return "rolling initiative"
        case "running":
            return f"round {fight.round}" + (f", {current.called}’s turn" if current else "")
        case "ended":
            return f"ended in round {fight.round}" if fight.round else "ended"
