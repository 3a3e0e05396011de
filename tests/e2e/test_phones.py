"""Players acting from phones, on plain http under a name that is not localhost."""

from playwright.sync_api import expect

from tests.support.room import (
    button,
    current,
    log,
    new_campaign,
    new_encounter,
    new_record,
    prepare_match,
    press,
    row,
    rows,
    settle,
    spot,
    token,
    wait_until_live,
)


def tap_dice(phone, faces):
    for face in faces:
        button(phone.get_by_role("group", name="Tap what you rolled"), face, exact=True).tap()
        settle(phone)


def banner(phone):
    return phone.locator("#banner")


def test_a_flashpoint_round_from_two_phones_alone(room):
    gm = room.gm
    prepare_match(gm, {"Spartan Deadeye: Blue": 1, "Spartan Brawler: Blue": 1, "Spartan HAZOP: Red": 1})
    press(gm, "n", "7", "2")
    blue, red = room.phone("Blue", width=360), room.phone("Red")
    gm.close()
    assert not blue.evaluate("isSecureContext")
    tap_dice(blue, "34")
    tap_dice(red, "26")

    button(rows(blue).filter(has_text="Deadeye"), "Activate").tap()
    expect(banner(blue)).to_have_text("Your turn, B2 Spartan Deadeye")
    expect(banner(red)).to_contain_text("You are next")
    button(blue, "Attack").tap()
    button(blue, "Clear Shot").tap()
    settle(blue)
    tap_dice(blue, "666666")
    expect(banner(red)).to_contain_text("Your choice")
    button(red, "Spend 1").tap()
    expect(banner(red)).to_contain_text("Your roll")
    expect(red.get_by_text("Survive: 4 dice at 5+")).to_be_visible()
    tap_dice(red, "1115")
    expect(rows(red).last.get_by_role("img", name="Health: 2 of 4")).to_be_visible()
    button(blue, "End turn").tap()

    expect(banner(red)).to_have_text("Your turn, R1 Spartan HAZOP")
    button(red, "Other action").tap()
    button(red, "Crouch").tap()
    expect(log(blue)).to_contain_text("crouches")
    button(red, "Undo").tap()
    expect(log(blue)).not_to_contain_text("crouches")
    button(red, "Assault").tap()
    button(red, "Just the total").tap()
    button(red.get_by_role("group", name="Successes"), "2", exact=True).tap()
    button(blue, "Roll for me").tap()
    expect(log(blue)).to_contain_text("R1 Spartan HAZOP assaults")
    button(red, "End turn").tap()

    expect(banner(blue)).to_have_text("Your turn, B1 Spartan Brawler")
    button(blue, "Other action").tap()
    button(blue, "Auxiliary").tap()
    button(blue, "End turn").tap()
    for phone in (blue, red):
        expect(phone.get_by_role("heading", level=1)).to_contain_text("Round 2")
        assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_four_phones_sending_initiative_at_once_all_land_and_every_screen_agrees(room):
    gm, names = room.gm, ["Ada", "Bo", "Cy", "Di"]
    new_campaign(gm, "Crowd", "Beyond")
    for name in names:
        new_record(gm, "character", name=name)
    new_encounter(gm, {})
    phones = [room.phone(name) for name in names]
    press(gm, "n")
    for phone, face in zip(phones, "2461", strict=True):
        tap_dice(phone, face)
    moment = gm.evaluate("Date.now() + 700")
    for phone in phones:
        phone.evaluate(
            """at => setTimeout(() => document.querySelector('[data-face="3"]').click(), at - Date.now())""", moment
        )
    for screen in (gm, *phones):
        expect(rows(screen).locator(".rank")).to_have_text(["9", "7", "5", "4"])
        expect(rows(screen).locator(".name")).to_have_text(["Cy", "Bo", "Ada", "Di"])


def test_a_reveal_leaves_a_players_dice_focus_target_and_scroll_alone(room):
    gm = room.sample("Beyond")
    phone = room.phone("Vesna")
    button(phone, "Attack").tap()
    phone.get_by_role("combobox", name="Target").select_option("Raider 1")
    expect(phone.locator(".slots .die")).to_have_count(4)
    tap_dice(phone, "52")
    dice = phone.get_by_role("textbox", name="Real dice")
    dice.focus()
    phone.evaluate("scrollTo(0, 120)")

    button(row(gm, "Sniper"), "Reveal").click()
    expect(row(phone, "Sniper")).to_have_count(1)
    expect(phone.get_by_role("combobox", name="Target")).to_contain_text("Sniper")
    expect(dice).to_have_value("52")
    expect(dice).to_be_focused()
    expect(phone.locator("#menu-target option:checked")).to_have_text("Raider 1")
    assert phone.evaluate("scrollY") == 120


def test_a_player_moves_on_the_map_and_each_alert_buzzes_once(room):
    gm = room.sample("Beyond")
    vesna, okoro = room.phone("Vesna"), room.phone("Okoro")
    okoro.context.add_init_script(
        "navigator.vibrate = () => { sessionStorage.buzzes = Number(sessionStorage.buzzes ?? 0) + 1 }"
    )
    okoro.reload()
    button(okoro, "Me", exact=True).tap()
    button(okoro, "Sound on my turn").tap()
    button(vesna, "Map").tap()
    vesna.touchscreen.tap(*spot(vesna, 6, 4))
    expect(token(gm, "Vesna")).to_have_attribute("data-space", "6,4")
    button(vesna, "End turn").tap()
    expect(current(gm)).to_have_text("Captain Dray")

    press(gm, "n")
    expect(banner(okoro)).to_contain_text("You are next")
    press(gm, "c")
    okoro.reload()
    wait_until_live(okoro)
    button(okoro, "Dice", exact=True).tap()
    assert okoro.evaluate("sessionStorage.buzzes") == "1"
    press(gm, "n")
    expect(banner(okoro)).to_have_text("Your turn, Okoro")
    okoro.wait_for_function("() => sessionStorage.buzzes === '2'")


def test_the_gm_hands_a_seat_over_and_removes_one_which_cuts_it_off(room):
    gm = room.sample("Beyond")
    first, second = room.phone("Vesna"), room.phone("Vesna")
    expect(button(gm, "Invite players")).to_contain_text("2 phones")
    button(gm, "Hand it over").click()
    expect(banner(second)).to_have_text("Your turn, Vesna")
    expect(banner(first)).to_have_text("Vesna’s turn")
    first.get_by_role("link", name="Journal").tap()
    expect(first.locator("#news")).to_contain_text("Another phone now plays Vesna.")
    expect(button(gm, "Invite players")).to_contain_text("2 phones")
    button(first, "OK").tap()
    expect(first.locator("#news")).to_have_text("")

    gm.get_by_text("Menu").click()
    button(gm, "Seats").click()
    seat = gm.get_by_role("form", name="Vesna")
    expect(seat).to_contain_text("Connected")
    button(seat, "Remove").click()
    expect(second.get_by_role("heading", name="You have no seat here now")).to_be_visible()
    room.errors[:] = [error for error in room.errors if "404" not in error]
