"""The largest map: a move in its fog, its size on disk, and importing it."""

import io
import threading
import time
from math import cos, pi, sin
from random import Random
from statistics import median
from urllib.parse import urlencode

import psutil
from PIL import Image

from tests.bench import records, seeds
from tests.bench.uploads import Uploader
from tests.support.battle_maps import points, uvtt
from tests.support.posting import fields_for
from tests.support.wire import FORM, Visitor
from tracker.engine import limits
from tracker.engine.commands.building import BrushFog
from tracker.engine.commands.exploring import Explore, Wait
from tracker.engine.commands.flow import Begin, NextTurn, Start
from tracker.engine.commands.mapping import Move
from tracker.engine.copying import replace
from tracker.engine.maps.building import unexplored
from tracker.engine.visibility import PLAYERS
from tracker.importers.uvtt import read_map
from tracker.rulesets import GAMES
from tracker.services import campaigns, encounters, install, maps
from tracker.services.encounters import Pick

SIZE, MOVES = limits.MAP_SPACES, 90
WHOLE = {"map_size": {"x": SIZE, "y": SIZE}}


def dungeon():
    """A hundred rooms with 180 open doors, and rubble up to the limit."""
    random, walls, doors = Random(1), [], []
    for line in range(10, SIZE, 10):
        for start in range(0, SIZE, 10):
            for way in (1, -1):
                ends = [(line, start + along)[::way] for along in (0, 4, 5, 10)]
                walls += [points(*ends[:2]), points(*ends[2:])]
                doors.append({"bounds": points(*ends[1:3]), "closed": False})
    while len(walls) < limits.WALL_SEGMENTS:
        x, y = random.uniform(1, 99), random.uniform(1, 99)
        walls.append(points((x, y), (x + random.uniform(-0.2, 0.2), y + random.uniform(-0.2, 0.2))))
    return {"line_of_sight": walls, "portals": doors}


def cavern():
    """The worst for sight: one ragged cave, with all 5,000 segments in view."""
    random, number = Random(2), limits.WALL_SEGMENTS
    rim = [(random.uniform(48, 48.3), 2 * pi * n / number) for n in range(number)]
    return {"line_of_sight": [points(*((50 + r * cos(a), 50 + r * sin(a)) for r, a in [*rim, rim[0]]))], "portals": []}


def file_of(shape, image=b""):
    return uvtt(image, resolution=WHOLE, objects_line_of_sight=[], **shape)


def explored(shape, *, all_seen):
    campaign = seeds.campaign_of(players=6)
    heroes = [Pick(hero, "a") for hero in campaign.characters.filter(kind="player")]
    encounter = encounters.create_encounter(
        campaign, "Bench", [*heroes, Pick(campaign.characters.get(name="Thug"), "b", 14)]
    )
    maps.set_map(
        encounter, replace(read_map(file_of(shape)).as_map(), fog="sight" if shape["line_of_sight"] else "off"), "map"
    )
    encounter.refresh_from_db()
    for number, combatant in enumerate(encounter.read_fight().combatants):
        to = (52 + number, 54) if number < 6 else (20 + 3 * number, 35)
        seeds.run(encounter, Move(actor=combatant.id, to=to))
    for command in (Explore(), *([BrushFog()] if all_seen else [])):
        seeds.run(encounter, command)
    return encounter


class Listening(Visitor):
    """A screen with its stream open, which counts the bytes that it is sent."""

    def listen(self, page):
        self.page, self.received, self.stamp, self.pushed = page, 0, "", 0
        threading.Thread(target=self._read, args=[self.open("GET", f"{page}stream/")], daemon=True).start()
        return self

    def _read(self, stream):
        for line in stream:
            self.received += len(line)
            self.pushed = time.perf_counter() if line.startswith(b"id: ") else self.pushed
            self.stamp = line[4:].strip().decode() if line.startswith(b"id: ") else self.stamp

    def move(self, command):
        """Milliseconds and bytes."""
        fields = fields_for({"command": command.model_dump(mode="json")}) | {"showing": self.stamp}
        began = time.perf_counter()
        reply = self.request(
            "POST", f"{self.page}act/", urlencode(fields), **{"Content-Type": FORM, "HX-Request": "true"}
        )
        assert reply.status == 200
        assert "Refused" not in reply.headers, reply.text[-300:]
        return 1000 * (time.perf_counter() - began), len(reply.content)


def _seated(server, encounter):
    campaign, phones = encounter.campaign, {}
    for hero in (c for c in encounter.read_fight().combatants if c.kind == "player"):
        phone = phones[hero.id] = Listening(server.port)
        phone.get(f"/join/{campaign.player_token}/")
        phone.post(f"/join/{campaign.player_token}/", character=hero.record_id)
        phone.listen(f"/play/{campaign.pk}/").exchange(phone.page)
    gm = Listening(server.port)
    gm.get(server.gm_link)
    gm.listen(f"/encounters/{encounter.pk}/")
    return phones


