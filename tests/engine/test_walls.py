"""Thin walls and doors, on all three grids."""

from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.engine.copying import replace
from tracker.engine.maps import building, masks, segments
from tracker.engine.maps.fog import as_seen, looked_at
from tracker.engine.maps.grids import GRIDS
from tracker.engine.maps.terrain import COVER, WALL, Door, Map, resized

SIZE = 8
EVERY_SPACE = list(product(range(SIZE), repeat=2))
every_grid = pytest.mark.parametrize("kind", GRIDS)
seeded = settings(derandomize=True, max_examples=40, deadline=None)
randoms = st.integers(0, 10**9).map(Random)


def blank(kind="square", **fields):
    return Map(kind=kind, terrain=resized((), SIZE, SIZE), **fields)


def a_point(random, kind):
    """Centres and corners are where geometry goes wrong, so most points are those."""
    x, y = GRIDS[kind].centre(random.choice(EVERY_SPACE))
    across, down = random.choice([(0, 0), (0, 0), *GRIDS[kind].corners, (random.random() - 0.5, random.random() - 0.5)])
    return segments.scaled((x + across, y + down))


def cluttered(random, kind):
    lines = [segments.segment(a_point(random, kind), a_point(random, kind)) for _ in range(random.randint(1, 7))]
    lines += [random.choice(segments.edges(GRIDS[kind], each)) for each in random.sample(EVERY_SPACE, 12)]
    board = building.with_walls(blank(kind), lines)
    for _ in range(4):
        doorway = building.doorway_at(board, a_point(random, kind))
        board = building.with_doorway(board, doorway, random.choice(["open", "open", "closed", "secret", "window"]))
    return board


def in_view(board, eye):
    return set(masks.spaces_in(board.layout.view_from(eye), board.columns))


@every_grid
@seeded
@given(random=randoms)
def test_sight_is_symmetric_and_the_fog_lifts_from_just_what_is_seen(kind, random):
    board = cluttered(random, kind)
    views = {eye: in_view(board, eye) for eye in EVERY_SPACE}
    assert all(eye in views[other] for eye in EVERY_SPACE for other in views[eye])
    for eye in random.sample(EVERY_SPACE, 6):
        assert views[eye] == {other for other in EVERY_SPACE if board.sees(eye, other)}
        assert views[eye] == {other for other in EVERY_SPACE if board.sees(other, eye)}


@every_grid
@seeded
@given(random=randoms)
def test_a_step_can_be_taken_back_and_is_always_in_sight(kind, random):
    board = cluttered(random, kind)
    for space in random.sample(EVERY_SPACE, 16):
        for onward in board.reach(space, 1):
            assert space in board.reach(onward, 1)
            assert board.sees(space, onward)


def is_inside(corners, point):
    """By counting the walls that a ray to the right crosses."""
    x, y = point
    sides = zip(corners, [*corners[1:], corners[0]], strict=True)
    return sum((y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1) for (x1, y1), (x2, y2) in sides) % 2


@every_grid
@seeded
@given(random=randoms)
def test_a_closed_room_of_any_shape_is_tight(kind, random):
    corners = [a_point(random, kind) for _ in range(random.randint(3, 6))]
    lines = [segments.segment(*ends) for ends in zip(corners, [*corners[1:], corners[0]], strict=True)]
    lines = [line for line in lines if segments.length(line)]
    shut = tuple(Door(line, random.choice(["closed", "locked", "secret"])) for line in lines[:2])
    board = blank(kind, walls=segments.as_text(lines[2:]), doors=shut)
    inside = {space for space in EVERY_SPACE if is_inside(corners, board.layout.walls.standing(space))}
    for space in EVERY_SPACE:
        reached = in_view(board, space) | set(board.reach(space, 1))
        assert reached <= inside if space in inside else reached.isdisjoint(inside)


