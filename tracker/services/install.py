"""Getting a data folder ready to serve from. Every step is safe to repeat."""

import hashlib
import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from tracker.models import User
from tracker.paths import ASSETS, stored_secret
from tracker.services.writing import Rejected, writing


def gm_key() -> str:
    return stored_secret(settings.DATA_DIR / "gm-key")


def laptop_gm() -> User:
    with writing():
        return User.objects.get_or_create(username="gm", defaults={"password": "!"})[0]


def migrate() -> None:
    executor = MigrationExecutor(connection)
    known, applied = executor.loader.graph.nodes, executor.loader.applied_migrations
    if any(app == "tracker" and (app, name) not in known for app, name in applied):
        raise Rejected("This data was saved by a newer Roundkeeper. Update Roundkeeper to open it.")
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if applied:
        _back_up(settings.DATA_DIR / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
    call_command("migrate", verbosity=0, interactive=False)


def _back_up(target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    connection.ensure_connection()
    with closing(sqlite3.connect(target)) as copy:
        connection.connection.backup(copy)


def collect_static() -> None:
    source = ASSETS / "static"
    digest = hashlib.sha256()
    for path in sorted(source.rglob("*")):
        if path.is_file():
            digest.update(path.relative_to(source).as_posix().encode() + path.read_bytes())
    stamp = settings.DATA_DIR / "static.stamp"
    collected = (Path(settings.STATIC_ROOT) / "staticfiles.json").exists()
    if not (collected and stamp.exists() and stamp.read_text() == digest.hexdigest()):
        call_command("collectstatic", verbosity=0, interactive=False, clear=True)
        stamp.write_text(digest.hexdigest())
