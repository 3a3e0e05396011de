"""Exploring through the screens: who may do what, a second time, from a stale tab and after Undo."""

import json
from io import BytesIO, StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from tests.support.battle_maps import DOOR, two_rooms, uvtt
from tests.support.markup import Markup, form_values
from tests.support.records import picture, submit
from tests.support.screens import GmScreen, Phone, make_character, prepare
from tracker.engine.commands.building import BrushFog, BuildDoor, BuildWall, SetFog, SetPin
from tracker.engine.commands.doors import UseDoor
from tracker.engine.commands.exploring import Explore, JoinFight, Wait
from tracker.engine.commands.flow import End, Reset, Start
from tracker.engine.commands.mapping import Move
from tracker.models import Picture
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.services import archives, campaigns, install, maps, verify


@pytest.fixture
def screen(gm, beyond):
    for name in ("Ana", "Bo"):
        make_character(beyond, name, initiative=20)
    screen = prepare(gm, beyond, ("Ana", "a"), ("Bo", "a"), ("Guard", "b"), ("Raider", "b"), ("Sniper", "b"))
    maps.set_map(screen.encounter, two_rooms(), "map", maps.reencoded(BytesIO(picture())))
    for name, space in {"Ana": (3, 1), "Bo": (0, 3), "Guard": (9, 1), "Raider": (8, 1), "Sniper": (4, 3)}.items():
        screen.do(Move(actor=screen[name].id, to=space))
    screen.do(Wait(members=[screen["Guard"].id, screen["Raider"].id], name="Barracks"))
    screen.do(Wait(members=[screen["Sniper"].id], name="Nest"))
    screen.do(Explore())
    return screen


@pytest.fixture
def ana(beyond, screen):
    return Phone(beyond, character=screen["Ana"].record_id)


def test_a_player_moves_and_opens_doors_only_as_their_own_character_and_builds_nothing(screen, ana):
    bo, own = screen["Bo"].id, screen["Ana"].id
    for command in (
        Move(actor=bo, to=(1, 1)),
        Move(actor=own, to=(1, 1), place=True),
        UseDoor(line=DOOR, open=True),
        UseDoor(line=DOOR, open=True, actor=bo),
        BuildWall(start=(0, 100), end=(100, 100)),
        SetPin(at=(0, 0), note="Mine"),
        SetFog(fog="off"),
        BrushFog(),
        JoinFight(name="Barracks"),
    ):
        assert ana.attempt(command) == "That is not yours to do. Ask the GM."
    assert ana.attempt(Move(actor=own, to=(8, 2))) == "Nobody has seen that space yet. Go nearer, or ask the GM."
    assert ana.attempt(Move(actor=own, to=(0, 0))) is None


def test_the_gm_is_offered_a_group_when_it_is_seen_and_a_player_cannot_undo_the_look(screen, ana):
    ana.do(Move(actor=screen["Ana"].id, to=(2, 1)))
    assert ana.tap("Undo") is None
    assert ana.tap("Open the door") is None
    assert "it showed no foe" in ana.exchange({"do": "undo", "entry": screen.encounter.latest.uid})
    screen.exchange()
    assert "The party can see “Barracks”. Guard, Raider." in screen.board.text
    assert "Nest”" not in screen.board.text
    screen.tap("Not yet")
    assert "The party can see" not in screen.board.text
    screen.tap("Start the fight with them")
    assert (screen.fight.phase, list(screen.fight.waiting_groups())) == ("initiative", ["Nest"])


def test_with_approval_a_door_waits_for_the_gm_and_shows_nothing_meanwhile(gm, beyond, screen, ana):
    submit(gm, "campaign-edit", beyond.pk, players_may="propose")
    ana.tap("Open the door")
    assert ("Guard" in ana.page.html, screen.fight.map.doors[0].state) == (False, "closed")
    screen.tap("Approve")
    assert "Guard" in ana.page.html


def fought(screen):
    for command in (UseDoor(line=DOOR, open=True), JoinFight(name="Barracks")):
        screen.do(command)
    screen.do(Start(), roll="rest")
    for name, wound in (("Guard", 3), ("Ana", 2), ("Bo", 1)):
        screen.do(SetWound(who=screen[name].id, wound=wound))
    screen.do(End())


