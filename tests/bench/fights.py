"""The cost of odds, of a long fight and of a forecast."""

import re
import subprocess
import sys
import time
from argparse import Namespace
from functools import partial
from random import Random
from statistics import median

from django.conf import settings
from django.db import connection

from tests.bench import seeds
from tests.support.server import ROOT
from tests.support.wire import gm_of
from tracker.rulesets import GAMES
from tracker.rulesets.custom.rules import odds as own_odds
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules import odds as exact
from tracker.rulesets.flashpoint.rules.sheets import Settings, Sheet, WeaponStats
from tracker.services import encounters
from tracker.services.encounters import Pick

NEXT = {"command": {"kind": "next-turn"}}


def timed(action):
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def odds():
    analyst = GAMES["flashpoint"].analyst
    weapon = WeaponStats(ap=1, keywords=read_keywords("Optics, Weight of Fire (2), Firing Platform (5), Lethal (1)"))
    duel = analyst.duel(
        Settings(), Sheet(), weapon, Sheet(keywords=read_keywords("Energy Shield (2)")), ["clear-shot", "high-ground"]
    )
    assert analyst.appraise(duel).summary[0].text.startswith("12 dice")

    def uncached():
        exact._success_chances.cache_clear()
        exact._margin_chances.cache_clear()
        analyst.appraise(duel)

    yield "Odds for a 12-dice attack, uncached, p50", "5 ms", f"{median(timed(uncached) for _ in range(50)):.1f} ms"
    yield from _own_game_odds()
    command = [sys.executable, ROOT / "manage.py", "odds", "flashpoint", "--ranged", "4", "--survive", "5", "--json"]
    shell = median(timed(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(7))
    yield "The `odds` command, p50", "1 s", f"{shell / 1000:.2f} s"


def _own_game_odds():
    analyst = GAMES["custom"].analyst

    def uncached(attack, damage, health, critical):
        flags = {"against": 15, "under": False, "critical_low": False, "armour": 0}
        duel = analyst.from_flags(Namespace(attack=attack, damage=damage, health=health, critical=critical, **flags))
        own_odds._spread.cache_clear()
        try:
            analyst.appraise(duel)
        except own_odds.NoExactOdds:
            return False
        return True

    usual = median(timed(partial(uncached, "2d20kh1+7", "12d6!", 200, 20)) for _ in range(50))
    yield "Odds of `2d20kh1+7` with `12d6!` against 200 hit points, uncached, p50", "10 ms", f"{usual:.1f} ms"
    random = Random(1)

    def formula():
        terms, left = [], 40
        while left and len(terms) < 6:
            count = random.choice([left, random.randint(1, left), min(left, 2)])
            keep = random.choice(["", f"k{random.choice('hl')}{random.randint(1, count)}"])
            sides, left = random.choice([2, 6, 20, 100, 1000]), left - count
            terms.append(f"{random.choice('++-')}{count}d{sides}{random.choice(['', '!'])}{keep}")
        return "".join(terms).removeprefix("+") + "+0"

    cases = [partial(uncached, random.choice(["d20", formula()]), formula(), 9999, 20) for _ in range(300)]
    slowest, exact_ones = max(map(timed, cases)), sum(case() for case in cases)
    words = f"{slowest:.0f} ms; {exact_ones} have exact odds"
    yield "The slowest of 300 random formulas of up to 40 dice, against 9,999 hit points", "200 ms", words


def database_bytes():
    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return (settings.DATA_DIR / "roundkeeper.sqlite3").stat().st_size


def long_fight():
    campaign, before = seeds.campaign_of(), database_bytes()
    long = seeds.fight_of(campaign, 20, on_a_map=True)
    seeds.play_on(long, 300)
    yield "A 300-step fight of 20, on disk", "1.5 MB", f"{(database_bytes() - before) / 1e6:.2f} MB"
    seeds.play_on(long, 2700)
    short = seeds.fight_of(seeds.campaign_of(), 20, on_a_map=True)
    seeds.play_on(short, 30)
    with seeds.served() as server:
        gm, fights = gm_of(server), [f"/encounters/{each.pk}/" for each in (short, long)]
        gm.get(fights[0])
        pairs = [[timed(lambda fight=fight: gm.send(fight, NEXT)) for fight in fights] for _ in range(60)]
    early, late = map(median, zip(*pairs, strict=True))
    yield "A command at step 3,000 against step 30, p50", "1.2×", f"{late / early:.2f}× ({late:.0f} and {early:.0f} ms)"


def ten_of_the_library(game):
    campaign = seeds.campaign_of(game, players=0)
    templates = list(campaign.characters.filter(kind="template"))[:5]
    return encounters.create_encounter(campaign, "Bench", [Pick(each, side) for each in templates for side in "ab"])


def runs_so_far(gm, page):
    return int(re.search(r"(\d+) of 1000 runs", gm.request("GET", page, **{"HX-Request": "true"}).text)[1])


def forecast():
    forecasts = {game: f"/encounters/{ten_of_the_library(game).pk}/forecast/" for game in GAMES}
    fight = f"/encounters/{seeds.fight_of(seeds.campaign_of(), 10).pk}/"
    with seeds.served() as server:
        gm = gm_of(server)
        gm.get(fight)

        def a_command():
            time.sleep(0.2)
            return timed(lambda: gm.send(fight, NEXT))

        idle, busy = [a_command() for _ in range(30)], []
        for game, page in forecasts.items():
            began, first, runs = time.perf_counter(), None, 0
            gm.post(page)
            while runs < 1000 and time.perf_counter() - began < 9.7:
                busy.append(a_command())
                runs = runs_so_far(gm, page)
                first = first or (runs and time.perf_counter() - began)
            measured = f"{first:.1f} s; {runs:,} in {time.perf_counter() - began:.1f} s"
            gm.post(page, cancel=1)
            yield f"Forecast of 10, {GAMES[game].short_title}: first figures; runs", "2 s; 400 in 10 s", measured
    yield "A command without and during a forecast, p50", "the same", f"{median(idle):.0f} and {median(busy):.0f} ms"
