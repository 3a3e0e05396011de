"""Showing a note, or “Previously”, to the players."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.utils import timezone

from tracker.engine.story import Line, Span
from tracker.models import Campaign, LogEntry, Note, Seat
from tracker.models.evening import addressed_to
from tracker.services import daylog
from tracker.services.writing import Rejected, writing


def show_to_all(note: Note) -> None:
    with writing(note.campaign_id):
        _bring_out(note)
        if not note.shared:
            note.shared = True
            daylog.say(note.campaign, LogEntry.Kind.HANDOUT, _title(note), note=note)
        note.save()
        note.showings.update(is_up=False)
        _put_up(note.campaign, note=note)


def _title(note: Note) -> Line:
    return Span("Handout: "), Span(str(note), "strong")


def keep_in_step(note: Note) -> None:
    """After it has been edited, inside the caller's transaction."""
    if not note.shared:
        note.showings.filter(to_all=True).delete()
        note.lines.filter(is_public=True).delete()
    daylog.reword(note.lines.filter(is_public=True), LogEntry.Kind.HANDOUT, _title(note))
    note.campaign.stamp_evening()


def show_previously(campaign: Campaign, day: date) -> None:
    with writing(campaign.pk):
        _put_up(campaign, day=day)


def _put_up(campaign: Campaign, **what: Any) -> None:
    """It takes the place of the last, and comes up again for whoever had put it away."""
    campaign.showings.filter(to_all=True).delete()
    campaign.showings.create(to_all=True, **what)
    campaign.stamp_evening()


def _bring_out(note: Note) -> None:
    """One that was written ahead belongs to the day on which it is first shown."""
    if not Note.objects.filter(pk=note.pk).exists():
        raise Rejected("That note has just been deleted.")
    note.refresh_from_db()
    if not (note.shared or note.showings.exists()):
        note.date, note.created = note.campaign.day_of_play(), timezone.now()


def show_to(note: Note, seats: Sequence[Seat]) -> None:
    with writing(note.campaign_id):
        _bring_out(note)
        note.save()
        for seat in seats:
            for whose in [{"character_id": pk} for pk in seat.character_ids] or [{"seat_id": seat.pk}]:
                note.showings.filter(**whose).delete()
                note.showings.create(campaign_id=note.campaign_id, **whose)
        names = ", ".join(", ".join(map(str, seat.characters.all())) or str(seat) for seat in seats)
        title = Span(f"Handout for {names}: "), Span(str(note), "strong")
        daylog.say(note.campaign, LogEntry.Kind.HANDOUT, title, is_public=False, note=note)


def take_down(campaign: Campaign, uid: str | None = None) -> None:
    """Whatever is on show to everyone. With a uid, only if it is still that one."""
    with writing(campaign.pk):
        if campaign.showings.filter(to_all=True, **({} if uid is None else {"uid": uid})).delete()[0]:
            campaign.stamp_evening()


def take_back(note: Note) -> None:
    """Off every screen, and out of every player's journal."""
    with writing(note.campaign_id):
        Note.objects.filter(pk=note.pk).update(shared=False)
        note.showings.all().delete()
        note.lines.all().delete()
        note.campaign.stamp_evening()


def put_away(seat: Seat, uid: str) -> None:
    """One that is up for everyone stays up for the rest."""
    showings = seat.campaign.showings
    with writing(seat.campaign_id):
        if showings.filter(uid=uid, to_all=True).exists():
            Seat.objects.filter(pk=seat.pk).update(put_away=uid)
        showings.filter(addressed_to(seat), note__showings__uid=uid).update(is_up=False)
        seat.campaign.stamp_evening()
