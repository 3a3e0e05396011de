"""Two maps that differ only where the party has not looked must give players the same bytes."""

import re
from html import unescape
from io import BytesIO
from random import Random

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from tests.support.screens import Phone, make_character, normalised, prepare, pushed_by
from tracker.engine.commands.building import BrushFog, BuildDoor, BuildWall, SetPin
from tracker.engine.commands.doors import UseDoor
from tracker.engine.commands.exploring import Explore, Wait
from tracker.engine.commands.flow import Begin, End, Start
from tracker.engine.commands.mapping import Move, Paint
from tracker.engine.maps import building, segments
from tracker.engine.maps.grids import GRIDS
from tracker.engine.maps.terrain import Map, resized
from tracker.services import campaigns, maps, play

COLUMNS, ROWS, PIXELS = 24, 6, 12
# The party starts in the first room and gets into the second. From this column on it sees nothing.
UNSEEN = 11


def edge(grid, a, b):
    (line,) = set(segments.edges(grid, a)) & set(segments.edges(grid, b))
    return line


def painted(grid, variant):
    """Every pixel that lies in an unseen space differs."""
    width, height = (round(side * PIXELS) for side in grid.size(COLUMNS, ROWS))
    same, own = (Random(seed).randbytes(3 * width * height) for seed in ("same", variant))
    image = Image.frombytes("RGB", (width, height), same)
    for y in range(height):
        for x in range((UNSEEN - 3) * PIXELS, width):
            point = [
                (at + 0.5) * side / pixels
                for at, side, pixels in zip((x, y), grid.size(COLUMNS, ROWS), image.size, strict=True)
            ]
            if x > (UNSEEN + 1) * PIXELS or grid.space_at(point)[0] >= UNSEEN:
                image.putpixel((x, y), tuple(own[3 * (y * width + x) : 3 * (y * width + x + 1)]))
    image.save(file := BytesIO(), "PNG")
    return maps.reencoded(file)


def prepared(gm, user, game, kind, fog, variant):
    grid, campaign = GRIDS[kind], campaigns.create_campaign(user, "Same", game, with_library=True)
    hero = make_character(campaign, "Hero", weapons=["Gauss carbine"], initiative=20)
    lurking = [("Raider", "b", 2), ("Sniper", "b")] if variant else [("Guard", "b")]
    screen = prepare(gm, campaign, ("Hero", "a"), ("Raider", "b"), *lurking)
    board = Map(kind=kind, terrain=resized((), COLUMNS, ROWS), fog=fog)
    for left, right in ((0, 4), (5, UNSEEN - 1)):
        board = building.with_room(board, (left, 0), (right, ROWS - 1))
    board = building.with_doorway(board, door := edge(grid, (4, 2), (5, 2)), "closed")
    # Both have a door to the rooms beyond, which stays shut. Only one has a lock on it, and a secret door beside it.
    board = building.with_doorway(board, edge(grid, (UNSEEN - 1, 1), (UNSEEN, 1)), ["closed", "locked"][variant])
    if variant:
        board = building.with_doorway(board, edge(grid, (UNSEEN - 1, 4), (UNSEEN, 4)), "secret")
        board = building.with_room(board, (UNSEEN, 1), (UNSEEN + 3, 3))
    maps.set_map(screen.encounter, board, "map", painted(grid, variant))
    own, foe, *lurkers = screen.fight.combatants
    for combatant, space in zip(
        (own, foe, *lurkers), [(2, 2), (8, 3), *((UNSEEN + n, 2) for n in range(3))], strict=False
    ):
        screen.do(Move(actor=combatant.id, to=space))
    screen.do(Wait(members=[c.id for c in lurkers], name=f"Ambush {variant}"))
    return screen, Phone(campaign, character=hero.pk), own.id, door


