"""A long campaign's pages, starting up, refusals at the limits, and kills."""

import io
import re
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import urlencode

import psutil
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from tests.bench import seeds
from tests.bench.fights import timed
from tests.support.crashes import kill_during_play
from tests.support.rosters import SQUAD, as_text, as_xlsx, zipped
from tests.support.server import Server
from tests.support.wire import gm_of
from tracker.engine.commands.flow import End, NextTurn
from tracker.models import Character, JournalEntry
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.services import install, roster


def _fight(campaign):
    encounter = seeds.fight_of(campaign, 8)
    seeds.play_on(encounter, 8)
    for combatant in encounter.read_fight().individuals:
        if combatant.wound:
            seeds.run(encounter, SetWound(who=combatant.id, wound=0))
    seeds.run(encounter, End())
    return encounter


def pages():
    campaign, client = seeds.campaign_of(players=2, defense=0), Client()
    client.force_login(install.laptop_gm())
    hero, first = campaign.characters.get(name="Hero 1"), _fight(campaign)
    urls = [
        f"/campaigns/{campaign.pk}/{page}" for page in ("", "journal/", "statistics/", "encounters/", "statistics.csv")
    ]
    urls += [f"/characters/{hero.pk}/", f"/encounters/{first.pk}/report/"]
    queries = []
    for more in (4, 495):
        for _ in range(more):
            _fight(campaign)
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(url).status_code for url in urls} == {200}
        queries.append(len(captured))
    with seeds.served() as server:
        gm = gm_of(server)
        slowest = max(median(timed(lambda url=url: gm.get(url)) for _ in range(9)) for url in urls)
    yield "Queries for the record's seven pages, with 5 and 500 fights", "the same", f"{queries[0]} and {queries[1]}"
    yield "The slowest of them with 500 fights, p50", "200 ms", f"{slowest:.0f} ms"


def _full_roster(game):
    """5,000 characters, each carrying one of 5,000 weapons."""
    campaign = seeds.campaign_of(game, players=0)
    for records in (campaign.weapons, campaign.characters):
        like = records.values().first() | {"id": None}
        named = ({"name": f"Item {n}", "search_name": f"item {n}"} for n in range(5000 - records.count()))
        records.bulk_create(records.model(**like | name) for name in named)
    links = Character.weapons.through
    pairs = zip(campaign.characters.all(), campaign.weapons.all(), strict=True)
    links.objects.bulk_create((links(character=c, weaponprofile=w) for c, w in pairs), ignore_conflicts=True)
    return campaign


def full_roster():
    beyond, flashpoint = _full_roster("beyond"), _full_roster("flashpoint")
    urls = {
        "Beyond's odds lab": f"/odds/{beyond.pk}/?attacker=Item+4000&target=Item+4001",
        "Flashpoint's odds lab": f"/odds/{flashpoint.pk}/?attacker=Item+4000&target=Item+4001",
        "The character form": f"/characters/{beyond.characters.last().pk}/edit/",
    }
    with seeds.served() as server:
        gm = gm_of(server)
        for page, url in urls.items():
            size, spent = len(gm.get(url).content), median(timed(lambda url=url: gm.get(url)) for _ in range(5))
            yield f"{page} with 5,000 characters and weapons: p50; size", "", f"{spent:.0f} ms; {size / 1000:.0f} KB"


def deleting():
    campaign, other = _full_roster("beyond"), seeds.fight_of(seeds.campaign_of(), 10)
    fight = _fight(seeds.campaign_of(players=2, defense=0))
    steps = list(fight.entries.values())
    for _ in range(500):
        copy = campaign.encounters.create(name="Old", phase="ended")
        parent = None
        for _ in range(3):
            made = JournalEntry.objects.bulk_create(
                JournalEntry(**step | {"id": None, "encounter_id": copy.pk, "parent_id": parent}) for step in steps
            )
            parent = made[-1].pk
    roster.set_archived(campaign, archived=True)
    rows, waits = JournalEntry.objects.filter(encounter__campaign=campaign).count(), []
    with seeds.served() as server, ThreadPoolExecutor(1) as pool:
        gm, neighbour, table = gm_of(server), gm_of(server), f"/encounters/{other.pk}/"
        neighbour.get(table)
        began, deleted = time.perf_counter(), pool.submit(gm.submit, f"/campaigns/{campaign.pk}/delete/", delete=1)
        while not deleted.done() and len(waits) < 2000:
            waits.append(timed(lambda: neighbour.send(table, {"command": NextTurn().model_dump(mode="json")})))
            time.sleep(0.05)
        assert "is deleted" in deleted.result().text
        spent = time.perf_counter() - began
    yield (
        f"Deleting 500 fights, {rows:,} steps and a full roster: another table's slowest command; the whole",
        "1 s",
        f"{max(waits):.0f} ms; {spent:.1f} s",
    )