def test_after_the_fight_they_go_on_exploring_the_same_map(gm, beyond, screen, ana):
    url = reverse("explore-on", args=[screen.pk])
    assert gm.post(url).status_code == 409
    fought(screen)
    assert gm.post(url)["Location"] == gm.post(url)["Location"]
    after = GmScreen(gm, beyond.encounters.exclude(pk=screen.pk).get())
    assert (after.encounter.name, after.fight.phase, ana.encounter) == (
        "Skirmish, part 2",
        "exploring",
        after.encounter,
    )
    assert after.fight.map == screen.fight.map
    assert {c.name: (c.at, c.wound, c.waits_in, c.initiative) for c in after.fight.combatants} == {
        "Ana": ((3, 1), 2, "", None),
        "Bo": ((0, 3), 0, "", None),
        "Raider": ((8, 1), 0, "Left standing", None),
        "Sniper": ((4, 3), 0, "Nest", None),
    }
    onward = Move(actor=after["Ana"].id, to=(4, 1))
    assert "moved to another fight" in ana.attempt(onward)
    assert ana.attempt(onward) is None
    assert "since" in screen.press("undo")
    after.do(End())
    assert (after.encounter.summary.public_result, list(verify.problems())) == ("Explored, with no fight", [])


def test_a_reset_brings_the_fog_back(screen):
    before = screen.fight.map.known
    screen.do(UseDoor(line=DOOR, open=True))
    screen.do(Reset())
    assert (screen.fight.phase, screen.fight.map.known, screen["Guard"].hidden) == ("preparing", before, True)


def test_a_ping_reaches_every_screen_and_is_no_step(gm, beyond, screen, ana):
    head = screen.encounter.head_id
    assert ana.client.post(reverse("seat-ping", args=[beyond.pk]), {"column": 2, "row": 3}).status_code == 204
    assert ana.client.post(reverse("seat-ping", args=[beyond.pk]), {"column": 12, "row": 3}).status_code == 400
    screen.exchange()
    for markup in (screen.board, Markup(ana.pushed)):
        assert (markup.by_id("map-ping")["data-at"], markup.by_id("map-ping")["data-by"]) == ("2,3", "Ana")
    assert screen.encounter.head_id == head


def test_a_move_changes_only_the_tiles_that_it_shows(gm, beyond, screen, ana):
    maps.set_map(screen.encounter, two_rooms(columns=30), "wider")

    def versions():
        return Markup(ana.pushed).by_id("map-fog")["data-tiles"].split(",")

    before = versions()
    ana.do(Move(actor=screen["Ana"].id, to=(3, 2)))
    assert (versions(), before[1:]) == (before, ["", ""])
    screen.do(BrushFog(spaces=[(25, 1)]))
    assert [old == new for old, new in zip(before, versions(), strict=True)] == [True, True, False]
    part = ana.client.get(reverse("seat-terrain", args=[beyond.pk]), {"tiles": "2"})
    assert {each["data-tile"] for each in Markup(part.text).having("data-tile")} == {"2"}


def set_up(gm, screen, name="", content=b"", **changes):
    url, files = reverse("fight-map", args=[screen.pk]), {"picture": SimpleUploadedFile(name, content)} if name else {}
    return gm.post(url, {**form_values(gm.get(url)), **changes, **files})


def test_one_upload_gives_the_picture_the_grid_the_walls_and_the_doors(gm, screen):
    before = screen.fight
    assert "cut short" in set_up(gm, screen, "deck.dd2vtt", uvtt()[:200]).text
    assert (screen.fight, Picture.objects.count()) == (before, 1)
    set_up(gm, screen, "deck.dd2vtt.txt", uvtt(), no_objects="on")
    board = screen.fight.map
    assert (board.columns, board.rows, board.walls) == (6, 4, "300 0 0 149,300 251 0 149,300 400 300 0")
    assert ([door.state for door in board.doors], board.picture) == (
        ["closed", "open"],
        Picture.objects.latest("pk").uid,
    )
    assert (board.known, {c.at for c in screen.fight.combatants}) == (0, {None})
    screen.exchange()
    screen.press("undo")
    assert screen.fight == before


