"""What htmx sends, and what becomes of presses that outrun the server."""

import re

from playwright.sync_api import expect

from tests.support.room import button, current, let_through, log, press, row, rows, settle, wait_until_live


def holding_replies(page):
    """Holds each request until the returned function is called."""
    held, holding = [], [True]
    page.route("**/act/", lambda route: held.append(route) if holding else route.continue_())

    def release():
        page.wait_for_timeout(200)
        assert len(held) == 1, "Only one request is out at a time."
        holding.clear()
        held[0].continue_()
        settle(page)

    return release


def test_play_is_htmx_posts_that_get_html(room):
    gm = room.sample("Beyond")
    phone, replies = room.phone("Vesna"), []
    for page in (gm, phone):
        page.on("response", lambda reply: reply.request.method == "POST" and replies.append(reply))
    button(phone, "Attack").tap()
    button(phone, "Roll").tap()
    expect(log(gm)).to_contain_text("Vesna shoots")
    button(gm, "Undo").click()
    settle(gm)
    press(gm, "6", "6")
    row(gm, "Okoro").locator(".track [hx-post]").first.click()
    button(gm, "Next turn").click()
    expect(current(phone)).to_have_text("Captain Dray")
    settle(gm)
    sent = [found[1] for reply in replies if (found := re.search(r"\bdo=(\w+)", reply.request.post_data))]
    assert sent == ["command", "undo", "command", "command", "command"]
    for reply in replies:
        assert (reply.request.headers["hx-request"], reply.headers["content-type"][:9]) == ("true", "text/html")


def test_presses_on_a_slow_link_land_in_order_and_each_sees_the_one_before(room):
    gm = room.sample("Beyond")
    release = holding_replies(gm)
    button(gm, "Target Raider 1").click()
    button(gm, "Surprise", exact=False).first.click()
    gm.locator("#roll").click()
    gm.keyboard.press("n")
    button(gm, "Next turn").click()
    gm.keyboard.press("z")
    release()
    expect(log(gm).locator(".log-line").first).to_contain_text(re.compile("Vesna shoots Raider 1.*Surprise"))
    expect(current(gm)).to_have_text("Captain Dray")
    expect(button(gm, "Redo")).to_contain_text("end of Captain Dray’s turn")


def test_a_refusal_offers_to_do_it_anyway(room):
    gm = room.sample("Beyond")
    press(gm, "i", "c")
    expect(gm.get_by_role("alert")).to_contain_text("already taken an action")
    button(gm, "Do it anyway").click()
    expect(log(gm)).to_contain_text("Vesna takes cover")
    expect(gm.get_by_role("alert")).to_be_empty()


def test_a_403_says_why_and_leaves_the_board_and_the_typed_dice(room):
    gm = room.sample("Beyond")
    count = rows(gm).count()
    press(gm, "4")
    gm.context.clear_cookies(name="csrftoken")
    button(gm, "Next turn").click()
    expect(gm.get_by_role("alert")).to_contain_text("Reload the page")
    settle(gm)
    expect(rows(gm)).to_have_count(count)
    expect(gm.get_by_role("textbox", name="Real dice")).to_have_value("4")
    assert ["403" in error for error in room.errors] == [True]
    room.errors.clear()


def test_a_push_leaves_an_open_menu_open(room):
    gm = room.sample("Beyond")
    phone = room.phone("Vesna")
    gm.get_by_text("Menu", exact=True).click()
    button(phone, "End turn").tap()
    expect(current(gm)).to_have_text("Captain Dray")
    expect(button(gm, "Name and notes")).to_be_visible()


def test_a_page_with_older_scripts_is_told_to_reload(room):
    gm, loads = room.sample("Beyond"), []
    gm.on("load", lambda page: loads.append(page))
    gm.route("**/stream/*", lambda route: route.continue_(url=route.request.url.replace("markup=", "old=")), times=1)
    with gm.expect_event("load"):
        gm.evaluate("dispatchEvent(new Event('online'))")
    wait_until_live(gm)
    assert len(loads) == 1


