"""Copies of the SQLite database. They go through SQLite's own backup, so they are whole even while a fight runs."""

import logging
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tracker.services.writing import Rejected

logger = logging.getLogger(__name__)

# For each occasion.
AUTOMATIC_KEPT = 10
ON_POSTGRESQL = "This data is in PostgreSQL. Back it up with pg_dump, and restore it with pg_restore."

_background: ThreadPoolExecutor | None = None


def database_file() -> Path:
    if connection.vendor != "sqlite":
        raise Rejected(ON_POSTGRESQL)
    return Path(connection.settings_dict["NAME"])


def dated(occasion: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{datetime.now(settings.LOCAL_ZONE):%Y%m%d-%H%M%S-%f}.sqlite3"


def back_up(target: Path) -> None:
    source = database_file()
    if not source.exists():
        raise Rejected(f"There is no data in {source.parent} to back up.")
    if target.resolve().name.startswith(source.name) and target.resolve().parent == source.resolve().parent:
        raise Rejected("That is the live database. Name another file for the backup.")
    _copy(source, target)


def _copy(source: Path, target: Path) -> None:
    """The target appears whole and checked, or not at all."""
    partial = target.with_name(target.name + ".partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(source, timeout=10)) as live, closing(sqlite3.connect(partial)) as copy:
            live.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            if (verdict := copy.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"it is damaged ({verdict})")
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        if partial.is_file():
            partial.unlink()
        raise Rejected(f"Cannot copy {source} to {target}: {getattr(error, 'strerror', error)}.") from error


def restore(backup: Path) -> Path | None:
    """The caller holds the server's lock. Returns where the data that it replaced has gone."""
    live = database_file()
    if not backup.is_file():
        raise Rejected(f"There is no file {backup}.")
    _require_ours(backup)
    incoming = live.with_name("restoring.sqlite3")
    _copy(backup, incoming)
    connection.close()
    sidecars = [live.with_name(live.name + suffix) for suffix in ("-wal", "-shm")]
    replaced = dated("before-restore") if live.exists() else None
    if replaced:
        try:
            _copy(live, replaced)
        except Rejected:
            # Damaged, which is the usual reason to restore. Its bytes are kept all the same.
            for path in filter(Path.exists, (live, *sidecars)):
                shutil.copyfile(path, replaced.with_name(replaced.name + path.name.removeprefix(live.name)))
    for path in sidecars:
        path.unlink(missing_ok=True)
    incoming.replace(live)
    return replaced


def _require_ours(backup: Path) -> None:
    try:
        with closing(sqlite3.connect(backup.resolve().as_uri() + "?mode=ro", uri=True)) as database:
            applied = set(database.execute("SELECT app, name FROM django_migrations WHERE app = 'tracker'"))
    except sqlite3.Error as error:
        raise Rejected(f"{backup} is not a Roundkeeper backup, or it is damaged: {error}.") from error
    if not applied:
        raise Rejected(f"{backup} is not a Roundkeeper backup.")
    if not applied <= set(MigrationLoader(None).disk_migrations):
        raise Rejected(f"{backup} was saved by a newer Roundkeeper. Update Roundkeeper to restore it.")


def start_automatic() -> None:
    global _background
    if connection.vendor == "sqlite":
        _background = ThreadPoolExecutor(max_workers=1, thread_name_prefix="backup")
        _background.submit(rotate, "start")


def after_fight() -> None:
    if _background:
        _background.submit(rotate, "fight")


def rotate(occasion: str) -> None:
    """Older ones go only once the new one is safe."""
    try:
        target = dated(occasion)
        for abandoned in target.parent.glob(f"{occasion}-*.partial*"):
            abandoned.unlink()
        back_up(target)
        for old in sorted(target.parent.glob(f"{occasion}-*.sqlite3"))[:-AUTOMATIC_KEPT]:
            old.unlink()
    except (Rejected, OSError) as error:
        logger.warning("The automatic backup failed. %s", error)
