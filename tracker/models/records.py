"""What every named record has."""

import unicodedata
from typing import Any

from django.db import models

from tracker.engine import limits

_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'"))


def searchable(text: str) -> str:
    """The text without case, accents or curly apostrophes."""
    decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES).casefold())
    return "".join(character for character in decomposed if not unicodedata.combining(character))


class Record(models.Model):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    search_name = models.TextField(editable=False)
    notes = models.TextField(blank=True)
    # Records are put away, never deleted, because fights refer to them.
    archived = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_name = searchable(self.name)
        super().save(*args, **kwargs)
