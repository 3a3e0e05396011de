"""Campaigns, and the people at them."""

import hashlib
import secrets
from datetime import date, timedelta
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from tracker.engine.gear import COUNTERS, Counter
from tracker.models.records import Record, gms_zone, new_id, today, zone_named
from tracker.rulesets import GAMES
from tracker.rulesets.base.game import Game
from tracker.rulesets.base.squads import EXTRAS, Extra

# After a pause this long, play that ran past midnight is over.
LONGEST_PAUSE = timedelta(hours=4)


def new_token() -> str:
    return secrets.token_urlsafe(16)


class User(AbstractUser):
    """A GM. On a laptop there is one, signed in by the GM link."""

    # As their browser last named it.
    time_zone = models.CharField(max_length=64, blank=True)

    @property
    def credentials(self) -> tuple[int, str]:
        return self.pk, self.password


class Campaign(Record):
    class PlayersMay(models.TextChoices):
        ACT = "act", "Act directly"
        PROPOSE = "propose", "Act with the GM’s approval"
        WATCH = "watch", "Only watch"

    class SheetChanges(models.TextChoices):
        DIRECT = "direct", "Make and change their own"
        APPROVE = "approve", "Make and change their own, with the GM’s approval"
        GM = "gm", "Leave them to the GM"

    game_key = models.CharField(max_length=40)
    settings = models.JSONField()
    gms: "models.ManyToManyField[User, Membership]" = models.ManyToManyField(
        User, through="Membership", related_name="campaigns"
    )
    player_token = models.CharField(max_length=40, default=new_token, unique=True)
    display_token = models.CharField(max_length=40, default=new_token, unique=True)
    players_may = models.CharField(max_length=10, choices=PlayersMay, default=PlayersMay.ACT)
    # What a foe keeps from the players when it is added to a fight.
    foes_hidden = models.BooleanField(default=False)
    foes_nameless = models.BooleanField(default=False)
    foes_hide_numbers = models.BooleanField(default=False)
    foes_hide_health = models.BooleanField(default=False)
    # The display's link is read-only, so it shows the players' QR code only while this is on.
    shows_join_code = models.BooleanField(default=False)
    # The display closes in on whoever acts, rather than showing all of the map that is explored.
    display_follows = models.BooleanField(default=False)
    # The fight that the GM is showing. Screens that have no fight of their own follow it.
    on_table = models.ForeignKey("Encounter", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    sheet_changes = models.CharField(max_length=10, choices=SheetChanges, default=SheetChanges.DIRECT)
    # Markdown, for its rules page.
    house_rules = models.TextField(blank=True, default="")
    # The counters that it names, and the party's own gear.
    counters = models.JSONField(null=True, blank=True)
    gear = models.JSONField(null=True, blank=True)
    # The costs of items, Special Orders and team upgrades.
    extras = models.JSONField(null=True, blank=True)
    # Changes with whatever `queries/evening.py` keeps in memory, so that a step of a fight need not read that again.
    evening = models.CharField(max_length=40, default=new_id)

    TABLE_FIELDS = ("players_may", "foes_hidden", "foes_nameless", "foes_hide_numbers", "foes_hide_health")
    EVENING_FIELDS = ("sheet_changes", "house_rules", "counters")

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Otherwise an instance that was read earlier would bring an old stamp back.
        self.evening = new_id()
        super().save(*args, **kwargs)

    def stamp_evening(self) -> None:
        Campaign.objects.filter(pk=self.pk).update(evening=new_id())

    @property
    def game(self) -> Game:
        return GAMES[self.game_key]

    @property
    def needs_approval(self) -> bool:
        return self.players_may == self.PlayersMay.PROPOSE

    def read_settings(self) -> Any:
        return self.game.rules.settings_format.load(self.settings)

    @property
    def has_lobby(self) -> bool:
        """Whether phones can start matches. Not where a GM approves what they do, or keeps foes secret."""
        keeps_secrets = self.foes_hidden or self.foes_nameless or self.foes_hide_numbers or self.foes_hide_health
        return self.game.squads is not None and self.players_may == self.PlayersMay.ACT and not keeps_secrets

    def read_extras(self) -> tuple[Extra, ...]:
        return EXTRAS.load(self.extras) if self.extras else ()

    def table_token(self, number: int) -> str:
        """For the display of whatever is played at that table. It is replaced along with the campaign's."""
        digest = hashlib.blake2b(f"{self.display_token} {number}".encode(), digest_size=12).hexdigest()
        return f"t{self.pk}-{number}-{digest}"

    def read_counters(self) -> tuple[Counter, ...]:
        return COUNTERS.load(self.counters) if self.counters else ()

    def day_of_play(self) -> date:
        """Today, unless yesterday's play is still going on."""
        day, lately = self.today(), timezone.now() - LONGEST_PAUSE
        eve = day - timedelta(days=1)
        lines, fights = self.log.filter(date=eve, created__gt=lately), self.encounters.filter(played_on=eve)
        return eve if lines.exists() or fights.filter(played__gt=lately).exists() else day

    def today(self) -> date:
        """Where the GM is. For a player's request, that is the GM who signed in last."""
        if gms_zone.get():
            return today()
        latest_first = self.gms.exclude(time_zone="").order_by(models.F("last_login").desc(nulls_last=True))
        zone = zone_named(latest_first.values_list("time_zone", flat=True).first() or "")
        return timezone.localdate(timezone=zone) if zone else today()


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_membership_each")]

    def __str__(self) -> str:
        return f"{self.user} runs {self.campaign}"


class Invitation(models.Model):
    """A link that makes one account or, with a campaign, one co-GM. Only a hash of its secret is kept."""

    digest = models.CharField(max_length=64, unique=True)
    campaign = models.ForeignKey(Campaign, null=True, blank=True, on_delete=models.CASCADE, related_name="invitations")
    invited_by = models.ForeignKey(User, null=True, blank=True, on_delete=models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation until {self.expires:%Y-%m-%d}"
