from itertools import pairwise
from math import dist

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.engine.maps.grids import GRIDS
from tracker.engine.maps.terrain import WALL, Map, resized

SIZE = 9
every_grid = pytest.mark.parametrize("kind", GRIDS)
anywhere = st.tuples(st.integers(0, 59), st.integers(0, 59))
spaces = st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1))
walls = st.sets(spaces, max_size=30)


def walled(kind, where=()):
    return Map(kind=kind, terrain=resized((), SIZE, SIZE)).painted(where, WALL)


@every_grid
@given(a=anywhere, b=anywhere, c=anywhere)
def test_distance_is_a_metric(kind, a, b, c):
    distance = GRIDS[kind].distance
    assert distance(a, b) == distance(b, a)
    assert (distance(a, b) == 0) == (a == b)
    assert distance(a, c) <= distance(a, b) + distance(b, c)


@every_grid
@given(space=anywhere)
def test_neighbours_are_the_spaces_drawn_next_to_it(kind, space):
    grid = GRIDS[kind]
    around = [(space[0] + x, space[1] + y) for x in range(-2, 3) for y in range(-2, 3)]
    touching = {other for other in around if 0 < dist(grid.centre(space), grid.centre(other)) < 1.5}
    assert set(grid.neighbours(space)) == touching
    assert len(touching) == (8 if kind == "square" else 6)


@every_grid
@given(a=anywhere, b=anywhere)
def test_a_line_steps_through_neighbours_from_end_to_end(kind, a, b):
    grid = GRIDS[kind]
    for line in grid.lines(a, b):
        assert (line[0], line[-1], len(line) - 1) == (a, b, grid.distance(a, b))
        assert all(grid.distance(p, q) == 1 for p, q in pairwise(line))


@every_grid
@given(a=spaces, b=spaces)
def test_on_open_ground_steps_are_distance_and_everything_is_seen(kind, a, b):
    board = walled(kind)
    assert board.reach(a, 99)[b] == board.grid.distance(a, b)
    assert board.sees(a, b)


@every_grid
@given(start=spaces, where=walls, most=st.integers(0, 6))
def test_reach_is_the_shortest_way_round_the_walls(kind, start, where, most):
    board = walled(kind, where - {start})
    steps = board.reach(start, most)
    for space, count in steps.items():
        assert board.at(space) != WALL
        assert board.grid.distance(start, space) <= count <= most
        assert board.reach(space, most)[start] == count
        onward = board.reach(space, 1)
        assert count == 0 or any(steps.get(other) == count - 1 for other in onward)
        assert count == most or all(steps[other] <= count + 1 for other in onward)


@every_grid
@given(a=spaces, b=spaces, where=walls, extra=spaces)
def test_sight_is_mutual_and_a_wall_never_adds_to_it(kind, a, b, where, extra):
    board = walled(kind, where - {a, b})
    assert board.sees(a, b) == board.sees(b, a)
    assert board.sees(a, b) or not walled(kind, (where | {extra}) - {a, b}).sees(a, b)
    assert not board.sees(a, b) or board.reach(a, 99)[b] == board.grid.distance(a, b)


@every_grid
@given(a=spaces, b=spaces)
def test_an_unbroken_wall_stops_sight_and_movement(kind, a, b):
    board = walled(kind, [(4, row) for row in range(SIZE)])
    left, right = (min(a[0], 3), a[1]), (max(b[0], 5), b[1])
    assert not board.sees(left, right)
    assert right not in board.reach(left, 99)


def test_nothing_slips_diagonally_between_two_walls():
    board = Map(kind="square", terrain=(".#", "#."))
    assert not board.sees((0, 0), (1, 1))
    assert board.reach((0, 0), 5) == {(0, 0): 0}


def test_cover_counts_in_it_or_right_behind_it_and_only_from_that_side():
    board = Map(kind="square", terrain=("...c...",))
    assert [board.covers((0, 0), (column, 0)) for column in (2, 3, 4, 5)] == [False, True, True, False]
    assert not board.covers((6, 0), (4, 0))
    assert not board.covers((3, 0), (4, 0))