def second_start():
    def to_first_page():
        began = time.perf_counter()
        with seeds.served() as server:
            assert "Try Beyond" in gm_of(server).get("/").text
            return time.perf_counter() - began

    to_first_page()
    yield "Second start to first page, p50", "2 s", f"{median(to_first_page() for _ in range(5)):.1f} s"


def _bomb(name, megabytes):
    with (
        zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open(name, "w") as member,
    ):
        for _ in range(megabytes):
            member.write(b" " * 2**20)
    return output.getvalue()


def limits():
    campaign = seeds.campaign_of("flashpoint", players=0)
    encounter, home = seeds.fight_of(seeds.campaign_of(), 10), f"/campaigns/{campaign.pk}/"
    fight, thug = f"/encounters/{encounter.pk}/", encounter.campaign.characters.get(name="Thug")
    Image.new("1", (20_000, 20_000)).save(picture := io.BytesIO(), "PNG")
    rosters = {
        "5,000 characters": as_text([SQUAD[0], *SQUAD[1:2] * 50_000]).encode(),
        "100,000 rows": b"name,range\n" + b"\n" * (9 * 2**20),
        "1,024 columns": b"name,range" + b"," * (9 * 2**20),
        "10 MB": b"x" * (10 * 2**20 + 1),
        "50 MB": _bomb("roster.ros", 500),
        "1,000,000 cells": as_xlsx(SQUAD, XFD1048576="x"),
        "300,000 entries": zipped(b"<roster>" + b"<a/>" * (12 * 2**20)),
    }
    archive, dice = _bomb("manifest.json", 500), {"ranged": 4, "weapon": "*", "keywords": "Firing Platform (20), " * 3}
    with seeds.served() as server:
        gm, process = gm_of(server), psutil.Process(server.process.pid)
        gm.get(fight)
        attempts = {
            **{words: lambda file=file: gm.upload(f"{home}import/", "files", file) for words, file in rosters.items()},
            "not a Roundkeeper": lambda: gm.upload("/campaigns/import/", "archive", archive),
            "500 MB": lambda: gm.request("POST", "/campaigns/import/", **{"Content-Length": str(600 * 2**20)}),
            "1 MB": lambda: gm.request("POST", "/", **{"Content-Length": str(2 * 2**20)}),
            "million pixels": lambda: gm.upload(f"{fight}map/", "picture", picture.getvalue()),
            "100 × 100": lambda: gm.submit(f"{fight}map/", columns=10**9),
            "200 combatants": lambda: gm.submit(f"{fight}add/", **{f"count_{thug.pk}_b": 200}),
            "40 dice": lambda: gm.get(f"/odds/{campaign.pk}/?{urlencode(dice)}"),
            "80 characters": lambda: gm.submit(f"{home}edit/", name="x" * 500_000),
            "20,000 characters": lambda: gm.submit(f"{home}edit/", notes="x" * 500_000),
        }
        slowest = 0
        for words, attempt in attempts.items():
            began, reply = time.perf_counter(), attempt()
            slowest = max(slowest, time.perf_counter() - began)
            assert words in reply.text, words
        yield (
            f"{len(attempts)} inputs past a limit: slowest refusal; peak memory",
            "",
            f"{slowest:.1f} s; {peak_megabytes(process):.0f} MB",
        )


def peak_megabytes(process):
    """Linux keeps the high-water mark. Elsewhere this is the present size."""
    status = Path(f"/proc/{process.pid}/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return (int(peak[1]) * 1024 if peak else process.memory_info().rss) / 1e6


def kills():
    confirmed = 0
    for batch in range(10):
        with tempfile.TemporaryDirectory() as folder:
            server = Server(folder).start()
            try:
                confirmed += kill_during_play(server, Random(batch), times=10)
            finally:
                server.stop()
    yield (
        "100 kills during play: confirmed commands lost; `verify`",
        "none; passes",
        f"none of {confirmed:,}; passed each time",
    )
