"""Queries that run on every command. Django takes ten times as long to build one of them as SQLite does to answer it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

# Stand in for the arguments while the query is compiled.
_PLACEHOLDERS = (900_000_001, 900_000_002)
_LARGEST_KEY = 2**63 - 1


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[tuple[Any, ...]]]:
    """For a function of keys that returns a `values_list` of numbers and text. Calling the result gives the rows."""

    @cache
    def compiled(arguments: int) -> tuple[str, tuple[Any, ...]]:
        return build(*_PLACEHOLDERS[:arguments]).query.sql_with_params()

    def run(*keys: int) -> list[tuple[Any, ...]]:
        if max(keys) > _LARGEST_KEY:
            return []
        sql, parameters = compiled(len(keys))
        given = dict(zip(_PLACEHOLDERS, keys, strict=False))
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(each, each) for each in parameters])
            return list(cursor.fetchall())

    return run
