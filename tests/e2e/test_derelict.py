"""Battle maps in the browser: building, aligning, exploring in fog, and pointing."""

from io import BytesIO

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.support.battle_maps import uvtt
from tests.support.room import (
    button,
    drag,
    log,
    map_of,
    new_campaign,
    new_encounter,
    new_record,
    point_on,
    press,
    rows,
    settle,
    spot,
    tap,
    token,
    wait_until_live,
)


def prepare(room, **foes):
    gm = room.gm
    new_campaign(gm, "Derelict", "Beyond", library=True)
    new_record(gm, "character", "Gauss carbine", name="Vesna", ranged=2, initiative=20)
    new_encounter(gm, {f"{name}: Foes": number for name, number in foes.items()})
    button(gm, "Add a map").click()
    return gm


def upload(gm, name, content):
    gm.get_by_label("Picture or Universal VTT file").set_input_files({"name": name, "mimeType": "", "buffer": content})


def expect_floor(page, spaces):
    count = "[...document.querySelectorAll('.grid-lines')].map((each) => each.getAttribute('d')).join('').split('M').length - 1"
    for _ in range(150):
        if page.evaluate(count) == spaces:
            return
        page.wait_for_timeout(100)
    assert page.evaluate(count) == spaces


def test_they_explore_open_a_door_from_a_phone_fight_and_undo_it_all_back_into_the_fog(room, audit):
    gm = prepare(room, Raider=1)
    upload(gm, "deck.dd2vtt", uvtt())
    button(gm, "Use this map").click()
    expect(gm.get_by_role("alert")).to_contain_text("The map is in: 6 × 4, with walls and 2 doors.")
    for space in ((0, 0), (5, 1)):
        tap(gm, *space)
    rows(gm).get_by_role("button", name="Raider", exact=True).click()
    gm.get_by_label("A group’s name").fill("Hold")
    press(gm, "Enter")
    button(gm, "Explore first").click()
    phone, display = room.phone("Vesna", 360), room.visit("Table display link", 1366, 768)
    expect(phone.locator("#banner")).to_contain_text("Exploring")
    for page in (phone, display):
        expect_floor(page, 12)
        expect(map_of(page).locator("#map-terrain image")).to_have_count(1)

    phone.touchscreen.tap(*spot(phone, 2, 1))
    expect(token(gm, "Vesna")).to_have_attribute("data-space", "2,1")
    expect(button(phone, "Open the door")).to_be_visible()
    audit(phone, "exploring")
    phone.touchscreen.tap(*point_on(phone, 3, 2))
    expect(token(display, "Raider")).to_be_visible()
    expect(log(phone)).to_contain_text("Raider comes into sight.")
    expect(phone.locator(".door.open").first).to_be_attached()

    gm.locator("#inbox").get_by_role("button", name="Start the fight with them").click()
    press(gm, "n")
    expect(phone.locator("#banner")).to_contain_text("Your turn")
    press(gm, *"66")
    expect(log(phone)).to_contain_text("Vesna shoots Raider")

    press(gm, "z", "z", "z")
    expect(button(gm, "Undo")).to_contain_text("Vesna opening a door")
    press(gm, "z")
    for page in (phone, display):
        expect_floor(page, 12)
        expect(page.locator("body")).not_to_contain_text("Raider")
        expect(page.locator(".door.closed")).to_have_count(1)
    expect(gm.locator("#map-unseen")).to_have_attribute("d", "".join(f"M120 {40 * n}h120v40h-120z" for n in range(4)))

    press(gm, *["Shift+Z"] * 4)
    button(gm, "End fight").click()
    button(gm, "End the fight").click()
    button(gm, "Go on exploring").click()
    wait_until_live(gm)
    expect(phone.locator("#banner")).to_contain_text("Exploring")
    phone.touchscreen.tap(*spot(phone, 4, 1))
    expect(token(gm, "Vesna")).to_have_attribute("data-space", "4,1")


