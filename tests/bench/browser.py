"""What a person sees, in headless Chromium over loopback. The release and the present code take each press in turn."""

import zlib
from collections import defaultdict
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright

from tests.bench import release
from tests.support.browsers import launch
from tests.support.room import Room, button, wait_until_live
from tests.support.server import PHONE_HOST
from tests.support.wire import Visitor, gm_of

PRESSES = 30
PAUSE_MS = 300
# How long a finger or a mouse button stays down.
HELD_MS = 80
# Each page notes, by the machine's one clock, when a key or a click comes, and when each of these changes.
WATCH = """() => {
    const now = () => performance.timeOrigin + performance.now();
    const read = {
        turn: () => document.querySelector('.order [aria-current="true"]').id,
        panel: () => document.querySelector("#action h2")?.textContent,
        odds: () => document.querySelector("#action .summary")?.textContent,
    };
    const last = Object.fromEntries(Object.entries(read).map(([name, value]) => [name, value()]));
    window.seen = { input: [], turn: [], panel: [], odds: [] };
    const note = (event) => seen.input.push(performance.timeOrigin + event.timeStamp);
    for (const type of ["keydown", "click"]) addEventListener(type, note, true);
    new MutationObserver(() => {
        for (const name in read) if (read[name]() !== last[name]) (last[name] = read[name]()), seen[name].push(now());
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-current"] });
}"""
WHEN_LIVE = """new MutationObserver(() => {
    if (document.getElementById("connection")?.dataset.state === "live") window.liveAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""


def screens(browser, server, table):
    room = Room(browser, server)
    room.gm.goto(server.url + table["fight"])
    phone = room.device("about:blank", 390, 844, has_touch=True, is_mobile=True)
    name, value = release.seat_cookie(server, table, 0)
    phone.context.add_cookies([{"name": name, "value": value, "domain": PHONE_HOST, "path": "/"}])
    phone.goto(f"http://{PHONE_HOST}:{server.port}/play/{table['campaign']}/")
    for page in (room.gm, phone):
        wait_until_live(page)
    return room, phone


@contextmanager
def at_the_tables(combatants):
    """A Beyond fight on a map, with a full log, on the GM's screen and one player's phone: the release's, and then ours."""
    data, (table,) = release.seeded([(combatants, 80, True)])
    with release.both(data) as servers, sync_playwright() as playwright:
        browser = launch(playwright)
        rooms = [screens(browser, server, table) for server in servers]
        yield [(room.gm, phone) for room, phone in rooms]
        assert not any(room.errors for room, _ in rooms)


def delay(gm, page, what):
    """From each input to the first change after it."""
    changes = page.evaluate("seen")[what]
    return median(min(at for at in changes if at > input) - input for input in gm.evaluate("seen.input"))


def in_turn(tables, press):
    for page in (page for table in tables for page in table):
        page.evaluate(WATCH)
    for _ in range(PRESSES):
        for gm, *_ in tables:
            press(gm)
            gm.wait_for_timeout(PAUSE_MS)


def chip_to_odds(gms, held):
    chips = {}
    for gm in gms:
        gm.reload()
        wait_until_live(gm)
        box = button(gm, "Good cover").bounding_box()
        chips[gm] = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    in_turn([(gm,) for gm in gms], lambda gm: gm.mouse.click(*chips[gm], delay=held))
    return [delay(gm, gm, "odds") for gm in gms]


