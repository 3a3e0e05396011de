import re

import pytest
from playwright.sync_api import expect

from tests.support.room import activate, button, current, log, press, settle

RECORD = ("journal/", "journal/new/", "statistics/", "cards/", "import/", "search/?q=a", "previously/")


def test_the_record_pages(room, audit):
    gm = room.sample("Beyond")
    fight, phone = gm.url, room.phone("Vesna")
    press(gm, *"66")
    button(gm, "End fight").click()
    button(gm, "End the fight").click()
    for link in ("Journal", "Boarding the Halcyon"):
        phone.get_by_role("link", name=link).tap()
        audit(phone, link)
        assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    gm.get_by_role("link", name="The Long Drift").click()
    campaign = gm.url
    for path in (
        "",
        "edit/",
        "rules/",
        "characters/",
        "weapons/new/",
        "encounters/",
        "encounters/new/",
        "invite/",
        *RECORD,
    ):
        gm.goto(campaign + path)
        audit(gm, f"campaign/{path}")
    gm.goto(campaign + "import/")
    gm.get_by_label("Or paste cells").fill("name\tmelee\tweapons\nKit\t1\tHarpoon")
    button(gm, "Preview").click()
    audit(gm, "an import's preview")
    button(gm, "Import all of it").click()
    gm.get_by_role("link", name="Kit", exact=True).click()
    audit(gm, "a character")
    gm.goto(campaign + "characters/new/")
    button(gm, "Save").click()
    expect(gm.get_by_role("alert")).to_be_visible()
    audit(gm, "a form with errors")
    for url in (fight + "history/", fight + "report/", room.server.url, room.server.url + "/campaigns/new/"):
        gm.goto(url)
        audit(gm, url)
    gm.context.clear_cookies()
    for url in (room.server.url, campaign):
        gm.goto(url)
        audit(gm, f"{url} for a stranger")
    room.errors[:] = [error for error in room.errors if "404" not in error]


@pytest.mark.parametrize(("game", "seat"), [("Beyond", "Vesna"), ("Flashpoint", "Blue")])
def test_the_live_screens(room, audit, game, seat):
    gm = room.sample(game)
    if game == "Flashpoint":
        activate(gm, "B1")
    audit(room.visit("Player link", 360, 740), "join")
    phone = room.phone(seat, width=360)
    audit(gm, "GM")
    audit(phone, "phone")
    button(phone, "Attack").tap()
    # Spare Command Dice can make the sheet scroll, and axe takes a button that is scrolled away for a covered one.
    settle(phone)
    phone.locator("#action").evaluate("sheet => sheet.scrollTo(0, sheet.scrollHeight)")
    audit(phone, "phone attacking")
    press(gm, "Enter", "d")
    audit(gm, "GM with a result")
    button(gm, "Log", exact=True).click()
    button(gm, "Amend").click()
    audit(gm, "amending")
    press(gm, "Escape")
    button(phone, "Back", exact=True).tap()
    phone.locator(".combatant .name").first.tap()
    expect(phone.get_by_role("dialog", name="Card")).to_be_visible()
    audit(phone, "phone card")
    # Away from the tab beneath it, or the two taps would count as one.
    button(phone, "Close").tap(position={"x": 10, "y": 10})
    button(phone, re.compile("^(Sheet|Me)$")).tap()
    audit(phone, "phone sheet")
    audit(room.visit("Table display link", 1920, 1080), "display")
    button(gm, "More").click()
    gm.locator(".combatant .name").last.click()
    audit(gm, "GM with More and a card")
    for opener in ("Add", "Edit", "Condition", re.compile("^End (fight|match)$")):
        button(gm, opener, exact=True).click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        audit(gm, opener)
        press(gm, "Escape")
    gm.get_by_text("Menu").click()
    button(gm, "Seats").click()
    expect(gm.get_by_role("dialog")).to_be_visible()
    audit(gm, "seats")
    phone.get_by_role("link", name="Odds lab").tap()
    audit(phone, "odds lab")
    gm.goto(gm.url + "forecast/")
    button(gm, "Play it out").click()
    expect(gm.get_by_text("Won by").first).to_be_visible(timeout=90_000)
    gm.evaluate("document.getElementById('cancel')?.click()")
    expect(gm.get_by_role("status")).not_to_be_empty()
    audit(gm, "forecast")


LISTEN = """() => {
    window.heard = [];
    new MutationObserver((changes) => {
        for (const { target, addedNodes, type } of changes) {
            const region = (target.closest ? target : target.parentElement)?.closest("[role=log], #announcer, #banner");
            const said = type === "characterData" ? [target] : [...addedNodes];
            // A line that is inserted whole is read once, with all that is in it.
            if (region) heard.push(...said.map((node) => (node.firstElementChild ?? node).textContent.trim()).filter(Boolean));
        }
    }).observe(document.body, { childList: true, characterData: true, subtree: true });
}"""


def test_a_whole_turn_by_keyboard_announces_each_result_and_turn_once(room):
    gm = room.sample("Beyond")
    phone = room.phone("Juno-7")
    for page in (gm, phone):
        page.evaluate(LISTEN)
    press(gm, "g", "ArrowRight", "Enter", "Escape", "a", "ArrowDown", "ArrowUp", "6", "6", "n")
    expect(current(phone)).to_have_text("Captain Dray")
    press(gm, "ArrowDown")
    expect(log(phone)).to_contain_text("Healthy → Wounded")
    for page in (gm, phone):
        assert page.evaluate("heard") == ["Vesna moves 1 space.", "Vesna shoots Raider 3", "Captain Dray’s turn"]
