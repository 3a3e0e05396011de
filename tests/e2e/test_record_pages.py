"""The record's pages on a small phone, and what they do by script."""

import pytest
from playwright.sync_api import expect

from tests.support.room import button, fill, new_campaign, new_record

LONG = "W" * 80
# Whatever reaches past the window, or is cut off with no ellipsis. A grid of odds scrolls in its own box.
SPILT = """() => [...document.querySelectorAll("body *")].filter((each) => {
    if (!each.checkVisibility() || each.closest("svg, select, input, textarea, thead, .heat, .brand")) return false;
    const style = getComputedStyle(each);
    const isCut = style.overflowX !== "visible" && style.textOverflow !== "ellipsis" && each.scrollWidth > each.clientWidth + 1;
    return isCut || each.getBoundingClientRect().right > innerWidth;
}).map((each) => each.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("game", ["Beyond", "Flashpoint"])
def test_the_longest_names_fit_a_small_phone(room, game):
    gm = room.gm
    new_campaign(gm, LONG, game, library=True)
    campaign = gm.url
    new_record(gm, "weapon", name=LONG)
    new_record(gm, "character", LONG, name=LONG)
    gm.locator(".listing a").first.click()
    character = gm.url
    gm.goto(campaign + "encounters/new/")
    fill(gm, name=LONG)
    gm.locator("[id^=lineup-] [type=number]").last.fill("1")
    button(gm, "Prepare the").click()
    gm.wait_for_url("**/encounters/*/")
    fight = gm.url
    gm.set_viewport_size({"width": 360, "height": 640})
    lists = ("", "characters/", "templates/", "weapons/", "encounters/", "cards/", "rules/", "import/", "edit/")
    odds = campaign.replace("campaigns", "odds")
    for url in (*(campaign + path for path in lists), character, odds, fight + "history/", room.server.url):
        gm.goto(url)
        assert gm.evaluate(SPILT) == [], url


def test_a_keyword_shows_its_rule_and_the_theme_lasts(room):
    gm = room.gm
    gm.emulate_media(color_scheme="dark")
    new_campaign(gm, "Club", "Flashpoint", library=True)
    button(gm, "Switch theme").click()
    gm.get_by_role("link", name="Models", exact=True).click()
    expect(gm.locator("html")).to_have_css("color-scheme", "light")
    gm.get_by_role("link", name="Spartan MK VII", exact=True).click()
    button(gm, "Weight of Fire").click()
    expect(gm.get_by_role("dialog", name="Weight of Fire")).to_contain_text("Re-roll 2 misses")
