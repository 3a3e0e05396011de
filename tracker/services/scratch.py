"""Short-lived things that any server process may need, such as an upload between its preview and its import.

On PostgreSQL they are rows, so that servers on several machines share them. On SQLite they are files in the data folder,
which wait for no write lock and stay out of backups.
"""

import os
import shutil
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from tracker.models.records import new_id


class Busy(Exception):
    """Another thread, process or server has the lock."""


class Scratch(ABC):
    def __init__(self, kind: str) -> None:
        self.kind = kind

    @abstractmethod
    def put(self, name: str, content: bytes = b"") -> None: ...

    @abstractmethod
    def get(self, name: str) -> bytes | None: ...

    @abstractmethod
    def touch(self, name: str) -> bool:
        """Makes it new again. Says whether it was still there."""

    @abstractmethod
    def delete(self, *names: str) -> None: ...

    @abstractmethod
    def ages(self, prefix: str = "") -> dict[str, float]:
        """In seconds, by name."""

    @abstractmethod
    def locked(self, name: str, seconds: float = 0) -> AbstractContextManager[None]:
        """Raises Busy after so long. A crash leaves nothing locked."""

    def forget(self, older_than: float, keep: int | None = None) -> None:
        """And all but the `keep` newest."""
        ages = self.ages()
        newest_first = sorted(ages, key=ages.__getitem__)
        self.delete(*(name for n, name in enumerate(newest_first) if ages[name] >= older_than or n >= (keep or n + 1)))


class Files(Scratch):
    def _path(self, name: str) -> Path:
        folder = Path(settings.DATA_DIR, self.kind)
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder / name

    def put(self, name: str, content: bytes = b"") -> None:
        partial = self._path(f".{new_id()}")
        partial.write_bytes(content)
        try:
            partial.replace(self._path(name))
        except PermissionError:
            # Windows refuses while the old one is being read.
            self._path(name).write_bytes(content)
            partial.unlink()

    def get(self, name: str) -> bytes | None:
        try:
            return self._path(name).read_bytes()
        except OSError:
            return None

    def touch(self, name: str) -> bool:
        try:
            os.utime(self._path(name))
        except FileNotFoundError:
            return False
        return True

    def delete(self, *names: str) -> None:
        for path in map(self._path, names):
            # The first release kept some of these as folders.
            shutil.rmtree(path, ignore_errors=True)
            with suppress(OSError):
                path.unlink()

    def ages(self, prefix: str = "") -> dict[str, float]:
        ages = {}
        for path in self._path("").glob(f"{prefix}*"):
            with suppress(FileNotFoundError):
                ages[path.name] = max(time.time() - path.stat().st_mtime, 0)
        return ages

    @contextmanager
    def locked(self, name: str, seconds: float = 0) -> Iterator[None]:
        lock = filelock.FileLock(self._path(f"{name}.lock"), timeout=seconds)
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise Busy from error
        try:
            yield
        finally:
            lock.release()


class Rows(Scratch):
    def __init__(self, kind: str, link: Any = connection) -> None:
        """`link` is a connection of its own, for what has to be seen while the usual one is in a transaction."""
        super().__init__(kind)
        self.link = link

    def _run(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with self.link.cursor() as cursor:
            cursor.execute(sql, [self.kind, *values])
            return list(cursor.fetchall()) if cursor.description else []

    def put(self, name: str, content: bytes = b"") -> None:
        self._run(
            "INSERT INTO tracker_scratch (kind, name, content, written) VALUES (%s, %s, %s, clock_timestamp()) "
            "ON CONFLICT (kind, name) DO UPDATE SET content = excluded.content, written = excluded.written",
            name,
            content,
        )

    def get(self, name: str) -> bytes | None:
        rows = self._run("SELECT content FROM tracker_scratch WHERE kind = %s AND name = %s", name)
        return bytes(rows[0][0]) if rows else None

    def touch(self, name: str) -> bool:
        sql = "UPDATE tracker_scratch SET written = clock_timestamp() WHERE kind = %s AND name = %s RETURNING id"
        return bool(self._run(sql, name))

    def delete(self, *names: str) -> None:
        if names:
            self._run("DELETE FROM tracker_scratch WHERE kind = %s AND name = ANY(%s)", list(names))

    def ages(self, prefix: str = "") -> dict[str, float]:
        age = "extract(epoch FROM clock_timestamp() - written)::float"
        return dict(
            self._run(f"SELECT name, {age} FROM tracker_scratch WHERE kind = %s AND starts_with(name, %s)", prefix)
        )

    @contextmanager
    def locked(self, name: str, seconds: float = 0) -> Iterator[None]:
        # A key in two parts, which PostgreSQL keeps apart from the campaigns' own.
        key, deadline = zlib.crc32(name.encode()) >> 1, time.monotonic() + seconds
        while not self._run("SELECT pg_try_advisory_lock(hashtext(%s), %s::int)", key)[0][0]:
            if time.monotonic() >= deadline:
                raise Busy
            time.sleep(0.02)
        try:
            yield
        finally:
            # If the connection has gone, so has the lock.
            with suppress(DatabaseError, InterfaceError):
                self._run("SELECT pg_advisory_unlock(hashtext(%s), %s::int)", key)


def is_shared() -> bool:
    return connection.vendor == "postgresql"


def scratch(kind: str) -> Scratch:
    return Rows(kind) if is_shared() else Files(kind)
