"""Queries that run on every command. Django takes ten times as long to build one of them as SQLite does to answer it.

Each is compiled once and run with other keys. This leans on the compiler of Django 5.2, which is not a public interface.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet, query

M = TypeVar("M", bound=Model)
Build = Callable[..., QuerySet[Any, Any]]

# Stand in for the arguments while the query is compiled.
_PLACEHOLDERS = {int: (900_000_001, 900_000_002), str: ("first placeholder", "second placeholder")}
_LARGEST_KEY = 2**63 - 1


class _Compiled:
    def __init__(self, build: Build, kinds: tuple[type, ...]) -> None:
        self.placeholders = [_PLACEHOLDERS[kind][position] for position, kind in enumerate(kinds)]
        self.compiler: Any = build(*self.placeholders).query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        self.converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])

    def rows(self, *keys: int | str) -> list[tuple[Any, ...]]:
        if any(isinstance(key, int) and key > _LARGEST_KEY for key in keys):
            return []
        given = dict(zip(self.placeholders, keys, strict=True))
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [given.get(each, each) for each in self.parameters])
            return list(map(tuple, self.compiler.apply_converters(cursor.fetchall(), self.converters)))


_compiled = cache(_Compiled)


def prepared(build: Build) -> Callable[..., list[tuple[Any, ...]]]:
    """For a function of one or two keys that returns a `values_list`. Calling the result gives the rows."""
    return lambda *keys: _compiled(build, tuple(map(type, keys))).rows(*keys)


def prepared_record(build: Callable[[int], QuerySet[M]]) -> Callable[[int], M]:
    """For a function of a key that returns a query for one record, with its `select_related`."""

    def get(key: int) -> M:
        compiled = _compiled(build, (int,))
        shape, columns = compiled.compiler.klass_info, compiled.compiler.select
        for row in compiled.rows(key):
            names = [columns[position][0].target.attname for position in shape["select_fields"]]
            record: M = shape["model"].from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
            for related in query.get_related_populators(shape, columns, DEFAULT_DB_ALIAS):  # type: ignore[attr-defined]
                related.populate(row, record)
            return record
        raise shape["model"].DoesNotExist

    return get
