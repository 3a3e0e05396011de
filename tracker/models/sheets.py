"""A sheet's history: who changed which value, and the changes that wait for the GM."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from django.db import models
from django.utils import timezone

from tracker.engine import limits
from tracker.engine.faces import Face
from tracker.models.campaigns import Campaign
from tracker.models.roster import Character
from tracker.models.seats import Seat

THE_GM = "The GM"
# The key of the change that stands for a player's making of the whole character.
MADE = "made"
# The key of a change of weapons that came of handing one over. Putting it back would make two of them.
HANDED = "handed"


class SheetChange(models.Model):
    class Status(models.TextChoices):
        DONE = "done"
        WAITING = "waiting"
        DECLINED = "declined"
        # Its player has since asked for something else.
        REPLACED = "replaced"

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="changes")
    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="changes")
    who = models.CharField(max_length=150)
    seat = models.ForeignKey(Seat, null=True, blank=True, on_delete=models.SET_NULL, related_name="changes")
    # One of the keys of `SheetValues.by_key`, with its values.
    key = models.CharField(max_length=200)
    before = models.JSONField(null=True, blank=True)
    after = models.JSONField(null=True, blank=True)
    # The same in words, as they were at the time.
    label = models.TextField(blank=True)
    was = models.TextField(blank=True)
    now = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.DONE)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return "A new character" if self.key == MADE else f"{self.label} {self.was} → {self.now}"

    @property
    def can_be_put_back(self) -> bool:
        return self.status == self.Status.DONE and self.key not in (MADE, HANDED)


@dataclass(frozen=True)
class SheetValues:
    """All of a character that has a history."""

    name: str
    face: Face
    sheet: Any
    weapons: frozenset[str]

    @classmethod
    def of(cls, character: Character) -> Self:
        sheet_format = character.campaign.game.rules.sheet_format
        if not character.pk:
            return cls("", Face(), sheet_format.shape(), frozenset())
        weapons = frozenset(weapon.name for weapon in character.weapons.all())
        return cls(character.name, character.face, sheet_format.load(character.sheet), weapons)

    def by_key(self) -> dict[str, Any]:
        values = {"name": self.name, "face": asdict(self.face), "weapons": sorted(self.weapons)}
        for field, value in self.sheet.model_dump(mode="json").items():
            members = {f".{key}": each for key, each in value.items()} if isinstance(value, dict) else {"": value}
            values |= {f"sheet.{field}{key}": each for key, each in members.items()}
        return values

    def with_values(self, changed: Mapping[str, Any]) -> Self:
        """Raises ValueError for one that a sheet cannot hold."""
        values, sheet = self.by_key() | dict(changed), self.sheet.model_dump(mode="json")
        try:
            for path, value in changed.items():
                match path.split(".", 2):
                    case ["sheet", field]:
                        sheet[field] = value
                    case ["sheet", field, key]:
                        sheet[field][key] = value
            name, face = str(values["name"])[: limits.NAME_LENGTH], Face(**values["face"])
            return type(self)(name, face, self.sheet.model_validate(sheet), frozenset(map(str, values["weapons"])))
        except (LookupError, TypeError) as error:
            raise ValueError(error) from error

    def with_changes(self, changes: Iterable[SheetChange], *, backwards: bool = False) -> Self:
        """As `with_values`. Weapons may have been handed over since, so only those that it added or dropped count."""
        changed = {}
        for change in changes:
            before, after = (change.after, change.before) if backwards else (change.before, change.after)
            if change.key == "weapons" and isinstance(before, list) and isinstance(after, list):
                was, now = set(map(str, before)), set(map(str, after))
                after = sorted(self.weapons - (was - now) | (now - was))
            changed[change.key] = after
        return self.with_values(changed)

    def changes_to(self, after: "SheetValues", campaign: Campaign) -> list[SheetChange]:
        """Unsaved, and still without their character and their author."""
        old, changes = self.by_key(), []
        for key, value in after.by_key().items():
            # A sheet leaves out the numbers that were never set.
            if (before := old.get(key, type(value)())) == value:
                continue
            path, was, now = tuple(key.split(".", 2)[1:]), self._worded(key, before), after._worded(key, value)
            presenter, settings = campaign.game.presenter, campaign.read_settings()
            label = presenter.sheet_label(path, settings) if path else key.capitalize()
            was, now = (presenter.sheet_text(text, settings) if path else text for text in (was, now))
            words = {"label": label, "was": was, "now": "another" if now == was else now}
            changes.append(SheetChange(campaign_id=campaign.pk, key=key, before=before, after=value, **words))
        return changes

    def _worded(self, key: str, value: Any) -> str:
        if key == "face":
            return "a portrait" if self.face.portrait else f"{self.face.colour} {self.face.icon}".strip() or "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            value = ", ".join(map(str, getattr(self.sheet, key.partition(".")[2], value)))
        return str(value) or "none"


def waiting_changes(character: Character) -> "models.QuerySet[SheetChange]":
    return character.changes.filter(status=SheetChange.Status.WAITING)


def is_unapproved(character: Character) -> bool:
    """One that a player has made stays archived until the GM has let it in."""
    asked = (SheetChange.Status.WAITING, SheetChange.Status.DECLINED)
    return character.archived and character.changes.filter(key=MADE, status__in=asked).exists()


def is_theirs_to_change(character: Character) -> bool:
    """For the seat that has it."""
    campaign = character.campaign
    is_open = campaign.game.rules.role_playing and campaign.sheet_changes != Campaign.SheetChanges.GM
    return is_open and character.kind == Character.Kind.PLAYER
