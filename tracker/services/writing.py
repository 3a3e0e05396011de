"""The transaction that every service writes in, and word of its commit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction

# Threads queue here, which is fairer and quicker than SQLite's sleeping retries.
_write_lock = threading.RLock()

# Each is called with a campaign's id after a change to it is safely stored.
listeners: list[Callable[[int], None]] = []


class Rejected(Exception):
    """A write was refused and nothing changed. The message is for the user."""

    def __init__(self, reason: str, *, bendable: bool = False) -> None:
        super().__init__(reason)
        self.bendable = bendable


@contextmanager
def writing(campaign_id: int | None = None, *, announce: bool = True) -> Iterator[None]:
    with _write_lock, transaction.atomic():
        yield
        if campaign_id is not None and announce:
            transaction.on_commit(lambda: _announce(campaign_id))


@contextmanager
def reading() -> Iterator[None]:
    """One unchanging view of the database for a long read. It holds up no writer."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        # Django's own transactions take SQLite's write lock at once.
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _announce(campaign_id: int) -> None:
    for listener in listeners:
        listener(campaign_id)
