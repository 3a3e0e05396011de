"""Fog, doors and waiting groups, as the commands work them."""

import pytest

from tests.support.battle_maps import DOOR, two_rooms
from tests.support.table import Table
from tracker.engine.commands.building import BrushFog, BuildDoor, BuildWall, Erase, SetFog, SetPin
from tracker.engine.commands.doors import UseDoor
from tracker.engine.commands.exploring import Explore, JoinFight, LeaveWaiting, Wait
from tracker.engine.commands.flow import Begin, Start
from tracker.engine.commands.mapping import Move, SetMap
from tracker.engine.commands.secrets import Hide
from tracker.engine.maps import masks
from tracker.engine.visibility import PLAYERS
from tracker.rulesets.beyond.rules.attack import Attack


def derelict(**options):
    """Ana is at the door of the west room, and two guards wait in the east one."""
    table = Table("beyond").add("Ana", kind="player", weapon={}).add("Guard", "b", kind="template", ids=["g1", "g2"])
    table.do(SetMap(map=two_rooms(**options)))
    for name, space in {"Ana": (3, 1), "g1": (9, 1), "g2": (4, 3)}.items():
        table.do(Move(actor=name, to=space))
    table.do(Wait(members=["g1", "g2"], name="Barracks"))
    return table


def exploring(**options):
    (table := derelict(**options)).do(Explore())
    return table


def seen(table):
    return PLAYERS.redact(table.fight)


def names(table):
    return [c.name for c in seen(table).combatants]


def known(table):
    return set(masks.spaces_in(table.fight.map.known, table.fight.map.columns))


def walk(to, actor="Ana"):
    return Move(actor=actor, to=to, by_player=True)


OPEN, CLOSE = (UseDoor(line=DOOR, open=opens, actor="Ana", by_player=True) for opens in (True, False))
WEST = {(column, row) for column in range(4) for row in range(4)}


def test_a_foe_appears_as_it_comes_into_sight_and_is_numbered_in_that_order():
    table = exploring()
    assert (names(table), known(table)) == (["Ana"], WEST)
    table.do(OPEN)
    assert names(table) == ["Ana", "Guard"]
    table.do(walk((4, 1)))
    assert names(table) == ["Ana", "Guard 1", "Guard 2"]
    assert table.public_log[1:] == ["Ana opens a door.", "Guard comes into sight.", "Guard 2 comes into sight."]


def test_a_room_is_remembered_without_who_is_in_it_or_what_its_door_does_later():
    table = exploring()
    for command in (OPEN, walk((4, 1)), walk((3, 1)), CLOSE):
        table.do(command)
    assert (names(table), len(known(table)), table.public_log[-1]) == (["Ana"], 48, "Guard 1 goes out of sight.")
    table.do(BuildDoor(start=(1200, 150)))
    far = table.fight.map.doors[-1].line
    before, lines = seen(table), len(table.public_log)
    table.do(UseDoor(line=far, open=True))
    table.do(Move(actor="g1", to=(7, 2)))
    assert (seen(table), len(table.public_log)) == (before, lines)


def test_one_that_is_marked_hidden_stays_so_in_plain_sight_and_revealing_it_in_the_fog_tells_nothing():
    table = exploring()
    table.do(Hide(who="g1", hidden=True))
    table.do(OPEN)
    assert names(table) == ["Ana"]
    table.do(CLOSE)
    table.do(Hide(who="g1", hidden=False))
    assert not any("Guard" in line for line in table.public_log)
    table.do(OPEN)
    assert names(table) == ["Ana", "Guard"]


def test_a_newcomer_in_the_fog_is_not_announced():
    table = exploring().add("Lurker", "b")
    assert (names(table), table.public_log) == (["Ana"], ["Exploring"])
    table.do(Move(actor="Lurker", to=(0, 0)))
    assert table.public_log[-1] == "Lurker comes into sight."


def test_trying_the_party_in_several_places_while_preparing_explores_nothing():
    table = derelict()
    for space in ((8, 2), (3, 1)):
        table.do(Move(actor="Ana", to=space))
    table.do(Explore())
    assert (known(table), table["g1"].name) == (WEST, "Guard A")


def test_a_player_goes_any_distance_but_through_no_wall_and_the_gm_goes_anywhere():
    table = exploring(fog="off")
    assert "no way to get there" in table.refusal(walk((11, 3)))
    table.do(Move(actor="Ana", to=(11, 3)))
    table.do(UseDoor(line=DOOR, open=True))
    assert table.do(walk((0, 0))).label == "Ana’s move"


def test_a_lock_shows_only_once_it_is_tried_and_the_gms_hand_opens_it():
    table = exploring(door="locked")
    assert seen(table).map.doors[0].state == "closed"
    table.do(OPEN)
    assert (table.public_log[-1], seen(table).map.doors[0].state) == ("Ana tries a door. It is locked.", "locked")
    table.do(UseDoor(line=DOOR, open=True))
    assert (seen(table).map.doors[0].state, table.public_log[-2]) == ("open", "A door opens.")
    assert table.refusal(OPEN) == "That door is open already."


