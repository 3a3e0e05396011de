"""Phones build squads and play an event's round, with nobody at the laptop during the matches."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.room import button, link, log, new_campaign, settle, wait_until_live

MODELS = ("Spartan MK VII with MA40", "Spartan Brawler with CQS48", "Spartan Deadeye with Stalker")


def looked_at(page, name, audit):
    """Nothing scrolls sideways, and axe finds nothing."""
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
    if folder := os.environ.get("ROUNDKEEPER_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"league-{name}.png"))
    # axe takes a row that is scrolling under a sticky bar for a target that is too small.
    page.evaluate("for (const bar of document.querySelectorAll('.bar, .total')) bar.style.position = 'static'")
    audit(page, name)


def enter(room, address, name):
    phone = room.device(address, 360, 640, has_touch=True, is_mobile=True)
    phone.get_by_label("Your name").fill(name)
    button(phone, "Enter the lobby").tap()
    return phone


def build_squad(phone, look):
    link(phone, "Build a squad").tap()
    button(phone, "Create squad").tap()
    for model in MODELS:
        link(phone, "Add a model").tap()
        expect(button(phone, model)).to_be_visible()
        look("add")
        button(phone, model).tap()
    link(phone, "Spartan MK VII").tap()
    button(phone, "Fragmentation Grenade").tap()
    expect(phone.locator("#total")).to_contain_text("127 of 200 points")
    look("model")
    link(phone, "Done").tap()
    expect(phone.get_by_role("list", name="Broken limits")).to_contain_text("1 to 3 Special Orders")
    button(phone, "Return to Sender").tap()
    expect(phone.locator("#total")).to_have_text(re.compile(r"132 of 200 points\s+✓ Legal"))
    phone.evaluate("scrollTo(0, 0)")
    look("squad")
    button(phone, "Save squad").tap()
    link(phone, "Find a match").tap()


def mover_first(phones):
    expect(phones[0].locator("#banner")).to_contain_text("turn")
    return phones if "Your turn" in phones[0].locator("#banner").inner_text() else phones[::-1]


def shoot(mover, defender):
    button(mover, "Attack").tap()
    button(mover, "Roll").tap()
    for _ in range(100):
        if log(mover).get_by_text(" shoots ").count():
            return
        for phone in (defender, mover):
            if phone.locator("#banner.asked").count() and phone.locator('#action [data-key="Enter"]').count():
                phone.keyboard.press("Enter")
                settle(phone)
        mover.wait_for_timeout(100)
    raise AssertionError("The shot was never finished.")


def concede(phone):
    button(phone, "Sheet").tap()
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    phone.get_by_text("Concede…").tap()
    phone.wait_for_timeout(1000)
    button(phone, "Yes, concede").tap()


def test_four_phones_play_round_1_on_two_tables_and_find_round_2(room, audit):
    gm = room.gm
    new_campaign(gm, "Thursday club", "Flashpoint", library=True)
    link(gm, "Lobby").click()
    tables_page, display_link = gm.url, link(gm, "Open the display").get_attribute("href")
    link(gm, "Invite players").click()
    address = link(gm, "Player link").get_attribute("href")
    gm.goto(tables_page)
    link(gm, "New event").click()
    gm.get_by_label("Name").fill("Winter league")
    button(gm, "Create event").click()
    display = room.device(room.server.url + display_link, 1366, 768)

    phones = {name: enter(room, address, name) for name in ("Ana", "Alex", "Bo", "Zoë" + "_of_Reach" * 7)}
    seen = set()

    def once(page, name):
        if name not in seen:
            seen.add(name)
            looked_at(page, name, audit)

    for phone in phones.values():
        build_squad(phone, lambda name, phone=phone: once(phone, name))
        expect(button(phone, "Sign up")).to_be_visible()
        once(phone, "lobby")
        button(phone, "Sign up").tap()
    expect(gm.get_by_role("region", name="Standings").get_by_role("row")).to_have_count(5)
    button(gm, "Pair round 1").click()
    expect(button(gm, "Start the clock")).to_be_visible()
    gm.wait_for_timeout(600)
    button(gm, "Start the clock").click()
    expect(display.get_by_role("timer")).to_have_text(re.compile(r"59:\d\d"))

    seated = {1: [], 2: []}
    for phone in phones.values():
        expect(link(phone, "Go to table")).to_be_visible()
        seated[int(link(phone, "Go to table").inner_text()[-1])].append(phone)
        link(phone, "Go to table").tap()
        expect(button(phone, "Ready")).to_be_visible()
        once(phone, "table")
        button(phone, "Ready").tap()
    for phone in phones.values():
        wait_until_live(phone)
    turns = [mover_first(pair) for pair in seated.values()]
    once(turns[0][0], "match")
    shoot(*turns[0])
    assert not log(turns[1][0]).get_by_text(" shoots ").count()
    shoot(*turns[1])
    expect(display.get_by_role("list", name="Pairings").get_by_role("listitem")).to_contain_text(["–", "–"])
    once(display, "display")
    once(gm, "event")

    winners = []
    for mover, defender in turns:
        concede(defender)
        expect(mover.locator("#banner")).to_contain_text("wins")
        winners.append(next(name for name, phone in phones.items() if phone is mover))
    expect(display.get_by_role("list", name="Standings").get_by_role("listitem").first).to_contain_text("3")

    button(gm, "Pair round 2").click()
    for name, other in (winners, winners[::-1]):
        expect(phones[name].get_by_text(f"Round 2: table 1, against {other}.")).to_be_visible()
    for _, loser in turns:
        expect(loser.get_by_text("Round 2: table 2")).to_be_visible()
    once(turns[0][0], "called")


def test_two_phones_start_a_match_agree_an_undo_and_play_again(room, audit):
    gm = room.gm
    new_campaign(gm, "Two friends", "Flashpoint", library=True)
    link(gm, "Invite players").click()
    address = link(gm, "Player link").get_attribute("href")
    gm.go_back()
    link(gm, "Lobby").click()
    ana, bo = phones = [enter(room, address, name) for name in ("Ana", "Bo")]
    for phone in phones:
        build_squad(phone, lambda name: None)

    # With saved squads: three inputs for one, and two for the other.
    button(ana, "Open a table").tap()
    ana.get_by_label("Scenario").select_option(label="Oddball")
    button(bo, "Join Ana").tap()
    expect(bo.get_by_label("Scenario")).to_have_value("oddball")
    expect(ana.get_by_role("region", name="Bo")).to_contain_text("Not ready")
    button(ana, "Ready").tap()
    expect(bo.get_by_role("region", name="Ana")).to_contain_text("✓ Ready")
    looked_at(bo, "setting-up", audit)
    button(bo, "Ready").tap()
    for phone in phones:
        wait_until_live(phone)
    expect(gm.get_by_role("list", name="Tables")).to_contain_text("Playing, round 1")
    looked_at(gm, "tables", audit)

    mover, other = mover_first(phones)
    shoot(mover, other)
    if button(other, "Back", exact=True).count():
        button(other, "Back", exact=True).tap()
    button(other, "Sheet").tap()
    button(other, "Ask to undo").tap()
    expect(button(mover, "Agree")).to_be_visible()
    looked_at(mover, "asked-to-undo", audit)
    button(mover, "Agree").tap()
    expect(log(other).get_by_text(" shoots ")).to_have_count(0)

    concede(other)
    expect(button(ana, "Rematch")).to_be_visible()
    ana.wait_for_timeout(1000)
    looked_at(ana, "over", audit)
    button(ana, "Rematch").tap()
    expect(bo.get_by_text("Ana wants a rematch.")).to_be_visible()
    button(bo, "Rematch").tap()
    for phone in phones:
        expect(phone.locator("#banner")).to_contain_text("turn")
    link(gm, "Step into table 1").click()
    expect(log(gm)).to_contain_text("Round 1")


def test_ready_waits_for_the_terms_that_its_own_player_has_just_typed(room):
    new_campaign(room.gm, "Two friends", "Flashpoint", library=True)
    link(room.gm, "Invite players").click()
    ana = enter(room, link(room.gm, "Player link").get_attribute("href"), "Ana")
    build_squad(ana, lambda name: None)
    button(ana, "Open a table").tap()
    ana.get_by_label("Wins at").fill("2")
    button(ana, "Ready").tap()
    expect(button(ana, "Wait, I am not done")).to_be_visible()
    expect(ana.get_by_label("Wins at")).to_have_value("2")
