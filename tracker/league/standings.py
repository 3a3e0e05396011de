"""Ranking an event's players."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

WIN, DRAW = 3, 1


@dataclass(frozen=True)
class Meeting:
    """Two players at a table or, with one, a bye."""

    players: tuple[int, ...]
    scores: tuple[int, ...] = ()
    is_over: bool = False
    # None, once it is over, is a draw.
    winner: int | None = None


@dataclass
class Standing:
    player: int
    rank: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    opponents_points: int = 0
    difference: int = 0

    @property
    def points(self) -> int:
        return WIN * self.wins + DRAW * self.draws

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.points, self.opponents_points, self.difference


def rank(players: Sequence[int], meetings: Iterable[Meeting]) -> list[Standing]:
    """Best first. Those who are level share a rank, and stay in the order given."""
    standings = {player: Standing(player) for player in players}
    met: list[tuple[Standing, Standing]] = []
    for meeting in (each for each in meetings if each.is_over):
        for place, player in enumerate(meeting.players):
            own = standings[player]
            own.wins += meeting.winner == player
            own.draws += meeting.winner is None
            own.losses += meeting.winner not in (None, player)
            if len(meeting.players) == 1:
                own.byes += 1
            else:
                own.difference += meeting.scores[place] - meeting.scores[1 - place]
                met.append((own, standings[meeting.players[1 - place]]))
    for own, opponent in met:
        own.opponents_points += opponent.points
    ranked = sorted(standings.values(), key=lambda each: each.merit, reverse=True)
    for each in ranked:
        each.rank = 1 + sum(other.merit > each.merit for other in ranked)
    return ranked
