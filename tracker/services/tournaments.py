"""Running an event: who is in it, its rounds, and its clock."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import chain
from typing import Any

from django.db.models import Q
from django.utils import timezone

from tracker.engine import limits
from tracker.league import pairing
from tracker.league.standings import Meeting, rank
from tracker.models import GameTable, Place, Player, Tournament
from tracker.models.club import SETTING_UP
from tracker.rulesets.base.squads import TERMS, Terms
from tracker.services import results, tables
from tracker.services.writing import Rejected, writing

MOVED_ON = "The event has moved on since that page was drawn, so nothing was changed."


@contextmanager
def _running(stale: Tournament, round: int | None = None) -> Iterator[Tournament]:
    """`round` is the one that the organiser was looking at."""
    with writing(stale.campaign_id):
        event = Tournament.objects.select_related("campaign").filter(pk=stale.pk).first()
        if event is None or event.is_finished:
            raise Rejected("That event is over.")
        if round not in (None, event.round):
            raise Rejected(MOVED_ON)
        yield event


def save(event: Tournament, terms: Terms, **fields: Any) -> None:
    """The tables that are still being set up take the new terms."""
    with writing(event.campaign_id):
        if event.pk:
            event.refresh_from_db()
        if event.round and fields["pairing"] != event.pairing:
            raise Rejected("The way of pairing cannot change once a round has been paired.")
        if TERMS.dump(terms) != event.terms or fields["refuses_broken_squads"] != event.refuses_broken_squads:
            waiting = GameTable.objects.filter(SETTING_UP, tournament=event.pk or 0)
            Place.objects.filter(table__in=waiting).update(ready_for="")
            waiting.update(terms=TERMS.dump(terms))
        if event.clock_left == 60 * event.minutes:
            event.clock_left = 60 * fields["minutes"]
        for name, value in (fields | {"terms": TERMS.dump(terms)}).items():
            setattr(event, name, value)
        event.save()


def delete(stale: Tournament) -> None:
    with _running(stale) as event:
        if event.round:
            raise Rejected("It has been paired. Finish it, or take its rounds back first.")
        event.delete()


def enter(stale: Tournament, player: Player) -> None:
    """Someone who is late, or who comes back, is paired from the next round."""
    with _running(stale) as event:
        if not event.entrants.filter(player=player).update(has_dropped=False):
            if event.entrants.count() >= limits.EVENT_PLAYERS:
                raise Rejected(f"An event holds at most {limits.EVENT_PLAYERS} players.")
            event.entrants.create(player=player)


def drop(stale: Tournament, player: Player) -> None:
    """A match of theirs that has not begun is lost. One that has goes on."""
    with _running(stale) as event:
        own = event.tables.filter(places__player=player)
        if not own.exists():
            event.entrants.filter(player=player).delete()
        event.entrants.filter(player=player).update(has_dropped=True)
        for table in own.filter(SETTING_UP):
            table.is_over, table.ending = True, "forfeit"
            results.record(table, {}, table.places.exclude(player=player).get().side)


def _require_results(event: Tournament) -> None:
    if unfinished := [str(each.number) for each in event.tables.filter(is_over=False).order_by("number")]:
        listed = f"Table {unfinished[0]} has" if len(unfinished) == 1 else f"Tables {', '.join(unfinished)} have"
        raise Rejected(f"{listed} no result yet.")


def pair_next_round(stale: Tournament, after: int) -> None:
    # A large field takes a moment, so it is paired before the lock is taken, and again only if it has changed.
    field = _field(stale)
    pairs = _pairs(stale, *field)
    with _running(stale, after) as event:
        _require_results(event)
        if (now := _field(event)) != field or event.pairing != stale.pairing:
            field, pairs = now, _pairs(event, *now)
        if len(field[0]) < 2:
            raise Rejected("A round needs two players.")
        if not pairs:
            raise Rejected("Everyone has met everyone. Finish the event.")
        results.close(event.tables.all())
        event.round, event.moved = event.round + 1, timezone.now()
        event.clock_ends, event.clock_left = None, 60 * event.minutes
        event.save()
        players = event.campaign.players.in_bulk(field[0])
        for player in players.values():
            tables.stand_up(player)
        _seat(event, [[players[pk] for pk in pair] for pair in pairs], tables.free_numbers(event.campaign))


def _field(event: Tournament) -> tuple[list[int], list[int], list[Meeting]]:
    """Those who are to be paired, all who have entered, and their meetings so far."""
    entrants = dict(event.entrants.values_list("player", "has_dropped"))
    return [pk for pk, has_dropped in entrants.items() if not has_dropped], list(entrants), event.meetings()


def _pairs(event: Tournament, playing: list[int], everyone: list[int], meetings: list[Meeting]) -> pairing.Tables:
    if event.pairing == Tournament.Pairing.ROUND_ROBIN:
        return pairing.round_robin(playing, meetings)
    ranked = rank([*dict.fromkeys((*everyone, *(pk for each in meetings for pk in each.players)))], meetings)
    return pairing.swiss([each for each in ranked if each.player in playing], meetings)


def _seat(event: Tournament, pairs: Iterable[Sequence[Player]], numbers: Iterator[int]) -> None:
    for pair in pairs:
        bye = {"is_over": True, "winner": tables.SIDES[0]} if len(pair) == 1 else {}
        number = 0 if bye else next(numbers)
        tables.make_table(event.campaign, number, event.terms, pair, tournament=event, round=event.round, **bye)


def pair_by_hand(stale: Tournament, round: int, players: Sequence[Player]) -> list[str]:
    """Two players meet, or one has the bye. Whoever they leave behind meet each other, or the bye. Returns warnings."""
    with _running(stale, round) as event:
        if not event.round or event.entrants.filter(player__in=players, has_dropped=False).count() < len(players):
            raise Rejected("Pick two different players who are in this round.")
        is_displaced = Q(places__player__in=players) | (Q(number=0) if len(players) == 1 else Q())
        affected = list(event.tables.filter(is_displaced, round=event.round).distinct().order_by("number"))
        results.require_unplayed(affected)
        still_in = Player.objects.filter(entries__tournament=event, entries__has_dropped=False)
        left = [each for each in still_in.filter(places__table__in=affected) if each not in players]
        others = event.tables.filter(round=event.round).exclude(pk__in=[table.pk for table in affected])
        if len(left) % 2 and players[1:] and (bye := others.filter(number=0, places__player__in=still_in).first()):
            affected.append(bye)
            left.append(bye.places.get().player)
        pairs = [pair for pair in (players, left[:2], left[2:]) if pair]
        numbers = [table.number for table in affected if table.number]
        event.tables.filter(pk__in=[table.pk for table in affected]).delete()
        had = {frozenset(meeting.players) for meeting in event.meetings()}
        spare = (number for number in tables.free_numbers(event.campaign) if number not in numbers)
        _seat(event, pairs, chain(numbers, spare))
        return [
            f"{pair[0]} and {pair[1]} have met before." if pair[1:] else f"{pair[0]} has had a bye before."
            for pair in pairs
            if frozenset(each.pk for each in pair) in had
        ]


def take_back_round(stale: Tournament, round: int) -> None:
    with _running(stale, round) as event:
        results.require_unplayed(latest := event.tables.filter(round=event.round))
        latest.delete()
        event.round, event.clock_ends = max(event.round - 1, 0), None
        event.save()


def set_clock(stale: Tournament, round: int, how: str) -> None:
    """`how` is "start", "pause" or "reset"."""
    with _running(stale, round) as event:
        if how == "start" and not event.clock_ends:
            event.clock_ends = timezone.now() + timedelta(seconds=event.clock_left)
        elif how == "pause" and event.clock_ends:
            event.clock_left = max(int((event.clock_ends - timezone.now()).total_seconds()), 0)
            event.clock_ends = None
        elif how == "reset":
            event.clock_ends, event.clock_left = None, 60 * event.minutes
        event.save()


def finish(stale: Tournament, round: int) -> None:
    with _running(stale, round) as event:
        _require_results(event)
        results.close(event.tables.all())
        event.is_finished, event.clock_ends, event.moved = True, None, timezone.now()
        event.save()


def reopen(event: Tournament) -> None:
    with writing(event.campaign_id):
        Tournament.objects.filter(pk=event.pk).update(is_finished=False)
