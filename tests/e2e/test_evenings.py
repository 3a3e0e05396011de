"""A whole evening of each game, from an empty campaign."""

import re

from playwright.sync_api import expect

from tests.support.room import (
    activate,
    button,
    current,
    log,
    new_campaign,
    new_encounter,
    new_record,
    press,
    row,
    rows,
    wait_until_live,
)


def restart_under(room, *pages):
    room.server.stop()
    for page in pages:
        expect(page.locator("#connection")).to_contain_text("Not connected")
    room.server.start()
    for page in pages:
        wait_until_live(page)


def test_an_evening_of_beyond(room):
    gm = room.gm
    new_campaign(gm, "Cold Harbour", "Beyond")
    new_record(gm, "weapon", name="Coil gun")
    new_record(gm, "character", "Coil gun", name="Vesna", ranged=2, attribute_reflex=1, careers="Marine 1")
    new_record(gm, "template", "Coil gun", name="Raider", defense=1)
    new_encounter(gm, {"Raider: Foes": 2})
    phone = room.phone("Vesna")
    expect(phone.get_by_role("region", name="Vesna’s sheet")).to_be_visible()

    button(gm, "Start fight").click()
    press(gm, *"66", *"33", *"12", "n")
    expect(phone.get_by_text("Your turn, Vesna")).to_be_visible()
    expect(rows(phone)).to_have_count(3)

    button(gm, "Target Raider 2").click()
    button(gm, "Point Blank").click()
    expect(gm.get_by_role("img", name="Odds: Miss 5%, Stunned 43%, Wounded 52%")).to_be_visible()
    press(gm, *"154")
    expect(log(gm)).to_contain_text("+ 4 = 13 vs 9")
    expect(row(phone, "Raider 2")).to_contain_text("Wounded")
    expect(log(phone)).to_contain_text("real dice")

    press(gm, "n", "a", "Enter")
    expect(log(phone)).to_contain_text(re.compile("Raider 1 shoots Vesna.*app dice", re.S))
    button(gm, "Undo Raider 1’s attack on Vesna").click()
    expect(log(phone)).not_to_contain_text("Raider 1 shoots")

    restart_under(room, gm, phone)
    expect(button(gm, "Redo Raider 1’s attack on Vesna")).to_be_enabled()
    expect(current(gm)).to_have_text("Raider 1")
    press(gm, *"66")
    expect(phone.get_by_role("region", name="Your character")).to_contain_text("Wounded")

    button(gm, "End fight").click()
    button(gm, "End the fight").click()
    expect(phone.locator("#banner")).to_have_text("The fight is over")
    gm.get_by_role("link", name="Back to the campaign").click()
    expect(gm.get_by_role("listitem").filter(has_text="Vesna")).to_contain_text("Wounded")


def test_an_evening_of_flashpoint_with_the_published_example(room):
    gm = room.gm
    new_campaign(gm, "League", "Flashpoint")
    new_record(gm, "weapon", name="Training rifle", range=4)
    new_record(
        gm, "template", "Training rifle", name="Spartan", ranged="4+", survive="5+", keywords="Energy Shield (1)"
    )
    new_encounter(gm, {"Spartan: Blue": 1, "Spartan: Red": 1})
    button(gm, "Start match").click()
    phone = room.phone("Red")
    red = rows(phone).last
    activate(gm, "B1")

    button(gm, "Clear Shot").click()
    button(gm, "High Ground").click()
    expect(gm.get_by_text("31% to wound")).to_be_visible()
    press(gm, *"236781", "5", *"357")
    result = gm.get_by_role("region", name="Result")
    expect(result.locator(".sum")).to_have_text(["4 successes", "2 successes"])
    expect(result.get_by_role("listitem")).to_have_text(
        ["Hits2", "Shields 1 → 0stop 1", "Armour 2stops 1", "ResultNo wound"]
    )
    expect(red.get_by_role("img", name="Shields: 0 of 1")).to_be_visible()

    press(gm, "n")
    expect(phone.get_by_text("Your turn, R1 Spartan")).to_be_visible()
    press(gm, "Enter")
    expect(log(phone)).to_contain_text(re.compile("R1 Spartan shoots B1 Spartan.*app dice", re.S))
    press(gm, "z")
    expect(log(phone)).not_to_contain_text("R1 Spartan shoots")

    press(gm, "t", "5")
    restart_under(room, gm, phone)
    expect(gm.get_by_text("Survive: 3 dice at 5+")).to_be_visible()
    press(gm, "1")
    expect(rows(phone).first.get_by_role("img", name="Health: 3 of 4")).to_be_visible()
    press(gm, "n")
    expect(log(phone)).to_contain_text("Round 2")
    expect(red.get_by_role("img", name="Shields: 1 of 1")).to_be_visible()

    button(gm, "End match").click()
    button(gm, "End the match").click()
    expect(phone.locator("#banner")).to_have_text("A draw")
