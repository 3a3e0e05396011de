"""What Windows, macOS and a locked-down folder would do to the server, acted out on this machine."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import ExitStack, closing

import pytest
from django.db import connection
from packaging.requirements import Requirement

from tests.support.server import ROOT, Server
from tests.support.wire import Visitor, eventually, gm_of

WINDOWS = """
import asyncio, selectors, types, uvicorn.loops.asyncio, django, os

class Proactor(asyncio.SelectorEventLoop):
    def _accept_connection(self, factory, listener, *others):
        self._stop_serving(listener)

class Select(selectors.SelectSelector):
    def select(self, timeout=None):
        if len(self.get_map()) > 32:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)

asyncio.ProactorEventLoop, selectors.DefaultSelector = Proactor, Select
uvicorn.loops.asyncio.sys = types.SimpleNamespace(platform="win32")
os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
django.setup()
from tracker.live import server
server.MOST_CONNECTIONS = 20
"""
LAPTOP = """
import contextlib, django, os, pathlib, types, webbrowser

def note(name, text):
    pathlib.Path(os.environ["ROUNDKEEPER_DATA_DIR"], name).write_text(text)

@contextlib.contextmanager
def running(**options):
    note("sleep", "held off")
    yield types.SimpleNamespace(active=True)
    note("sleep", "allowed")

sys.modules["wakepy"] = types.SimpleNamespace(keep=types.SimpleNamespace(running=running))
webbrowser.open = lambda link: note("browser", os.environ.get("TZ", "none"))
sys.argv.remove("--no-browser")
os.environ["DJANGO_SETTINGS_MODULE"] = "tracker.settings"
django.setup()
from tracker.live import awake, network
awake.CHECK_SECONDS, network.is_open_to_phones = 0.05, lambda: True
network.served_addresses = lambda: [network.Address("192.168.1.20", "wlan0")]
"""


@pytest.fixture
def start(tmp_path):
    """Starts the server after some lines that stand in for another computer."""
    with ExitStack() as stack:

        def after(lines, **environment):
            server = Server(tmp_path, ROUNDKEEPER_DATA_DIR=str(tmp_path), **environment)
            script = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{lines}\nfrom tracker.cli import main; main()"
            server.program = ("-c", script)
            stack.callback(server.start().stop)
            return server

        yield after


def test_a_checkout_with_windows_line_ends_starts_and_serves_a_phone(start, tmp_path):
    checkout = tmp_path / "checkout"
    for folder in ("tracker", "templates", "static"):
        shutil.copytree(ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for path in checkout.rglob("*"):
        # Git takes a file with a NUL in it for binary, and leaves it alone.
        if path.is_file() and b"\0" not in (content := path.read_bytes()):
            path.write_bytes(content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    server = start(f"sys.path.insert(0, {str(checkout)!r})")
    assert b"\r\n" in (tmp_path / "static" / "js" / "seat.js").read_bytes()
    gm, phone = gm_of(server), Visitor(server.port)
    page = phone.get(phone.submit(gm.player_link(gm.campaign_of(gm.sample("beyond"))), watch="1").path).text
    assert "Turn order" in page
    assert {phone.get(path).status for path in re.findall(r'"(/static/[^"#]+)', page)} == {200}


def test_git_is_told_to_give_every_checkout_the_same_line_ends():
    assert "* text=auto eol=lf" in (ROOT / ".gitattributes").read_text(encoding="utf-8").splitlines()


def test_on_windows_neither_a_dropped_phone_nor_too_many_stop_the_server(start):
    server = start(WINDOWS)
    socket.create_connection(("127.0.0.1", server.port)).close()
    assert Visitor(server.port).get("/health/").status == 200
    with ExitStack() as stack:
        crowd = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30)) for _ in range(40)]
        assert crowd[-1].recv(1) == b""
        for each in crowd[:10]:
            each.sendall(b"GET /health/ HTTP/1.0\r\n\r\n")
            assert b" 200 " in each.makefile("rb").read()
        assert Visitor(server.port).get("/health/").status == 200
    assert server.errors.read_text() == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to a single process")
def test_a_laptop_keeps_its_time_zone_for_the_browser_and_stays_awake_for_a_phone(start, tmp_path):
    server = start(LAPTOP, TZ="CET-1CEST")
    assert "Closing its lid stops the game" in server.process.stdout.readline() + server.process.stdout.readline()
    assert eventually(lambda: (tmp_path / "browser").exists() and (tmp_path / "browser").read_text()) == "CET-1CEST"
    gm, phone = gm_of(server), Visitor(server.port)
    boards = phone.boards(phone.submit(gm.player_link(gm.campaign_of(gm.sample("beyond"))), watch="1").path)
    assert not (tmp_path / "sleep").exists()
    next(boards)
    eventually((tmp_path / "sleep").exists)
    assert (server.stop(), (tmp_path / "sleep").read_text()) == (0, "allowed")


def test_with_no_browser_to_ask_the_machines_zone_keeps_its_summer_time():
    script = """from datetime import datetime
from tracker.settings import LOCAL_ZONE
print(*(datetime(2030, month, 1, tzinfo=LOCAL_ZONE).strftime("%z") for month in (1, 7)))"""
    environment = {**os.environ, "TZ": "Europe/Berlin"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment, text=True)
    assert printed.split() == ["+0100", "+0200"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="a setting of SQLite's")
def test_macos_is_asked_to_write_through_the_disks_cache(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)


@pytest.mark.skipif(os.name == "nt", reason="needs Unix permissions")
def test_a_read_only_data_folder_gets_a_plain_message(tmp_path):
    # root may write anywhere, until it gives that right up.
    humbled = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if humbled and not shutil.which("setpriv"):
        pytest.skip("As root, this test needs setpriv.")
    (tmp_path / "secret-key").write_text("made by an earlier start")
    with closing(sqlite3.connect(tmp_path / "roundkeeper.sqlite3")):
        tmp_path.chmod(0o555)
    try:
        result = subprocess.run([*humbled, *Server(tmp_path).command()], capture_output=True, text=True, timeout=60)
    finally:
        tmp_path.chmod(0o755)
    assert ("not allowed to write in its data folder" in result.stderr, "Traceback" in result.stderr) == (True, False)


def test_ctrl_c_before_the_server_is_up_prints_no_traceback(tmp_path):
    # A suite that is started in the background hands down an ignored Ctrl-C.
    script = """import signal, django.core.management
signal.signal(signal.SIGINT, signal.default_int_handler)
django.core.management.execute_from_command_line = lambda arguments: signal.raise_signal(signal.SIGINT)
from tracker.cli import main; main()"""
    result = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert result.stderr == "Stopped before it had finished.\n"


def test_a_psycopg_that_loses_notifications_is_not_allowed():
    """Before 3.2.4 it drops those that arrive while the relay is sending its own."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (psycopg,) = map(Requirement, project["optional-dependencies"]["postgres"])
    assert "3.2.3" not in psycopg.specifier
