"""Moving a fight's head: forward by a new entry, back by undo, and forward again by redo."""

from typing import Any

from django.db import transaction

from tracker.engine.pending import PENDING, Pending
from tracker.engine.play import Done
from tracker.engine.state import Fight
from tracker.engine.story import EVENTS
from tracker.models import Campaign, Encounter, JournalEntry
from tracker.models.records import new_id, today
from tracker.services import aftermath, backups, summaries
from tracker.services.writing import Rejected

Status = JournalEntry.Status


def append(encounter: Encounter, action: Pending, done: Done[Any]) -> None:
    rules = encounter.campaign.game.rules
    encounter.entries.filter(status=Status.UNDONE).update(status=Status.ABANDONED)
    parent = encounter.head
    is_reset = done.state.phase == "preparing" and encounter.phase != "preparing"
    if is_reset:
        encounter.pending = None
    entry = encounter.entries.create(
        parent=parent,
        log_after=0 if parent is None else parent.pk if is_reset else parent.log_after,
        uid=new_id(),
        turn=done.state.turn,
        actor=action.actor,
        label=done.label,
        rules_version=rules.version,
        command=PENDING.pack(action),
        events=EVENTS.pack(done.events),
        state=rules.fight_format.pack(done.state),
        in_gm_log=bool(done.events),
        in_public_log=any(event.public for event in done.events),
    )
    _move_head(encounter, entry)


def undo(encounter: Encounter, uid: str) -> None:
    entry = encounter.latest
    if entry.uid != uid:
        raise Rejected("Something else has happened since. Check what Undo says now, and press it again.")
    if entry.parent is None:
        raise Rejected("There is nothing to undo.")
    encounter.entries.filter(pk=entry.pk).update(status=Status.UNDONE)
    _move_head(encounter, entry.parent)


def redo(encounter: Encounter, uid: str) -> None:
    entry = encounter.next_to_redo()
    if entry is None or entry.uid != uid:
        raise Rejected("That step can no longer be redone.")
    encounter.entries.filter(pk=entry.pk).update(status=Status.STANDS)
    _move_head(encounter, entry)


def _move_head(encounter: Encounter, entry: JournalEntry) -> None:
    before = encounter.read_fight() if encounter.head else None
    encounter.head = entry
    after = encounter.read_fight()
    if before is not None:
        aftermath.keep_records_in_step(encounter, before, after)
    encounter.phase = after.phase
    encounter.standing = _standing(after)
    encounter.played_on = None if after.phase == "preparing" else encounter.played_on or today()
    if "ended" in (after.phase, before and before.phase):
        summaries.rebuild(encounter)
    if after.phase == "ended":
        transaction.on_commit(backups.after_fight)
    campaign = encounter.campaign
    if after.phase != "preparing" and campaign.on_table_id != encounter.pk:
        campaign.on_table = encounter
        Campaign.objects.filter(pk=campaign.pk).update(on_table=encounter)


def _standing(fight: Fight[Any]) -> str:
    current = fight.find(fight.current)
    match fight.phase:
        case "preparing":
            return "being prepared"
        case "initiative":
            return "rolling initiative"
        case "running":
            return f"round {fight.round}" + (f", {current.called}’s turn" if current else "")
        case "ended":
            return f"ended in round {fight.round}" if fight.round else "ended"
