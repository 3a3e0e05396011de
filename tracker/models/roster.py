"""Characters and weapons. Only a game's own numbers are JSON."""

from django.db import models

from tracker.engine import limits
from tracker.engine.faces import Face
from tracker.engine.gear import read_gear
from tracker.engine.state import CharacterSnapshot, WeaponSnapshot
from tracker.models.campaigns import Campaign
from tracker.models.records import Record, new_id


class WeaponProfile(Record):
    """Profiles that share a name are one weapon."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="weapons")
    profile = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    stats = models.JSONField()
    # Names it in fights, and so has to stay the same when a campaign moves to another install.
    uid = models.CharField(max_length=40, default=new_id)
    # Whether players can pick it for their own characters. Until the GM has said, see `open_to_players`.
    for_players = models.BooleanField(null=True, blank=True)

    class Meta:
        ordering = ["search_name", "profile", "pk"]

    def __str__(self) -> str:
        return f"{self.name} ({self.profile})" if self.profile else self.name

    def snapshot(self) -> WeaponSnapshot:
        return WeaponSnapshot(id=self.uid, name=self.name, profile=self.profile, stats=self.stats)


def open_to_players(campaign: Campaign) -> "models.QuerySet[WeaponProfile]":
    """Unless the GM has said otherwise, those that are no secret: the library's, and any that a player character has."""
    known = models.Q(name__in=campaign.game.stock_weapons)
    carried = campaign.weapons.filter(carriers__kind=Character.Kind.PLAYER, carriers__archived=False)
    by_default = models.Q(for_players=None) & (known | models.Q(pk__in=carried))
    return campaign.weapons.filter(models.Q(for_players=True) | by_default)


class Character(Record):
    class Kind(models.TextChoices):
        PLAYER = "player", "Player character"
        NAMED = "named", "Named character"
        TEMPLATE = "template", "Template"

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="characters")
    kind = models.CharField(max_length=10, choices=Kind)
    sheet = models.JSONField()
    # What lasts from fight to fight.
    condition = models.JSONField()
    weapons = models.ManyToManyField(WeaponProfile, blank=True, related_name="carriers")
    # Any of its face may be empty: see `Game.face_for`. The portrait is a `Picture`'s uid.
    icon = models.CharField(max_length=40, blank=True, default="")
    colour = models.CharField(max_length=20, blank=True, default="")
    portrait = models.CharField(max_length=40, blank=True, default="")
    # Rises when the name, face, sheet or weapons change, so that a fight can tell that its copy is out of date.
    version = models.PositiveIntegerField(default=1)
    gear = models.JSONField(null=True, blank=True)
    # For whoever plays it. No page of the GM's shows them.
    player_notes = models.TextField(blank=True, default="")

    class Meta:
        ordering = ["search_name", "pk"]

    @property
    def face(self) -> Face:
        return Face(self.icon, self.colour, self.portrait)

    def snapshot(self) -> CharacterSnapshot:
        return CharacterSnapshot.model_validate(
            {
                "record_id": self.pk,
                "record_version": self.version,
                "name": self.name,
                "kind": self.kind,
                "sheet": self.sheet,
                "condition": self.condition,
                "weapons": [weapon.snapshot() for weapon in self.weapons.all()],
                "face": self.face,
                "used": read_gear(self.gear).used,
            }
        )
