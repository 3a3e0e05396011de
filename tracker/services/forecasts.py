"""Starting, watching and cancelling a fight's forecast. Its state is in the scratch store, so any server can do each."""

import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import connection

from tracker import forecast_worker as worker
from tracker.analysis.forecast import Counts
from tracker.engine.commands.roster import Refresh
from tracker.engine.documents import Unreadable
from tracker.engine.state import AnyFight
from tracker.engine.step import Done, step
from tracker.models import Encounter
from tracker.models.records import new_id
from tracker.rulesets.base.rules import Ruleset
from tracker.services.actions import filled_in
from tracker.services.scratch import is_shared, scratch
from tracker.services.writing import Rejected

KIND = "forecasts"
KEPT_SECONDS = 7 * 24 * 60 * 60
MOST_AT_ONCE = 4
# A worker that has said nothing for this long has been killed.
SILENT_SECONDS = 30


@dataclass(frozen=True)
class Progress:
    job: worker.Job
    counts: list[Counts]
    running: bool


def forget_all() -> None:
    """Apart from those that another server may be showing."""
    scratch(KIND).forget(KEPT_SECONDS if is_shared() else 0)


def start(encounter: Encounter, situation: Iterable[str]) -> None:
    rules, fight = encounter.campaign.game.rules, encounter.read_fight()
    if fight.phase == "ended":
        raise Rejected(f"This {rules.nouns.fight} is over, so there is nothing to forecast.")
    if len({c.side for c in fight.combatants if c.takes_turns}) < 2:
        raise Rejected(f"A forecast needs {rules.nouns.combatants} on two sides, apart from the reserves.")
    if fight.phase == "preparing":
        # Starting it would take the sheets and wounds as they stand now.
        fresh = step(rules, fight, filled_in(encounter, Refresh()), {})
        fight = fresh.state if isinstance(fresh, Done) else fight
    launch(str(encounter.pk), rules, fight, situation, encounter.latest.uid)


def launch(name: str, rules: Ruleset[Any, Any], fight: AnyFight, situation: Iterable[str], head: str) -> None:
    """It takes the place of the last one of that name."""
    store = scratch(KIND)
    store.delete(*store.ages(f"{name}-"))
    store.forget(KEPT_SECONDS)
    if len(_running(store.ages())) >= MOST_AT_ONCE:
        raise Rejected("Several forecasts are running already. Try again in a few seconds.")
    key = f"{name}-{new_id()}"
    job = worker.Job(game=rules.key, fight=rules.fight_format.dump(fight), situation=tuple(situation), head=head)
    store.put(f"{key}.{worker.RUNNING}")
    store.put(f"{key}.job", worker.JOB.pack(job))
    folder = Path(tempfile.mkdtemp(prefix="roundkeeper-forecast-"))
    (folder / worker.RUNNING).touch()
    (folder / "job").write_bytes(worker.JOB.pack(job))
    process = subprocess.Popen(
        [sys.executable, "-m", worker.__name__, str(folder)],
        cwd=Path(worker.__file__).parent.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    threading.Thread(target=_look_after, args=(process, folder, key), daemon=True).start()


def _look_after(process: "subprocess.Popen[bytes]", folder: Path, key: str) -> None:
    """The worker has no database. This passes its figures on, and stops it when it has been cancelled."""
    store, is_done = scratch(KIND), False
    try:
        while not is_done:
            with suppress(subprocess.TimeoutExpired):
                process.wait(worker.REPORT_SECONDS / 2)
            is_done = process.returncode is not None
            if not store.touch(f"{key}.{worker.RUNNING}"):
                return
            with suppress(OSError):
                store.put(f"{key}.progress", (folder / "progress").read_bytes())
        store.delete(f"{key}.{worker.RUNNING}")
    finally:
        process.kill()
        process.wait()
        shutil.rmtree(folder, ignore_errors=True)
        connection.close()


def _running(ages: dict[str, float]) -> list[str]:
    return [name for name, age in ages.items() if name.endswith(worker.RUNNING) and age < SILENT_SECONDS]


def _stored(of: Encounter | str) -> dict[str, float]:
    return scratch(KIND).ages(f"{of.pk if isinstance(of, Encounter) else of}-")


def cancel(encounter: Encounter | str) -> None:
    """A fight's, or the one that was launched under a name. The figures so far stay."""
    scratch(KIND).delete(*_running(_stored(encounter)))


def progress(encounter: Encounter | str) -> Progress | None:
    store, ages = scratch(KIND), _stored(encounter)
    for key in (name.removesuffix(".job") for name in ages if name.endswith(".job")):
        job, figures = store.get(f"{key}.job"), store.get(f"{key}.progress")
        with suppress(Unreadable):
            counts = worker.PROGRESS.unpack(figures) if figures else []
            return Progress(worker.JOB.unpack(job or b""), counts, f"{key}.{worker.RUNNING}" in _running(ages))
    return None
