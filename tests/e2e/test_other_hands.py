"""Other people's keyboards, trackpads and phones."""

import re

from playwright.sync_api import expect

from tests.support.room import button, current, log, prepare_match, press, row, rows, settle

STRIKE = """([key, code, held]) => {
    const modifiers = Object.fromEntries(held.map((name) => [name, true]));
    const event = new KeyboardEvent("keydown", { key, code, bubbles: true, cancelable: true, ...modifiers });
    document.activeElement.dispatchEvent(event);
}"""
WHEEL = """(map, [times, how]) => {
    const before = { x: map.viewBox.baseVal.x, width: map.viewBox.baseVal.width };
    for (let n = 0; n < times; n++) map.dispatchEvent(new WheelEvent("wheel", { cancelable: true, ...how }));
    return [before.width / map.viewBox.baseVal.width, map.viewBox.baseVal.x - before.x];
}"""
# As Safari on an iPhone reports them, with each tap's reply drawn before the next. `then` is what comes up under the finger.
IPHONE_TAPS = """async (control, [times, then]) => {
    const { x, y } = control.getBoundingClientRect();
    const at = { bubbles: true, cancelable: true, clientX: x + 5, clientY: y + 5 };
    const taps = Array.from({ length: times }, () => new PointerEvent("click", { ...at, pointerType: "mouse", detail: 1 }));
    for (const tap of taps) {
        const touched = then ? document.querySelector(then) ?? control : control;
        touched.dispatchEvent(new PointerEvent("pointerdown", { ...at, pointerType: "touch" }));
        touched.dispatchEvent(tap);
        do await new Promise((resolve) => setTimeout(resolve, 10));
        while (document.body.dataset.busy);
    }
}"""
SLOW_SECOND_TAP = """(control) => {
    for (const [touched, timeStamp] of [[document.body, 0], [control, 550]]) {
        const at = { bubbles: true, cancelable: true, clientX: 0, clientY: 0 };
        touched.dispatchEvent(new PointerEvent("pointerdown", { ...at, pointerType: "touch" }));
        touched.dispatchEvent(Object.defineProperty(new PointerEvent("click", at), "timeStamp", { value: timeStamp }));
    }
}"""
SMALL_FIELDS = """[...document.querySelectorAll("input:not([type=hidden], [type=checkbox]), select")]
    .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16).map((field) => field.outerHTML)"""


def strike(page, key, code, *held):
    page.evaluate(STRIKE, [key, code, held])
    settle(page)


def test_keys_work_on_other_layouts(room):
    gm = room.sample("Beyond")
    strike(gm, "т", "KeyN")
    expect(current(gm)).to_have_text("Captain Dray")
    for keys, turn in [
        (("z", "KeyW", "ctrlKey"), "Vesna"),
        (("Я", "KeyZ", "ctrlKey", "shiftKey"), "Captain Dray"),
        (("z", "KeyZ", "metaKey"), "Vesna"),
        (("n", "KeyN", "ctrlKey"), "Vesna"),
        (("ń", "KeyN", "ctrlKey", "altKey"), "Vesna"),
    ]:
        strike(gm, *keys)
        expect(current(gm)).to_have_text(turn)
    strike(gm, "'", "Digit4")
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("4")

    row(gm, "Okoro").locator(".name").click()
    settle(gm)
    place = rows(gm).locator(".name").all_inner_texts().index("Okoro")
    for keys, moved in [
        (("[", "Digit5", "ctrlKey", "altKey", "modifierAltGraph"), -1),
        (("]", "Minus", "altKey", "shiftKey"), 0),
        (("х", "BracketLeft"), -1),
    ]:
        strike(gm, *keys)
        assert (rows(gm).locator(".name").all_inner_texts().index("Okoro") > place - 1) == (moved == 0)


