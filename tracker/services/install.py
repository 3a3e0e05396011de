"""Getting a data folder ready to serve from. Every step is safe to repeat."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import filelock
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.crypto import salted_hmac

from tracker.models import User
from tracker.paths import ASSETS, stored_secret
from tracker.services import backups
from tracker.services.scratch import Rows, is_shared
from tracker.services.writing import Rejected, writing

# What PostgreSQL calls each server process's connection for notifications.
LISTENER = "roundkeeper-listener"
UPGRADE_SECONDS = 600


def gm_key() -> str:
    if settings.SHARED_KEY:
        return salted_hmac("gm-key", "", algorithm="sha256").hexdigest()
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
    # Of servers that start together, one upgrades and the rest wait.
    with Rows("upgrade").locked("", UPGRADE_SECONDS) if is_shared() else nullcontext():
        if _plan() and "django_migrations" in connection.introspection.table_names():
            _back_up()
        call_command("migrate", verbosity=0, interactive=False)


def _back_up() -> None:
    target = backups.dated("before-upgrade")
    if not is_shared():
        return backups.back_up(target)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE application_name = %s AND datname = current_database()", [LISTENER]
        )
        if cursor.fetchone():
            raise Rejected(
                "The database needs upgrading, and an older server is still using it. Stop every server first."
            )
    return backups.dump(target.with_suffix(".dump"))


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
