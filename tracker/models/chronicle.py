"""The campaign's record: what the GM writes down, and the summaries that ended fights leave."""

import re

from django.db import models
from django.utils import timezone

from tracker.engine import limits
from tracker.models.campaigns import Campaign
from tracker.models.encounters import Encounter
from tracker.models.records import slug_of, today
from tracker.models.roster import Character


class Note(models.Model):
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="journal")
    date = models.DateField(default=today)
    title = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    # Markdown. See `queries/notes.py`.
    text = models.TextField(blank=True)
    shared = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    # How its text names one of its pictures.
    PICTURE = re.compile(r"picture:(note-[0-9a-f]{12})")

    def __str__(self) -> str:
        return self.title or "Note"

    @property
    def slug(self) -> str:
        return slug_of(self.pk, self.created)


class Recovery(models.Model):
    """Rest or treatment between fights."""

    class Kind(models.TextChoices):
        REST = "rest", "Rest"
        TREATMENT = "treatment", "Treatment"

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="recoveries")
    kind = models.CharField(max_length=10, choices=Kind)
    date = models.DateField(default=today)
    note = models.CharField(max_length=200, blank=True)
    before = models.JSONField()
    after = models.JSONField()

    def __str__(self) -> str:
        return self.get_kind_display()


class Summary(models.Model):
    """An ended fight. This and the three models below hold nothing that cannot be rebuilt from its journal."""

    encounter = models.OneToOneField(Encounter, on_delete=models.CASCADE, related_name="summary")
    # Names the recap in players' links, where the encounter's key would count those still being prepared.
    slug = models.CharField(max_length=40, db_index=True)
    ended = models.DateTimeField()
    result = models.TextField()
    public_result = models.TextField()
    # Two compressed `Report` documents, for the GM and for the players.
    report = models.BinaryField()
    recap = models.BinaryField()

    def __str__(self) -> str:
        return self.result


class Tally(models.Model):
    """What a character, or all the copies of a template, did in one fight."""

    summary = models.ForeignKey(Summary, on_delete=models.CASCADE, related_name="tallies")
    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="tallies")
    attacks = models.PositiveIntegerField()
    hits = models.PositiveIntegerField()
    dealt = models.PositiveIntegerField()
    taken = models.PositiveIntegerField()
    rolled = models.PositiveIntegerField()
    expected = models.FloatField()
    variance = models.FloatField()

    COUNTS = ("attacks", "hits", "dealt", "taken", "rolled", "expected", "variance")

    def __str__(self) -> str:
        return f"{self.hits} of {self.attacks}"


class Injury(models.Model):
    summary = models.ForeignKey(Summary, on_delete=models.CASCADE, related_name="injuries")
    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="injuries")
    # The id of the report's line that tells of it.
    line = models.CharField(max_length=60)
    round = models.PositiveIntegerField()
    cause = models.TextField()
    wounds = models.PositiveSmallIntegerField()
    result = models.CharField(max_length=40)

    def __str__(self) -> str:
        return self.cause


class Score(models.Model):
    """One side's result, in a game that keeps score."""

    summary = models.ForeignKey(Summary, on_delete=models.CASCADE, related_name="scores")
    side_name = models.CharField(max_length=limits.NAME_LENGTH)
    search_name = models.TextField()
    won = models.BooleanField()
    drawn = models.BooleanField()
    scored = models.PositiveIntegerField()
    conceded = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.side_name} {self.scored}"
