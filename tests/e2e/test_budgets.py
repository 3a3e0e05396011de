"""The usual tasks take no more clicks, taps and keys than an index card would."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.room import button, current, log, press, row, rows, settle, token, wait_until_live

COUNT = """for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => (sessionStorage.inputs = Number(sessionStorage.inputs ?? 0) + 1), true);
}"""


def counting(page):
    page.add_init_script(COUNT)
    page.reload()

    @contextmanager
    def within(budget):
        page.evaluate("sessionStorage.inputs = 0")
        yield
        assert 0 < int(page.evaluate("sessionStorage.inputs")) <= budget
        settle(page)

    return within


def test_the_budgets_of_a_fight(room):
    gm = room.gm
    within = counting(gm)
    with within(1):
        room.sample("Beyond")
    with within(3 + 2):
        token(gm, "Raider 3").click()
        press(gm, "6", "6")
        expect(row(gm, "Raider 3")).to_contain_text("Wounded")
    with within(4):
        button(gm, "Amend").click()
        gm.locator("#action").get_by_role("button", name="Strike it out").click()
        button(gm, "Accept the amendment").click()
        expect(row(gm, "Raider 3")).to_contain_text("Healthy")
    with within(3 + 1):
        button(gm, "Target Raider 3").click()
        button(gm, "Surprise").click()
        button(gm, "Roll", exact=True).click()
        expect(log(gm)).to_contain_text("Surprise")
    for name, whose in (("Next turn", "Captain Dray"), ("Undo", "Vesna"), ("Redo", "Captain Dray")):
        with within(1):
            button(gm, name).click()
            expect(current(gm)).to_have_text(whose)
    with within(1):
        button(gm, "Bring in").click()
        expect(row(gm, "Boarding drone")).to_have_count(1)
    with within(2):
        row(gm, "Okoro").locator(".name").click()
        button(gm.get_by_role("group", name="Wound"), "Wounded").click()
        expect(row(gm, "Okoro")).to_contain_text("Wounded")

    phone = room.visit("Player link", 360, 640, has_touch=True)
    with counting(phone)(1):
        button(phone, "Okoro").tap()
        wait_until_live(phone)

    gm.goto(room.server.url)
    with within(1):
        gm.get_by_role("link", name="Resume").first.click()
        expect(current(gm)).to_have_text("Captain Dray")
    with within(3):
        button(gm, "End fight").click()
        button(gm, "End the fight").click()
        expect(gm.get_by_role("link", name="Read the report")).to_be_visible()

    gm.get_by_role("link", name="Back to the campaign").click()
    with within(8):
        gm.get_by_role("link", name="New encounter").click()
        gm.get_by_label("Raider: Foes", exact=True).click()
        gm.keyboard.press("6")
        gm.get_by_label("Copies share one initiative roll").click()
        button(gm, "Prepare the fight").click()
        expect(rows(gm)).to_have_count(9)
    wait_until_live(gm)
    with within(2):
        button(gm, "Start fight").click()
        settle(gm)
        press(gm, "n")
        expect(gm.locator(".stage")).to_contain_text("Round 1")
