"""Groups, selecting several, the column, tips and cards, in the browser."""

from playwright.sync_api import expect

from tests.support.room import (
    activate,
    button,
    current,
    fill,
    log,
    press,
    row,
    rows,
    settle,
    spot,
    token,
    wait_until_live,
)


def from_the_menu(gm, name):
    gm.get_by_text("Menu", exact=True).click()
    button(gm, name).click()
    settle(gm)


def test_a_group_folds_opens_on_its_turn_and_is_skipped_by_one_input(room):
    gm = room.sample("Beyond")
    row(gm, "Raider 1").locator(".name").click()
    gm.get_by_text("Place in the order").click()
    button(gm, "Group every Raider").click()
    group = rows(gm).filter(has_text="3 × Raider")
    expect(rows(gm)).to_have_count(6)
    expect(group.get_by_role("img", name="Wound Track: Healthy")).to_have_count(3)
    expect(button(group, "Raider 2", exact=True)).to_be_hidden()
    button(group, "3 × Raider").click()
    press(gm, "n")
    expect(button(group, "Raider 2", exact=True)).to_be_visible()

    press(gm, "n")
    expect(rows(gm)).to_have_count(8)
    button(gm, "Skip the rest of the group").dblclick()
    expect(current(gm)).to_have_text("Okoro")
    expect(rows(gm)).to_have_count(6)

    from_the_menu(gm, "Roll initiative each round")
    from_the_menu(gm, "Jump to the next round")
    expect(gm.locator(".stage")).to_contain_text("Round 2")
    expect(log(gm)).to_contain_text("Vesna rolls initiative")


def test_several_are_selected_by_rows_and_tokens_for_one_condition(room):
    gm = room.sample("Beyond")
    row(gm, "Raider 1").locator(".name").click(modifiers=["Control"])
    settle(gm)
    token(gm, "Okoro").click()
    expect(gm.get_by_role("heading", name="2 selected")).to_be_visible()
    button(gm, "Give a condition").click()
    fill(gm, name="Dazzled")
    button(gm, "Add the condition").click()
    expect(rows(gm).filter(has_text="Dazzled").locator(".name")).to_have_text(["Raider 1", "Okoro"])
    expect(token(gm, "Okoro").locator("title")).to_have_text("Okoro · Dazzled")
    press(gm, "z", "Escape")
    expect(rows(gm).filter(has_text="Dazzled")).to_have_count(0)
    expect(gm.get_by_role("heading", name="selected")).to_have_count(0)


def test_a_card_leaves_the_target_and_gives_way_to_the_log_and_the_column_stays_folded(room):
    gm = room.sample("Beyond")
    target, card = gm.locator("#menu-target option:checked"), gm.get_by_role("region", name="Selected combatant")
    row(gm, "Captain Dray").locator(".name").click()
    expect(card).to_contain_text("Captain Dray")
    expect(target).to_have_text("Raider 3")
    press(gm, "n")
    expect(card).to_be_hidden()

    width = gm.locator("#map").bounding_box()["width"]
    gm.locator("#fold-column").click()
    gm.reload()
    wait_until_live(gm)
    assert gm.locator("#map").bounding_box()["width"] > width + 150


def test_tips_take_no_focus_and_stay_dismissed(room):
    gm = room.sample("Beyond")
    tips = gm.get_by_role("region", name="Tips")
    expect(tips).to_contain_text("1 of 5")
    assert gm.evaluate("document.activeElement === document.body")
    button(tips, "Got it").click()
    expect(tips).to_contain_text("2 of 5")
    button(tips, "Hide tips").click()
    gm.reload()
    wait_until_live(gm)
    expect(tips).to_be_hidden()


def test_a_phone_opens_a_card_and_a_rule_and_corrects_its_own_model(room):
    gm = room.sample("Flashpoint")
    activate(gm, "B1")
    phone = room.phone("Blue", 360)
    card = phone.get_by_role("dialog", name="Card")
    button(phone, "Spartan Deadeye", exact=True).tap()
    expect(card.get_by_role("row", name="M392 DMR 6 0")).to_be_visible()
    button(card, "Lethal (1)").tap()
    rule = phone.get_by_role("dialog", name="Lethal (1)")
    expect(rule).to_contain_text("1")
    button(rule, "Close").tap()
    button(card.get_by_role("group", name="Health"), "2").tap()
    expect(card.get_by_role("img", name="Health: 2 of 4")).to_be_visible()
    expect(log(gm)).to_contain_text("is corrected by its player: Health 4 → 2")

    button(card, "Close").tap()
    button(phone, "Spartan HAZOP", exact=True).tap()
    expect(card).to_contain_text("M45 Shotgun")
    row(gm, "Spartan HAZOP").locator(".name").click()
    settle(gm)
    button(gm, "Hide", exact=True).click()
    expect(card).to_be_hidden()
    room.errors[:] = [error for error in room.errors if "404" not in error]