def test_a_trackpad_zooms_by_how_far_it_goes_and_pans_sideways(room):
    view = room.sample("Beyond").locator("#map-view")
    assert 1.01 < view.evaluate(WHEEL, [10, {"deltaY": -2}])[0] < 1.05
    for notch in ({"deltaY": -100}, {"deltaY": -3, "deltaMode": 1}, {"deltaY": -900}):
        assert round(view.evaluate(WHEEL, [1, notch])[0], 2) == 1.15
    zoomed, panned = view.evaluate(WHEEL, [5, {"deltaX": 12, "deltaY": 1}])
    assert (zoomed, panned > 0) == (1, True)


def test_an_iphone_acts_once_on_a_double_tap_keeps_its_zoom_and_sounds_when_silenced(room):
    gm = room.sample("Flashpoint")
    phone = room.phone("Blue")
    assert phone.evaluate(SMALL_FIELDS) == []

    press(gm, "n")
    once = current(gm).inner_text()
    press(gm, "z")
    button(gm, "Next turn").evaluate(IPHONE_TAPS, [2])
    expect(current(gm)).to_have_text(once)

    phone.evaluate("navigator.audioSession = { type: 'auto' }")
    button(phone, "Sheet").tap()
    for kind in ("playback", "auto"):
        button(phone, "Sound on my turn").tap()
        assert phone.evaluate("navigator.audioSession.type") == kind
    phone.get_by_role("link", name="Odds lab").tap()
    phone.wait_for_url("**/odds/**")
    assert phone.evaluate(SMALL_FIELDS) == []
    assert "zone=" + phone.evaluate("Intl.DateTimeFormat().resolvedOptions().timeZone") in phone.evaluate(
        "document.cookie"
    )


def test_quick_clicks_and_taps_on_a_score_all_count(room):
    gm = room.sample("Flashpoint")
    button(gm, "Blue +1", exact=True).click(click_count=3)
    settle(gm)
    button(gm, "Blue +1", exact=True).evaluate(IPHONE_TAPS, [3])
    expect(log(gm).get_by_text("by hand: score")).to_have_count(6)


def test_the_second_half_of_a_double_tap_types_no_die_on_a_pad_that_has_come_up(room):
    room.sample("Beyond")
    phone = room.phone("Vesna")
    button(phone, "Attack").evaluate(IPHONE_TAPS, [2, '[data-face="5"]'])
    dice = phone.get_by_role("textbox", name="Real dice")
    expect(dice).to_have_value("")
    phone.get_by_role("combobox", name="Target").select_option("Raider 1")
    expect(phone.locator(".slots .die")).to_have_count(4)
    phone.locator('[data-face="2"]').evaluate(IPHONE_TAPS, [2])
    expect(dice).to_have_value("22")


def test_a_double_tap_on_the_d20_gives_no_damage_die(room):
    room.sample("your own game")
    phone = room.phone("Brannoc", width=360)
    button(phone, "Attack", exact=True).tap()
    settle(phone)
    four = '.entry[data-sides="8"] [data-face="4"]'
    button(phone, "15", exact=True).evaluate(IPHONE_TAPS, [2, four])
    expect(phone.locator("#action .slots .d8").first).to_have_text("?")
    phone.locator(four).evaluate("key => key.click()")
    expect(log(phone)).to_contain_text(re.compile(r"Damage\s*4"))


def test_a_slow_double_tap_does_not_answer_a_question_that_has_come_up(room):
    gm = room.gm
    prepare_match(gm, {"Spartan Deadeye: Blue": 1, "Spartan HAZOP: Red": 1})
    press(gm, "n", "7", "2", *"11", *"26")
    red = room.phone("Red")
    blue = room.phone("Blue")
    button(blue, "Attack").tap()
    settle(blue)
    press(blue, *"6666")
    answer = button(red, "Spend 1")
    answer.evaluate(SLOW_SECOND_TAP)
    settle(red)
    expect(answer).to_be_visible()
    answer.tap()
    expect(answer).to_have_count(0)
