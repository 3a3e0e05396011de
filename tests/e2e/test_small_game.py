"""Dice with more than one digit, typed and tapped."""

import pytest
from playwright.sync_api import expect

from tests.support.room import button, log, press, row, settle
from tests.support.server import ROOT, Server


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("brawl")
    running = Server(folder, ROUNDKEEPER_DATA_DIR=str(folder), PYTHONPATH=str(ROOT))
    running.program = ("-m", "tests.support.serve_small_game")
    yield running.start()
    running.stop()


def test_a_face_ends_when_no_digit_could_follow_or_at_a_space(room):
    gm = room.sample("Brawl")
    press(gm, "2", "5")
    expect(gm.get_by_role("alert")).to_contain_text("A d20 has no “25”")
    press(gm, "Backspace", "1", "7", "1", "Space", "1", "2")
    expect(row(gm, "Ogre 1")).to_contain_text("46/59")
    press(gm, "9", "3", "1", "Enter")
    expect(row(gm, "Ogre 1")).to_contain_text("42/59")
    expect(log(gm).locator(".log-line").first.locator(".die")).to_have_text(["9", "3", "1"])


def test_a_phone_taps_a_d20_and_keys_in_a_d100(room):
    gm = room.sample("Brawl")
    phone = room.phone("Ash", width=360)

    def tap(*keys):
        for key in keys:
            phone.get_by_role("group", name="Tap what you rolled").get_by_role("button", name=key, exact=True).tap()
            settle(phone)

    button(phone, "Attack").tap()
    tap("20", "1", "11")
    expect(row(gm, "Ogre 1")).to_contain_text("47/59")

    gm.get_by_text("Menu", exact=True).click()
    button(gm, "Reset the fight").click()
    button(gm, "Reset it").click()
    row(gm, "Ash").locator(".name").click()
    settle(gm)
    button(gm, "Remove").click()
    button(gm, "Add", exact=True).click()
    gm.get_by_label("Ash: side").select_option("Party")
    gm.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(row(gm, "Ash")).to_have_count(1)
    expect(gm.get_by_role("dialog")).to_have_count(0)
    press(gm, "n")
    tap("1", "0", "OK")
    expect(row(gm, "Ash").locator(".rank")).to_have_text("10")
