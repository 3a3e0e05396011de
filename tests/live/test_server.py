import http.client
import os
import socket
import sqlite3
import subprocess
import zlib
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.support.server import Server, free_port
from tests.support.wire import gm_of


def get(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=15)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def refusal(command):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_busy_port_gets_a_plain_message(server, tmp_path):
    assert f"Port {server.port} is busy" in refusal(Server(tmp_path / "other").command(server.port))


def test_a_second_server_is_kept_off_the_same_data(server):
    assert "already running on the data" in refusal(server.command(free_port()))


def test_the_gm_link_outlasts_a_restart(server):
    link = server.gm_link
    server.restart()
    assert get(server, urlsplit(link).path).status == 302


def test_data_from_a_newer_version_is_refused(server):
    server.stop()
    with closing(sqlite3.connect(server.data_dir / "roundkeeper.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('tracker', '9999_future', '')")
    assert "newer Roundkeeper" in refusal(server.command())


def test_the_database_is_backed_up_before_a_migration(server):
    server.stop()
    assert not list(server.data_dir.glob("backups/before-upgrade-*"))
    with closing(sqlite3.connect(server.data_dir / "roundkeeper.sqlite3")) as database, database:
        database.executescript("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    server.start()
    (backup,) = (server.data_dir / "backups").glob("before-upgrade-*.sqlite3")
    with closing(sqlite3.connect(backup)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    assert "tracker_campaign" in tables
    assert "django_session" not in tables


def test_half_sent_requests_do_not_hold_up_others(server):
    stalled = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(8)]
    for connection in stalled:
        connection.sendall(b"POST /try/beyond/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 500\r\n\r\nhalf")
    assert get(server, "/").status == 200
    for connection in stalled:
        connection.close()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to a single process")
def test_ctrl_c_exits_cleanly_even_during_an_upload(server):
    with socket.create_connection(("127.0.0.1", server.port)) as upload:
        upload.sendall(b"POST /campaigns/import/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000000\r\n\r\nhalf")
        assert get(server, "/").status == 200
        assert server.stop() == 0
    assert server.errors.read_text() == ""


def test_the_stream_is_compressed_and_each_event_can_be_read_as_it_comes(server):
    gm = gm_of(server)
    fight, unpack = gm.sample("beyond"), zlib.decompressobj(31).decompress
    with gm.open("GET", f"{fight}stream/", **{"Accept-Encoding": "gzip"}) as stream:
        assert stream.headers["Content-Encoding"] == "gzip"
        packed = text = b""
        while not text.endswith(b"\n\n"):
            packed += (chunk := stream.read1())
            text += unpack(chunk)
    assert b"Vesna" in text
    assert len(packed) < len(text) / 3
