"""A club night in one campaign: what a command costs among 32 tables, and pairing 64 players."""

import asyncio
import time
from random import Random
from statistics import median
from urllib.parse import urlencode

from django.conf import settings

from tests.bench import seeds
from tests.bench.club import Screen, post
from tests.support.club import build, event_of, pair
from tests.support.posting import fields_for
from tests.support.wire import FORM, gm_of
from tracker.models.records import new_id
from tracker.services import players, seats, tables, typed_results

SQUAD = ("Spartan MK VII", "Spartan Brawler", "Spartan Deadeye", "Spartan Zvezda")
COMMANDS = 120


def club_of(number):
    """The campaign, and each table with its two seats."""
    campaign, playing = seeds.campaign_of("flashpoint", players=0), []
    for position in range(2 * number):
        players.give_name(seat := seats.claim_seat(campaign, None, ()), f"Player {position}")
        build(campaign, campaign.seats.get(pk=seat.pk).player, *SQUAD)
    for table in pair(event_of(campaign, campaign.players.all())):
        tables.start(table)
        table.refresh_from_db()
        playing.append((table, {seat.side: seat for seat in table.encounter.followers.all()}))
    return campaign, playing


class Night:
    """Every phone, the display and the organiser's page are listening. The first table's phones take turns."""

    def __init__(self, port, gm, campaign, playing):
        self.port, self.gm, self.campaign, self.playing = port, gm, campaign, playing
        self.delays, self.tasks = [], []

    def cookie(self, seat):
        return (
            f"seat_{settings.COOKIE_SUFFIX}_{self.campaign.pk}={seat.token}; csrftoken={self.gm.cookies['csrftoken']}"
        )

    async def open(self):
        pk = self.campaign.pk
        streams = [(f"/play/{pk}/stream/", self.cookie(seat)) for _, both in self.playing for seat in both.values()]
        streams += [(f"/table/{self.campaign.display_token}/stream/", "")]
        streams += [(f"/campaigns/{pk}/news/", self.gm.all_headers()["Cookie"])]
        self.screens = [Screen() for _ in streams]
        for screen, stream in zip(self.screens, streams, strict=True):
            self.tasks.append(asyncio.create_task(screen.listen(self.port, *stream)))
            while not screen.pushes:
                await asyncio.sleep(0.01)
        self.link = await asyncio.open_connection("127.0.0.1", self.port, limit=2**20)

    async def end_turn(self):
        """Until the reply is in and the opponent's phone has its board."""
        table, both = self.playing[0]
        table.encounter.refresh_from_db()
        fight = table.encounter.read_fight()
        side = fight.find(fight.current).side
        opponent = self.screens[1 - list(both).index(side)]
        headers = self.gm.all_headers() | {"Cookie": self.cookie(both[side])}
        fields = fields_for({"command": {"kind": "next-turn", "anyway": True}}) | {"id": new_id()}
        sent = time.perf_counter()
        await post(self.link, f"/play/{self.campaign.pk}/act/", headers, FORM, urlencode(fields))
        answered = time.perf_counter()
        await asyncio.sleep(0.15)
        self.delays.append(1000 * (max(answered, opponent.pushes[-1]) - sent))

    def pushes_to_others(self):
        return sum(len(screen.pushes) for screen in self.screens[2:-2])


async def side_by_side(one, many):
    for night in (one, many):
        await night.open()
    await asyncio.sleep(2)
    before = many.pushes_to_others()
    for _ in range(COMMANDS):
        for night in (one, many):
            await night.end_turn()
    for task in (*one.tasks, *many.tasks):
        task.cancel()
    return many.pushes_to_others() - before


def many_tables():
    clubs = [club_of(number) for number in (1, 32)]
    with seeds.served() as server:
        gm = gm_of(server)
        gm.get("/")
        nights = [Night(server.port, gm, *club) for club in clubs]
        strays = asyncio.run(asyncio.wait_for(side_by_side(*nights), 300))
    one, many = (median(night.delays) for night in nights)
    yield (
        "A phone’s command among 32 tables of one campaign, against one table, p50; pushes to the other 62 phones",
        "1.2×; none",
        f"{many / one:.2f}× ({many:.0f} and {one:.0f} ms); {strays}",
    )


def pairing():
    campaign, random, times = seeds.campaign_of("flashpoint", players=0), Random(1), []
    event = event_of(campaign, [f"Player {number}" for number in range(64)])
    with seeds.served() as server:
        gm, page = gm_of(server), f"/campaigns/{campaign.pk}/events/{event.pk}/"
        gm.get(page)
        for number in range(8):
            began = time.perf_counter()
            gm.post(page, do="pair", round=number)
            times.append(time.perf_counter() - began)
            assert event.tables.filter(round=number + 1).count() == 32
            for table in event.tables.filter(is_over=False):
                typed_results.type_result(
                    table, {"a": 8, "b": random.randint(0, 7)}, random.choice(["a", "b", "a", ""])
                )
    yield "Pairing 64 players, to the page that shows it: the slowest of 8 Swiss rounds", "2 s", f"{max(times):.2f} s"


def night():
    yield from many_tables()
    yield from pairing()
