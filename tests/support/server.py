"""The real server, in a process of its own. Django's test server cannot stream."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Phones use plain http under a name that is not localhost, where browsers withhold some features.
PHONE_HOST = "table.test"
DATABASE = "roundkeeper.sqlite3"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@cache
def started_once():
    """A data folder after its first start, which takes several times as long as any later one."""
    folder = Path(tempfile.mkdtemp(prefix="roundkeeper-tests-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    Server(folder).start(afresh=True).stop()
    return folder


class Server:
    program = (str(ROOT / "manage.py"),)

    def __init__(self, data_dir, *flags, **environment):
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.environment, self.flags = {**inherited, "ROUNDKEEPER_HOSTS": PHONE_HOST, **environment}, flags
        self.data_dir = Path(data_dir)
        self.data_dir.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.errors = self.data_dir / "stderr.txt"
        self.process = None

    def command(self, port=None):
        flags = ["--host", "127.0.0.1", "--port", str(port or self.port), "--data-dir", str(self.data_dir)]
        return [sys.executable, *self.program, "serve", "--no-browser", *flags, *self.flags]

    def manage(self, *arguments):
        """Runs another command on the same data."""
        command = [sys.executable, str(ROOT / "manage.py"), *map(str, arguments), "--data-dir", str(self.data_dir)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=self.environment, timeout=120)

    def _skip_the_first_start(self):
        if not (self.data_dir / "static").exists():
            shutil.copytree(started_once() / "static", self.data_dir / "static")
        if not (self.data_dir / DATABASE).exists() and "DATABASE_URL" not in self.environment:
            for file in started_once().glob(f"{DATABASE}*"):
                shutil.copy(file, self.data_dir)

    def start(self, *, afresh=False):
        if not afresh and self.program == Server.program:
            self._skip_the_first_start()
        with self.errors.open("a") as errors:
            self.process = subprocess.Popen(
                self.command(), stdout=subprocess.PIPE, stderr=errors, encoding="utf-8", env=self.environment
            )
        for line in self.process.stdout:
            if line.startswith("GM link: "):
                self.gm_link = line.removeprefix("GM link: ").strip()
            if line.startswith(("GM link: ", "Serving ")):
                return self
        raise AssertionError(f"The server did not start:\n{self.errors.read_text()}")

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        try:
            return self.process.wait(timeout=20)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self):
        self.stop()
        self.start()
