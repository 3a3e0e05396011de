"""Each follows one page of the manual, step by step. Change the two together."""

from playwright.sync_api import expect

from tests.screenshots.camera import save, shot
from tests.support.room import button, current, fill, link, log, press, row, section, settle, token, wait_until_live

PHONE = {"width": 360, "height": 640, "has_touch": True, "is_mobile": True}


def start_campaign(gm, name, game):
    link(gm, "New campaign").click()
    fill(gm, name=name)
    gm.get_by_role("radio", name=game).check()


def links(gm):
    link(gm, "Invite players").click()
    found = [link(gm, name).get_attribute("href") for name in ("Player link", "Table display link")]
    gm.go_back()
    return found


def the_sample(room):
    save("home", shot(room.gm))
    gm = room.sample("Beyond")
    button(gm, "Hide tips").click()
    display, phone = room.visit("Table display link", 1366, 768), room.visit("Player link", **PHONE)
    button(phone, "Vesna").tap()
    wait_until_live(phone)
    token(gm, "Raider 3").click()
    button(gm, "Surprise").click()
    save("gm", shot(gm))
    order = shot(phone)
    button(phone, "Map", exact=True).tap()
    on_the_map = shot(phone)
    button(phone, "Attack").tap()
    save("phone", order, on_the_map, shot(phone))
    press(gm, *"653")
    expect(display.get_by_role("region", name="Last roll")).to_be_visible()
    save("display", shot(display))


def make_character(room, address, player, name, **numbers):
    phone = room.device(address, **PHONE)
    phone.get_by_label("Your name").fill(player)
    shots = [shot(phone)]
    button(phone, "Make my character").tap()
    fill(phone, name=name, **numbers)
    phone.get_by_label("Gauss carbine").check()
    phone.evaluate("scrollTo(0, 0)")
    shots.append(shot(phone))
    button(phone, "Save").tap()
    wait_until_live(phone)
    return phone, [*shots, shot(phone)]


def beyond(room):
    gm = room.gm
    start_campaign(gm, "The Long Drift", "Beyond")
    save("beyond-campaign", shot(gm))
    button(gm, "Create campaign").click()
    address, _ = links(gm)
    juno, shots = make_character(room, address, "Sam", "Juno", initiative=3, ranged=2, attribute_mind=2)
    save("beyond-joining", *shots)
    make_character(room, address, "Alex", "Kade", initiative=1, ranged=3)

    section(gm, "Tonight")
    wait_until_live(gm)
    gm.get_by_label("What it is for").fill("open the airlock")
    for choice in ("Mind", "9"):
        gm.get_by_role("radio", name=choice).check()
    button(gm, "Ask everyone").click()
    button(juno, "Roll for me").tap()
    expect(log(gm)).to_contain_text("Juno: open the airlock")
    save("tonight", shot(gm))
    button(gm, "Withdraw").click()

    link(gm, "New encounter").click()
    fill(gm, name="Hold 4")
    gm.get_by_label("Raider: Foes", exact=True).fill("2")
    save("beyond-preparing", shot(gm))
    button(gm, "Prepare the fight").click()
    wait_until_live(gm)
    button(gm, "Start fight").click()
    settle(gm)
    press(gm, *"66")
    save("beyond-initiative", shot(gm))
    press(gm, *"232111", "n")
    expect(current(gm)).to_have_text("Juno")
    button(gm, "Good cover").click()
    save("beyond-attack", shot(gm))
    press(gm, *"654")
    expect(log(juno)).to_contain_text("Juno shoots")
    save("beyond-result", shot(gm))
    button(gm, "End fight").click()
    expect(button(gm, "End the fight")).to_be_visible()
    save("beyond-ending", shot(gm))


def enter_with_a_squad(room, address, name):
    phone = room.device(address, **PHONE)
    phone.get_by_label("Your name").fill(name)
    button(phone, "Enter the lobby").tap()
    link(phone, "Build a squad").tap()
    button(phone, "Create squad").tap()
    for model in ("Spartan MK VII with MA40", "Spartan Brawler with CQS48", "Spartan Deadeye with Stalker"):
        link(phone, "Add a model").tap()
        button(phone, model).tap()
    button(phone, "Return to Sender").tap()
    expect(phone.locator("#total")).to_contain_text("Legal")
    phone.evaluate("scrollTo(0, 0)")
    squad = shot(phone)
    button(phone, "Save squad").tap()
    link(phone, "Find a match").tap()
    return phone, squad


def flashpoint(room):
    gm = room.gm
    start_campaign(gm, "Thursday club", "Flashpoint")
    button(gm, "Create campaign").click()
    address, _ = links(gm)
    (ana, squad), (bo, _) = (enter_with_a_squad(room, address, name) for name in ("Ana", "Bo"))
    button(ana, "Open a table").tap()
    expect(button(bo, "Join Ana")).to_be_visible()
    lobby = shot(bo)
    button(bo, "Join Ana").tap()
    expect(ana.get_by_role("region", name="Bo")).to_contain_text("Not ready")
    save("flashpoint-lobby", squad, lobby, shot(ana))
    button(ana, "Ready").tap()
    expect(bo.get_by_role("region", name="Ana")).to_contain_text("✓ Ready")
    button(bo, "Ready").tap()
    for phone in (ana, bo):
        wait_until_live(phone)
    mover, other = (ana, bo) if "Your turn" in ana.locator("#banner").inner_text() else (bo, ana)
    turn = shot(mover)
    button(mover, "Attack").tap()
    button(mover, "Clear Shot").tap()
    attack = shot(mover)
    press(mover, *"6" * int(mover.locator("#action .entry").get_attribute("data-count")))
    expect(other.locator("#banner.asked")).to_be_visible()
    save("flashpoint-shot", turn, attack, shot(other))
    gm.goto(room.server.url)
    room.sample("Flashpoint")
    button(gm, "Hide tips").click()
    save("flashpoint-gm", shot(gm))


def your_own_game(room):
    gm = room.gm
    start_campaign(gm, "Hollow Hills", "Your own game")
    button(gm, "Create campaign").click()
    link(gm, "Settings").click()
    save("own-rules", shot(gm))
    gm.goto(room.server.url)
    room.sample("your own game")
    button(gm, "Hide tips").click()
    button(gm, "Target Bridge ogre").click()
    settle(gm)
    press(gm, *"176")
    expect(row(gm, "Bridge ogre")).not_to_contain_text("59/59")
    save("own-fight", shot(gm))


ALL = (the_sample, beyond, flashpoint, your_own_game)
