"""A GM's laptop and some phones, on the real server. Any script or CSP error on any of them fails the test."""

import re

from playwright.sync_api import expect

from tests.support.server import PHONE_HOST
from tracker.engine.maps.grids import GRIDS
from tracker.queries.shapes import UNIT
from tracker.rulesets import GAMES


class Room:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.contexts, self.errors = [], []
        self.gm = self.gm_device()

    def _page(self, width, height, **options):
        context = self.browser.new_context(viewport={"width": width, "height": height}, **options)
        self.contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        # A server that is down on purpose makes the browser log its failed connections.
        page.on("console", lambda m: m.type == "error" and "net::ERR_" not in m.text and self.errors.append(m.text))
        return page

    def gm_device(self):
        page = self._page(1366, 768)
        page.goto(self.server.gm_link)
        return page

    def sample(self, game):
        button(self.gm, f"Try {game}").click()
        wait_until_live(self.gm)
        return self.gm

    def visit(self, link, width, height, host=None, **options):
        host = host or self.gm
        button(host, "Invite players").click()
        address = host.get_by_role("link", name=link).get_attribute("href")
        button(host, "Close").click()
        return self.device(address, width, height, **options)

    def device(self, address, width, height, **options):
        page = self._page(width, height, **options)
        page.goto(address.replace("127.0.0.1", PHONE_HOST))
        return page

    def phone(self, seat, width=390, host=None):
        page = self.visit("Player link", width, 844, host, has_touch=True, is_mobile=True)
        button(page, seat).tap()
        wait_until_live(page)
        return page

    def close(self):
        for context in self.contexts:
            context.close()


def button(page, name, **options):
    return page.get_by_role("button", name=name, **options)


def link(page, name, **options):
    return page.get_by_role("link", name=name, **options)


def section(gm, name):
    link(gm.get_by_role("navigation"), name).click()


def wait_until_live(page):
    expect(page.locator("#connection")).to_have_text("Live")


def settle(page):
    expect(page.locator("body")).not_to_have_attribute("data-busy")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def let_through(page, held):
    """The first request that a route has put in that list."""
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()


def rows(page):
    return page.get_by_role("list", name="Turn order").get_by_role("listitem")


def row(page, name):
    return rows(page).filter(has=page.get_by_text(name, exact=True))


def current(page):
    return page.locator('.order [aria-current="true"] .name')


def log(page):
    return page.get_by_role("log")


def activate(page, badge):
    """Whoever won the roll-off, or is next."""
    settle(page)
    model = rows(page).filter(has=page.get_by_text(badge, exact=True))
    if model.get_attribute("aria-current") != "true":
        button(model, "Activate").click()
    expect(model).to_have_attribute("aria-current", "true")
    settle(page)


def fill(page, **fields):
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(str(value))


def new_campaign(gm, name, game, *, library=False):
    gm.get_by_role("link", name="New campaign").click()
    fill(gm, name=name)
    gm.get_by_role("radio", name=game).check()
    gm.get_by_label("Start with the library").set_checked(library)
    button(gm, "Create campaign").click()


def in_any_game(label, noun):
    """Matches the whole label, with the noun as any game has it."""
    said = "|".join(game.nouns.own(noun) for game in GAMES.values())
    return re.compile(rf"^\s*{label.format(f'({said})')}\s*$", re.IGNORECASE)


def new_record(gm, noun, carries=None, **fields):
    gm.get_by_role("navigation").get_by_role("link", name=in_any_game("{}", f"{noun}s")).click()
    gm.get_by_role("link", name=in_any_game("New {}", noun)).click()
    fill(gm, **fields)
    if carries:
        gm.get_by_label(carries).check()
    button(gm, "Save").click()
    expect(gm.get_by_role("status")).to_have_text(f"{fields['name']} is saved.")


def new_encounter(gm, counts):
    gm.get_by_role("navigation").get_by_role("link").first.click()
    gm.get_by_role("link", name=in_any_game("New {}", "encounter")).click()
    for label, count in counts.items():
        gm.get_by_label(label, exact=True).fill(str(count))
    button(gm, in_any_game("Prepare the {}", "fight")).click()
    wait_until_live(gm)


def map_of(page):
    return page.get_by_role("region", name="Map")


def token(page, name):
    return map_of(page).get_by_role("img", name=name, exact=True)


def spot(page, column, row):
    """Where a space is on the screen, worked out here and not by the page's own script."""
    settle(page)
    return point_on(page, *GRIDS[page.locator("#map-pieces").get_attribute("data-kind")].centre((column, row)))


def point_on(page, x, y):
    """In spaces from the map's top left."""
    to_screen = """([x, y]) => {
        const point = new DOMPoint(x, y).matrixTransform(document.getElementById("map-view").getScreenCTM());
        return [point.x, point.y];
    }"""
    return page.evaluate(to_screen, [x * UNIT, y * UNIT])


def tap(page, column, row):
    page.mouse.click(*spot(page, column, row))
    settle(page)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    settle(page)


def prepare_match(gm, counts):

    new_campaign(gm, "League night", "Flashpoint", library=True)
    gm.get_by_role("link", name="Settings").click()
    gm.get_by_label("Enter real Command Dice").check()
    button(gm, "Save").click()
    new_encounter(gm, counts)