def latency():
    figures = defaultdict(list)
    for combatants in (10, 50):
        with at_the_tables(combatants) as tables:
            in_turn(tables, lambda gm: gm.keyboard.press("n"))
            figures["gm"].append([delay(gm, gm, "turn") for gm, _ in tables])
            figures["panel"].append([delay(gm, gm, "panel") for gm, _ in tables])
            figures["phone"].append([delay(gm, phone, "turn") for gm, phone in tables])
            for held in (HELD_MS, 0):
                figures[held].append(chip_to_odds([gm for gm, _ in tables], held))
    rows = {name: release.compared(*zip(*pairs, strict=True)) for name, pairs in figures.items()}
    yield "Next-turn key to the GM's DOM, p50, 10 / 50 combatants", "0.5×", rows["gm"]
    yield "The same, until the next attack is laid out too", "", rows["panel"]
    yield "The same to the phone's DOM", "0.7×", rows["phone"]
    yield f"A chip to new odds, p50, from the end of a click of {HELD_MS} ms", "0.5×", rows[HELD_MS]
    yield "The same for a click that takes no time", "0.5×", rows[0]


def bytes_for_a_turn(server, table):
    """On the wire, to a phone that takes gzip as a browser does."""
    gm, phone, sizes = gm_of(server), Visitor(server.port), []
    gm.get("/")
    phone.cookies = dict([release.seat_cookie(server, table, 0)])
    with phone.open("GET", f"/play/{table['campaign']}/stream/", **{"Accept-Encoding": "gzip"}) as stream:
        unpack = zlib.decompressobj(31).decompress if stream.headers["Content-Encoding"] == "gzip" else bytes

        def next_push():
            size, text = 0, b""
            while not (b"id: " in text and text.endswith(b"\n\n")):
                chunk = stream.read1(2**20)
                size, text = size + len(chunk), text + unpack(chunk)
            return size

        next_push()
        for _ in range(16):
            gm.act(table["fight"], {"command": {"kind": "next-turn"}})
            sizes.append(next_push() / 1000)
    return median(sizes), max(sizes)


def pushed():
    data, tables = release.seeded([(8, 80, False), (200, 80, False)])
    with release.both(data) as servers:
        was, now = ([bytes_for_a_turn(server, table) for table in tables] for server in servers)
    usual = release.compared([each[0] for each in was], [each[0] for each in now], "KB", 1)
    most = " / ".join(f"{each[1]:.1f}" for each in now)
    yield (
        "Bytes pushed to a phone for a turn, p50, 8 / 200 combatants",
        "0.2×; 5 KB at 200",
        f"{usual}. At most {most} KB",
    )


def cold_load(phone):
    """A function that loads it once more, and gives its kilobytes, those with the map opened, and its seconds."""
    tools, sizes, address = phone.context.new_cdp_session(phone), [], phone.url
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tools.on("Network.eventSourceMessageReceived", lambda event: sizes.append(len(event["data"].encode())))
    phone.add_init_script(WHEN_LIVE)
    phone.set_viewport_size({"width": 360, "height": 640})
    tools.send("Network.enable")
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    slow = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
    tools.send("Network.emulateNetworkConditions", slow)

    def load():
        tools.send("Network.clearBrowserCache")
        sizes.clear()
        phone.goto(address)
        phone.wait_for_timeout(1500)
        at_first = sum(sizes)
        button(phone, "Map", exact=True).tap()
        phone.wait_for_timeout(1000)
        figures = at_first / 1000, sum(sizes) / 1000, phone.evaluate("liveAt") / 1000
        phone.goto("about:blank")
        return figures

    phone.goto("about:blank")
    return load


def phone_page():
    with at_the_tables(10) as tables:
        for gm, _ in tables:
            gm.close()
        loads = [cold_load(phone) for _, phone in tables]
        runs = [[load() for load in loads] for _ in range(5)]
    (*was_sizes, was_time), (*sizes, time) = (map(median, zip(*own, strict=True)) for own in zip(*runs, strict=True))
    what = "Phone page at 360 × 640, cold, compressed, with its stream / once its map is opened"
    yield what, "60 KB", release.compared(was_sizes, sizes, "KB", 1)
    yield (
        "Phone page live at 4× CPU slowdown, 1.6 Mbit/s, 150 ms, p50",
        "1.0 s",
        release.compared([was_time], [time], "s", 2),
    )
