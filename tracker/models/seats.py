"""A player's place at a campaign, and what it lets them do."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import F, Q

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.state import AnyFight
from tracker.engine.visibility import Viewer
from tracker.models.campaigns import Campaign, new_token
from tracker.models.club import Player
from tracker.models.encounters import LIVE, Encounter
from tracker.models.roster import Character
from tracker.models.rows import columns, select


class Seat(models.Model):
    """A person at the table: a name, a phone, what they play and the fight that they follow."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="seats")
    token = models.CharField(max_length=40, default=new_token, unique=True)
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True, default="")
    # Who this is, in a club. A name that another phone has waits for the organiser.
    player = models.ForeignKey(Player, null=True, blank=True, on_delete=models.SET_NULL, related_name="seats")
    wanted_player = models.ForeignKey(Player, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    # With no character and no side, it only watches.
    characters: "models.ManyToManyField[Character, Any]" = models.ManyToManyField(
        Character, blank=True, related_name="seats"
    )
    side = models.CharField(max_length=1, blank=True)
    # Its side is a side of this fight and no other. With none, it follows the fight that the GM is showing.
    following = models.ForeignKey(Encounter, null=True, blank=True, on_delete=models.SET_NULL, related_name="followers")
    # A claim that waits for the GM: a connected phone holds it, or it has secrets.
    wanted_character = models.ForeignKey(Character, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    wanted_side = models.CharField(max_length=1, blank=True)
    wanted_fight = models.ForeignKey(Encounter, null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    # It took over from a disconnected phone, and the GM has yet to see word of that.
    took_over = models.BooleanField(default=False)
    # The GM knows who has this side, and so may let it read that side's secrets.
    cleared = models.BooleanField(default=False)
    # What was last done to this seat by someone else, until its player has seen it.
    news = models.TextField(blank=True, default="")
    # The uid of the `Showing` for everyone that its player has put away.
    put_away = models.CharField(max_length=40, blank=True, default="")
    created = models.DateTimeField(auto_now_add=True)

    # Starts the part of `news` that lists dropped requests. With nothing before it, the seat itself is unchanged.
    NOT_DONE = "Not done:"
    # The same, for word of a sheet.
    OF_A_SHEET = "Your sheet:"
    OF_A_NAME = "Your name:"

    def __str__(self) -> str:
        return self.name or f"Seat {self.pk}"

    @property
    def actor_name(self) -> str:
        return f"seat:{self.pk}"

    @property
    def is_waiting(self) -> bool:
        return bool(self.wanted_character_id or self.wanted_side)

    @property
    def claim(self) -> str:
        """Names what it is waiting for, so that the GM's answer cannot land on a later claim."""
        return f"{self.wanted_character_id or ''}-{self.wanted_side}-{self.wanted_fight_id or ''}"

    @property
    def has_requests(self) -> bool:
        return self.proposals.filter(status__in=Proposal.QUEUED).exists()

    @cached_property
    def character_ids(self) -> set[int]:
        return {character.pk for character in self.characters.all()}

    def holders(self) -> list["Seat"]:
        """The other seats that have what it claims."""
        others = self.campaign.seats.exclude(pk=self.pk or 0)
        if self.wanted_character_id:
            return list(others.filter(characters=self.wanted_character_id))
        if not self.wanted_side:
            return []
        # With no fight on show, the side is one of the next fight, which the last one's players go on to.
        fights = Q(following=self.wanted_fight)
        if self.wanted_fight is None:
            fights |= Q(following=F("campaign__on_table"))
        return list(others.filter(fights, side=self.wanted_side))

    def would_read_secrets(self, inherited: Collection[int] = ()) -> bool:
        """If it had what it claims, and these characters too."""
        if self.wanted_side:
            return self.wanted_fight is not None and side_has_secrets(self.wanted_fight.read_fight(), self.wanted_side)
        ids = {self.wanted_character_id, *inherited} - {None}
        confided = ~Q(player_notes="") | Q(showings__note__shared=False)
        own_lines = self.campaign.log.filter(character__in=ids, is_public=False)
        if self.campaign.characters.filter(confided, pk__in=ids).exists() or own_lines.exists():
            return True
        on_view = Q(phase__in=LIVE) | Q(pk=self.campaign.on_table_id or 0)
        encounters = self.campaign.encounters.filter(on_view, appearances__character__in=ids).distinct()
        fights = (each.read_fight() for each in encounters)
        return any(c.has_secrets or c.id in f.confidants for f in fights for c in f.individuals if c.record_id in ids)

    @property
    def wanted_name(self) -> str:
        if self.wanted_character:
            return str(self.wanted_character)
        fight, rules = self.wanted_fight, self.campaign.game.rules
        sides = (fight.read_fight() if fight else rules.new_fight(self.campaign.settings)).sides
        return next((side.name for side in sides if side.id == self.wanted_side), "that side")

    def takes_part(self, campaign: Campaign) -> bool:
        """Whether it may roll dice and hand things over."""
        return bool(self.side or self.character_ids) and campaign.players_may != Campaign.PlayersMay.WATCH

    def follows(self, encounter: Encounter) -> bool:
        return encounter.pk == (self.following_id or encounter.campaign.on_table_id)

    def viewer_of(self, fight: AnyFight) -> Viewer:
        """`fight` is the one that it follows."""
        campaign, rules = self.campaign, self.campaign.game.rules
        own = {self.side} if self.side else set()
        # A foe that has left takes its secrets with it.
        for combatant in (*fight.combatants, *(c for c in fight.offstage if not c.is_foe)):
            is_its_character = combatant.kind != "template" and combatant.record_id in self.character_ids
            if is_its_character or combatant.side == self.side:
                own.add(combatant.id)
        return Viewer(
            gm=False,
            own=frozenset(own),
            name=self.actor_name,
            acts=campaign.players_may != Campaign.PlayersMay.WATCH,
            needs_approval=campaign.needs_approval,
            overrules=rules.players_overrule,
            manages_gear=rules.players_manage_gear,
        )


def side_has_secrets(fight: AnyFight, side: str) -> bool:
    return side in fight.confidants or any(c.has_secrets for c in (*fight.combatants, *fight.awaited) if c.side == side)


def seats_at(campaign: Campaign, following: int | None = None) -> dict[int, Seat]:
    """By id, each with its `character_ids` and without its token, from one query. With `following`, only those at that fight."""
    seats: dict[int, Seat] = {}
    sql = (
        f"SELECT {columns(Seat)}, character_id FROM tracker_seat LEFT JOIN tracker_seat_characters ON seat_id = tracker_seat.id "
        "WHERE campaign_id = %s AND (%s OR following_id = %s) ORDER BY tracker_seat.id"
    )
    for row in select(sql, campaign.pk, not following, following or 0):
        if row[0] not in seats:
            seats[row[0]] = seat = columns(Seat).record(row)
            seat.campaign, seat.token, seat.character_ids = campaign, "", set()
        if row[-1]:
            seats[row[0]].character_ids.add(row[-1])
    return seats


class Proposal(models.Model):
    """A player's request for the GM's approval. A seat's requests queue, in the order of their keys."""

    class Status(models.TextChoices):
        """Each with what its player is told."""

        WAITING = "waiting", "Waiting for the GM’s approval."
        # It goes ahead as soon as the action before it has finished.
        APPROVED = "approved", "Approved, and next in line."
        DONE = "done", "Approved."
        CHANGED = "changed", "Approved, and then amended by the GM."
        # Done a while ago. Nothing is said of it, unless it is taken back.
        FILED = "filed", "Approved earlier."
        DECLINED = "declined", "The GM said no."
        SENT_BACK = "sent-back", "Not done."
        LAPSED = "lapsed", "Not done, since the turn changed first."
        ENDED = "ended", "Not done, since the fight ended first."
        # What stopped it has since been undone or put right.
        MISSED = "missed", "Not done. Ask again if you still want it."
        STRANDED = "stranded", "Not done, since what it was to follow was taken back."
        CANCELLED = "cancelled", "It was cancelled."
        UNDONE = "undone", "The GM undid it."
        AMENDED = "amended", "The GM’s amendment took it back."

    encounter = models.ForeignKey(Encounter, on_delete=models.CASCADE, related_name="proposals")
    seat = models.ForeignKey(Seat, on_delete=models.CASCADE, related_name="proposals")
    request = models.JSONField()
    # In the GM's words, and in words that its player may know.
    label = models.TextField()
    public_label = models.TextField(default="")
    # The turn that it lapses with, as its player knows that turn.
    turn = models.CharField(max_length=60, default="")
    status = models.CharField(max_length=12, choices=Status, default=Status.WAITING)
    # Why one that was sent back cannot be done, for as long as that is so.
    reason = models.TextField(default="")
    # The key of the journal's head when it was carried out. Its step, and any replay of that, comes later.
    done_after = models.PositiveBigIntegerField(null=True, blank=True)
    # `status` says the same. Released code reads this.
    declined = models.BooleanField(default=False)

    QUEUED = (Status.WAITING, Status.APPROVED)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label

    @property
    def is_queued(self) -> bool:
        return self.status in self.QUEUED

    @property
    def command(self) -> Command:
        return self.encounter.campaign.game.rules.parse(self.request["data"]["command"])
