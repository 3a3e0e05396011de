import pytest
from playwright.sync_api import expect

from tests.support.audit import auditing
from tests.support.room import Room, button, fill, new_campaign
from tests.support.server import ROOT, Server

PASSWORD = "a long enough phrase"
DARK, LIGHT = "rgb(14, 19, 25)", "rgb(238, 242, 246)"
# The addresses are only written into codes. The server still listens on loopback alone.
WITH_TWO_ADDRESSES = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import ifaddr
ifaddr.get_adapters = lambda: [ifaddr.Adapter(ip, "Wi-Fi", [ifaddr.IP(ip, 24, ip)]) for ip in ("192.0.2.1", "192.0.2.2")]
from tracker.cli import main
main()
"""


@pytest.fixture
def audit():
    with auditing() as check:
        yield check


def opened(browser, server):
    server.start()
    try:
        room = Room(browser, server)
        yield room
        room.close()
        assert room.errors == []
    finally:
        server.stop()


@pytest.fixture
def club(browser, tmp_path):
    server = Server(tmp_path)
    server.environment["ROUNDKEEPER_URL"] = server.url
    server.gm_link = server.manage("invite").stdout.strip()
    yield from opened(browser, server)


@pytest.fixture
def laptop(browser, tmp_path):
    server = Server(tmp_path)
    server.program = ("-c", WITH_TWO_ADDRESSES)
    yield from opened(browser, server)


def fits_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_the_account_pages(club, audit):
    gm = club.gm
    gm.set_viewport_size({"width": 360, "height": 640})

    def check(name):
        audit(gm, name)
        assert fits_sideways(gm), name

    check("an invitation")
    fill(gm, username="ada", password1="short", password2="short")
    button(gm, "Make the account").click()
    expect(gm.get_by_text("too short")).to_be_visible()
    check("an invitation with errors")
    fill(gm, password1=PASSWORD, password2=PASSWORD)
    button(gm, "Make the account").click()
    new_campaign(gm, "Drift", "Beyond")
    campaign = gm.url
    gm.goto(campaign + "gms/")
    button(gm, "Invite a co-GM").click()
    expect(button(gm, "Withdraw")).to_be_visible()
    check("GMs")
    for_co_gm = gm.locator(".address").inner_text()
    gm.goto(campaign + "tablet/")
    check("a tablet")
    for_tablet = gm.locator(".address").inner_text()
    gm.goto(club.server.url + "/account/")
    button(gm, "Invite a new GM").click()
    expect(button(gm, "Withdraw")).to_be_visible()
    check("the account")
    button(gm, "Sign out").click()
    expect(gm.get_by_role("link", name="Sign in")).to_be_visible()
    gm.goto(for_co_gm)
    check("a co-GM's invitation")
    gm.goto(for_tablet)
    check("signing in")
    fill(gm, username="ada", password="mistyped")
    button(gm, "Sign in").click()
    expect(gm.get_by_text("name or password is wrong")).to_be_visible()
    check("a wrong password")
    fill(gm, password=PASSWORD)
    button(gm, "Sign in").click()
    expect(gm).to_have_url(campaign)


def test_the_help_pages(room, audit):
    page = room.gm
    page.goto(room.server.url + "/help/")
    audit(page, "help on a laptop")
    page.set_viewport_size({"width": 360, "height": 640})
    contents = page.get_by_role("navigation", name="Help pages")
    titles = contents.locator('a[href^="/help/"]').all_inner_texts()
    assert "Players' phones" in titles
    for title in titles:
        page.get_by_role("link", name="Contents", exact=True).click()
        expect(contents).to_be_in_viewport()
        contents.locator('a[href^="/help/"]').get_by_text(title, exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        # These have every kind of thing that the rest have.
        if title in ("Installing", "A first evening of Beyond", "Files and scripts"):
            audit(page, title)
        assert fits_sideways(page), title


def test_the_theme_switch_lasts_across_pages_and_goes_back_to_the_device(room):
    def shows(colour):
        expect(page.locator("body")).to_have_css("background-color", colour)
        expect(page.locator('meta[name="theme-color"]')).to_have_attribute("content", colour)

    page = room.sample("Beyond")
    fight, manual = page.url, room.server.url + "/help/"
    page.emulate_media(color_scheme="dark")
    page.goto(manual)
    shows(DARK)
    button(page, "Theme").click()
    shows(LIGHT)
    for url in (fight, room.server.url, manual):
        page.goto(url)
        shows(LIGHT)
    button(page, "Theme").click()
    shows(DARK)
    page.emulate_media(color_scheme="light")
    shows(LIGHT)
    page.reload()
    shows(LIGHT)


def test_inviting_the_join_code_and_the_tablet(laptop, audit):
    gm = laptop.sample("Beyond")
    dialog, key = gm.get_by_role("dialog"), laptop.server.gm_link.split("/")[-2]
    button(gm, "Invite players").click()
    switch = dialog.get_by_role("switch", name="on the table display")
    image = dialog.get_by_role("link", name="Table display link").get_attribute("href") + "join-code/"
    assert gm.request.get(image).status == 404
    switch.press("Space")
    expect(switch).to_be_checked()
    expect(switch).to_be_focused()
    assert gm.evaluate("src => Object.assign(new Image(), { src }).decode().then(() => true)", image)
    audit(gm, "inviting")
    for width, height in ((768, 1024), (1024, 768), (1366, 768)):
        gm.set_viewport_size({"width": width, "height": height})
        assert dialog.evaluate("box => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth")
    switch.click()
    expect(switch).not_to_be_checked()
    assert gm.request.get(image).status == 404

    dialog.get_by_label("several addresses").select_option("192.0.2.2")
    tablet = dialog.get_by_role("link", name="Use your tablet")
    expect(dialog.locator('a[href*="address=192.0.2.2"]')).to_be_visible()
    tablet.click()
    expect(dialog).to_contain_text("Don’t show it to players")
    button(dialog, "Show the code").click()
    audit(gm, "the warning")
    assert key not in gm.content()
    dialog.get_by_label("Only I can see").check()
    button(dialog, "Show the code").click()
    expect(dialog.get_by_role("img", name="QR code for your tablet")).to_be_visible()
    expect(dialog).to_contain_text(f"http://192.0.2.2:{laptop.server.port}/gm/{key}/")
    audit(gm, "the tablet's code")
