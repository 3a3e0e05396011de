"""A fight and its journal."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from django.db import models
from django.utils import timezone

from tracker.analysis.amending import EXTRA, is_attack
from tracker.analysis.report import JournalStep
from tracker.analysis.steps import Step
from tracker.engine import limits
from tracker.engine.documents import Json
from tracker.engine.looking import SIGHTED
from tracker.engine.maps.building import unexplored
from tracker.engine.pending import PENDING, Pending
from tracker.engine.permissions import Undo
from tracker.engine.prompts import Answer
from tracker.engine.state import AnyFight
from tracker.engine.step import Done
from tracker.engine.story import EVENTS, Event, Story
from tracker.models.campaigns import Campaign
from tracker.models.records import Record, slug_of
from tracker.models.roster import Character
from tracker.models.states import fight_in
from tracker.rulesets.base.rules import Ruleset

# The phases of a fight that is being played.
LIVE = ("exploring", "initiative", "running")


@lru_cache(maxsize=256)
def events_in(packed: bytes) -> tuple[Event, ...]:
    return EVENTS.unpack(packed)


class Encounter(Record):
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="encounters")
    # Undo and redo move the head. It is empty only while the first entry is being written.
    head = models.ForeignKey("JournalEntry", null=True, on_delete=models.SET_NULL, related_name="+")
    revision = models.PositiveIntegerField(default=0)
    pending = models.JSONField(null=True, blank=True)
    # The first dice of a roll that someone is still typing, for the table display alone. See `services/typing.py`.
    typing = models.JSONField(null=True, blank=True)
    # The space that someone last pointed at. It is no step of the fight. See `services/pings.py`.
    ping = models.JSONField(null=True, blank=True)
    # Dice given for an amendment that has not been accepted yet.
    amendment_dice = models.JSONField(null=True, blank=True)
    # Copied from the head's state, so that a list need not open it.
    phase = models.CharField(max_length=12, default="preparing")
    standing = models.CharField(max_length=200, blank=True)
    # False only when no step is undone, which spares most steps two queries.
    may_have_undone = models.BooleanField(default=True)
    played = models.DateTimeField(default=timezone.now)
    # Its place in the campaign's journal.
    played_on = models.DateField(null=True, blank=True)
    # How it came out, in the GM's words. Players read it once it has ended.
    outcome = models.CharField(max_length=limits.LINE_LENGTH, blank=True, default="")

    # Of the `GameTable` that it is played at, or 0. Such a match is never on show, and its sides cannot be claimed.
    table_number = models.PositiveSmallIntegerField(default=0)
    # A side's request to undo a step there. See `services/agreed_undo.py`.
    undo_asked = models.JSONField(null=True, blank=True)

    PLAY_FIELDS = (
        "head",
        "revision",
        "pending",
        "amendment_dice",
        "undo_asked",
        "phase",
        "standing",
        "may_have_undone",
        "played",
        "played_on",
    )

    @property
    def latest(self) -> "JournalEntry":
        assert self.head is not None
        return self.head

    @property
    def slug(self) -> str:
        return slug_of(self.pk, self.created)

    @property
    def is_live(self) -> bool:
        return self.phase in LIVE

    @property
    def is_public(self) -> bool:
        return self.phase != "preparing" and not self.archived

    @property
    def can_amend(self) -> bool:
        return self.phase == "running" and self.campaign.game.can_amend

    @property
    def undoing(self) -> Undo:
        """What `may` is asked about its last step."""
        return replace(self.latest.undoing, settled_a_table=bool(self.table_number) and self.phase == "ended")

    @property
    def is_mid_roll(self) -> bool:
        """An action that the fight ended on is kept only for if the ending is undone."""
        return bool(self.pending) and self.phase != "ended"

    @property
    def can_agree_to_undo(self) -> bool:
        """At a table, two players can take back a step of their own."""
        return bool(self.table_number) and not self.is_mid_roll and self.latest.actor.startswith("seat:")

    def read_fight(self) -> AnyFight:
        return fight_in(self.campaign.game_key, bytes(self.latest.state))

    def read_prepared_fight(self) -> AnyFight:
        """The fight as it stood just before it began. A map that came only later is kept."""
        prepared = self.entries.filter(status=JournalEntry.Status.STANDS, turn__startswith="preparing").latest("pk")
        fight = fight_in(self.campaign.game_key, bytes(prepared.state))
        later = self.read_fight().map
        return replace(fight, map=fight.map or (later and unexplored(later)))

    def withheld_story(self, line_id: str) -> Story | None:
        event = self.event_at(line_id)
        return event.withheld if event else None

    def event_at(self, line_id: str) -> Event | None:
        uid, _, position = line_id.partition("-")
        entry = self.entries.filter(status=JournalEntry.Status.STANDS, uid=uid).first()
        events = events_in(bytes(entry.events)) if entry else ()
        return next((event for n, event in enumerate(events) if str(n) == position), None)

    def steps_played(self) -> "models.QuerySet[JournalEntry]":
        """Those that stand, from the one that began the fight, oldest first."""
        standing = self.entries.filter(status=JournalEntry.Status.STANDS, pk__gt=self.latest.log_after)
        return standing.exclude(turn__startswith="preparing").order_by("pk")

    def began(self) -> datetime:
        """For a fight that has."""
        return self.steps_played().values_list("created", flat=True)[0]

    def journal_steps(self) -> Iterator[JournalStep]:
        """The steps that a report needs: the first, and each one that logged anything."""
        unpack = self.campaign.game.rules.fight_format.unpack
        steps = self.steps_played().values_list("uid", "in_gm_log", "events", "state")
        for position, (uid, logged, events, state) in enumerate(steps.iterator(200)):
            if logged or not position:
                yield JournalStep(uid, EVENTS.unpack(bytes(events)), unpack(bytes(state)))

    def attack_to_amend(self, uid: str) -> "JournalEntry | None":
        attack = self.steps_played().filter(uid=uid).select_related("parent").first() if self.can_amend else None
        return attack if attack and attack.parent and is_attack(events_in(bytes(attack.events))) else None

    def steps_from(self, uid: str) -> tuple["JournalEntry", AnyFight, list[Step]] | None:
        """The entry before that attack, its fight, and every step since. `history_from` gives them in far less memory."""
        attack = self.attack_to_amend(uid)
        if attack is None or attack.parent is None:
            return None
        key = self.campaign.game_key
        steps = [
            Step(
                e.uid,
                PENDING.unpack(bytes(e.command)),
                Done(fight_in(key, bytes(e.state)), events_in(bytes(e.events)), e.label),
            )
            for e in self.steps_played().filter(pk__gte=attack.pk)
        ]
        return attack.parent, fight_in(key, bytes(attack.parent.state)), steps

    def read_amendment_dice(self) -> dict[str, Answer]:
        return EXTRA.load(self.amendment_dice) if self.amendment_dice else {}

    def read_pending(self) -> Pending | None:
        return PENDING.load(self.pending) if self.pending else None

    def next_to_redo(self) -> "JournalEntry | None":
        return self.undone_steps().first()

    def undone_steps(self) -> "models.QuerySet[JournalEntry]":
        """In the order that Redo takes them."""
        return self.entries.filter(status=JournalEntry.Status.UNDONE).order_by("pk")


class JournalEntry(models.Model):
    """One command, and the whole state after it. Only `status` ever changes."""

    class Status(models.TextChoices):
        STANDS = "stands"
        UNDONE = "undone"
        # Undone, and then played over, so that it cannot be redone.
        ABANDONED = "abandoned"
        # An amendment has run it again, or dropped it.
        REPLACED = "replaced"

    encounter = models.ForeignKey(Encounter, on_delete=models.CASCADE, related_name="entries", db_index=False)
    parent = models.ForeignKey("self", null=True, on_delete=models.CASCADE, related_name="children")
    # On the entry that marks an amendment: the head before it, which is where Undo goes back to.
    amends = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.CASCADE, related_name="+", db_index=False
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.STANDS)
    # Stands for the entry on screens. The primary key would count hidden steps.
    uid = models.CharField(max_length=40)
    turn = models.CharField(max_length=60)
    actor = models.CharField(max_length=40)
    label = models.TextField()
    rules_version = models.PositiveSmallIntegerField()
    # Three compressed JSON documents: the command with its answers, the events, and the state.
    command = models.BinaryField()
    events = models.BinaryField()
    state = models.BinaryField()
    # Whether it has a line for each log. The players' log counts only its own lines, or its length would leak.
    in_gm_log = models.BooleanField()
    in_public_log = models.BooleanField()
    # The log shows only entries after this one, so that a reset leaves no trace of the rehearsal.
    log_after = models.PositiveBigIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["encounter", "status", "id"]),
            # Without it, deleting an entry reads every other one.
            models.Index(fields=["amends"], condition=models.Q(amends__isnull=False), name="amendments"),
        ]

    def __str__(self) -> str:
        return self.label

    @cached_property
    def action(self) -> Pending:
        return PENDING.unpack(bytes(self.command))

    @cached_property
    def undoing(self) -> Undo:
        """What `may` is asked about."""
        is_a_players = self.actor != "gm"
        return Undo(self.action, is_a_players and any(e.kind == SIGHTED for e in events_in(bytes(self.events))))


def entry_fields(rules: Ruleset[Any, Any], step: Step) -> Json:
    """Those of a `JournalEntry` that do not depend on its place in the journal."""
    done = step.done
    return {
        "uid": step.uid,
        "turn": done.state.turn,
        "actor": step.action.actor,
        "label": done.label,
        "rules_version": rules.version,
        "command": PENDING.pack(step.action),
        "events": EVENTS.pack(done.events),
        "state": rules.fight_format.pack(done.state),
        "in_gm_log": bool(done.events),
        "in_public_log": any(event.public for event in done.events),
    }


class Receipt(models.Model):
    """A request that was carried out, so that a retry of it does nothing more."""

    encounter = models.ForeignKey(Encounter, on_delete=models.CASCADE, related_name="receipts", db_index=False)
    request_id = models.CharField(max_length=40)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encounter", "request_id"], name="one_receipt_each")]

    def __str__(self) -> str:
        return self.request_id


class Appearance(models.Model):
    """A named character's part in a fight that has begun, and what the ending did to its record."""

    encounter = models.ForeignKey(Encounter, on_delete=models.CASCADE, related_name="appearances")
    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="appearances")
    # Its condition when it came to the fight, and a different one that the GM has since been asked about.
    brought = models.JSONField(null=True, blank=True)
    reviewed = models.JSONField(null=True, blank=True)
    before = models.JSONField(null=True, blank=True)
    after = models.JSONField(null=True, blank=True)
    # The weapons of the fallen that the ending put in its hands, by name.
    armed = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encounter", "character"], name="one_appearance_each")]

    def __str__(self) -> str:
        return f"{self.character} in {self.encounter}"

    def differs_from(self, condition: Any) -> bool:
        read = self.encounter.campaign.game.rules.condition_format.load
        return condition is None or bool(read(condition) != read(self.character.condition))


class Picture(models.Model):
    """A map's or a note's picture, or a portrait. Others refer to it by `uid`, and it is never changed."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="pictures")
    uid = models.CharField(max_length=40, db_index=True)
    webp = models.BinaryField()

    def __str__(self) -> str:
        return self.uid
