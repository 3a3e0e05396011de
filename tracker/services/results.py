"""A table's result, which follows its match until the organiser types another."""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from tracker.engine.state import SIDE_IDS, AnyFight
from tracker.models import Encounter, GameTable, Seat, topics
from tracker.services.writing import Rejected

# For counting objectives, or agreeing on an undo, once a match is over.
GRACE = timedelta(minutes=15)


def _progress(encounter: Encounter, fight: AnyFight) -> tuple[object, ...]:
    return fight.phase, fight.round, encounter.campaign.game.presenter.scores(fight)


def keep_in_step(encounter: Encounter, before: AnyFight) -> None:
    """Called whenever the head moves, in either direction."""
    if not encounter.table_number or _progress(encounter, before) == _progress(encounter, encounter.read_fight()):
        return
    if table := GameTable.objects.filter(encounter=encounter, is_typed=False).first():
        take_from_match(table, encounter)


def take_from_match(table: GameTable, encounter: Encounter) -> None:
    fight = encounter.read_fight()
    result = encounter.campaign.game.presenter.result(fight)
    table.match_round, table.is_over, table.is_typed = fight.round, fight.phase == "ended", False
    table.is_closed &= table.is_over
    record(table, result.scores, result.winner if table.is_over else "")


def record(table: GameTable, scores: Mapping[str, int], winner: str) -> None:
    table.winner = winner
    table.save()
    for side in SIDE_IDS[:2]:
        table.places.filter(side=side).update(score=scores.get(side, 0))


def topics_of(encounter: Encounter, before: AnyFight) -> frozenset[str] | None:
    """Whom a step concerns."""
    own, after = topics.of_encounter(encounter), encounter.read_fight()
    if own is None or encounter.campaign.needs_approval:
        return None
    if "ended" in (before.phase, after.phase):
        return own | {topics.LOBBY, topics.SCORES}
    return own if _progress(encounter, before) == _progress(encounter, after) else own | {topics.SCORES}


def require_open(encounter: Encounter) -> None:
    """For a player. Otherwise the loser could come back later and score the match another way."""
    if encounter.table_number and encounter.phase == "ended" and encounter.latest.created < timezone.now() - GRACE:
        raise Rejected("This result stands now. The organiser can correct it.")


def close(tables: QuerySet[GameTable]) -> None:
    """Of those that are over. Their players can go on reading the match, and can no longer act in it."""
    closing = list(tables.filter(is_over=True, is_closed=False).values_list("pk", flat=True))
    Seat.objects.filter(following__table__in=closing).update(side="")
    GameTable.objects.filter(pk__in=closing).update(is_closed=True)
