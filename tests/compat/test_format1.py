"""What the first release stored. The files in format1/ are frozen: when a format changes, add a folder beside it.

Each game has a finished fight, and a running one with a seated player, an amended attack and an attack that waits for dice.
"""

import json

import pytest

from tests.compat.frozen import FORMS, final_report, serving, text
from tests.support.markup import Markup


@pytest.fixture(scope="module", params=FORMS)
def opened(request, tmp_path_factory):
    with serving("format1", request.param, tmp_path_factory.mktemp(request.param), ("beyond", "flashpoint")) as gm:
        yield gm


def send(gm, fight, order):
    reply = gm.act(fight, order)
    assert reply["refusal"] is None
    return Markup(reply["board"]).text


def press(gm, fight, key):
    screen = gm.act(fight)
    button = next(b for b in Markup(screen["panel"] + screen["board"]).having("data-order") if b.get("data-key") == key)
    choice = {"reply": {"chosen": [button["data-chosen"]]}} if "data-chosen" in button else {}
    return send(gm, fight, json.loads(button["data-order"]) | choice)


def answer(gm, fight, **dice):
    (entry,) = Markup(gm.act(fight)["panel"]).having("data-entry")
    return send(gm, fight, {**json.loads(entry["data-entry"]), "reply": dice})


def test_beyond(opened):
    gm, fight = opened, "/encounters/2/"
    assert "Zoë Wounded" in text(gm, "/campaigns/1/")
    assert "The hatch was already open." in text(gm, "/campaigns/1/journal/")
    assert "Raider shoots Zoë" in text(gm, "/encounters/1/report/")
    assert gm.get(f"{fight}picture/").content[8:12] == b"WEBP"
    assert "Raider A" in text(gm, fight)
    seen = text(gm, "/campaigns/1/as-player/")
    assert "Raider 2" in seen
    assert "Raider A" not in seen

    assert "Raider 2 shoots Vesna" in answer(gm, fight, typed="66")
    amended = press(gm, fight, "Z")
    assert "Amended: Vesna’s attack on Raider 1" in amended
    assert "Raider 2 shoots" not in amended
    assert "Raider 1 Stunned" in press(gm, fight, "Z")
    assert "Raider 1 Healthy" in press(gm, fight, "Shift+Z")
    press(gm, fight, "Shift+Z")
    assert "Raider A’s turn" in press(gm, fight, "N")
    report = final_report(gm, fight)
    assert "| Vesna | Party | 1 | 0 | 0 | 2 |" in report
    assert "| Raider 2 | Foes | 1 | 1 | 2 | 0 |" in report
    assert "Vesna Wounded" in text(gm, "/campaigns/1/")


def test_flashpoint(opened):
    gm, fight = opened, "/encounters/4/"
    assert "Blue 1, Red 0" in text(gm, "/encounters/3/report/")

    answer(gm, fight, successes="1")
    assert "R1 Spartan Brawler 1 shoots B2" in press(gm, fight, "Enter")
    assert "Spartan Brawler 1 Now 3/4" in press(gm, fight, "Z")
    assert "Spartan Brawler 1 Now 4/4" in press(gm, fight, "Z")
    assert "Amended: B1" in press(gm, fight, "Shift+Z")
    press(gm, fight, "Shift+Z")
    assert "B2 Spartan MK VII 2’s turn" in press(gm, fight, "N")
    assert "| R1 Spartan Brawler 1 | Red | 1 | 1 | 3 | 1 |" in final_report(gm, fight)
