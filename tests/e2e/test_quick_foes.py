"""Quick foes and the pickers, with their inputs counted by the page."""

import pytest
from playwright.sync_api import expect

from tests.support.room import (
    button,
    current,
    fill,
    new_campaign,
    new_record,
    press,
    row,
    rows,
    settle,
    tap,
    token,
    wait_until_live,
)

# Typed names do not count. The count is in sessionStorage, to outlast the page.
COUNTING = """for (const type of ["pointerdown", "keydown"]) addEventListener(type, ({ key, target }) => {
    if (!(key?.length === 1 && target.name === "name")) sessionStorage.inputs = Number(sessionStorage.inputs ?? 0) + 1;
}, true)"""


def count_inputs(page):
    page.add_init_script(COUNTING)
    page.evaluate(COUNTING)
    return lambda: int(page.evaluate("sessionStorage.inputs"))


def open_add(gm):
    button(gm, "Add", exact=True).click()
    expect(gm.get_by_label("Foe’s name")).to_be_focused()


def test_a_foe_is_named_and_on_the_map_within_four_inputs(room):
    gm = room.sample("Beyond")
    inputs = count_inputs(gm)
    open_add(gm)
    gm.keyboard.type("Dock boss")
    button(gm, "Tough").click()
    expect(gm.locator("#map-hint")).to_contain_text("place Dock boss")
    tap(gm, 2, 6)
    expect(token(gm, "Dock boss")).to_have_attribute("data-space", "2,6")
    assert inputs() == 3


def test_a_slow_double_click_adds_one_foe_and_its_second_half_misses_what_lay_beneath(room):
    gm = room.sample("Beyond")
    count = rows(gm).count()
    open_add(gm)
    box = button(gm, "Tough").bounding_box()
    x, y, inputs = box["x"] + 20, box["y"] + 20, count_inputs(gm)
    mouse = gm.context.new_cdp_session(gm)

    def click(number, at):
        for type in ("mousePressed", "mouseReleased"):
            event = {"type": type, "x": x, "y": y, "button": "left", "clickCount": number, "timestamp": at}
            mouse.send("Input.dispatchMouseEvent", event)

    # The events carry their own times, so a slow machine changes nothing.
    now = gm.evaluate("Date.now() / 1000")
    click(1, now)
    expect(gm.locator("#map-hint")).to_contain_text("place Tough")
    click(2, now + 0.2)
    settle(gm)
    assert inputs() == 1
    expect(rows(gm)).to_have_count(count + 1)


# N comes before the next frame, in which a browser would take the focus out of the closed dialog by itself.
N_AS_IT_CLOSES = """() => new MutationObserver(([{ target }]) => {
    if (!target.open) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
}).observe(document.getElementById("dialog"), { attributeFilter: ["open"] })"""


@pytest.mark.parametrize("closing_key", ["Enter", "Escape"])
def test_a_key_straight_after_a_dialog_closes_is_for_the_fight(room, closing_key):
    gm = room.sample("your own game")
    gm.evaluate(N_AS_IT_CLOSES)
    open_add(gm)
    press(gm, *"Troll", "Tab", "1", "Tab", *"84", closing_key)
    expect(current(gm)).not_to_have_text("Brannoc")


def test_a_name_that_is_taken_loses_nothing_and_enter_takes_the_first_grade(room):
    gm = room.sample("Beyond")
    open_add(gm)
    gm.get_by_label("Foe’s name").fill("Guard")
    button(gm, "Add to the fight").click()
    expect(gm.get_by_role("dialog").get_by_role("alert")).to_contain_text("Pick at least one")
    gm.get_by_label("Guard: Foes").fill("2")
    gm.get_by_label("Keep as a template").check()
    gm.get_by_label("Foe’s name").press("Enter")
    expect(gm.get_by_role("form", name="Quick foe").get_by_role("alert")).to_contain_text("already has “Guard”")
    expect(gm.get_by_label("Guard: Foes")).to_have_value("2")
    expect(gm.get_by_label("Foe’s name")).to_be_focused()
    gm.get_by_label("Foe’s name").fill("Rat")
    gm.keyboard.press("Enter")
    expect(row(gm, "Rat")).to_be_visible()
    open_add(gm)
    expect(gm.get_by_role("listitem").filter(has=gm.get_by_label("Rat: Foes"))).to_contain_text("Ranged 1")


def test_the_party_and_six_raiders_are_prepared_within_eight_inputs(room):
    gm = room.gm
    new_campaign(gm, "Drift", "Beyond", library=True)
    new_record(gm, "character", name="Vesna")
    gm.get_by_role("navigation").get_by_role("link").first.click()
    inputs = count_inputs(gm)
    gm.get_by_role("link", name="New encounter").click()
    gm.get_by_label("Raider: Foes").click()
    gm.keyboard.press("6")
    gm.keyboard.press("Enter")
    wait_until_live(gm)
    expect(row(gm, "Vesna")).to_be_visible()
    expect(gm.get_by_role("list", name="Turn order")).to_contain_text("Raider 6")
    assert inputs() == 4


def test_the_lineup_is_filtered_without_losing_a_count_however_long_it_is(room):
    gm = room.sample("Beyond")
    fight, search = gm.url, gm.get_by_label("Search characters and templates")
    open_add(gm)
    gm.get_by_label("Guard: Foes").fill("1")
    search.fill("HÉAVY")
    expect(gm.get_by_role("list", name="Templates").locator("strong:visible")).to_have_text(["Guard", "Heavy trooper"])
    search.press("Enter")
    gm.keyboard.press("1")
    button(gm, "Add to the fight").click()
    expect(row(gm, "Guard C")).to_be_visible()
    expect(row(gm, "Heavy trooper")).to_be_visible()

    gm.locator('a[href^="/campaigns/"]:visible').first.click()
    gm.goto(f"{gm.url}import/")
    fill(gm, pasted="\n".join(["name,kind", *(f"Zed {n:03},template" for n in range(150))]))
    gm.locator("form:has([name=pasted]) .primary").click()
    gm.locator("form:has([name=fingerprint]) .primary").click()
    gm.goto(fight)
    wait_until_live(gm)
    open_add(gm)
    expect(gm.get_by_label("Zed 149: Foes")).to_have_count(0)
    for name in ("Zed 149", "Zed 148"):
        search.fill(name)
        gm.get_by_label(f"{name}: Foes").fill("1")
    button(gm, "Add to the fight").click()
    expect(row(gm, "Zed 148")).to_be_visible()
    expect(row(gm, "Zed 149")).to_be_visible()


def test_a_player_searches_for_a_weapon_and_picks_it_up(room):
    room.sample("Flashpoint")
    phone = room.phone("Blue", width=360)
    phone.goto(phone.evaluate("""document.querySelector('a[href^="pick-up/"]').href"""))
    phone.get_by_label("Search weapons").fill("heatw")
    expect(phone.get_by_role("radio")).to_have_count(1)
    expect(phone.get_by_role("radio")).to_have_accessible_name("Heatwave Range 4 · AP 0 · ESD (2) · Lethal (1)")
    button(phone, "Pick it up").tap()
    expect(room.gm.get_by_role("log")).to_contain_text("picks up the Heatwave")
    # Chromium can hang if it is closed while a page is on its way.
    wait_until_live(phone)
