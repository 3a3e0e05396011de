"""The transaction that every service writes in, and word of its commit."""

import os
import secrets
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from typing import Self

from django.db import connection, transaction

# The PostgreSQL channel on which server processes hear of each other's changes.
CHANNEL = "roundkeeper"

# Threads queue here, which is fairer and quicker than SQLite's sleeping retries.
_write_lock = threading.RLock()

# Each is called with a campaign's id after a change to it is safely stored.
listeners: list[Callable[[int], None]] = []


_server = secrets.token_hex(6)


def this_process() -> str:
    """Two machines can have the same process id."""
    return f"{_server}.{os.getpid()}"


class Changed(int):
    """A campaign's id, for a listener. One that knows of `topics` can do less."""

    topics: frozenset[str] | None

    def __new__(cls, campaign_id: int, topics: Collection[str] | None) -> Self:
        changed = super().__new__(cls, campaign_id)
        changed.topics = frozenset(topics) if topics else None
        return changed


class Rejected(Exception):
    """A write was refused and nothing changed. The message is for the user."""

    def __init__(self, reason: str, *, bendable: bool = False) -> None:
        super().__init__(reason)
        self.bendable = bendable


@contextmanager
def writing(campaign_id: int | None = None, *, announce: bool = True) -> Iterator[None]:
    """Writers take turns: all of them on SQLite, and those of one campaign on PostgreSQL."""
    shared = connection.vendor == "postgresql"
    with nullcontext() if shared else _write_lock, transaction.atomic():
        if shared and campaign_id is not None:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [campaign_id])
        yield
        if campaign_id is not None and announce:
            tell_screens(campaign_id)


def tell_screens(campaign_id: int, topics: Collection[str] | None = None) -> None:
    """At the commit of the write that this is in. With no topics, every screen of the campaign is drawn again."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # PostgreSQL sends it at the commit, or never.
            words = ["changed", this_process(), str(campaign_id), *(topics or ())]
            cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, " ".join(words)])
    transaction.on_commit(lambda: _announce(Changed(campaign_id, topics)))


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
