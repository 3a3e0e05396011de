"""Every live screen holds the most crowded fights, at every size, in a wide font."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.crowds import APPROVING, CROWDS
from tests.support.room import Room, button, press, settle, wait_until_live
from tests.support.server import ROOT, Server

FAULTS = (Path(__file__).parents[1] / "support/fit.js").read_text(encoding="utf-8")
WIDE_FONT = """addEventListener("DOMContentLoaded", () => {
    const style = document.head.appendChild(document.createElement("style"));
    style.textContent = '* { font-family: "DejaVu Sans" !important; animation: none !important; transition: none !important }';
})"""
IS_WIDE = """() => {
    const pen = document.createElement("canvas").getContext("2d");
    const width = (fallback) => ((pen.font = `20px "DejaVu Sans", ${fallback}`), pen.measureText("Wim").width);
    return width("serif") === width("monospace");
}"""
# The share of the window that the map has, and that nothing lies over.
MAP_SHARE = """() => {
    const [map, dock] = ["map", "panel"].map((id) => document.getElementById(id).getBoundingClientRect());
    const share = (bottom) => (map.width * (bottom - map.top)) / (innerWidth * innerHeight);
    return [share(map.bottom), share(Math.min(map.bottom, dock.top))];
}"""
LARGEST_SHARE = """(parts) => {
    const [largest] = parts.toSorted((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
    const isRight = largest.matches("#map") || !document.querySelector("[data-version]");
    return isRight ? (largest.clientWidth * largest.clientHeight) / (innerWidth * innerHeight) : 0;
}"""
LAPTOPS = ((1366, 768), (1920, 1080))
TABLETS = ((1024, 768), (768, 1024))
PHONES = ((360, 640), (412, 915))
DISPLAYS = ((1920, 1080), (1280, 720))
TOP = ("#forward", "#undo", "#invite-players", "#fight-menu summary")
SIDES = (".end-fight", "#order .section-head .button", "#fold-column")
ATTACK = ("#roll", "#action .entry > label", ".turn-head .actions > *", "#menu-target", "#menu-weapon")
PAD = (".pad .button", "#roll", ".take-back")


@pytest.fixture(scope="module")
def crowds(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("crowds"))
    settings = {"ROUNDKEEPER_DATA_DIR": str(server.data_dir), "DJANGO_SETTINGS_MODULE": "tracker.settings"}
    command = [sys.executable, "-m", "tests.support.crowds"]
    made = subprocess.run(command, cwd=ROOT, env=server.environment | settings, stdout=subprocess.PIPE, check=True)
    yield server.start(), json.loads(made.stdout.splitlines()[-1])
    server.stop()


class Inspector:
    def __init__(self):
        self.faults = []

    def watch(self, page):
        page.add_init_script(WIDE_FONT)
        page.reload()
        wait_until_live(page)
        if not page.evaluate(IS_WIDE):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("This needs the font DejaVu Sans.")
        return page

    def check(self, page, state, sizes, *controls, map_share=None):
        """`map_share` says which of the map's two shares has to reach 40% on a laptop."""
        settle(page)
        for width, height in (*sizes[1:], sizes[0]):
            page.set_viewport_size({"width": width, "height": height})
            faults = page.evaluate(FAULTS, controls)
            if map_share is not None and (width, height) in LAPTOPS:
                share = page.evaluate(MAP_SHARE)[map_share]
                faults += [f"the map has {share:.0%}"] if share < 0.4 else []
            self.faults += [f"{state}, {width} × {height}: {fault}" for fault in faults[:4]]
            if (folder := os.environ.get("ROUNDKEEPER_SCREENSHOTS")) and (width, height) == sizes[0]:
                page.screenshot(path=Path(folder, f"{state} {width}.png"))


@pytest.fixture(params=[f"{game} {size}" for game, size in CROWDS])
def crowd(request, browser, crowds):
    server, fights = crowds
    room, inspector = Room(browser, server), Inspector()
    room.gm.goto(server.url + fights[request.param])
    inspector.watch(room.gm)
    yield room, inspector, int(request.param.split()[1])
    room.close()
    print(*inspector.faults, sep="\n")
    assert room.errors == []
    assert server.errors.read_text() == ""


def click(page, locator):
    locator.click()
    settle(page)


def check_the_gm(gm, see):
    sizes = LAPTOPS + TABLETS

    def check(state, *controls, map_share=0):
        see.check(gm, f"GM {state}", sizes, *TOP, *SIDES, *controls, map_share=map_share)

    check("attacking", *ATTACK, ".zoom .button", ".pane-tabs [data-pane]", map_share=1)
    click(gm, button(gm, "More"))
    click(gm, gm.locator(".combatant .name").nth(1))
    for head in gm.locator("[data-unfold]").all():
        head.click()
    check("with everything open", *ATTACK, "#selected .card-tools .button")
    click(gm, button(gm, "Less", exact=True))
    click(gm, button(gm, "Select several"))
    click(gm, gm.locator(".combatant .name").nth(2))
    check("selecting several", "#several .tools .button")
    click(gm, button(gm, "Done"))
    click(gm, button(gm, "Notes", exact=True))
    click(gm, gm.get_by_text("Menu", exact=True))
    see.check(gm, "GM menu", sizes, *TOP, "#fight-menu div > :not(hr)")
    click(gm, gm.get_by_text("Menu", exact=True))
    click(gm, button(gm, "Log", exact=True))
    click(gm, gm.locator("#fold-column"))
    check("folded", *ATTACK)
    click(gm, gm.locator("#fold-column"))
    for opener in ("Add", "End ", "Invite players"):
        button(gm.locator("#top, #order"), opener).click()
        expect(gm.get_by_role("dialog")).to_be_visible()
        see.check(gm, f"GM dialog {opener.strip()}", sizes, "#dialog [data-close]")
        press(gm, "Escape")


def check_the_other_phases(gm, see):
    sizes = LAPTOPS + TABLETS
    click(gm, button(gm, "Bring in"))
    see.check(gm, "GM with some to place", sizes, *TOP, *ATTACK, map_share=1)
    gm.locator(".end-fight").click()
    gm.locator("#dialog .form-end .primary").click()
    expect(gm.get_by_role("link", name="Read the report")).to_be_visible()
    see.check(gm, "GM at the end", sizes, "#undo", "#action a", map_share=1)
    gm.get_by_text("Menu", exact=True).click()
    button(gm, "Reset the").click()
    click(gm, button(gm, "Reset it"))
    see.check(gm, "GM preparing", sizes, *TOP, map_share=1)
    press(gm, "n")
    see.check(gm, "GM starting", sizes, *TOP, map_share=1)


def check_the_phone(phone, see):
    see.check(phone, "phone", PHONES, ".thumb .button", ".tabs button", "#banner")
    for tab in map(str.strip, reversed(phone.locator(".tabs button").all_text_contents())):
        button(phone, tab, exact=True).click()
        zoom = [".zoom .button"] if tab == "Map" else []
        see.check(phone, f"phone {tab}", PHONES, ".thumb .button", ".tabs button", *zoom)
    phone.locator(".combatant .name").first.click()
    expect(phone.get_by_role("dialog", name="Card")).to_be_visible()
    see.check(phone, "phone card", PHONES, "#card form .button")
    click(phone, button(phone, "Close"))
    click(phone, button(phone, "Other action"))
    see.check(phone, "phone actions", PHONES, ".thumb .button", ".actions > *")
    click(phone, button(phone, "Back", exact=True))
    click(phone, button(phone, "Attack", exact=True))
    see.check(phone, "phone attacking", PHONES, *PAD, ".back", "#menu-target", "#menu-weapon")
    click(phone, button(phone, "More"))
    see.check(phone, "phone with more", PHONES, *PAD, ".back")
    click(phone, button(phone, "Back", exact=True))


def check_the_requests(gm, phone, see):
    click(phone, button(phone, "Attack", exact=True))
    click(phone, phone.locator("#roll"))
    click(phone, button(phone, "End turn"))
    expect(button(gm, "Approve both")).to_be_visible()
    see.check(gm, "GM with requests", LAPTOPS + TABLETS, *TOP, *ATTACK, ".request:first-child .button", map_share=1)
    see.check(phone, "phone waiting", PHONES, ".tabs button", "#mine .message .button")
    click(gm, button(gm, "Decline").first)
    expect(gm.locator(".request")).to_have_count(0)


def check_the_display(display, see, size, state):
    rows = display.get_by_role("list", name="Turn order").get_by_role("listitem")
    expect(rows).to_have_count(min(size, 24))
    words = rows.locator(".marker:visible").evaluate_all("all => all.map(e => getComputedStyle(e, '::before').content)")
    assert sorted(words) == ['"Next"', '"Now"']
    expect(display.get_by_text(f"and {size - 24} more")).to_have_count(int(size > 24))
    largest = display.locator(".arena > :visible").evaluate_all(LARGEST_SHARE)
    see.faults += [f"display {state}: its map or score has {largest:.0%}"] if largest < 0.2 else []
    see.check(display, f"display {state}", DISPLAYS, ".order .token", "#headline h1")


def test_everything_fits(crowd):
    room, see, size = crowd
    gm = room.gm
    display = see.watch(room.visit("Table display link", *DISPLAYS[0]))
    phone = room.visit("Player link", *PHONES[0], has_touch=True)
    see.check(phone, "joining", PHONES)
    button(phone, "Amber").or_(button(phone, "Hero")).click()
    see.watch(phone)
    check_the_gm(gm, see)
    check_the_phone(phone, see)
    if size == APPROVING:
        check_the_requests(gm, phone, see)

    sizes, entry = LAPTOPS + TABLETS, gm.locator("#action .entry")
    press(gm, *"6" * int(entry.get_attribute("data-count")))
    if gm.locator("#action .rolls").count():
        see.check(gm, "GM in mid-roll", sizes, *TOP, "#action .launch .button.primary", map_share=0)
        expect(display.get_by_role("region", name="The roll in progress")).to_be_visible()
        check_the_display(display, see, size, "in mid-roll")
        while gm.locator("#action .rolls").count():
            gm.locator("#action .launch .button.primary").click()
            settle(gm)
    see.check(gm, "GM with a result", sizes, *TOP, *SIDES, map_share=1)
    expect(display.get_by_role("region", name="Last roll")).to_be_visible()
    check_the_display(display, see, size, "with a result")
    click(gm, button(gm, "Amend"))
    see.check(gm, "GM amending", sizes, *TOP, "#amending .button", "#accept")
    press(gm, "Escape", "z")

    click(gm, button(gm, "Set up"))
    click(gm, button(gm, "Play without a map"))
    expect(button(gm, "Add a map")).to_be_visible()
    click(gm, button(gm, "More"))
    see.check(gm, "GM with no map", sizes, *TOP, *SIDES, *ATTACK, "#map-head .button")
    expect(display.locator("#map")).to_be_hidden()
    check_the_display(display, see, size, "with no map")
    press(gm, "Escape", "z")
    check_the_other_phases(gm, see)
    assert not see.faults


def test_the_inspector_sees_each_kind_of_fault(room):
    gm = room.sample("Beyond")
    assert gm.evaluate(FAULTS, ["#roll"]) == []
    for css, fault in [
        ("#top { width: 2000px }", "the page scrolls sideways"),
        (".name { width: 30px; text-overflow: clip }", "is cut by"),
        ("#roll { translate: 0 500px }", "out of view"),
        ("#column { position: fixed; inset: 0; z-index: 9 }", "is under"),
    ]:
        style = gm.add_style_tag(content=css)
        assert any(fault in each for each in gm.evaluate(FAULTS, ["#roll"])), fault
        style.evaluate("style => style.remove()")
