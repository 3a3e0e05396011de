"""Copies of the SQLite database. They go through SQLite's own backup, so they are whole even while a fight runs."""

import logging
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from tracker.services.writing import Rejected

logger = logging.getLogger(__name__)

# For each occasion: so many of the latest, and the last one of so many days.
AUTOMATIC_KEPT = 10
ON_POSTGRESQL = "This data is in PostgreSQL. Back it up with pg_dump, and restore it with pg_restore."
# The end of an automatic backup's name: the fight that it followed, and its place in line, since a clock can go back.
_MARKS = re.compile(r"(?:-e(?P<fight>\d+))?-n(?P<place>\d+)\.sqlite3$")

_background: ThreadPoolExecutor | None = None


def database_file() -> Path:
    if connection.vendor != "sqlite":
        raise Rejected(ON_POSTGRESQL)
    return Path(connection.settings_dict["NAME"])


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def dated(occasion: str) -> Path:
    folder().mkdir(exist_ok=True)
    return folder() / f"{occasion}-{datetime.now(settings.LOCAL_ZONE):%Y%m%d-%H%M%S-%f}.sqlite3"


def check_target(target: Path) -> None:
    source = database_file()
    if not source.exists():
        raise Rejected(f"There is no data in {source.parent} to back up.")
    if target.resolve().name.startswith(source.name) and target.resolve().parent == source.resolve().parent:
        raise Rejected("That is the live database. Name another file for the backup.")


def back_up(target: Path) -> None:
    check_target(target)
    _copy(database_file(), target)


def dump(target: Path) -> None:
    """PostgreSQL's own backup, before an upgrade."""
    (_, *arguments), environment = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    target.touch(mode=0o600)
    try:
        command = ["pg_dump", "--format=custom", "--no-password", f"--file={target}", *arguments]
        subprocess.run(command, env=os.environ | (environment or {}), check=True, capture_output=True, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        target.unlink()
        cause = (
            " ".join(error.stderr.split())
            if isinstance(error, subprocess.CalledProcessError)
            else "it is not installed"
        )
        raise Rejected(
            f"The database needs upgrading, and was left as it is, because pg_dump could not back it up first: {cause}. "
            "Put that right, or make a backup of your own and run “roundkeeper migrate”."
        ) from error


def temporary() -> IO[bytes]:
    """A backup that is gone once it is closed."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        back_up(made := Path(scratch, "backup"))
        # Windows cannot delete an ordinary file while it is open.
        copy = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115
        with made.open("rb") as source:
            shutil.copyfileobj(source, copy)
    copy.seek(0)
    return copy


def _copy(source: Path, target: Path) -> None:
    """The target appears whole and checked, or not at all."""
    partial = target.with_name(target.name + ".partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(source, timeout=10)) as live, closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA fullfsync=ON")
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


def is_backup(path: Path) -> bool:
    try:
        _require_ours(path)
    except Rejected:
        return False
    return True


def _require_ours(backup: Path) -> None:
    try:
        # By its path: SQLite refuses the URI of a file on a Windows share.
        with closing(sqlite3.connect(backup)) as database:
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


def after_fight(encounter_id: int | None = None) -> None:
    if _background:
        _background.submit(rotate, "fight", encounter_id)


def rotate(occasion: str, encounter_id: int | None = None) -> None:
    """Older ones go only once the new one is safe. A fight that ends again takes the place of its own earlier backup."""
    try:
        target = dated(occasion)
        for abandoned in target.parent.glob(f"{occasion}-*.partial*"):
            abandoned.unlink()
        older = sorted(target.parent.glob(f"{occasion}-*.sqlite3"), key=lambda path: (_mark(path, "place"), path.name))
        fight = f"-e{encounter_id}" if encounter_id else ""
        place = _mark(older[-1], "place") + 1 if older else 1
        back_up(target := target.with_stem(f"{target.stem}{fight}-n{place}"))
        line = [*(path for path in older if _mark(path, "fight") != encounter_id), target]
        last_of_day = {path.name.removeprefix(f"{occasion}-")[:8]: path for path in line}
        by_day = [path for path in line if path in last_of_day.values()]
        for old in set(older) - {*line[-AUTOMATIC_KEPT:], *by_day[-AUTOMATIC_KEPT:]}:
            old.unlink()
    except (Rejected, OSError) as error:
        logger.warning("The automatic backup failed. %s", error)


def _mark(backup: Path, which: str) -> int:
    marks = _MARKS.search(backup.name)
    return int((marks and marks[which]) or 0)
