"""Clumsy hands, sleepy phones and bad Wi-Fi."""

import pytest
from playwright.sync_api import expect

from tests.support.room import button, current, log, press, rows, settle, wait_until_live


def names(page):
    return rows(page).locator(".name").all_inner_texts()


def test_a_double_click_and_a_held_key_each_act_once(room):
    gm = room.sample("Beyond")
    order = names(gm)
    button(gm, "Next turn").dblclick(delay=120)
    settle(gm)
    expect(current(gm)).to_have_text(order[1])
    for _ in range(5):
        gm.keyboard.down("n")
        settle(gm)
    gm.keyboard.up("n")
    expect(current(gm)).to_have_text(order[2])


def test_a_lost_reply_is_retried_and_acts_once(room):
    gm, dropped = room.gm, []

    def drop_the_first_reply(route):
        if dropped or "do=" not in route.request.post_data:
            return route.continue_()
        dropped.append(route.fetch().status)
        return route.abort()

    # Before the page loads: on a busy machine, a route can miss a request that follows it at once.
    gm.route("**/act/", drop_the_first_reply)
    room.sample("Beyond")
    press(gm, "Enter")
    assert dropped == [200]
    expect(log(gm).get_by_text(" shoots ")).to_have_count(1)
    expect(gm.get_by_role("alert")).to_be_empty()


def test_a_locked_phone_catches_up_on_waking(room):
    gm = room.sample("Flashpoint")
    phone = room.phone("Just watch")
    set_hidden = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    before = current(phone).inner_text()
    phone.evaluate(set_hidden, True)
    press(gm, "n", "n", "n")
    expect(current(phone)).to_have_text(before)
    expect(phone.locator("#connection")).not_to_have_text("Live")
    phone.evaluate(set_hidden, False)
    expect(current(phone)).to_have_text(current(gm).inner_text())
    assert current(gm).inner_text() != before


def test_a_phone_out_of_reach_says_so_and_recovers(room):
    gm = room.sample("Flashpoint")
    phone = room.phone("Blue")
    phone.context.set_offline(True)
    expect(phone.locator("#connection")).to_contain_text("Not connected")
    press(gm, "n", "n")
    phone.context.set_offline(False)
    wait_until_live(phone)
    expect(current(phone)).to_have_text(current(gm).inner_text())


def test_a_bad_face_or_a_short_pool_is_refused_and_the_other_faces_stay(room):
    gm = room.sample("Flashpoint")
    typed = gm.get_by_role("textbox", name="Real dice")
    press(gm, *"819")
    expect(gm.get_by_role("alert")).to_contain_text("A d8 has no “9”")
    press(gm, "Enter")
    expect(gm.get_by_role("alert")).to_contain_text("takes 3 dice, and you entered 2")
    expect(typed).to_have_value("81")

    press(gm, "2", *"48")
    gm.reload()
    expect(gm.locator("#action .dice .die")).to_have_text(["8", "1", "2", "4", "8"])
    expect(gm.get_by_text("2 headshot dice")).to_be_visible()


def test_a_change_from_another_device_keeps_typed_dice_and_the_target(room):
    gm = room.sample("Beyond")
    other = room.gm_device()
    other.goto(gm.url)
    press(gm, "ArrowUp", "ArrowUp", "4")
    target = gm.get_by_role("combobox", name="Target").input_value()
    rows(other).last.locator(".track [hx-post]").last.click()
    expect(log(gm)).to_contain_text("is set by the GM: Healthy → Stunned")
    settle(gm)
    expect(gm.get_by_role("combobox", name="Target")).to_have_value(target)
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("4")


def test_typed_dice_do_not_go_on_to_another_target(room):
    gm = room.sample("Beyond")
    press(gm, "ArrowUp", "ArrowUp", "4")
    gm.get_by_role("combobox", name="Target").select_option(index=0)
    expect(gm.get_by_role("alert")).to_contain_text("the 4 that you had entered was cleared")
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("")


def test_roll_sends_typed_dice_that_have_become_a_whole_pool(room):
    gm = room.sample("Beyond")
    button(gm, "Good cover").click()
    press(gm, *"65")
    button(gm, "Good cover").click()
    settle(gm)
    gm.locator("#roll").click()
    expect(log(gm)).to_contain_text("real dice")
    expect(log(gm).locator(".die")).to_have_text(["6", "5"])


def test_a_die_for_a_roll_that_has_just_gone_does_not_land_on_the_next(room):
    gm = room.sample("Beyond")
    other = room.gm_device()
    other.goto(gm.url)
    wait_until_live(other)
    press(gm, "4")
    gm.evaluate("const now = performance.now(); performance.now = () => now")
    press(other, "n")
    expect(gm.get_by_role("alert")).to_contain_text("no longer open, so the 4 that you had entered was not used")
    press(gm, "5")
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("")


def test_end_turn_does_not_take_a_slow_second_tap_on_roll(room):
    gm = room.sample("Beyond")
    phone = room.phone("Vesna")
    # Each tap comes half a second after the last, however long the server takes.
    phone.evaluate(
        "let at = 0; addEventListener('click', (e) => Object.defineProperty(e, 'timeStamp', {value: at += 500}), true)"
    )
    button(phone, "Attack", exact=True).tap()
    box = phone.locator("#roll").bounding_box()
    spot = (box["x"] + box["width"] - 12, box["y"] + box["height"] / 2)
    for whose_turn in ("Vesna", "Vesna", "Captain Dray"):
        phone.touchscreen.tap(*spot)
        settle(phone)
        # Too long for the browser to count the next as a double tap.
        phone.wait_for_timeout(600)
        expect(current(gm)).to_have_text(whose_turn)


def test_adding_mid_fight_happens_in_a_dialog_where_keys_do_not_fire(room):
    gm = room.sample("Beyond")
    count, turn = rows(gm).count(), current(gm).inner_text()
    button(gm, "Add", exact=True).click()
    gm.get_by_label("Guard: Foes").press_sequentially("n2")
    button(gm, "Add to the fight").click()
    expect(rows(gm)).to_have_count(count + 2)
    expect(log(gm)).to_contain_text("Guard D rolls initiative")
    expect(current(gm)).to_have_text(turn)


@pytest.mark.parametrize(("game", "seat"), [("Beyond", "Vesna"), ("Flashpoint", "Blue")])
def test_no_screen_needs_scrolling_that_it_should_not(room, game, seat):
    gm = room.sample(game)
    phone, display = room.phone(seat, width=360), room.visit("Table display link", 1920, 1080)
    expect(button(gm, "Roll", exact=True)).to_be_in_viewport(ratio=1)
    press(gm, "Enter")
    expect(rows(display)).to_have_count(rows(phone).count())
    for page in (gm, phone, display):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert gm.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_typed_dice_go_to_no_other_action_and_a_blocked_one_says_why_it_takes_none(room):
    gm = room.sample("Beyond")
    press(gm, "e")
    gm.get_by_role("combobox", name="Number to reach").select_option("Against 8")
    settle(gm)
    press(gm, "4")
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("4")
    button(gm, "Attack").click()
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("")
    press(gm, "i", "a", "4")
    expect(gm.get_by_role("alert")).to_contain_text("were not used. Vesna has already taken an action")
