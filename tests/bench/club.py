"""200 tables on one process. The clients speak plain HTTP from a second process, on loopback."""

import asyncio
import html
import json
import os
import random
import re
import resource
import time
import zlib
from itertools import pairwise
from math import inf
from urllib.parse import urlencode, urlsplit

import psutil

from tests.bench import release, seeds
from tests.bench.records import peak_megabytes
from tests.support.posting import fields_for
from tests.support.wire import FORM, gm_of
from tracker.models.records import new_id

TABLES = int(os.environ.get("BENCH_TABLES", 200))
PERIOD_SECONDS = 10
COMMANDS_EACH = 9


class Screen:
    """Notes when each push arrives."""

    def __init__(self):
        self.pushes = []

    async def listen(self, port, path, cookie):
        reader, self.writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
        self.writer.write(
            f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\nCookie: {cookie}\r\n\r\n".encode()
        )
        unpack = zlib.decompressobj(31).decompress if b"gzip" in await reader.readuntil(b"\r\n\r\n") else bytes
        while size := int(await reader.readline() or b"0", 16):
            if unpack((await reader.readexactly(size + 2))[:-2]).startswith(b"id: "):
                self.pushes.append(time.perf_counter())


async def post(link, path, headers, kind, body):
    reader, writer = link
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Type: {kind}", f"Content-Length: {len(body)}"]
    lines += ["Accept-Encoding: gzip", *(f"{name}: {value}" for name, value in headers.items())]
    writer.write("\r\n".join([*lines, "", body]).encode())
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    content = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
    assert b"refused:" not in head
    return (zlib.decompress(content, 31) if b"gzip" in head else content).decode(), head


async def as_today(link, fight, headers):
    """Sends a command each time that it is resumed, as the page would: the attack on offer, or else Next turn."""
    fields = {}
    while True:
        reply, head = await post(link, f"{fight}act/", headers, FORM, urlencode(fields))
        yield
        roll = re.search(r"""id="roll" [^>]*hx-vals='([^']+)'""", reply)
        fields = json.loads(roll[1]) if roll else fields_for({"command": {"kind": "next-turn"}})
        fields |= {"id": new_id(), "showing": re.search(rb"board-stamp: (\w+)", head)[1]}


async def as_released(link, fight, headers):
    order = None
    while True:
        body = json.dumps({"draft": {}, "request": order})
        reply = json.loads((await post(link, f"{fight}screen/", headers, "application/json", body))[0])
        assert reply["refusal"] is None, reply["refusal"]
        yield
        roll = re.search(r'id="roll" data-order="([^"]+)"', reply["panel"])
        order = (
            json.loads(html.unescape(roll[1])) | {"reply": {"roll": "rest"}}
            if roll
            else {"command": {"kind": "next-turn"}}
        )
        order["id"] = new_id()


class Table:
    async def open(self, server, headers, seeded):
        streams = [(f"{seeded['fight']}stream/", headers["Cookie"])]
        streams += [
            (f"/play/{seeded['campaign']}/stream/", "=".join(release.seat_cookie(server, seeded, n))) for n in range(5)
        ]
        self.screens, self.sent = [Screen() for _ in streams], []
        self.listening = [
            asyncio.create_task(screen.listen(server.port, *stream))
            for screen, stream in zip(self.screens, streams, strict=True)
        ]
        while not all(screen.pushes for screen in self.screens):
            await asyncio.sleep(0.01)
        self.port, self.address = server.port, (seeded["fight"], headers)
        self.speaks = as_released if server.is_released else as_today
        return self

    async def command(self, after):
        """The first only fetches the GM's panel."""
        await asyncio.sleep(after)
        if not self.sent:
            self.commands = self.speaks(
                await asyncio.open_connection("127.0.0.1", self.port, limit=2**20), *self.address
            )
        self.sent.append(time.perf_counter())
        await anext(self.commands)

    def delays(self):
        """Every screen should get each command. None is for one that it missed."""
        return [
            next((1000 * (at - sent) for at in screen.pushes if sent < at < following), None)
            for sent, following in pairwise([*self.sent[1:], inf])
            for screen in self.screens
        ]


async def evening(signed_in, seeded):
    """The servers take a period each in turn, with its commands at the same moments, so that both meet the same drift."""
    clubs = [[await Table().open(*server, each) for each in seeded] for server in signed_in]
    moments = random.Random(1)
    for _ in range(1 + COMMANDS_EACH):
        after = [moments.uniform(0, PERIOD_SECONDS) for _ in seeded]
        for tables in clubs:
            await asyncio.gather(*map(Table.command, tables, after))
            await asyncio.sleep(0.5)
    return [[delay for table in tables for delay in table.delays()] for tables in clubs]


def headers_for(server):
    gm = gm_of(server)
    gm.get("/")
    return gm.all_headers()


def measured(servers, tables):
    """For each, its p95, and the rest in words."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    signed_in = [(server, headers_for(server)) for server in servers]
    for server, delays in zip(servers, asyncio.run(asyncio.wait_for(evening(signed_in, tables), 600)), strict=True):
        process = psutil.Process(server.process.pid)
        memory = sum(map(peak_megabytes, process.children() or [process]))
        arrived = [delay for delay in delays if delay is not None]
        missed = f"{len(delays) - len(arrived)} of {len(delays):,} missed"
        yield seeds.percentile(arrived, 95), f"p50 {seeds.percentile(arrived, 50):.0f} ms, {memory:.0f} MB, {missed}"


def load():
    data, tables = release.seeded([(10, 40, False)] * TABLES)
    with release.both(data) as servers:
        (was, old_words), (now, words) = measured(servers, tables)
    yield (
        f"Command to delivery, p95: {TABLES} tables of a GM and 5 phones, a command every 10 s each, one process",
        "0.5×, 250 MB, none missed",
        f"{release.compared([was], [now])}. Now {words}; the release {old_words}",
    )


def workers():
    what = f"The same {TABLES} tables on PostgreSQL, p95: one worker; two"
    if not (admin_url := os.environ.get("BENCH_DATABASE_URL")):
        yield what, "", "Not run: BENCH_DATABASE_URL names no PostgreSQL server"
        return
    import psycopg

    name, runs = f"bench_{new_id()}", []
    url = urlsplit(admin_url)._replace(path=name).geturl()
    with psycopg.connect(admin_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            data, tables = release.seeded([(10, 40, False)] * TABLES, DATABASE_URL=url)
            for number in ("1", "2"):
                with release.served(data, "--workers", number, DATABASE_URL=url) as server:
                    runs += ["{:.0f} ms ({})".format(*run) for run in measured([server], tables)]
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    yield what, "", "; ".join(runs)