def test_the_display_follows_a_roll_from_its_first_die_and_the_phone_gets_its_result(room):
    room.sample("Beyond")
    display, phone = room.visit("Table display link", 1920, 1080), room.phone("Vesna", 360)
    button(phone, "Attack").tap()
    button(phone, "5", exact=True).tap()
    expect(display.get_by_role("region", name="The roll in progress")).to_have_text(
        "Vesna’s attack on Raider 3 Attack 5"
    )
    button(phone, "6", exact=True).tap()
    expect(display.get_by_role("region", name="Last roll")).to_contain_text("Healthy → Wounded")
    expect(phone.locator("#action").get_by_text("Healthy → Wounded")).to_be_in_viewport(ratio=1)


def test_a_request_unfolds_the_column_and_escape_closes_more(room):
    gm = room.sample("Flashpoint")
    gm.locator("#fold-column").click()
    expect(gm.get_by_role("region", name="For the GM to decide")).to_be_visible()
    expect(button(gm, "Log", exact=True)).to_be_visible()
    button(gm, "Stay").click()
    expect(button(gm, "Log", exact=True)).to_be_hidden()
    button(gm, "More").click()
    expect(button(gm, "Auxiliary")).to_be_visible()
    press(gm, "Escape")
    expect(button(gm, "Auxiliary")).to_be_hidden()


def test_escape_closes_only_the_menu_and_each_card_opens_at_its_name(room):
    gm = room.sample("Beyond")
    card = gm.get_by_role("region", name="Selected combatant")
    row(gm, "Captain Dray").locator(".name").click()
    expect(card).to_contain_text("Captain Dray")
    gm.get_by_text("Menu", exact=True).click()
    press(gm, "Escape")
    expect(button(gm, "Jump to the next round")).to_be_hidden()
    expect(card).to_contain_text("Captain Dray")
    gm.locator("#details").evaluate("details => (details.scrollTop = 300)")
    row(gm, "Okoro").locator(".name").click()
    expect(card.get_by_role("heading", name="Okoro")).to_be_in_viewport()


def test_a_phone_on_its_map_sees_each_result_and_closes_in_for_its_turn(room):
    gm = room.sample("Beyond")
    vesna, okoro = room.phone("Vesna", 360), room.phone("Okoro", 360)
    for phone in (vesna, okoro):
        button(phone, "Map", exact=True).tap()
    # So that only the tap can take the result away, however busy the machine is.
    okoro.add_style_tag(content="#mine#mine .last-roll { animation-duration: 10000s !important }")
    whole = okoro.locator("#map-view").get_attribute("viewBox")
    button(vesna, "Attack").tap()
    for face in "56":
        button(vesna, face, exact=True).tap()
    for place in (vesna.locator("#action"), okoro.locator("#mine")):
        expect(place.get_by_text("Healthy → Wounded")).to_be_in_viewport(ratio=1)
    okoro.locator("#mine .last-roll").tap()
    expect(okoro.locator("#mine .last-roll")).to_be_hidden()
    expect(okoro.get_by_role("region", name="Your character").get_by_text("Healthy")).to_be_in_viewport()
    assert okoro.locator("#map-view").get_attribute("viewBox") == whole
    while current(gm).inner_text() != "Okoro":
        press(gm, "n")
    expect(okoro.locator("#map-view")).not_to_have_attribute("viewBox", whole)


def test_the_second_half_of_a_double_tap_opens_nothing_that_was_beneath(room):
    room.sample("Beyond")
    phone = room.phone("Vesna", 360)
    button(phone, "Okoro", exact=True).tap()
    box = button(phone.get_by_role("dialog", name="Card"), "Close").bounding_box()
    # Both halves come at the same moment, however busy the machine is.
    phone.evaluate("addEventListener('click', (e) => Object.defineProperty(e, 'timeStamp', {value: 0}), true)")
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + box["width"] * 0.6, box["y"] + box["height"] / 2)
        expect(phone.get_by_role("dialog", name="Card")).to_be_hidden()
    expect(button(phone, "Order", exact=True)).to_have_attribute("aria-pressed", "true")


def test_a_double_tap_on_the_map_asks_for_one_move_though_the_map_is_pushed_down(room):
    gm = room.sample("Beyond")
    phone, fight = room.phone("Vesna", 360), gm.url
    gm.goto(room.server.url + gm.locator("a[href^='/campaigns/']").first.get_attribute("href"))
    gm.get_by_role("link", name="Settings").click()
    gm.get_by_label("From their phones, players").select_option("propose")
    button(gm, "Save").click()
    gm.goto(fight)
    button(phone, "Map", exact=True).tap()
    # Half a second apart, however busy the machine is.
    phone.evaluate(
        "let at = 0; addEventListener('pointerup', (e) => Object.defineProperty(e, 'timeStamp', {value: at += 500}), true)"
    )
    place = spot(phone, 6, 6)
    for _ in range(2):
        phone.touchscreen.tap(*place)
        expect(button(phone, "Withdraw")).to_be_visible()
        settle(phone)
    assert phone.get_by_text("1 request waiting").is_visible()