def test_a_deck_is_built_by_mouse_and_by_keyboard_and_then_measured_and_pointed_at(room, audit):
    gm = prepare(room)
    gm.get_by_label("Grid").select_option("square")
    button(gm, "Use this map").click()
    expect(gm.get_by_text("Tap a space to place Vesna")).to_be_visible()
    tap(gm, 2, 2)
    button(gm, "Build").click()
    button(gm, "Room", exact=True).click()
    drag(gm, spot(gm, 1, 1), spot(gm, 4, 3))
    button(gm, "Secret").click()
    gm.mouse.click(*point_on(gm, 5, 2.5))
    expect(gm.locator(".door.secret")).to_have_attribute("data-line", "500,200,500,300")
    button(gm, "Pin", exact=True).click()
    tap(gm, 7, 2)
    gm.get_by_label("A note that only you see").fill("<b>Keycard</b>\nUnder the bunk")
    button(gm, "Save the pin").click()
    expect(gm.locator(".pin text")).to_have_text("<b>Keycard</b>")

    button(gm, "Wall", exact=True).press("Enter")
    press(gm, "Enter", "ArrowRight", "ArrowRight", "Enter", "Escape")
    expect(gm.locator(".thin-walls path[d*='M0 0 80 0']")).to_have_count(1)
    button(gm, "Window").press("Enter")
    press(gm, "Enter")
    expect(gm.locator(".door.window")).to_have_attribute("data-line", "100,0,200,0")
    audit(gm, "building")
    press(gm, "Escape", "z")
    expect(gm.locator(".door.window")).to_have_count(0)

    button(gm, "Fog").click()
    button(gm, "By sight").click()
    button(gm, "As players see it").click()
    expect_floor(gm, 12)
    expect(gm.locator(".door")).to_have_count(0)
    expect(gm.locator(".pin")).to_be_hidden()
    button(gm, "As players see it").click()
    button(gm, "Measure").click()
    drag(gm, spot(gm, 2, 2), spot(gm, 9, 5))
    expect(map_of(gm).locator(".sketch")).to_have_text("7 spaces")

    button(gm, "Explore first").click()
    phone = room.phone("Vesna", 360)
    button(phone, "Ping").tap()
    phone.touchscreen.tap(*spot(phone, 3, 3))
    expect(gm.locator(".ping")).to_have_text("Vesna")
    settle(phone)
    expect(token(phone, "Vesna")).to_have_attribute("data-space", "2,2")


def test_two_marks_align_the_grid_with_a_pictures_own(room, audit):
    gm = prepare(room)
    # 12 × 8 squares of 70 pixels, with a margin of 20 at the left and 15 at the top.
    pen = ImageDraw.Draw(image := Image.new("RGB", (880, 590), "tan"))
    for column in range(13):
        pen.line([(20 + 70 * column, 15), (20 + 70 * column, 575)], "black", 2)
    for row in range(9):
        pen.line([(20, 15 + 70 * row), (860, 15 + 70 * row)], "black", 2)
    image.save(file := BytesIO(), "PNG")
    upload(gm, "deck.png", file.getvalue())
    gm.get_by_label("Grid").select_option("square")
    preview = gm.locator("#align-whole")
    expect(preview).to_be_visible()
    expect(gm.locator("[name=rows]")).to_have_value("15")
    box = preview.bounding_box()
    zoom = 0.97 * box["height"] / 590
    for x, y in ((90, 85), (790, 505)):
        preview.click(position={"x": box["width"] / 2 + (x - 440) * zoom, "y": box["height"] / 2 + (y - 295) * zoom})
    expect(gm.locator("#align-advice")).to_contain_text("12 × 8 spaces")
    expect(gm.get_by_label("Spaces across")).to_have_value("10")
    audit(gm, "aligning")
    button(gm, "Use this map").click()
    placed = [float(gm.locator("#map-terrain image").get_attribute(name)) for name in ("x", "y", "width", "height")]
    assert placed == pytest.approx([value * 40 / 70 for value in (-20, -15, 880, 590)], abs=3)
