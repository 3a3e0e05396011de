"""An action that was confirmed is never lost, and none is half applied."""

import os
import socket
import sqlite3
from contextlib import closing
from random import Random

import psutil
import pytest

from tests.support.crashes import NEXT, first_combatant, kill_during_play, marked_step, markers, race
from tests.support.wire import Visitor, gm_of, shown


def test_a_killed_server_has_every_confirmed_command(server):
    assert kill_during_play(server, Random(1), times=3) > 0


def test_racing_clients_leave_one_sequence_and_the_same_screens(server):
    race(server, gm_of(server))


def test_a_locked_database_gives_a_plain_message_and_the_retry_lands_once(server):
    gm = gm_of(server)
    fight = gm.sample("beyond")
    step = marked_step(first_combatant(gm, fight), "mark")
    with closing(sqlite3.connect(server.data_dir / "roundkeeper.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        refused = gm.exchange(fight, step)
        assert (refused.status, gm.get(fight).status) == (503, 200)
    assert "Another program has locked" in refused.text
    gm.send(fight, step)
    assert markers(gm, fight) == ["mark"]


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs a limit on another process's file sizes")
def test_a_disk_that_takes_no_more_gives_a_plain_message_and_loses_nothing(server):
    gm, process = gm_of(server), psutil.Process(server.process.pid)
    fight = gm.sample("beyond")
    actor, roomy = first_combatant(gm, fight), process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(
        psutil.RLIMIT_FSIZE, ((server.data_dir / "roundkeeper.sqlite3-wal").stat().st_size + 200_000, roomy[1])
    )
    replies = [gm.exchange(fight, marked_step(actor, f"m{number}")) for number in range(20)]
    confirmed = [f"m{number}" for number, reply in enumerate(replies) if reply.status == 200]
    assert (replies[0].status, replies[-1].status) == (200, 503)
    assert "disk may be full" in replies[-1].text
    process.rlimit(psutil.RLIMIT_FSIZE, roomy)
    gm.send(fight, marked_step(actor, "m19"))
    assert markers(gm, fight)[::-1] == [*confirmed, "m19"]
    assert server.manage("verify").returncode == 0


def test_a_damaged_database_gives_a_plain_message_and_is_kept_by_the_restore(server, tmp_path):
    gm, database = gm_of(server), server.data_dir / "roundkeeper.sqlite3"
    fight = gm.sample("beyond")
    server.manage("backup", tmp_path / "good")
    server.stop()
    for sidecar in server.data_dir.glob("*.sqlite3-*"):
        sidecar.unlink()
    database.write_bytes(damaged := os.urandom(50_000))
    for command in (["serve", "--host", "127.0.0.1", "--port", "0", "--no-browser"], ["verify"]):
        message = server.manage(*command).stderr
        assert ("database is damaged" in message, "Traceback" in message) == (True, False)
    assert server.manage("restore", tmp_path / "good").returncode == 0
    assert [path.read_bytes() for path in server.data_dir.glob("backups/before-restore-*.sqlite3")] == [damaged]
    server.start()
    assert gm.get(fight).status == 200


def test_readers_that_never_read_do_not_hold_up_others(server):
    gm = gm_of(server)
    fight, deaf = gm.sample("beyond"), []
    for path in 6 * [f"{fight}stream/"] + 6 * ["/static/vendor/bootstrap/bootstrap.min.css"]:
        deaf.append(connection := socket.socket())
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.connect(("127.0.0.1", server.port))
        connection.sendall(
            40 * f"GET {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {gm.all_headers()['Cookie']}\r\n\r\n".encode()
        )
    stamps = [gm.send(fight, NEXT).stamp for _ in range(60)]
    assert shown(gm.boards(fight), lambda stamp, _: stamp == stamps[-1])
    for connection in deaf:
        connection.close()


@pytest.mark.parametrize(
    ("path", "megabytes", "words"),
    [
        ("/", 1, "1 MB"),
        ("/encounters/1/map/", 61, "60 MB"),
        ("/campaigns/1/import/", 11, "10 MB"),
        ("/campaigns/import/", 501, "500 MB"),
    ],
)
def test_an_oversized_body_is_refused_before_it_is_sent(server, path, megabytes, words):
    reply = Visitor(server.port).request("POST", path, **{"Content-Length": str(megabytes * 2**20 + 1)})
    assert (reply.status, words in reply.text) == (413, True)
