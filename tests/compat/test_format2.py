"""What the second release stored: migration 0009, and archives of version 2. The files in format2/ are frozen.

Beyond has a map with fog, a portrait, gear, checks and a handout. Flashpoint has squads and an event.
Each game has a running fight.
"""

import re

import pytest

from tests.compat.frozen import FORMS, final_report, serving, text
from tests.support.markup import Markup
from tests.support.posting import order_of

NEXT = {"command": {"kind": "next-turn"}}


@pytest.fixture(scope="module", params=FORMS)
def opened(request, tmp_path_factory):
    games = ("beyond", "flashpoint", "custom")
    with serving("format2", request.param, tmp_path_factory.mktemp(request.param), games) as gm:
        yield gm


def press(gm, fight, label):
    assert gm.send(fight, order_of(Markup(gm.get(fight).text), label)).refusal is None
    return text(gm, fight)


def test_beyond(opened):
    gm, fight = opened, "/encounters/1/"
    assert "Keycard" in text(gm, "/campaigns/1/gear/")
    assert "The derelict" in text(gm, "/campaigns/1/maps/")
    assert "Vesna: read the manifest" in text(gm, "/campaigns/1/tonight/")
    assert "Forty crates" in text(gm, "/campaigns/1/journal/")
    portrait = re.search(r"/campaigns/1/face/[\w-]+/", gm.get("/campaigns/1/").text)[0]
    assert gm.get(portrait).content[8:12] == b"WEBP"
    assert "Guard A" in text(gm, fight)
    assert "Guard" not in text(gm, "/campaigns/1/as-player/")

    assert "Raider 3 Stunned" in press(gm, fight, "Undo")
    assert "Raider 3 Healthy" in press(gm, fight, "Undo")
    assert "Raider 3 Stunned" in press(gm, fight, "Redo")
    assert "Captain Dray’s turn" in gm.send(fight, NEXT).board.text
    assert "| Vesna | Party | 1 | 1 | 1 | 0 |" in final_report(gm, fight)


def test_flashpoint(opened):
    gm, fight = opened, "/encounters/3/"
    assert "Training match" in text(gm, "/encounters/2/report/")
    assert "Spartan Brawler" in text(gm, "/campaigns/2/squads/2/")
    assert "A1 Spartan MK VII’s turn" in press(gm, fight, "Undo")
    assert "B1 Spartan Brawler’s turn" in gm.send(fight, NEXT).board.text
    gm.send(fight, {"command": {"kind": "score", "side": "a", "points": 3}})
    assert "Bo 3, Ana 0" in final_report(gm, fight)
    assert "3–0" in text(gm, "/campaigns/2/events/1/").replace(" – ", "–")


def test_your_own_game(opened):
    gm, fight = opened, "/encounters/4/"
    assert "Armour Class" in text(gm, "/campaigns/3/rules/")
    assert "Bridge ogre 49/59" in press(gm, fight, "Undo")
    assert "Bridge ogre 59/59" in press(gm, fight, "Undo")
    assert "Bridge ogre 49/59" in press(gm, fight, "Redo")
    assert "Ilse’s turn" in gm.send(fight, NEXT).board.text
    assert "| Brannoc | Party | 1 | 1 | 10 | 0 |" in final_report(gm, fight)
