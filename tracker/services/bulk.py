"""Writing thousands of rows. `bulk_create` would prepare each value under the lock, which is most of its time."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Max

from tracker.models import Character
from tracker.services.staging import batches

Carried = Character.weapons.through
# SQLite may take no more in a statement.
MOST_VALUES = 999


class Records:
    """Rows of one kind and one campaign, made ready before the lock is taken. A new one has no key."""

    def __init__(self, model: Any, records: Iterable[Any]) -> None:
        self.model, self.new, self.new_rows, self.old_rows = model, list[Any](), list[Any](), list[Any]()
        self.fields = [field for field in model._meta.concrete_fields if not field.primary_key]
        database = connections[DEFAULT_DB_ALIAS]
        for record in records:
            row = [field.get_db_prep_save(getattr(record, field.attname), database) for field in self.fields]
            if record.pk:
                self.old_rows.append([record.pk, *row])
            else:
                self.new.append(record)
                self.new_rows.append(row)

    def save(self, *changed: str) -> None:
        """Gives the new ones their keys. Of the others, only these columns are written."""
        columns = [field.column for field in self.fields]
        updates = ", ".join(f'"{column}" = excluded."{column}"' for column in changed)
        _insert(self.model, ["id", *columns], self.old_rows, f"ON CONFLICT (id) DO UPDATE SET {updates}")
        if self.new:
            last = self.model.objects.aggregate(last=Max("pk", default=0))["last"]
            _insert(self.model, columns, self.new_rows)
            added = self.model.objects.filter(campaign=self.new[0].campaign_id, pk__gt=last).order_by("pk")
            for record, pk in zip(self.new, added.values_list("pk", flat=True), strict=True):
                record.pk = pk


def add_carried(pairs: Sequence[tuple[int, int]]) -> None:
    """Each is a character's key and a weapon profile's."""
    _insert(Carried, ["character_id", "weaponprofile_id"], pairs)


def _insert(model: Any, columns: list[str], rows: Sequence[Sequence[Any]], ending: str = "") -> None:
    names, marks = ", ".join(f'"{column}"' for column in columns), f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for batch in batches(rows, MOST_VALUES // len(columns)):
            cursor.execute(
                f'INSERT INTO "{model._meta.db_table}" ({names}) VALUES {", ".join([marks] * len(batch))} {ending}',
                [value for row in batch for value in row],
            )
