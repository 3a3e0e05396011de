"""A data folder that the first release's own server made, with a fight half played."""

import subprocess

import pytest

from tests.support.markup import Markup
from tests.support.server import ROOT, Server
from tests.support.wire import Visitor, gm_of

NEXT = {"command": {"kind": "next-turn"}}


def test_the_gm_and_a_phone_play_on_with_the_cookies_that_they_had(tmp_path):
    files = subprocess.run(["git", "archive", "53b40d6"], cwd=ROOT, capture_output=True)
    if files.returncode:
        pytest.skip("This test needs the repository's history.")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=files.stdout, check=True)
    server = Server(tmp_path / "data")
    start = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); from tracker.cli import main; main()"
    server.program = ("-c", start)
    server.start()
    try:
        gm, phone = gm_of(server), Visitor(server.port)
        fight = gm.sample("beyond")
        link = gm.player_link(gm.campaign_of(fight))
        vesna = next(each for each in Markup(phone.get(link).text).having("name") if each["name"] == "character")
        seat = phone.submit(link, character=vesna["value"]).path
        gm.act(fight, NEXT)
        before = gm.steps(fight)
        assert gm.exchange(fight).status == 404, "Only today's server has that route."

        del server.program
        server.restart()
        assert gm.steps(fight) == before
        assert "Captain Dray’s turn" in Markup(phone.get(seat).text).text
        assert gm.send(fight, NEXT).refusal is None
        assert "Raider 1’s turn" in Markup(phone.get(seat).text).text
        gm.submit(f"{fight}end/")
        assert "Captain Dray" in gm.get(f"{fight}report/").text
    finally:
        server.stop()
    assert [each.name.startswith("before-upgrade") for each in (server.data_dir / "backups").iterdir()].count(True) == 1
    assert server.manage("verify").returncode == 0
    assert not server.errors.read_text()
