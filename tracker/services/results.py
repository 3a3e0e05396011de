"""A table's result, which follows its match."""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from tracker.engine.command import Command
from tracker.engine.state import SIDE_IDS, AnyFight
from tracker.models import Encounter, GameTable, Seat, topics
from tracker.models.club import PLAYING, SETTING_UP
from tracker.models.stock import squad_rules
from tracker.services.writing import Rejected

# For counting objectives, or agreeing on an undo, once a match is over.
GRACE = timedelta(minutes=15)


def _progress(encounter: Encounter, fight: AnyFight) -> tuple[object, ...]:
    presenter = encounter.campaign.game.presenter
    return fight.phase, fight.round, presenter.result(fight) if fight.phase == "ended" else presenter.scores(fight)


def keep_in_step(encounter: Encounter, before: AnyFight) -> None:
    """Called whenever the head moves, in either direction."""
    if not encounter.table_number or _progress(encounter, before) == _progress(encounter, encounter.read_fight()):
        return
    if table := GameTable.objects.filter(encounter=encounter).first():
        _take_from_match(table, encounter)


def _take_from_match(table: GameTable, encounter: Encounter) -> None:
    fight = encounter.read_fight()
    if table.is_over and fight.phase != "ended":
        reopen(table)
    result = encounter.campaign.game.presenter.result(fight)
    table.match_round, table.is_over = fight.round, fight.phase == "ended"
    table.ending = squad_rules(encounter.campaign).ending(fight)
    record(table, result.scores, result.winner if table.is_over else "")


def reopen(table: GameTable) -> None:
    """Unless its round, its players or its number have gone on to something else. A rematch that has not begun lapses."""
    if not table.is_of_the_present_round:
        raise Rejected("That round is over. Type the right result in place of this one.")
    players, others = table.places.values("player"), table.campaign.tables.exclude(pk=table.pk)
    others.filter(SETTING_UP, tournament=None, number=table.number, places__player__in=players).delete()
    in_the_way = others.filter((PLAYING & Q(places__player__in=players)) | Q(is_over=False, number=table.number))
    if other := in_the_way.first():
        raise Rejected(
            f"This match cannot go on, since table {other.number} has taken its place or one of its players."
        )
    table.is_over, table.is_closed, table.ending = False, False, ""
    for place in table.places.all() if table.encounter_id else ():
        Seat.objects.filter(player=place.player_id).update(following=table.encounter_id, side=place.side)


def require_unplayed(tables: Iterable[GameTable]) -> None:
    if table := next((each for each in tables if not each.is_unplayed), None):
        raise Rejected(f"Table {table.number} {'has a result' if table.is_over else 'has begun its match'} already.")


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


def require_fair(encounter: Encounter, command: Command) -> None:
    """For a player."""
    if encounter.table_number and (
        reason := squad_rules(encounter.campaign).needs_a_referee(encounter.read_fight(), command)
    ):
        raise Rejected(reason)


def close(tables: QuerySet[GameTable]) -> None:
    """Of those that are over. Their players can go on reading the match, and can no longer act in it."""
    closing = list(tables.filter(is_over=True, is_closed=False).values_list("pk", flat=True))
    Seat.objects.filter(following__table__in=closing).update(side="")
    GameTable.objects.filter(pk__in=closing).update(is_closed=True)