def meddle(screen, random):
    """What a GM might do behind the fog."""
    grid, lurker = screen.fight.map.grid, next(c for c in screen.fight.combatants if c.waiting)
    space, other = ((random.randrange(UNSEEN + 1, COLUMNS), random.randrange(ROWS)) for _ in range(2))
    start, end = (segments.scaled(grid.centre(each)) for each in (space, other))
    for command in (
        BuildWall(start=start, end=end),
        BuildDoor(start=start, state=random.choice(["open", "closed", "secret", "window"])),
        SetPin(at=(random.randrange(COLUMNS), 1), note="The loot"),
        Paint(spaces=[space], terrain=random.choice("#c_")),
        Move(actor=lurker.id, to=other, place=True),
    ):
        screen.attempt(command)


def everything_received(gm, user, game, kind, fog, variant):
    screen, phone, hero, door = prepared(gm, user, game, kind, fog, variant)
    campaign, display, random, received = phone.campaign, Client(), Random(variant), []
    pages = {
        phone.client: reverse("seat", args=[campaign.pk]),
        display: reverse("table", args=[campaign.display_token]),
    }

    def look():
        # The last step is then the GM's in both, since a player is offered Undo only of the very last.
        screen.do(SetPin(at=(0, 0), note=str(len(received))))
        if variant:
            meddle(screen, random)
        for client, page in pages.items():
            terrain = client.get(f"{page}terrain/").text
            pictures = [
                client.get(page + unescape(each)).content for each in re.findall(r'href="(picture/[^"]*)', terrain)
            ]
            asked = [client.get(f"{page}picture/{query}") for query in ("", "?tile=2", "?as=gm")]
            texts = (client.get(page).text, pushed_by(client, f"{page}stream/"), terrain)
            # A cutting's version is a hash of the picture's random id.
            hashes = r'(?<=[",=])[0-9a-f]{6}(?=[",&])'
            received.extend(re.sub(hashes, "id", normalised(text)) for text in texts)
            received.extend([*pictures, *((each.status_code, each.content) for each in asked)])

    def act(command):
        received.append(phone.attempt(command))

    screen.do(Explore())
    if fog == "brush":
        screen.do(BrushFog(spaces=[(0, 0)], rooms=True))
    look()
    for command in (
        Move(actor=hero, to=(8, 2)),
        Move(actor=hero, to=(4, 2)),
        UseDoor(line=door, open=True, actor=hero),
    ):
        act(command)
    if fog == "brush":
        screen.do(BrushFog(spaces=[(6, 0)], rooms=True))
    for space in ((5, 2), (UNSEEN - 1, 4), (UNSEEN, 4), (UNSEEN + 2, 2)):
        act(Move(actor=hero, to=space))
    act(UseDoor(line=edge(GRIDS[kind], (UNSEEN - 1, 4), (UNSEEN, 4)), open=True, actor=hero))
    look()
    screen.do(Begin())
    screen.do(Start(), roll="rest")
    look()
    screen.do(End())
    received.append(
        normalised(phone.client.get(reverse("seat-recap", args=[campaign.pk, screen.encounter.summary.slug])).text)
    )
    return received


@pytest.mark.parametrize(
    ("kind", "fog"), [("square", "sight"), ("hex", "sight"), ("flat-hex", "sight"), ("square", "brush")]
)
def test_players_receive_the_same_whatever_the_unseen_rooms_hold(gm, user, beyond, monkeypatch, kind, fog):
    monkeypatch.setattr(play, "roll_die", lambda sides: 3)
    plain, secret = (everything_received(gm, user, beyond.game, kind, fog, variant) for variant in (0, 1))
    for one, other in zip(plain, secret, strict=True):
        assert one.split("<") == other.split("<") if isinstance(one, str) else one == other
    assert any("Raider</span> comes into sight" in each for each in plain if isinstance(each, str))
    cuttings = [Image.open(BytesIO(each)) for each in plain if isinstance(each, bytes)]
    assert len(cuttings) == 10
    assert all(each.getchannel("A").getextrema() == (0, 255) for each in cuttings)
