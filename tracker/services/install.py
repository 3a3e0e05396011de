"""Getting a data folder ready to serve from. Every step is safe to repeat."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from tracker.models import User
from tracker.paths import ASSETS, stored_secret
from tracker.services import backups
from tracker.services.writing import Rejected, writing


def gm_key() -> str:
    return stored_secret(settings.DATA_DIR / "gm-key")


def laptop_gm() -> User:
    with writing():
        return User.objects.get_or_create(username="gm", defaults={"password": "!"})[0]


@contextmanager
def sole_use() -> Iterator[None]:
    """Keeps a second server, or a restore, off this data folder."""
    lock = filelock.FileLock(settings.DATA_DIR / "server.lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise Rejected(f"Roundkeeper is already running on the data in {settings.DATA_DIR}. Stop it first.") from error
    try:
        yield
    finally:
        lock.release()


def open_data() -> None:
    """For a command that may run beside the server. It upgrades the data only if nothing else is using it."""
    if _plan():
        with sole_use():
            migrate()


def _plan() -> list[Any]:
    executor = MigrationExecutor(connection)
    known, applied = executor.loader.graph.nodes, executor.loader.applied_migrations
    if any(app == "tracker" and (app, name) not in known for app, name in applied):
        raise Rejected("This data was saved by a newer Roundkeeper. Update Roundkeeper to open it.")
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    if not _plan():
        return
    if connection.vendor == "sqlite" and "django_migrations" in connection.introspection.table_names():
        backups.back_up(backups.dated("before-upgrade"))
    call_command("migrate", verbosity=0, interactive=False)


def collect_static() -> None:
    source = ASSETS / "static"
    # A new version of the code may join the same files in a new way.
    digest = hashlib.sha256((Path(__file__).parent.parent / "web" / "storage.py").read_bytes())
    for path in sorted(source.rglob("*")):
        if path.is_file():
            digest.update(path.relative_to(source).as_posix().encode() + path.read_bytes())
    stamp = settings.DATA_DIR / "static.stamp"
    collected = (Path(settings.STATIC_ROOT) / "staticfiles.json").exists()
    if not (collected and stamp.exists() and stamp.read_text() == digest.hexdigest()):
        call_command("collectstatic", verbosity=0, interactive=False, clear=True)
        stamp.write_text(digest.hexdigest())