@every_grid
@seeded
@given(random=randoms)
def test_a_room_is_tight_until_its_door_opens_whatever_its_walls_are_made_of(kind, random):
    left, top = random.randint(2, 3), random.randint(2, 3)
    room = set(product(range(left, left + 3), range(top, top + 3)))
    grid, outside = GRIDS[kind], set(EVERY_SPACE) - room
    ring = sorted({other for space in room for other in grid.neighbours(space)} - room)
    beyond = (left - 1, top + 1)
    blocks = [space for space in random.sample(ring, len(ring) // 2) if space != beyond]
    # Where there is a block, that is the only wall.
    faces = [edge for block in blocks for edge in segments.edges(grid, block)]
    board = building.with_room(blank(kind), (left, top), (left + 2, top + 2)).painted(blocks, WALL)
    board = replace(board, walls=segments.as_text(segments.with_gaps(segments.from_text(board.walls), faces)))
    (line,) = set(segments.edges(grid, beyond)) & set(segments.edges(grid, (left, top + 1)))
    shut, ajar = (building.with_doorway(board, line, state) for state in ("closed", "open"))
    for space in room:
        assert set(shut.reach(space, 99)) == room
        assert in_view(shut, space) & outside <= set(blocks)
    assert ajar.reach((left, top + 1), 1)[beyond] == 1


@pytest.mark.parametrize(
    ("x", "top", "bottom"), [(400, 349, 451), (400, 350, 450), (400, 380, 420), (450, 362, 438), (450, 380, 420)]
)
def test_a_door_that_straddles_two_rows_can_be_opened_and_passed(x, top, bottom):
    walled = building.with_walls(blank(), [(x, 0, x, 800)])
    shut, ajar = (building.with_doorway(walled, (x, top, x, bottom), state) for state in ("closed", "open"))
    assert not shut.connects((0, 0), (7, 7))
    assert ajar.connects((0, 0), (7, 7))
    assert ajar.connects((7, 7), (0, 0))
    assert [bool(shut.doors_beside((3, row))) for row in (1, 3, 4, 6)] == [False, True, True, False]
    assert any(column > 3 for row in (3, 4) for column, _ in in_view(ajar, (3, row)))


def test_a_window_is_seen_through_and_not_walked_through():
    board = building.with_doorway(building.with_walls(blank(), [(400, 0, 400, 800)]), (400, 300, 400, 400), "window")
    assert (board.sees((0, 3), (7, 3)), board.connects((0, 3), (7, 3))) == (True, False)
    assert (board.covers((0, 3), (4, 3)), board.covers((3, 3), (7, 3))) == (True, False)


def test_a_corner_gives_cover_and_a_wall_alongside_or_behind_does_not():
    board = building.with_walls(blank(), [(500, 0, 500, 300)])
    assert (board.sees((0, 5), (5, 2)), board.covers((0, 5), (5, 3))) == (False, False)
    assert (board.sees((3, 4), (5, 2)), board.covers((3, 4), (5, 2))) == (True, True)
    assert [board.covers((0, 1), (4, 1)), board.covers((4, 7), (4, 1))] == [False, False]
    assert not board.painted([(4, 2)], COVER).covers((0, 2), (5, 2))


def test_a_door_cuts_its_wall_a_later_wall_spares_it_and_the_eraser_takes_one_length():
    board = building.with_room(blank(), (1, 1), (3, 3))
    board = building.with_doorway(board, building.doorway_at(board, (410, 240)), "locked")
    assert board.doors == (Door((400, 200, 400, 300), "locked"),)
    both = building.with_room(board, (4, 1), (5, 3))
    assert sum(map(segments.length, segments.from_text(both.walls))) == 1800
    gapped = building.erased(both, [(250, 105)])
    assert set(segments.from_text(gapped.walls)) - set(segments.from_text(both.walls)) == {
        (100, 100, 200, 100),
        (300, 100, 600, 100),
    }
    assert building.erased(both, [(400, 250)]).doors == ()


@pytest.mark.parametrize("wall", [(400, 0, 400, 800), (130, 0, 777, 800)])
@pytest.mark.parametrize("fog", ["off", "sight"])
def test_a_secret_door_leaves_no_seam_in_its_wall(wall, fog):
    plain = building.with_walls(blank(fog=fog), [wall])
    secret = building.with_doorway(plain, building.doorway_at(plain, segments.point_along(wall, 0.45)), "secret")
    assert secret.walls != plain.walls
    one, other = (as_seen(looked_at(board, [(0, 4)], remember=True)) for board in (plain, secret))
    assert one == other


@every_grid
@seeded
@given(random=randoms)
def test_the_players_map_stops_each_step_that_the_true_one_stops(kind, random):
    board = replace(cluttered(random, kind), fog="sight")
    eye = random.choice(EVERY_SPACE)
    seen = as_seen(looked_at(board, [eye], remember=True))
    assert set(seen.reach(eye, 1)) == set(board.reach(eye, 1))