def test_a_pictures_size_comes_from_its_name_unless_one_is_given_and_its_place_stays_with_it(gm, screen):
    walls = screen.fight.map.walls
    set_up(gm, screen, "deck 1920x1080 [24x14].png", picture())
    assert (screen.fight.map.columns, screen.fight.map.rows, screen.fight.map.walls) == (24, 14, walls)
    set_up(gm, screen, "deck_30x30.png", picture(), columns=13, frame="-0.25 -0.5 13.5 15")
    set_up(gm, screen, hide_grid="on")
    board = screen.fight.map
    assert (board.columns, board.frame, board.shows_grid, board.known.bit_count()) == (
        13,
        (-0.25, -0.5, 13.5, 15),
        False,
        16,
    )
    assert "could not be read" in set_up(gm, screen, frame="0 0 nan 0").text
    set_up(gm, screen, "other.png", picture())
    assert screen.fight.map.frame is None


def test_the_library_keeps_a_map_unexplored_and_goes_with_the_campaign(gm, user, beyond, screen):
    screen.do(SetPin(at=(1, 1), note="Trap"))
    submit(gm, "map-keep", screen.pk, name="Deck")
    assert "already" in gm.post(reverse("map-keep", args=[screen.pk]), {"name": "deck"}).text
    kept = beyond.maps.get().read()
    assert (kept.walls, kept.pins, kept.known) == (screen.fight.map.walls, screen.fight.map.pins, 0)
    archives.export_campaign(beyond, archive := BytesIO())
    for copy in (archives.import_campaign(archive, user), campaigns.duplicate_campaign(beyond, user)):
        assert (copy.maps.get().read(), copy.pictures.filter(uid=kept.picture).count()) == (kept, 1)
    gm.post(reverse("map-play", args=[beyond.pk, beyond.maps.get().pk]))
    fresh = beyond.encounters.get(name="Deck").read_fight()
    assert (fresh.map, [c.name for c in fresh.combatants]) == (kept, ["Ana", "Bo"])


def test_the_command_reads_a_file_and_stores_it_only_when_told_where(beyond, screen, tmp_path, monkeypatch):
    monkeypatch.setattr(install, "open_data", lambda: None)
    (file := tmp_path / "Deck two.uvtt").write_bytes(uvtt())

    def run(*flags):
        call_command("import_map", str(file), *map(str, flags), stdout=(out := StringIO()), stderr=StringIO())
        return out.getvalue()

    before = screen.fight
    assert list(json.loads(run("--json", "--dry-run", "--encounter", screen.pk))) == [
        "columns",
        "rows",
        "walls",
        "doors",
        "warnings",
    ]
    assert run().endswith("6 × 4 spaces, 6.5 spaces of wall in 4 segments, and 2 doors. Nothing was changed.\n")
    with pytest.raises(SystemExit, match="No encounter is 0"):
        run("--encounter", 0)
    assert screen.fight == before
    run("--encounter", screen.pk)
    run("--campaign", beyond.pk)
    assert (screen.fight.map.columns, screen.fight.map.fog, beyond.maps.get().name) == (6, "sight", "Deck two")


def test_a_player_who_tries_a_locked_door_is_told_so_where_they_tapped(screen, ana):
    screen.do(BuildDoor(start=(400, 150), state="locked"))
    assert "locked" not in ana.page.html.lower()
    ana.tap("Open the door")
    assert "The door next to you is locked." in ana.page.text


def test_with_fog_by_brush_the_gm_is_offered_the_room_beyond_an_open_door(screen, ana):
    screen.do(SetFog(fog="brush"))
    ana.tap("Open the door")
    screen.tap("Reveal the room")
    assert (screen.fight.map.known.bit_count(), "Reveal the room" in screen.board.text) == (48, False)


def test_foes_can_be_added_straight_into_a_group(gm, beyond, screen):
    drone = beyond.characters.get(name="Boarding drone")
    submit(gm, "fight-add", screen.pk, waits_in="Nest", **{f"count_{drone.pk}_b": 2})
    assert [c.stem for c in screen.fight.waiting_groups()["Nest"]] == ["Sniper", "Boarding drone", "Boarding drone"]


def test_the_gm_switches_the_display_to_follow_the_action(gm, beyond, screen):
    def follows():
        return (
            "follows" in Markup(gm.get(reverse("table", args=[beyond.display_token])).text).by_id("roll-call")["class"]
        )

    assert not follows()
    gm.post(reverse("display-follows", args=[beyond.pk]), {"follows": "on"})
    assert follows()
