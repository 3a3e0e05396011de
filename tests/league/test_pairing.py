"""Seeded events keep every promise that the rules page makes of them."""

from collections import Counter
from itertools import combinations
from math import ceil, log2
from random import Random

import networkx
import pytest

from tracker.league.pairing import round_robin, swiss
from tracker.league.standings import Meeting, rank


def played(tables, random):
    for players in tables:
        scores = tuple(random.randint(0, 4) for _ in players) if players[1:] else (0,)
        is_draw = len(players) == 2 and scores[0] == scores[1]
        yield Meeting(players, scores, True, None if is_draw else players[scores.index(max(scores))])


def come_and_go(everyone, playing, random):
    if random.random() < 0.3:
        everyone.append(len(everyone) + 1)
        playing.append(everyone[-1])
    if random.random() < 0.3 and len(playing) > 3:
        playing.remove(random.choice(playing))


def can_avoid_repeats(playing, met, byes):
    """Asked another way than the pairing asks it: is there a perfect matching of those who have not met?"""
    graph = networkx.Graph(pair for pair in combinations(playing, 2) if frozenset(pair) not in met)
    if len(playing) % 2:
        graph.add_edges_from((each, "bye") for each in playing if byes[each] == min(byes[p] for p in playing))
    return len(networkx.max_weight_matching(graph, maxcardinality=True)) == ceil(len(playing) / 2)


@pytest.mark.parametrize("changing", [False, True], ids=["steady", "late entries and drop-outs"])
def test_swiss_events_of_3_to_33(changing):
    forced = 0
    for size in range(3, 34):
        random, everyone, meetings = Random(size), list(range(1, size + 1)), []
        playing = list(everyone)
        for _ in range(ceil(log2(size)) + 2):
            tables = swiss([each for each in rank(everyone, meetings) if each.player in playing], meetings)
            met = {frozenset(each.players) for each in meetings}
            byes = Counter(each.players[0] for each in meetings if len(each.players) == 1)
            assert sorted(player for table in tables for player in table) == sorted(playing)
            alone = [table[0] for table in tables if len(table) == 1]
            assert len(alone) == len(playing) % 2
            assert all(byes[each] == min(byes[p] for p in playing) for each in alone)
            if any(frozenset(table) in met for table in tables if len(table) == 2):
                forced += 1
                assert not can_avoid_repeats(playing, met, byes)
            meetings += played(tables, random)
            if changing:
                come_and_go(everyone, playing, random)
    assert forced, "No event was long enough to test the rule about repeats."


def pairings_of(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in pairings_of([each for each in players[1:] if each != other]):
            yield [(players[0], other), *rest]


@pytest.mark.parametrize("size", [4, 6, 8, 10])
def test_no_pairing_without_repeats_is_of_closer_standing(size):
    random, players, meetings = Random(size), list(range(1, size + 1)), []
    for _ in range(3):
        ranked, met = rank(players, meetings), {frozenset(each.players) for each in meetings}
        points = {each.player: each.points for each in ranked}
        gaps = {
            frozenset(map(frozenset, tables)): sum((points[a] - points[b]) ** 2 for a, b in tables)
            for tables in pairings_of(players)
            if met.isdisjoint(map(frozenset, tables))
        }
        tables = swiss(ranked, meetings)
        assert gaps[frozenset(map(frozenset, tables))] == min(gaps.values())
        meetings += played(tables, random)


def test_the_bye_goes_to_the_lowest_who_has_had_none():
    meetings = [Meeting((1, 2), (3, 0), True, 1), Meeting((3, 4), (1, 0), True, 3), Meeting((5,), (0,), True, 5)]
    assert swiss(rank([1, 2, 3, 4, 5], meetings), meetings)[-1] == (2,)


@pytest.mark.parametrize("changing", [False, True], ids=["steady", "late entries and drop-outs"])
def test_round_robins_of_3_to_33(changing):
    for size in range(3, 34):
        random, everyone, meetings, rounds = Random(size), list(range(1, size + 1)), [], 0
        playing = list(everyone)
        while tables := round_robin(playing, meetings):
            seated = [player for table in tables for player in table]
            assert len(seated) == len(set(seated))
            meetings, rounds = [*meetings, *played(tables, random)], rounds + 1
            if changing and rounds < size - 2:
                come_and_go(everyone, playing, random)
        met = Counter(frozenset(each.players) for each in meetings)
        assert set(met.values()) == {1}
        assert all(frozenset(pair) in met for pair in combinations(playing, 2))
        if not changing:
            assert rounds == size - 1 + size % 2
            assert {each.byes for each in rank(everyone, meetings)} == {size % 2}


def test_points_and_what_breaks_a_tie():
    meetings = [
        Meeting((1, 2), (8, 0), True, 1),
        Meeting((3, 4), (2, 1), True, 3),
        Meeting((5,), (0,), True, 5),
        Meeting((4, 6), (3, 3), True, None),
        Meeting((7, 8), (5, 0), True, 7),
        Meeting((1, 3), (9, 9)),
    ]
    assert [(each.player, each.rank, *each.merit) for each in rank(range(1, 11), meetings)] == [
        (3, 1, 3, 1, 1),
        (1, 2, 3, 0, 8),
        (7, 3, 3, 0, 5),
        (5, 4, 3, 0, 0),
        (4, 5, 1, 4, -1),
        (6, 6, 1, 1, 0),
        (8, 7, 0, 3, -5),
        (2, 8, 0, 3, -8),
        (9, 9, 0, 0, 0),
        (10, 9, 0, 0, 0),
    ]
