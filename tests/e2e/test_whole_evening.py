"""One evening from end to end, on a server of its own, since it is restarted."""

import os
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.room import (
    Room,
    button,
    current,
    fill,
    link,
    log,
    new_campaign,
    press,
    row,
    section,
    settle,
    wait_until_live,
)
from tests.support.server import Server


@pytest.fixture
def own_room(browser, tmp_path):
    server = Server(tmp_path / "data").start()
    room = Room(browser, server)
    yield room
    room.close()
    server.stop()
    assert room.errors == []
    assert server.errors.read_text() == ""


def seen(page, name):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("ROUNDKEEPER_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"evening-{name}.png"), animations="disabled")


def make_character(room, address, player, name, weapon, portrait=None, **numbers):
    phone = room.device(address, 360, 640, has_touch=True, is_mobile=True)
    phone.get_by_label("Your name").fill(player)
    seen(phone, "join")
    button(phone, "Make my character").tap()
    phone.get_by_label("Name").fill(name)
    seen(phone, "make")
    fill(phone, **numbers)
    phone.get_by_label(weapon).check()
    if portrait:
        phone.get_by_text("Upload a portrait").tap()
        phone.get_by_label("Portrait").set_input_files(portrait)
    button(phone, "Save").tap()
    wait_until_live(phone)
    expect(phone.get_by_role("region", name=f"{name}’s sheet")).to_contain_text(weapon)
    return phone


def test_two_phones_play_a_whole_evening(own_room, tmp_path, audit):
    room, gm, picture = own_room, own_room.gm, tmp_path / "picture.png"
    Image.radial_gradient("L").resize((900, 500)).save(picture)
    new_campaign(gm, "The Long Drift", "Beyond", library=True)
    link(gm, "Invite players").click()
    address, display = (link(gm, name).get_attribute("href") for name in ("Player link", "Table display link"))
    table = room.device(display, 1366, 768)
    juno = make_character(
        room, address, "Sam", "Juno-7", "Stun grenade", picture, attribute_mind=2, careers="Medic 1", initiative=30
    )
    kade = make_character(room, address, "Alex", "Kade", "Stun grenade", initiative=15)
    expect(juno.get_by_text("Waiting for the GM")).to_have_count(0)

    # A handout, written ahead.
    section(gm, "Journal")
    link(gm, "New note").click()
    fill(gm, title="The captain’s log", text="Do **not** open hold 4.\nTell [[Juno-7]].")
    gm.get_by_label("Add a picture").set_input_files(picture)
    seen(gm, "note")
    button(gm, "Save", exact=True).click()
    section(gm, "Tonight")
    wait_until_live(gm)

    # One check with real dice, and one with the app's.
    gm.get_by_label("What it is for").fill("override the airlock")
    for choice in ("Mind", "9"):
        gm.get_by_role("radio", name=choice).check()
    button(gm, "Ask everyone").click()
    check = juno.get_by_role("region", name="Your roll")
    expect(check).to_contain_text("Your roll: override the airlock")
    expect(check).to_contain_text("Mind 2 + Medic 1 against 9 · 72%")
    seen(juno, "check")
    seen(gm, "tonight")
    audit(gm, "Tonight")
    audit(juno, "a check")
    check.get_by_text("My dice").tap()
    button(check, "4", exact=True).tap()
    seen(juno, "check-pad")
    button(check, "3", exact=True).tap()
    button(kade, "Roll for me").tap()
    for screen in (gm, table):
        expect(log(screen).locator(".log-line", has_text="Juno-7: override")).to_contain_text("Success")
        expect(log(screen)).to_contain_text("Kade: override the airlock")
    seen(juno, "checked")
    button(kade, "Dice", exact=True).tap()
    kade.get_by_label("Formula").fill("2d6kh1 + Initiative")
    button(kade, "Throw").tap()
    expect(table.get_by_role("region", name="Last roll")).to_contain_text("Kade rolls 2d6kh1 + Initiative")
    seen(kade, "dice")
    seen(table, "display-roll")

    button(gm, "Show to players").click()
    for screen in (juno, kade, table):
        handout = screen.get_by_role("region", name="Handout")
        expect(handout).to_contain_text("Do not open hold 4.")
        expect(handout.locator("img")).to_have_js_property("naturalWidth", 900)
    seen(juno, "handout")
    seen(table, "display-handout")
    button(kade, "Put away").tap()
    expect(kade.get_by_role("region", name="Handout")).to_have_count(0)

    # A fight: two raiders, and a hostage between them.
    link(gm, "New encounter").click()
    fill(gm, name="Hold 4")
    gm.get_by_label("Raider: Foes", exact=True).fill("2")
    button(gm, "Prepare the fight").click()
    wait_until_live(gm)
    button(gm, "Add", exact=True).click()
    gm.locator("#dialog [name=name]").fill("Hostage")
    seen(gm, "add")
    button(gm, "Bystander").click()
    expect(row(gm, "Hostage")).to_be_visible()
    gm.get_by_text("Menu", exact=True).click()
    button(gm, "Start a countdown").click()
    gm.get_by_label("What is coming").fill("The hold vents")
    button(gm, "Start it").click()
    expect(gm.get_by_role("group", name="Countdowns")).to_be_visible()
    button(gm, "Start fight").click()
    button(gm, "Roll the rest and start").click()
    expect(current(gm)).to_have_text("Juno-7")
    for screen in (juno, table):
        expect(screen.get_by_role("group", name="Countdowns")).to_contain_text("3 rounds")
        expect(screen.get_by_role("region", name="Handout")).to_have_count(0)
    seen(juno, "fight")
    button(juno, "Attack").tap()
    for name in ("Raider 1", "Raider 2", "Hostage"):
        button(juno.locator("#action"), name).tap()
        settle(juno)
    seen(juno, "blast")
    for _ in range(2):
        button(juno.locator(".pad"), "6").tap()
    expect(button(gm, "That’s everyone")).to_be_visible()
    seen(gm, "caught")
    button(gm, "That’s everyone").click()
    for name in ("Raider 1", "Raider 2", "Hostage"):
        expect(row(gm, name)).to_contain_text("Wounded")
    button(gm, "Dice", exact=True).click()
    seen(gm, "dice-pane")
    seen(table, "display-fight")
    button(gm, "Next turn").click()
    button(kade, "Attack").tap()
    for name in ("Raider 1", "Raider 2"):
        button(kade.locator("#action"), name).tap()
        settle(kade)
    for _ in range(2):
        button(kade.locator(".pad"), "6").tap()
    button(gm, "That’s everyone").click()
    expect(row(gm, "Raider 2")).to_contain_text("Down")

    # The loot, and sharing it out.
    button(gm, "End fight").click()
    gm.get_by_label("How it came out").fill("The hostage lives, just.")
    gm.get_by_text("Spoils:").click()
    loot = gm.locator(".spoils select[name^=spoil_]").first
    weapon = loot.evaluate("menu => menu.labels[0].textContent").partition("×")[0].strip()
    loot.select_option(label="The party")
    fill(gm, award=301, counter="Credits")
    gm.get_by_label("To", exact=True).select_option(label="Split among them")
    seen(gm, "end")
    button(gm, "End the fight").click()
    button(juno, "Me", exact=True).tap()
    sheet = juno.get_by_role("region", name="Juno-7’s sheet")
    expect(sheet).to_contain_text("150 Credits")
    expect(sheet).to_contain_text("1 of 2 left")
    seen(juno, "me")
    link(sheet, "150 Credits").tap()
    party = juno.get_by_role("region", name="The party")
    party.get_by_text(weapon).tap()
    seen(juno, "gear")
    audit(juno, "gear")
    button(kade, "Me", exact=True).tap()
    link(kade, "150 Credits").tap()
    expect(kade.locator("#news")).not_to_have_attribute("data-gear", "")
    button(party, "To Kade").tap()
    expect(kade.get_by_role("region", name="Kade", exact=True)).to_contain_text(f"{weapon} Carried")
    link(kade, "The table").tap()
    expect(kade.get_by_role("region", name="Kade’s sheet").get_by_role("rowheader", name=weapon)).to_be_visible()

    room.server.restart()
    wait_until_live(kade)
    link(gm, "The Long Drift").click()
    section(gm, "Journal")
    seen(gm, "journal")
    link(juno, "Journal").tap()
    expect(juno.get_by_role("list", name="Journal")).to_contain_text("The hostage lives, just.")
    seen(juno, "phone-journal")
    for reader in (gm, juno):
        link(reader, "Previously").click()
        story = reader.get_by_role("article")
        for words in (
            "Juno-7 joins the party",
            "Juno-7: override the airlock (Mind) · Success",
            "Do not open hold 4.",
            "The hostage lives, just.",
            "Kade gets 150 Credits",
            f"The party gets {weapon} × 2, 1 Credits",
            f"The party hands {weapon} to Kade",
        ):
            expect(story).to_contain_text(words)
    seen(gm, "previously")
    audit(gm, "Previously")
    button(gm, "Show to players").click()
    expect(table.get_by_role("region", name="Handout")).to_contain_text("The hostage lives, just.")
    seen(table, "display-previously")
    assert room.server.manage("verify").returncode == 0


def test_a_long_handout_turns_its_own_pages_on_the_display(room):
    gm = room.sample("Beyond")
    table = room.visit("Table display link", 1366, 768)
    table.clock.install()
    table.reload()
    button(gm, "Notes", exact=True).click()
    link(gm, "New note").click()
    fill(
        gm,
        title="The ledger",
        text="\n\n".join(f"Entry {number}. {'Forty crates of ore. ' * 9}" for number in range(24)),
    )
    button(gm, "Keep and view").click()
    seen(gm, "handout-page")
    button(gm, "Show to players").click()
    handout = table.get_by_role("region", name="Handout")
    expect(handout).to_have_attribute("data-page", re.compile("Page 1 of"))
    seen(table, "display-long")
    pages = int(handout.get_attribute("data-page").split()[-1])
    table.clock.fast_forward(20_000 * (pages - 1))
    expect(handout.get_by_text("Entry 23.")).to_be_in_viewport(ratio=0.95)


def test_a_double_click_answers_one_of_two_notices(room):
    gm = room.sample("Beyond")
    for name in ("Vesna", "Vesna", "Okoro", "Okoro"):
        room.phone(name)
    refuse = button(gm, "Refuse")
    expect(refuse).to_have_count(2)
    # Every press has one time, so that a slow machine cannot part the two.
    gm.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { get: () => 1 })")
    posts = []
    gm.on("request", lambda request: "/decide/" in request.url and posts.append(request.url))
    refuse.first.click()
    expect(refuse).to_have_count(1)
    refuse.click()
    press(gm, "n")
    assert len(posts) == 1
