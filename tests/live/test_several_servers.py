"""Servers with data folders of their own, on one PostgreSQL."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

from tests.support.crashes import NEXT
from tests.support.hosting import PASSWORD, behind_nginx, needs_postgresql, url_of
from tests.support.markup import Markup, form_values
from tests.support.server import Server, free_port
from tests.support.wire import FORM, eventually, shown

pytestmark = needs_postgresql
KEY = "k" * 50


@pytest.fixture
def pair(tmp_path, database):
    """nginx sends each request to the other server than the last."""
    port = free_port()
    shared = {"DATABASE_URL": url_of(database), "ROUNDKEEPER_URL": f"https://club.example:{port}"}
    servers = [Server(tmp_path / name, ROUNDKEEPER_SECRET_KEY=KEY, **shared) for name in ("one", "two")]
    with ThreadPoolExecutor() as together:
        list(together.map(Server.start, servers))
    try:
        with behind_nginx(tmp_path, port, *servers) as visitor:
            yield servers, visitor
    finally:
        for server in servers:
            server.stop()


def served_by(servers, words):
    return [server for server in servers if words in server.errors.read_text(encoding="utf-8")]


def test_a_table_is_split_between_two_servers_and_plays_on_when_one_is_killed(pair, tmp_path):
    servers, visitor = pair
    gm, phone = visitor(), visitor()
    gm.submit(servers[0].manage("invite").stdout.strip(), username="ada", password1=PASSWORD, password2=PASSWORD)
    campaign = gm.campaign_of(fight := gm.sample("beyond"))

    # Each of these takes two requests in a row, and so both servers.
    form = form_values(gm.get("/campaigns/new/")) | {"name": "Twice"}
    first = gm.open("POST", "/campaigns/new/", urlencode(form, True), **{"Content-Type": FORM})
    assert gm.post("/campaigns/new/", **form).path == first.headers["Location"]
    (drew,), (made,) = served_by(servers, "GET /campaigns/new/ 200"), served_by(servers, "POST /campaigns/new/ 302")
    assert drew is not made
    preview = gm.post(f"{campaign}import/", pasted="name,melee\nBo,2")
    assert "Imported: 1 added" in gm.post(f"{campaign}import/", **form_values(preview)).text
    gm.post(f"{fight}forecast/")
    eventually(lambda: all(["Won by Party" in Markup(gm.get(f"{fight}forecast/").text).text for _ in servers]))  # noqa: C419 - both are to be asked
    gm.post(f"{fight}forecast/", cancel="1")

    seat = phone.submit(gm.player_link(campaign), watch="1").path
    boards, gm_boards = phone.boards(seat), gm.boards(fight)
    next(boards), next(gm_boards)
    (phones,), (gms,) = served_by(servers, f"{seat}stream/"), served_by(servers, f"{fight}stream/")
    assert phones is not gms
    eventually(lambda: all(["1 phone" in gm.get(fight).text for _ in servers]))  # noqa: C419 - both are to be asked
    steps = len(gm.steps(fight))
    for name in ("Captain Dray", "Raider 1"):
        gm.send(fight, NEXT | {"id": name[:3]})
        assert shown(boards, lambda _, board, name=name: f"{name}’s turn" in board)

    stranger = Server(tmp_path / "three", **servers[0].environment | {"ROUNDKEEPER_SECRET_KEY": "x" * 50})
    assert (
        "the same ROUNDKEEPER_SECRET_KEY"
        in stranger.manage("serve", "--host", "127.0.0.1", "--port", stranger.port).stderr
    )

    phones.kill()
    eventually(lambda: "1 phone" not in gm.get(fight).text)
    # The browser sends again whatever it had no answer to.
    gm.send(fight, NEXT | {"id": "Rai"})
    gm.send(fight, NEXT)
    assert shown(phone.boards(seat), lambda _, board: "Raider 1’s turn" not in board and "’s turn" in board)
    assert len(gm.steps(fight)) == steps + 3
    assert not re.search("ERROR|Traceback", gms.errors.read_text(encoding="utf-8"))


def test_an_upgrade_is_backed_up_first_or_refused(tmp_path, database):
    import psycopg

    server = Server(tmp_path, DATABASE_URL=url_of(database))
    assert server.manage("migrate", "tracker", "0001").returncode == 0

    def applied():
        with psycopg.connect(url_of(database)) as link:
            return link.execute("SELECT count(*) FROM django_migrations WHERE app = 'tracker'").fetchone()[0]

    with psycopg.connect(url_of(database), application_name="roundkeeper-listener"):
        assert "Stop every server first" in server.manage("verify").stderr
    without = Server(tmp_path, DATABASE_URL=url_of(database), PATH=os.devnull)
    assert "pg_dump could not back it up first: it is not installed" in without.manage("verify").stderr
    assert applied() == 1

    assert server.manage("verify").returncode == 0
    (dump,) = (tmp_path / "backups").iterdir()
    listed = subprocess.run(["pg_restore", "--list", dump], check=True, capture_output=True, text=True).stdout
    assert applied() > 1
    assert ("tracker_campaign" in listed, "tracker_scratch" in listed) == (True, False)
