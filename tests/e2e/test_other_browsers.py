"""A short play of each sample in WebKit, which is Safari's engine, and in Firefox."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from selenium.webdriver import Keys

from tests.support import webdrivers
from tests.support.server import Server
from tests.support.webdrivers import Person

CURRENT = '.order [aria-current="true"] .name'
BADGE = '.order [aria-current="true"] .token'


# Selenium's own WebKit driver sets this off.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")


@pytest.fixture(params=webdrivers.NEEDS)
def people(request, tmp_path, monkeypatch):
    if lacking := webdrivers.missing(request.param):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"This test needs {', '.join(lacking)}.")
    monkeypatch.setenv("SE_OFFLINE", "true")
    with ExitStack() as stack, ThreadPoolExecutor() as together:
        start = getattr(webdrivers, request.param)
        starting = [together.submit(lambda: stack.enter_context(start())) for _ in range(2)]
        server = Server(tmp_path).start()
        stack.callback(server.stop)
        gm, phone = (each.result() for each in starting)
        yield server, Person(gm, webdrivers.LAPTOP), Person(phone, webdrivers.PHONE)
    assert server.errors.read_text() == ""


def sit_down(server, gm, phone, game, seat):
    gm.driver.get(server.gm_link)
    gm.click(f"^Try {game}")
    gm.goes_live()
    gm.click("Invite players")
    phone.driver.get(gm.find("a", "Player link").get_attribute("href"))
    display = gm.find("a", "Table display link").get_attribute("href")
    gm.click("^Close")
    phone.click(seat())
    phone.goes_live()
    return display


def beyond(server, gm, phone):
    display = sit_down(server, gm, phone, "Beyond", lambda: "Vesna")
    gm.click("^Target Raider 3")
    odds = gm.text("#action .summary")
    gm.click("^Surprise")
    assert gm.text("#action .summary") != odds
    gm.type("666")
    phone.sees("[role=log]", "Vesna shoots Raider 3")
    gm.check("beyond-gm")
    gm.type("z")

    phone.click("^Map")
    phone.find("#map-pieces [role=img]", "Vesna")
    phone.check("beyond-map")
    phone.click("^Order")
    phone.click("^Attack")
    phone.check("beyond-attack")
    phone.click("^Roll")
    gm.sees("[role=log]", "Vesna shoots")

    server.restart()
    gm.goes_live()
    gm.type("n")
    phone.sees(CURRENT, "Captain Dray")
    gm.driver.get(display)
    gm.goes_live()
    gm.sees(CURRENT, "Captain Dray")
    gm.check("beyond-display")


def flashpoint(server, gm, phone):
    sit_down(server, gm, phone, "Flashpoint", lambda: "Blue" if gm.text("#action .token")[0] == "B" else "Red")
    phone.sees("#banner", "Your turn")
    first = gm.text(BADGE)
    phone.click("^Attack")
    phone.check("flashpoint-attack")
    phone.click("^Just the total")
    phone.click("^0$", "[data-successes]")
    gm.sees("[role=log]", " shoots ")
    gm.check("flashpoint-gm")
    gm.type("n")
    phone.until(lambda: phone.text(BADGE) == gm.text(BADGE) != first, "The turn never passes")


def your_own_game(server, gm, phone):
    sit_down(server, gm, phone, "your own game", lambda: "Brannoc")
    gm.click("^Target Bridge ogre")
    gm.type("20t9" + Keys.ENTER)
    gm.sees(".order", "47/59")
    phone.sees("[role=log]", "Brannoc attacks Bridge ogre")
    gm.check("own-gm")
    phone.check("own-phone")


def test_the_samples_are_played_from_a_laptop_and_a_phone(people):
    for play in (beyond, flashpoint, your_own_game):
        play(*people)
