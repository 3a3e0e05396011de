"""Taps on the board, and keys on a menu, do what was meant."""

from playwright.sync_api import expect

from tests.support.room import activate, button, log, map_of, press, settle, tap


def piece(gm, badge):
    return map_of(gm).locator(".piece").filter(has=gm.get_by_text(badge, exact=True))


def click(gm, locator):
    locator.click()
    settle(gm)


def test_a_cube_means_the_level_of_whoever_is_in_it_and_a_token_can_be_moved_onto(room):
    gm = room.sample("Flashpoint")
    # One of these has the turn, and is taken to the map as it arrives.
    for side in ("Blue", "Red"):
        room.phone(side)
    button(gm, "Add a map").click()
    gm.get_by_role("dialog").get_by_role("button", name="map").click()
    expect(gm.locator("#map-hint")).to_contain_text("place")
    tap(gm, 0, 0)
    mover = gm.locator(".piece text").first.text_content()
    enemy = "R4" if mover.startswith("B") else "B4"
    click(gm, button(gm, f"Place {enemy}"))
    tap(gm, 1, 0)
    click(gm, piece(gm, enemy))
    press(gm, "d")
    gm.get_by_label("Level", exact=True).select_option("1")
    settle(gm)
    click(gm, button(gm, "Place a Barrier"))
    click(gm, piece(gm, enemy))
    expect(gm.locator("#action")).to_contain_text("Behind Barrier 1")

    click(gm, button(gm.locator("#action"), "Move"))
    click(gm, piece(gm, enemy))
    expect(piece(gm, mover)).to_have_attribute("data-space", "1,0")
    expect(piece(gm, mover)).to_have_attribute("data-level", "1")


def test_a_tap_on_a_token_places_a_model_in_its_cube(room):
    gm = room.sample("Flashpoint")
    button(gm, "Add a map").click()
    gm.get_by_role("dialog").get_by_role("button", name="map").click()
    expect(gm.locator("#map-hint")).to_contain_text("place")
    tap(gm, 1, 0)
    first = gm.locator(".piece text").first.text_content()
    enemy = "R4" if first.startswith("B") else "B4"
    click(gm, button(gm, f"Place {enemy}"))
    click(gm, piece(gm, first))
    expect(piece(gm, enemy)).to_have_attribute("data-space", "1,0")


def test_arrowing_through_a_menu_sends_nothing_until_enter(room):
    gm = room.sample("Flashpoint")
    gm.get_by_label("Scenario", exact=True).and_(gm.locator("select")).focus()
    press(gm, "ArrowDown", "ArrowDown", "ArrowDown")
    expect(log(gm)).not_to_contain_text("The scenario is")
    press(gm, "Enter")
    expect(log(gm).get_by_text("The scenario is")).to_have_count(1)


def test_a_refusal_does_not_stay_to_cover_the_next_turn(room):
    gm = room.sample("Flashpoint")
    activate(gm, "B1")
    blue = room.phone("Blue", 360)
    for _ in range(2):
        button(blue, "Other action").or_(button(blue, "Crouch")).first.tap()
        settle(blue)
    blue.wait_for_timeout(400)
    button(blue.locator("#action"), "Crouch").tap()
    expect(blue.locator("#notice")).to_contain_text("Crouch")
    press(gm, "n")
    expect(blue.locator("#notice")).to_be_empty()
