"""What goes on at the table besides a fight's steps: the day's log, checks that are owed, and handouts on show."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from tracker.engine.story import Event
from tracker.models.campaigns import Campaign
from tracker.models.chronicle import Note
from tracker.models.encounters import Encounter, events_in
from tracker.models.records import new_id
from tracker.models.roster import Character
from tracker.models.seats import Seat

# Live screens leave out whatever is older, so that next week starts clean.
EVENING = timedelta(hours=12)
# What a line's event confides to its character's player, or to the seat that made it.
OWN = "own"


class LogEntry(models.Model):
    """One line of the day's log. It is no step of any fight, so no Undo takes back dice that have been seen."""

    class Kind(models.TextChoices):
        ROLL = "roll"
        CHECK = "check"
        GEAR = "gear"
        HANDOUT = "handout"
        SHEET = "sheet"

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="log")
    # From the id of its request, so that a retry does nothing more.
    uid = models.CharField(max_length=40, db_index=True)
    kind = models.CharField(max_length=10, choices=Kind)
    date = models.DateField()
    created = models.DateTimeField(default=timezone.now)
    # One compressed event.
    events = models.BinaryField()
    is_public = models.BooleanField()
    # Its words as they are searched, by the GM and by players.
    words = models.TextField(blank=True)
    public_words = models.TextField(blank=True)
    character = models.ForeignKey(Character, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    seat = models.ForeignKey(Seat, null=True, blank=True, on_delete=models.SET_NULL, related_name="lines")
    # The line for a handout goes when that is taken back, since its title can be the secret.
    note = models.ForeignKey(Note, null=True, blank=True, on_delete=models.CASCADE, related_name="lines")
    # Where seats take sides, each match is a table of its own, with its own rolls.
    encounter = models.ForeignKey(Encounter, null=True, blank=True, on_delete=models.CASCADE, related_name="day_lines")

    def __str__(self) -> str:
        return self.event.story.name

    @property
    def event(self) -> Event:
        return events_in(bytes(self.events))[0]


class Check(models.Model):
    """One that the GM has asked of one character."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="checks")
    uid = models.CharField(max_length=40, db_index=True)
    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="checks")
    ask = models.JSONField()
    # What its player has picked for it, as the fields of a draft.
    picks = models.JSONField(default=dict, blank=True)
    # It stays once it is rolled or withdrawn, so that a retry cannot ask for it again.
    is_open = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"A check for {self.character}"


class Showing(models.Model):
    """A note, or one day's “Previously”, as it was shown to everyone or to one player."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="showings")
    uid = models.CharField(max_length=40, default=new_id)
    note = models.ForeignKey(Note, null=True, blank=True, on_delete=models.CASCADE, related_name="showings")
    day = models.DateField(null=True, blank=True)
    to_all = models.BooleanField(default=False)
    # By the character where there is one, so that it follows its player to a new phone.
    character = models.ForeignKey(Character, null=True, blank=True, on_delete=models.CASCADE, related_name="showings")
    seat = models.ForeignKey(Seat, null=True, blank=True, on_delete=models.CASCADE, related_name="showings")
    # Once it is down, one for a single player still keeps the note in their journal.
    is_up = models.BooleanField(default=True)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.note or self.day)

    def is_for(self, seat: Seat | None) -> bool:
        """With no seat, for the table display."""
        return self.to_all or bool(seat and (self.seat_id == seat.pk or self.character_id in seat.character_ids))


def addressed_to(seat: Seat) -> models.Q:
    """For a `LogEntry` or a `Showing`."""
    return models.Q(seat=seat.pk) | models.Q(character__in=seat.character_ids)


def notes_for(campaign: Campaign, seat: Seat | None) -> "models.QuerySet[Note]":
    """Those that a player may read. With no seat, those that any may."""
    given = campaign.showings.filter(addressed_to(seat), note__isnull=False).values("note") if seat else ()
    return campaign.journal.filter(models.Q(shared=True) | models.Q(pk__in=given))
