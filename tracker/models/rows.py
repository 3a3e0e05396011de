"""Records from written-out SQL, for the few queries that every step of a fight makes.

The ORM takes ten times as long to put such a query together as the database takes to answer it.
"""

from collections.abc import Sequence
from datetime import UTC
from functools import cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models

M = TypeVar("M", bound=models.Model)


def select(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def execute(sql: str, *values: Any) -> int:
    """Gives how many rows it wrote."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return int(cursor.rowcount)


class Columns(Generic[M]):
    """Every column of a model's table. In a query's text, it stands for the list of them."""

    def __init__(self, model: type[M]) -> None:
        self.model, self.fields = model, model._meta.concrete_fields
        self._names = [field.attname for field in self.fields]
        self._documents: list[tuple[int, Any]] = [
            (n, each) for n, each in enumerate(self.fields) if isinstance(each, models.JSONField)
        ]
        self._times = [n for n, each in enumerate(self.fields) if isinstance(each, models.DateTimeField)]
        self._listed = ", ".join(f'{model._meta.db_table}."{field.column}"' for field in self.fields)

    def __str__(self) -> str:
        return self._listed

    def record(self, row: Sequence[Any]) -> M:
        """From the start of the row."""
        values = list(row[: len(self.fields)])
        for n, field in self._documents:
            values[n] = field.from_db_value(values[n], None, connection)
        for n in self._times:
            # SQLite keeps no zone.
            values[n] = values[n] and values[n].replace(tzinfo=values[n].tzinfo or UTC)
        return self.model.from_db(DEFAULT_DB_ALIAS, self._names, values)


@cache
def columns(model: type[M]) -> Columns[M]:
    return Columns(model)


def records(row: Sequence[Any], *kinds: type[models.Model]) -> list[Any]:
    """Those of a join, in turn. One that an outer join did not find is None."""
    found = []
    for each in map(columns, kinds):
        found.append(None if row[0] is None else each.record(row))
        row = row[len(each.fields) :]
    return found
