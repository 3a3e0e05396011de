"""Campaigns, and the people at them."""

import secrets
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import AbstractUser
from django.db import models

from tracker.engine.game import Game
from tracker.models.records import Record
from tracker.rulesets import GAMES

if TYPE_CHECKING:
    from tracker.models.roster import Character


def new_token() -> str:
    return secrets.token_urlsafe(16)


class User(AbstractUser):
    """A GM. On a laptop there is one, signed in by the GM link."""


class Campaign(Record):
    game_key = models.CharField(max_length=40)
    settings = models.JSONField()
    gms: "models.ManyToManyField[User, Membership]" = models.ManyToManyField(
        User, through="Membership", related_name="campaigns"
    )
    player_token = models.CharField(max_length=40, default=new_token, unique=True)
    display_token = models.CharField(max_length=40, default=new_token, unique=True)
    # The fight that phones and the table display follow.
    on_table = models.ForeignKey("Encounter", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")

    @property
    def game(self) -> Game:
        return GAMES[self.game_key]

    def read_settings(self) -> Any:
        return self.game.rules.settings_format.load(self.settings)


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_membership_each")]

    def __str__(self) -> str:
        return f"{self.user} runs {self.campaign}"


class Seat(models.Model):
    """One phone's place at a campaign. With no character and no side, it only watches."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="seats")
    token = models.CharField(max_length=40, default=new_token, unique=True)
    characters: "models.ManyToManyField[Character, Any]" = models.ManyToManyField(
        "Character", blank=True, related_name="seats"
    )
    side = models.CharField(max_length=1, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Seat {self.pk}"