def test_a_door_is_opened_from_next_to_it_and_in_ones_own_turn():
    table = exploring()
    table.do(walk((1, 1)))
    assert table.refusal(OPEN) == "Ana is not next to that door."
    table.do(walk((3, 2)))
    table.do(JoinFight(name="Barracks"))
    table.roll_initiative("g1", 12)
    table.do(Start(), "11", "11")
    assert table.refusal(OPEN) == "It is not Ana’s turn."


def test_a_shut_door_stops_a_shot_and_a_window_stops_only_a_blow():
    table = derelict(fog="off").start()
    table.do(Move(actor="g1", to=(4, 1)))
    shot, blow = (Attack(actor="Ana", target="g1", weapon=weapon) for weapon in ("gun", "unarmed"))
    assert "blocks Ana’s sight" in table.refusal(shot)
    table.do(BuildDoor(start=(400, 150), state="window"))
    assert table.prompt(shot).key == "attack"
    assert "a window is between" in table.refusal(blow)


def test_a_waiting_group_takes_no_turns_until_it_joins():
    table = derelict().start()
    assert (table.next(2), table["g1"].initiative) == (["Ana", "Ana"], None)
    table.do(JoinFight(name="Barracks"), "11", "11")
    assert set(table.next(6)) == {"Ana", "g1", "g2"}
    assert table.refusal(JoinFight(name="Barracks")) == "That group is no longer waiting."
    assert not any("Guard" in line for line in table.public_log)


def test_one_who_is_sent_to_wait_in_its_own_turn_hands_the_turn_on():
    table = Table("beyond").add("Ana", kind="player").add("Bo", "b").start(Bo=12)
    table.do(Wait(members=["Bo"]))
    assert table.fight.current == "Ana"


@pytest.mark.parametrize(
    ("commands", "waiting"), [([], True), ([OPEN], False), ([OPEN, LeaveWaiting(name="Barracks")], True)]
)
def test_the_fight_starts_where_everyone_stands_with_the_groups_that_are_in_sight(commands, waiting):
    table = exploring()
    for command in (*commands, Begin()):
        table.do(command)
    assert (table.fight.phase, table["Ana"].at, table["g2"].waiting) == ("initiative", (3, 1), waiting)


def test_the_brush_reveals_a_room_with_one_input_and_covers_it_again():
    table = exploring(fog="brush")
    assert known(table) == set()
    table.do(BrushFog(spaces=[(9, 1)], rooms=True))
    assert (len(known(table)), known(table) & WEST, len(names(table))) == (32, set(), 3)
    table.do(BrushFog(spaces=[(9, 1)], reveal=False))
    assert names(table) == ["Ana", "Guard 2"]
    table.do(SetFog(fog="off"))
    assert len(names(table)) == 3


def test_how_far_a_foe_ran_into_the_fog_is_not_told():
    table = derelict(door="open")
    table.do(JoinFight(name="Barracks"))
    table.start(g1=12)
    table.do(Move(actor="g2", to=(11, 3)))
    before = len(table.public_log)
    table.do(Move(actor="g1", to=(4, 3)))
    assert table.public_log[before:] == [f"{table['g1'].name} goes out of sight."]


def test_building_refuses_what_would_change_nothing_or_is_off_the_map():
    table = derelict()
    assert table.refusal(BuildWall(start=(0, 0), end=(300, 0))) == "There is a wall there already."
    assert table.refusal(BuildWall(start=(0, 900), end=(300, 900))) == "That is off the map."
    assert table.refusal(Erase(points=[(150, 150)])) == "There is nothing there to erase."
    assert table.refusal(SetPin(at=(40, 1), note="Far")) == "That is off the map."
    assert table.refusal(BuildDoor(start=(0, 0), end=(5, 0))).startswith("A door is from a fifth")


def test_flashpoint_has_walls_but_no_fog():
    table = Table("flashpoint")
    assert "no party" in table.refusal(SetMap(map=two_rooms()))
    table.do(SetMap(map=two_rooms(fog="off")))
    assert "no party" in table.refusal(SetFog(fog="sight"))
    assert table.refusal(Explore()) == "This game has no exploring."


@pytest.mark.parametrize(("stands_at", "shuts_as"), [((2, 1), "secret"), ((9, 2), "closed")])
def test_a_secret_door_is_secret_again_if_nobody_saw_it_open(stands_at, shuts_as):
    table, far = exploring(), (1200, 100, 1200, 200)
    table.do(BuildDoor(start=(1200, 150), state="secret"))
    table.do(UseDoor(line=far, open=True))
    for space in (stands_at, (0, 0)):
        table.do(Move(actor="Ana", to=space))
    table.do(UseDoor(line=far, open=False))
    assert table.fight.map.door_at(far).state == shuts_as