def _moves(server, encounter, *, in_turns):
    phones, random = _seated(server, encounter), Random(3)
    times, everyone, replies, pushes = [], [], [], []
    for number in range(MOVES // 3 if in_turns else MOVES):
        encounter.refresh_from_db()
        fight = PLAYERS.redact(encounter.read_fight())
        mover = fight.find(fight.current if in_turns else list(phones)[number % 6])
        free = sorted(
            set(fight.map.reach(mover.at, 3 if in_turns else 5, {c.at for c in fight.combatants})) - {mover.at}
        )
        # Of a few spaces, the one furthest from where they came in, so that there is always more to see.
        to = max(random.sample(free, min(3, len(free))), key=lambda space: abs(space[0] - 54) + abs(space[1] - 54))
        time.sleep(0.1)
        before = {id: phone.received for id, phone in phones.items()}
        began = time.perf_counter()
        took, size = phones[mover.id].move(Move(actor=mover.id, to=to))
        time.sleep(0.15)
        everyone.append(1000 * (max(phone.pushed for phone in phones.values()) - began))
        sent = {id: phone.received - before[id] for id, phone in phones.items()}
        times.append(took)
        replies.append(size + sent.pop(mover.id))
        pushes.append(max(sent.values()))
        if in_turns:
            phones[mover.id].move(NextTurn())
    return times, everyone, replies, pushes


def moves():
    cases = {
        "for comparison, with no walls and no fog": ({"line_of_sight": [], "portals": []}, False, False),
        "exploring 100 rooms": (dungeon(), False, False),
        "the same, all explored": (dungeon(), True, False),
        "the same, in a fight": (dungeon(), True, True),
        "one cave, all in view": (cavern(), False, False),
    }
    for name, (shape, all_seen, in_turns) in cases.items():
        encounter = explored(shape, all_seen=all_seen)
        if in_turns:
            seeds.run(encounter, Wait(members=[c.id for c in encounter.read_fight().combatants if c.is_foe]))
            for command in (Begin(), Start()):
                seeds.run(encounter, command)
        with seeds.served() as server:
            times, everyone, replies, pushes = _moves(server, encounter, in_turns=in_turns)
        answered = f"{median(times):.0f} / {seeds.percentile(times, 95):.0f} ms; {median(everyone):.0f} ms"
        yield f"A phone's move, {name}: its answer, p50 / p95; on all six phones, p50", "50 ms", answered
        sizes = (f"{median(sent) / 1000:.1f} / {max(sent) / 1000:.1f} KB" for sent in (pushes, replies))
        yield "What it sends each other phone, and its own, p50 / most", "10 KB", ", and ".join(sizes)
        if shape["line_of_sight"] and not all_seen:
            yield f"What fog adds to a step on disk, {name}", "20%", _fog_on_disk(encounter)
    sample = campaigns.create_sample(install.laptop_gm(), GAMES["beyond"])
    yield "The same, in the sample fight", "20%", _fog_on_disk(sample)


def _fog_on_disk(encounter):
    encounter.refresh_from_db()
    fight, pack = encounter.read_fight(), encounter.campaign.game.rules.fight_format.pack
    clear = tuple(replace(c, hidden=c.is_marked_hidden, fogged=False) for c in fight.combatants)
    without = len(pack(replace(fight, combatants=clear, map=replace(unexplored(fight.map), fog="off"))))
    return f"{len(pack(fight)) / without - 1:.1%} of {without / 1000:.1f} KB"


def _noisy(format, pixels, grain, **options):
    """Noise that is blown up to that size, so that the file comes to nearly 60 MB."""
    noise = Image.frombytes("RGB", (grain, grain), Random(4).randbytes(3 * grain * grain))
    noise.resize((pixels, pixels), Image.Resampling.NEAREST).save(output := io.BytesIO(), format, **options)
    return output.getvalue()


def importing():
    encounter = seeds.fight_of(seeds.campaign_of(), 10)
    url = f"/encounters/{encounter.pk}/map/"
    pictures = {
        "PNG": lambda: _noisy("PNG", 12_800, 3_200, compress_level=1),
        "JPEG": lambda: _noisy("JPEG", 12_800, 3_200, quality=30),
        "WebP": lambda: _noisy("WEBP", 10_000, 2_500, method=0, quality=40),
    }
    Image.MAX_IMAGE_PIXELS = None
    for format, make in pictures.items():
        content = file_of(dungeon(), image := make())
        pixels = Image.open(io.BytesIO(image)).width
        with seeds.served() as server:
            send, process = Uploader(server).filled(url, "picture", content), psutil.Process(server.process.pid)
            began = time.perf_counter()
            reply = send()
            took, peak = time.perf_counter() - began, records.peak_megabytes(process)
            assert reply.path != url, (len(content), reply.text[-2000:])
        words = f"{len(content) / 2**20:.0f} MB with a {format} {pixels:,} pixels square"
        yield f"A map file of {words}: time; the server's peak", "10 s; 500 MB", f"{took:.1f} s; {peak:.0f} MB"
