"""A club's players, their squads, their tables and their events."""

from datetime import timedelta
from itertools import groupby
from typing import Any

from django.db import models
from django.utils import timezone

from tracker.engine import limits
from tracker.league.pairing import byes_owed, yet_to_meet
from tracker.league.standings import Meeting, Standing, rank
from tracker.models.campaigns import Campaign
from tracker.models.encounters import Encounter
from tracker.models.records import new_id, searchable
from tracker.rulesets.base.squads import SQUAD, TERMS, SquadList, Terms


class Player(models.Model):
    """A person from week to week, whichever phone they have."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="players")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    search_name = models.TextField(editable=False)
    # The `search_name`s of sides whose results are theirs too, in matches that were played at no table.
    side_names = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["search_name"]
        constraints = [models.UniqueConstraint(fields=["campaign", "search_name"], name="one_player_to_a_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_name = searchable(self.name)
        super().save(*args, **kwargs)


class Squad(models.Model):
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="squads")
    # With none it is the club's, and anyone may play it.
    player = models.ForeignKey(Player, null=True, blank=True, on_delete=models.CASCADE, related_name="squads")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    document = models.JSONField()
    changed = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-changed", "-pk"]

    def __str__(self) -> str:
        return self.name

    def read(self) -> SquadList:
        return SQUAD.load(self.document)


def squads_for(player: Player) -> "models.QuerySet[Squad]":
    """Those that they can bring to a table."""
    return Squad.objects.filter(models.Q(player=player) | models.Q(player=None), campaign=player.campaign_id)


class Tournament(models.Model):
    """An event. In the code, an `Event` is a line of the log."""

    class Pairing(models.TextChoices):
        SWISS = "swiss", "Swiss"
        ROUND_ROBIN = "round-robin", "Round robin"

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="tournaments")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    pairing = models.CharField(max_length=12, choices=Pairing, default=Pairing.SWISS)
    # Each new round's tables start with these.
    terms = models.JSONField()
    refuses_broken_squads = models.BooleanField(default=False)
    minutes = models.PositiveSmallIntegerField(default=60)
    round = models.PositiveSmallIntegerField(default=0)
    # The round's clock has an end while it runs, and otherwise the seconds that are left.
    clock_ends = models.DateTimeField(null=True, blank=True)
    clock_left = models.PositiveIntegerField(default=0)
    is_finished = models.BooleanField(default=False)
    # When it was made, last paired, or finished.
    moved = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["is_finished", "-moved", "-pk"]

    def __str__(self) -> str:
        return self.name

    def meetings(self) -> list[Meeting]:
        places = Place.objects.filter(table__tournament=self).order_by("table", "side")
        rows = places.values_list("table", "table__is_over", "table__winner", "side", "player", "score")
        meetings = []
        for (_, is_over, winner), group in groupby(rows, key=lambda row: row[:3]):
            sides, players, scores = zip(*(row[3:] for row in group), strict=True)
            meetings.append(Meeting(players, scores, is_over, dict(zip(sides, players, strict=True)).get(winner)))
        return meetings

    def standings(self) -> list[Standing]:
        meetings = self.meetings()
        return rank(list(self.entrants.values_list("player", flat=True)), meetings + self.byes_given(meetings))

    def byes_given(self, meetings: list[Meeting] | None = None) -> list[Meeting]:
        """They are in no round. Give its `meetings` where they are at hand."""
        if self.pairing != self.Pairing.ROUND_ROBIN:
            return []
        return byes_owed(self.playing(), meetings or self.meetings())

    def playing(self) -> list[int]:
        return list(self.entrants.filter(has_dropped=False).values_list("player", flat=True))

    def has_another_round(self) -> bool:
        is_open_ended = self.pairing == self.Pairing.SWISS or not self.round
        return is_open_ended or bool(yet_to_meet(self.playing(), self.meetings()))


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, on_delete=models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, on_delete=models.CASCADE, related_name="entries")
    # Random. It draws the first round, and orders those who are level.
    lot = models.CharField(max_length=40, default=new_id)
    has_dropped = models.BooleanField(default=False)

    class Meta:
        ordering = ["lot"]
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry_each")]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"


class GameTable(models.Model):
    """One match between two players, from setting it up to its result. A bye has one player, and the number 0."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="tables")
    number = models.PositiveSmallIntegerField()
    tournament = models.ForeignKey(Tournament, null=True, blank=True, on_delete=models.CASCADE, related_name="tables")
    round = models.PositiveSmallIntegerField(default=0)
    terms = models.JSONField()
    encounter = models.OneToOneField(Encounter, null=True, blank=True, on_delete=models.SET_NULL, related_name="table")
    # These four and its places' scores follow the match, if it has one. No winner is a draw.
    match_round = models.PositiveSmallIntegerField(default=0)
    is_over = models.BooleanField(default=False)
    winner = models.CharField(max_length=1, blank=True)
    # An `Ending`.
    ending = models.CharField(max_length=8, blank=True)
    # Its players have moved on, and can no longer act in its match.
    is_closed = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Table {self.number}"

    @property
    def is_setting_up(self) -> bool:
        return not (self.encounter_id or self.is_over)

    @property
    def is_playing(self) -> bool:
        return bool(self.encounter_id) and not self.is_over

    @property
    def is_unplayed(self) -> bool:
        """Pairing it afresh loses nothing."""
        return self.is_setting_up or self.ending == "forfeit" or not self.number

    @property
    def is_of_the_present_round(self) -> bool:
        """One that is in no event always is."""
        return not self.tournament or (self.round == self.tournament.round and not self.tournament.is_finished)

    def read_terms(self) -> Terms:
        return TERMS.load(self.terms)


SETTING_UP = models.Q(encounter=None, is_over=False)
PLAYING = models.Q(encounter__isnull=False, is_over=False)
# A table that is left this long before its match begins is no longer offered.
NIGHT = timedelta(hours=12)


class Place(models.Model):
    """One player at a table."""

    table = models.ForeignKey(GameTable, on_delete=models.CASCADE, related_name="places")
    side = models.CharField(max_length=1)
    player = models.ForeignKey(Player, on_delete=models.CASCADE, related_name="places")
    squad = models.ForeignKey(Squad, null=True, blank=True, on_delete=models.SET_NULL, related_name="places")
    # The `Readiness.version` that they pressed Ready for.
    ready_for = models.CharField(max_length=40, blank=True)
    score = models.PositiveIntegerField(default=0)
    # Its squad's name as the match began.
    played_with = models.CharField(max_length=limits.NAME_LENGTH, blank=True)

    class Meta:
        ordering = ["side"]
        constraints = [models.UniqueConstraint(fields=["table", "side"], name="one_player_a_side")]

    def __str__(self) -> str:
        return f"{self.player} at {self.table}"
