"""Who meets whom in the next round. Each table is two players, or one for a bye."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from tracker.league.standings import Meeting, Standing

Tables = list[tuple[int, ...]]
# Stands in for an opponent when the players are an odd number.
BYE = -1


def _best_matching(weights: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    """As many pairs as there can be, and of those the heaviest."""
    # Imported here, so that the server starts no slower.
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    return list(networkx.max_weight_matching(graph, maxcardinality=True))


def _times_met(meetings: Iterable[Meeting]) -> Counter[frozenset[int]]:
    return Counter(frozenset(meeting.players) for meeting in meetings)


def swiss(ranked: Sequence[Standing], meetings: Iterable[Meeting]) -> Tables:
    """`ranked` has those who are to be paired. The top table comes first, and a bye last."""
    met, place = _times_met(meetings), {each.player: n for n, each in enumerate(ranked)}
    # Each of these outweighs all that comes after it, over a whole round.
    gap = len(ranked) ** 2
    repeat = gap * len(ranked) * (max((each.points for each in ranked), default=0) + 1) ** 2
    costs = {
        (a.player, b.player): repeat * met[frozenset((a.player, b.player))] ** 2
        + gap * (a.points - b.points) ** 2
        + abs(place[a.player] - place[b.player])
        for a, b in combinations(ranked, 2)
    }
    if len(ranked) % 2:
        fewest, lowest = min(each.byes for each in ranked), ranked[-1].points
        for each in (each for each in ranked if each.byes == fewest):
            costs[each.player, BYE] = gap * (each.points - lowest) ** 2 + len(ranked) - place[each.player]
    most = max(costs.values(), default=0) + 1
    pairs = _best_matching({pair: most - cost for pair, cost in costs.items()})
    tables = [tuple(sorted((player for player in pair if player != BYE), key=place.__getitem__)) for pair in pairs]
    return sorted(tables, key=lambda table: (len(table) == 1, place[table[0]]))


def yet_to_meet(players: Sequence[int], meetings: Iterable[Meeting]) -> list[tuple[int, int]]:
    met = _times_met(meetings)
    return [pair for pair in combinations(players, 2) if not met[frozenset(pair)]]


def byes_owed(players: Sequence[int], meetings: Sequence[Meeting]) -> list[Meeting]:
    """Once a round robin's players have all met, each has had as many byes, so that no bye decides it."""
    if yet_to_meet(players, meetings):
        return []
    had = Counter(meeting.players[0] for meeting in meetings if not meeting.players[1:])
    most = max((had[player] for player in players), default=0)
    return [Meeting((player,), (0,), True, player) for player in players for _ in range(most - had[player])]


def round_robin(players: Sequence[int], meetings: Sequence[Meeting]) -> Tables:
    """Empty once all have met. The players have to come in the same order each round."""
    met, unmet = _times_met(meetings), yet_to_meet(players, meetings)
    # A round of the circle method never leaves a remainder that cannot be paired. After a late entry, a drop-out or a
    # change by hand there may be none left whole, and those with the most still to play go first.
    whole = (each for each in _circle(players) if not any(met[frozenset(pair)] for pair in each))
    left = Counter(player for pair in unmet for player in pair)
    pairs = next(whole, None) or _best_matching({(a, b): left[a] + left[b] for a, b in unmet})
    paired = {player for pair in pairs for player in pair}
    byes = [(player,) for player in players if player not in paired and not met[frozenset([player])]]
    return [*sorted(pairs, key=lambda pair: min(map(players.index, pair))), *byes] if pairs else []


def _circle(players: Sequence[int]) -> Iterator[list[tuple[int, int]]]:
    seats = [*players, BYE] if len(players) % 2 else list(players)
    for _ in seats[1:]:
        facing = zip(seats[: len(seats) // 2], reversed(seats), strict=False)
        yield [pair for pair in facing if BYE not in pair]
        seats = [seats[0], seats[-1], *seats[1:-1]]
