"""A club's server: PostgreSQL, two workers, accounts and the documented proxy."""

import os
import re
import signal

import psutil
import pytest

from tests.support.crashes import NEXT, race
from tests.support.hosting import PASSWORD, behind_nginx, needs_postgresql, url_of
from tests.support.server import Server, free_port
from tests.support.wire import Visitor, eventually, gm_of, shown


@pytest.fixture
def club(tmp_path, database):
    running = Server(tmp_path / "club", "--workers", "2", DATABASE_URL=url_of(database)).start()
    yield running
    assert running.stop() == 0


def on_worker(workers, number, opening):
    """Makes a connection while the other worker is stopped, so that it is this one that accepts it."""
    workers[1 - number].suspend()
    try:
        return opening()
    finally:
        workers[1 - number].resume()


@needs_postgresql
def test_two_workers_share_changes_and_presence_and_catch_up_after_losing_the_listener(club, admin, database):
    listeners = "FROM pg_stat_activity WHERE application_name = 'roundkeeper-listener' AND datname = %s"
    eventually(lambda: admin.execute(f"SELECT count(*) {listeners}", [database]).fetchone() == (2,))
    gm, phone, workers = gm_of(club), Visitor(club.port), psutil.Process(club.process.pid).children()
    fight = gm.sample("beyond")
    seat = phone.submit(gm.player_link(gm.campaign_of(fight)), watch="1").path
    boards, gm_boards = phone.boards(seat), gm.boards(fight)
    on_worker(workers, 0, lambda: next(boards))
    on_worker(workers, 1, lambda: next(gm_boards))
    assert shown(gm_boards, lambda _, board: "1 phone" in board)

    on_worker(workers, 1, lambda: gm.send(fight, NEXT))
    assert shown(boards, lambda _, board: "Captain Dray’s turn" in board)

    workers[0].suspend()
    admin.execute(f"SELECT pg_terminate_backend(pid, 5000) {listeners}", [database])
    gm.send(fight, NEXT)
    workers[0].resume()
    assert shown(boards, lambda _, board: "Raider 1’s turn" in board)

    workers[0].kill()
    assert shown(gm_boards, lambda _, board: "1 phone" not in board)
    eventually(lambda: len(psutil.Process(club.process.pid).children()) == 2)


@needs_postgresql
def test_clients_racing_across_two_workers_leave_one_sequence(club):
    race(club, gm_of(club))


@needs_postgresql
def test_an_archive_moves_a_campaign_from_a_laptop_and_backups_point_to_pg_dump(server, club, tmp_path):
    at_home, at_the_club = gm_of(server), gm_of(club)
    at_home.send(fight := at_home.sample("flashpoint"), NEXT)
    at_the_club.sample("beyond")
    page = at_the_club.upload(
        "/campaigns/import/", "archive", at_home.get(f"{at_home.campaign_of(fight)}export/").content
    )
    moved = re.search(r"/encounters/\d+/", page.text)[0]
    assert at_the_club.steps(moved) == at_home.steps(fight)
    assert at_the_club.send(moved, NEXT).refusal is None
    assert at_the_club.get(f"{page.path}export/").content.startswith(b"PK")
    assert all("pg_dump" in club.manage(command, tmp_path / "file").stderr for command in ("backup", "restore"))


@pytest.fixture
def in_the_background():
    """A script's `&` starts its command with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    yield
    signal.signal(signal.SIGINT, before)


@needs_postgresql
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_workers_that_a_script_started_stop_on_either_signal(in_the_background, club, stop):
    gm_of(club)
    workers = psutil.Process(club.process.pid).children()
    club.process.send_signal(stop)
    assert club.process.wait(timeout=20) == 0
    assert [worker.is_running() for worker in workers] == [False, False]


def test_more_workers_on_sqlite_are_refused(tmp_path):
    assert "needs PostgreSQL" in Server(tmp_path).manage("serve", "--host", "127.0.0.1", "--workers", "2").stderr


def test_the_deployment_checks_are_clean_behind_https(tmp_path):
    checked = Server(tmp_path, ROUNDKEEPER_URL="https://club.example").manage(
        "check", "--deploy", "--fail-level", "WARNING"
    )
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


@pytest.fixture
def proxied(tmp_path):
    port = free_port()
    server = Server(tmp_path / "data", ROUNDKEEPER_URL=f"https://club.example:{port}").start()
    try:
        with behind_nginx(tmp_path, port, server) as visitor:
            yield server, visitor
    finally:
        server.stop()


def test_an_evening_through_the_documented_proxy_leaves_no_secret_in_the_log(proxied):
    server, visitor = proxied
    gm, phone, invitation = visitor(), visitor(), server.manage("invite").stdout.strip()
    home = gm.submit(invitation, username="ada", password1=PASSWORD, password2=PASSWORD)
    assert "max-age" in home.headers["Strict-Transport-Security"]
    campaign = gm.campaign_of(fight := gm.sample("beyond"))
    link = gm.player_link(campaign)
    boards = phone.boards(phone.submit(link, watch="1").path)
    next(boards)
    gm.send(fight, NEXT)
    assert shown(boards, lambda _, board: "Captain Dray’s turn" in board)
    archive = os.urandom(3 * 2**20) + gm.get(f"{campaign}export/").content
    assert "is imported" in gm.upload("/campaigns/import/", "archive", archive).text
    assert (phone.get(link[:-2] + "/").status, phone.get("/jion" + link[5:]).status) == (404, 404)

    direct = Visitor(server.port)
    assert (direct.get("/health/").text, direct.get("/").status) == ("ok\n", 301)
    log = server.errors.read_text(encoding="utf-8")
    assert re.search(rf"127.0.0.1 POST {fight}act/ 200 \d+ ms", log)
    assert not any(secret in log for secret in (link[6:-2], invitation.split("/")[-2], PASSWORD))
