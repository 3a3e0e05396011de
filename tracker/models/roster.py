"""Characters and weapons. Only a game's own numbers are JSON."""

from django.db import models

from tracker.engine import limits
from tracker.engine.faces import Face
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

    class Meta:
        ordering = ["search_name", "profile", "pk"]

    def __str__(self) -> str:
        return f"{self.name} ({self.profile})" if self.profile else self.name

    def snapshot(self) -> WeaponSnapshot:
        return WeaponSnapshot(id=self.uid, name=self.name, profile=self.profile, stats=self.stats)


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
            }
        )
