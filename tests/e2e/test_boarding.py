"""The map and the GM's turn tools, in the browser."""

from playwright.sync_api import expect

from tests.support.records import picture
from tests.support.room import (
    button,
    current,
    drag,
    fill,
    log,
    map_of,
    new_campaign,
    new_encounter,
    new_record,
    press,
    row,
    rows,
    settle,
    spot,
    tap,
    token,
)


def test_a_zero_g_boarding_fight_on_hexes(room):
    gm = room.gm
    new_campaign(gm, "Derelict", "Beyond", library=True)
    new_record(gm, "character", "Gauss carbine", name="Vesna", ranged=2, attribute_reflex=1, careers="Spacer 1")
    new_record(gm, "character", "Boarding axe", name="Okoro")
    new_encounter(gm, {"Heavy trooper: Foes": 1})
    phone = room.phone("Okoro")

    button(gm, "Zero-g").click()
    button(gm, "Add", exact=True).click()
    gm.get_by_label("Raider: Foes").fill("2")
    gm.get_by_label("Keep in reserve until round").fill("2")
    button(gm, "Add to the fight").click()
    button(gm, "Add a map").click()
    gm.get_by_label("Picture").set_input_files({"name": "deck.png", "mimeType": "image/png", "buffer": picture()})
    expect(gm.locator("#align-whole")).to_be_visible()
    button(gm, "Use this map").click()
    expect(gm.get_by_text("Tap a space to place Okoro")).to_be_visible()
    for space in ((1, 6), (3, 4), (17, 4)):
        tap(gm, *space)
    button(gm, "Build").click()
    button(gm, "Cover", exact=True).click()
    tap(gm, 16, 4)
    button(gm, "Block").click()
    drag(gm, spot(gm, 9, 0), spot(gm, 9, 2))
    press(gm, "Escape", "n", *"44", *"66", *"22", "n")
    expect(rows(phone).locator(".name")).to_have_text(["Vesna", "Okoro", "Heavy trooper"])
    expect(map_of(phone).locator("image")).to_have_count(1)

    press(gm, "i", "n")
    drag(gm, spot(gm, 1, 6), spot(gm, 6, 6))
    expect(log(phone)).to_contain_text("Okoro runs 5 spaces.")
    expect(token(phone, "Okoro")).to_have_attribute("data-space", "6,6")

    press(gm, "n")
    token(gm, "Okoro").click()
    expect(button(gm, "Zero-g · Noise")).to_have_attribute("aria-pressed", "true")
    press(gm, *"6666")
    expect(row(phone, "Okoro")).to_contain_text("Dying · 3 rounds")

    press(gm, "n")
    expect(log(gm)).to_contain_text("Reserve due: 2 × Raider")
    expect(phone.locator("body")).not_to_contain_text("Raider")
    token(gm, "Heavy trooper").click()
    expect(map_of(gm).get_by_text("14 · Long")).to_be_visible()
    expect(gm.locator("#action .chip.on")).to_have_text(["Aiming · Signal", "Good cover · Noise"])
    expect(gm.locator("#menu-band option:checked")).to_have_text("Long · 2 Noise")
    press(gm, *"6654")
    expect(log(gm)).to_contain_text("+ 4 = 13 vs 10")
    press(gm, "g", "ArrowRight", "ArrowRight", "ArrowDown", "Enter", "Escape")
    expect(token(phone, "Vesna")).to_have_attribute("data-space", "5,5")

    press(gm, "n")
    expect(row(phone, "Okoro")).to_contain_text("Dying · 2 rounds")
    press(gm, "n", "b", "Enter")
    expect(log(phone)).to_contain_text("Vesna stabilises Okoro.")
    expect(row(phone, "Okoro")).to_contain_text("Unconscious")
    button(gm, "Bring in").click()
    expect(rows(phone)).to_have_count(5)
    button(gm, "Place Raider 1").click()
    tap(gm, 20, 1)
    expect(token(phone, "Raider 1")).to_have_attribute("data-space", "20,1")

    button(gm, "End fight").click()
    expect(gm.get_by_role("radiogroup", name="Okoro is Down").get_by_label("Wounded")).to_be_checked()
    button(gm, "End the fight").click()
    expect(phone.locator("#banner")).to_have_text("The fight is over")
    expect(row(phone, "Okoro")).to_contain_text("Wounded")


def test_a_move_is_undoable_keeps_the_view_and_fetches_no_terrain(room):
    gm = room.sample("Beyond")
    expect(gm.locator(".door")).to_have_count(7)
    fetched = []
    gm.on("request", lambda request: fetched.append(request.url))
    fitted = gm.locator("#map-view").get_attribute("viewBox")
    button(gm, "Zoom out").click()
    drag(gm, spot(gm, 13, 0), spot(gm, 15, 1))
    looking = gm.locator("#map-view").get_attribute("viewBox")
    tap(gm, 7, 5)
    expect(token(gm, "Vesna")).to_have_attribute("data-space", "7,5")
    press(gm, "z")
    expect(token(gm, "Vesna")).to_have_attribute("data-space", "5,5")
    assert gm.locator("#map-view").get_attribute("viewBox") == looking != fitted
    # The browser fetches the tab's icon in its own time, which can be seconds after the page has loaded.
    tab_icon = gm.locator("link[rel=icon]").evaluate("link => link.href")
    assert {url.split("/")[-2] for url in fetched if url != tab_icon} == {"act"}
    button(gm, "Fit").click()
    assert gm.locator("#map-view").get_attribute("viewBox") == fitted


def test_the_order_can_be_changed_by_drag_by_key_and_by_number(room):
    gm = room.sample("Beyond")
    names = rows(gm).locator(".name")
    grip, first = (row(gm, name).locator(".rank").bounding_box() for name in ("Okoro", "Vesna"))
    drag(gm, (grip["x"] + 5, grip["y"] + 20), (first["x"] + 5, first["y"] + 3))
    expect(names.first).to_have_text("Okoro")
    button(gm, "Okoro", exact=True).click()
    press(gm, "]", "]")
    expect(names.nth(2)).to_have_text("Okoro")
    gm.get_by_text("Place in the order").click()
    gm.get_by_role("textbox", name="Initiative").fill("1")
    press(gm, "Enter")
    gm.reload()
    expect(names.last).to_have_text("Okoro")
    expect(current(gm)).to_have_text("Vesna")


def test_a_condition_and_a_held_turn_from_the_screen(room):
    gm = room.sample("Beyond")
    button(gm, "Vesna", exact=True).click()
    button(gm, "Condition").click()
    fill(gm, name="Dazzled")
    gm.get_by_label("Carries").select_option("Noise")
    gm.get_by_label("Lasts").select_option("Until the end of someone’s turn")
    button(gm, "Add the condition").click()
    expect(button(gm, "Dazzled · Noise", exact=True)).to_have_attribute("aria-pressed", "true")
    settle(gm)
    press(gm, "h")
    button(gm, "Step in").click()
    expect(current(gm)).to_have_text("Vesna")
    press(gm, "n", "?")
    expect(log(gm)).to_contain_text("Vesna: Dazzled ends.")
    expect(gm.get_by_role("dialog", name="Keys")).to_contain_text("Move carefully")
