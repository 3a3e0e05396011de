"""What every named record has."""

import hashlib
import secrets
import unicodedata
from contextvars import ContextVar
from datetime import date, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone

from tracker.engine import limits

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))

# The time zone of the GM whose request this is.
gms_zone: ContextVar[tzinfo | None] = ContextVar("gms_zone", default=None)


def searchable(text: str) -> str:
    """The text without case, accents or curly apostrophes."""
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES).casefold())
    if decomposed.isascii():
        return decomposed
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def new_id() -> str:
    """Random, so that it says nothing of how many came before."""
    return secrets.token_hex(6)


def slug_of(pk: int, created: datetime) -> str:
    """Names a record to players, where its key would count those that are kept from them."""
    return hashlib.blake2b(f"{pk} {created.timestamp()}".encode(), digest_size=6).hexdigest()


def zone_named(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (LookupError, ValueError, OSError):
        return None


def today() -> date:
    """Where the GM is, or else this machine. In UTC, an evening's play can be tomorrow."""
    return timezone.localdate(timezone=gms_zone.get() or settings.LOCAL_ZONE)


class Record(models.Model):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    search_name = models.TextField(editable=False)
    notes = models.TextField(blank=True)
    # Put away. One that a fight refers to cannot be deleted.
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_name = searchable(self.name)
        super().save(*args, **kwargs)