def test_a_push_leaves_what_a_phone_is_typing(room):
    gm = room.sample("Flashpoint")
    phone = room.phone("Blue")
    button(phone, "Sheet").tap()
    box = phone.get_by_role("textbox", name="Another item’s name").nth(1)
    box.press_sequentially("Flag")
    for _ in range(2):
        press(gm, "n")
        expect(current(phone)).to_have_text(current(gm).inner_text())
        expect(box).to_have_value("Flag")
        expect(box).to_be_focused()
    phone.keyboard.press("Enter")
    expect(row(gm, "B2")).to_contain_text("Flag")


def test_slow_work_shows_and_is_not_called_a_lost_connection(room):
    gm, held = room.gm, []
    working = gm.get_by_role("status").filter(has_text="Working…")
    gm.clock.install()
    # Playwright sees nothing of a page that is being left, so this form is not really sent.
    gm.locator("form.game").first.evaluate("form => form.dispatchEvent(new Event('submit', { bubbles: true }))")
    expect(working).to_be_visible()

    gm.route("**/act/", lambda r: held.append(r) if "do=" in r.request.post_data and not held else r.continue_())
    room.sample("Beyond")
    gm.evaluate("new MutationObserver(() => (window.said ||= notice.textContent)).observe(notice, { childList: true })")
    button(gm, "Next turn").click()
    expect(working).to_be_visible()
    for _ in range(3):
        gm.evaluate("dispatchEvent(new Event('online'))")
        gm.clock.run_for(2000)
    settle(gm)
    assert "still working on that" in gm.evaluate("said")
    expect(current(gm)).to_have_text("Captain Dray")
    expect(working).to_have_count(0)
    expect(gm.get_by_role("alert")).to_be_empty()


def test_a_form_that_leaves_the_page_as_it_is_does_not_seem_to_work_for_ever(room):
    gm = room.sample("Beyond")
    phone = room.phone("Vesna")
    gm.goto(room.server.url + gm.locator("a[href^='/campaigns/']").first.get_attribute("href") + "import/")
    for page in (gm, phone):
        page.clock.install()
    with gm.expect_download():
        button(gm, "Weapons as CSV").click()
    button(phone, "Okoro", exact=True).tap()
    button(phone.get_by_role("dialog", name="Card"), "Close").tap()
    for page in (gm, phone):
        page.clock.run_for(1500)
        assert page.get_by_text("Working…").count() == 0


def test_a_pick_is_fetched_as_its_button_goes_down_and_counts_only_if_the_click_ends_there(room):
    gm, posts = room.sample("Beyond"), []
    chip = button(gm, "Surprise")
    # However slow this machine is, the early reply is still fresh.
    gm.evaluate("performance.now = () => 1; AbortSignal.timeout = () => new AbortController().signal; 0")
    gm.on("request", lambda request: request.method == "POST" and posts.append(request))
    for ends_there in (False, True):
        chip.hover()
        with gm.expect_response("**/act/"):
            gm.mouse.down()
        if not ends_there:
            gm.mouse.move(700, 20)
        gm.mouse.up()
        settle(gm)
        expect(chip).to_have_attribute("aria-pressed", str(ends_there).lower())
    assert len(posts) == 2


def test_a_dialog_waits_for_the_presses_before_it(room):
    gm, held = room.sample("your own game"), []
    row(gm, "Wren").locator(".name").click()
    settle(gm)
    gm.route("**/act/", lambda r: r.continue_() if held else held.append(r))
    button(gm, "Remove").click()
    button(gm, "Add", exact=True).click()
    gm.wait_for_timeout(300)
    let_through(gm, held)
    expect(gm.get_by_label("Wren: side")).to_be_attached()


def test_a_map_tool_that_is_tapped_before_the_maps_scripts_arrive_is_picked(room):
    room.sample("Beyond")
    phone, held = room.phone("Vesna", 360), []
    phone.route("**/seat-map.*", lambda r: held.append(r))
    phone.reload()
    button(phone, "Map", exact=True).tap()
    button(phone, "Ping").tap()
    let_through(phone, held)
    expect(button(phone, "Ping")).to_have_attribute("aria-pressed", "true")
