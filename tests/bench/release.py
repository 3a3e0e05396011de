"""The first release and the present code, side by side on the same data. This machine's speed drifts, and a ratio does not."""

import atexit
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from tests.support.server import ROOT, Server

RELEASE = "53b40d6"
# This has it install PostgreSQL's library too.
EXTRAS = {"ROUNDKEEPER_TEST_DATABASE_URL": "postgres://"}
# Run by the release's own Python, on its own seeds.
SEEDING = """
import json, sys, django
django.setup()
from tests.bench import seeds
from django.db import connection
from tracker.services import install, seats
install.migrate()
if connection.vendor == "sqlite":
    seeds.open_data()
tables = []
for combatants, steps, on_a_map in json.loads(sys.argv[1]):
    campaign = seeds.campaign_of()
    encounter = seeds.fight_of(campaign, combatants, on_a_map=on_a_map)
    seeds.play_on(encounter, steps)
    heroes = campaign.characters.filter(kind="player")
    tokens = [seats.claim_seat(campaign, None, (), character=hero).token for hero in heroes]
    tables.append({"fight": f"/encounters/{encounter.pk}/", "campaign": campaign.pk, "tokens": tokens})
print(json.dumps(tables))
"""


def scratch_folder():
    folder = Path(tempfile.mkdtemp(prefix="roundkeeper-bench-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def checkout():
    """With its own libraries, at the versions that it pinned. BENCH_RELEASE names a folder to keep it in."""
    folder = Path(os.environ.get("BENCH_RELEASE") or scratch_folder())
    if not (folder / "manage.py").exists():
        folder.mkdir(exist_ok=True)
        files = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
    subprocess.run(
        [sys.executable, folder / "manage.py", "--help"], check=True, capture_output=True, env=os.environ | EXTRAS
    )
    return folder


def seeded(tables, **more):
    """A data folder as the release made it. Each table is its combatants, its steps so far, and whether it has a map."""
    data = scratch_folder()
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tracker.settings", "ROUNDKEEPER_DATA_DIR": str(data), **more}
    command = [checkout() / ".venv" / "bin" / "python", "-c", SEEDING, json.dumps(tables)]
    made = subprocess.run(command, cwd=checkout(), env=environment, check=True, stdout=subprocess.PIPE)
    return data, json.loads(made.stdout)


@contextmanager
def served(data, *flags, released=False, **environment):
    """On a copy of the data."""
    server = Server(shutil.copytree(data, scratch_folder() / "data"), *flags, **environment)
    server.is_released = released
    if released:
        server.program = (str(checkout() / "manage.py"),)
    else:
        # The upgrade would otherwise count towards the server's memory.
        server.manage("migrate")
    server.start()
    try:
        yield server
    finally:
        server.stop()
    assert not server.errors.read_text(), server.errors.read_text()[-2000:]


@contextmanager
def both(data):
    with ExitStack() as stack:
        yield [stack.enter_context(served(data, released=released)) for released in (True, False)]


def seat_cookie(server, table, number):
    suffix = hashlib.sha256(os.fsencode(server.data_dir)).hexdigest()[:8]
    return f"seat_{suffix}_{table['campaign']}", table["tokens"][number]


def compared(was, now, unit="ms", digits=0):
    """Each is a list of figures."""
    ratios = " / ".join(
        f"{new / old:.2f}×" if new / old > 0.01 else f"{new / old:.3f}×" for old, new in zip(was, now, strict=True)
    )
    old, new = (" / ".join(f"{figure:.{digits}f}" for figure in figures) for figures in (was, now))
    return f"{ratios}: {new} {unit} against {old}"
