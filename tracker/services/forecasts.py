"""Starting, watching and cancelling a fight's forecast. Its state is in files, so any server process can do each."""

import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings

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
from tracker.services.writing import Rejected

MOST_AT_ONCE = 4
# A worker that has said nothing for this long has been killed.
SILENT_SECONDS = 30


@dataclass(frozen=True)
class Progress:
    job: worker.Job
    counts: list[Counts]
    running: bool


def _root() -> Path:
    root: Path = settings.DATA_DIR / "forecasts"
    return root


def _is_running(folder: Path) -> bool:
    try:
        return (folder / worker.RUNNING).stat().st_mtime > time.time() - SILENT_SECONDS
    except FileNotFoundError:
        return False


def forget_all() -> None:
    shutil.rmtree(_root(), ignore_errors=True)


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
    for earlier in _folders(name):
        shutil.rmtree(earlier, ignore_errors=True)
    if sum(map(_is_running, _root().glob("*"))) >= MOST_AT_ONCE:
        raise Rejected("Several forecasts are running already. Try again in a few seconds.")
    folder = _root() / f"{name}-{new_id()}"
    folder.mkdir(parents=True)
    job = worker.Job(game=rules.key, fight=rules.fight_format.dump(fight), situation=tuple(situation), head=head)
    (folder / worker.RUNNING).touch()
    (folder / "job").write_bytes(worker.JOB.pack(job))
    process = subprocess.Popen(
        [sys.executable, "-m", worker.__name__, str(folder)],
        cwd=Path(worker.__file__).parent.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    threading.Thread(target=process.wait, daemon=True).start()


def _folders(of: Encounter | str) -> Iterator[Path]:
    return _root().glob(f"{of.pk if isinstance(of, Encounter) else of}-*")


def cancel(encounter: Encounter | str) -> None:
    """A fight's, or the one that was launched under a name. The figures so far stay."""
    for folder in _folders(encounter):
        (folder / worker.RUNNING).unlink(missing_ok=True)


def progress(encounter: Encounter | str) -> Progress | None:
    for folder in _folders(encounter):
        running, figures = _is_running(folder), folder / "progress"
        try:
            counts = worker.PROGRESS.unpack(figures.read_bytes()) if figures.exists() else []
            return Progress(worker.JOB.unpack((folder / "job").read_bytes()), counts, running)
        except (OSError, Unreadable):
            continue
    return None
