"""The lobby's tables and events, as its pages and the display list them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby
from typing import Any, Literal

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from tracker.league.standings import Standing
from tracker.models import Campaign, Entrant, GameTable, Place, Seat, Tournament
from tracker.models.club import NIGHT, PLAYING
from tracker.models.records import searchable
from tracker.models.stock import squad_rules
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class PlaceLine:
    side: str
    player_id: int
    name: str
    squad: str
    is_ready: bool
    score: int
    has_won: bool


@dataclass(frozen=True, kw_only=True)
class RoundClock:
    # In milliseconds since 1970 while it runs. Otherwise 0, and `left` is in seconds.
    ends: int
    left: int

    @classmethod
    def of(cls, event: Tournament | None) -> "RoundClock | None":
        if event is None or event.is_finished or not (event.round and event.minutes):
            return None
        return cls(ends=int(event.clock_ends.timestamp() * 1000) if event.clock_ends else 0, left=event.clock_left)


@dataclass(frozen=True, kw_only=True)
class TableLine:
    pk: int
    number: int
    state: Literal["open", "setting-up", "playing", "over", "bye"]
    places: tuple[PlaceLine, ...]
    scenario: str
    limit: int
    match_round: int
    ending: str
    is_unplayed: bool
    created: datetime
    # The token of its display.
    display: str
    is_closed: bool
    encounter_id: int | None
    event_id: int | None
    event: str
    round: int
    clock: RoundClock | None
    # Differs whenever its terms or its squads do.
    version: str = field(repr=False, default="")

    @property
    def title(self) -> str:
        return " v ".join(place.name for place in self.places)

    @property
    def has_scores(self) -> bool:
        return self.state in ("playing", "over")

    @property
    def status(self) -> str:
        winner = next((place.name for place in self.places if place.has_won), "")
        words = {"open": "Waiting for an opponent", "setting-up": "Setting up", "playing": "Playing", "bye": "Bye"}
        how = {"conceded": " by concession", "forfeit": " by forfeit"}.get(self.ending, "")
        return words.get(self.state) or (f"{winner} wins{how}" if winner else "A draw")

    @property
    def result(self) -> str:
        return f"{self.status}: {', '.join(f'{place.name} {place.score}' for place in self.places)}"

    def opponent_of(self, player_id: int | None) -> PlaceLine | None:
        return next((place for place in self.places if place.player_id != player_id), None)


def lines_of(campaign: Campaign, tables: QuerySet[GameTable]) -> list[TableLine]:
    """Oldest first, from one query."""
    places = Place.objects.filter(table__in=tables).select_related("table__tournament", "player", "squad")
    grouped = groupby(places.defer("squad__document").order_by("table_id", "side"), key=lambda place: place.table)
    return [_line(campaign, table, list(group)) for table, group in grouped]


def _line(campaign: Campaign, table: GameTable, places: list[Place]) -> TableLine:
    terms, event = table.read_terms(), table.tournament
    state: Any = "playing" if table.encounter_id else "setting-up" if places[1:] else "open"
    if table.is_over:
        state = "over" if places[1:] else "bye"
    return TableLine(
        pk=table.pk,
        number=table.number,
        state=state,
        places=tuple(
            PlaceLine(
                side=place.side,
                player_id=place.player_id,
                name=place.player.name,
                squad=place.played_with or (place.squad.name if place.squad and table.is_setting_up else ""),
                is_ready=bool(place.ready_for),
                score=place.score,
                has_won=place.side == table.winner,
            )
            for place in places
        ),
        scenario=next((each.label for each in squad_rules(campaign).scenarios if each.value == terms.scenario), ""),
        limit=terms.limit,
        match_round=table.match_round,
        ending=table.ending,
        is_unplayed=table.is_unplayed,
        created=table.created,
        display=campaign.table_token(table.number),
        is_closed=table.is_closed,
        encounter_id=table.encounter_id,
        event_id=table.tournament_id,
        event=event.name if event else "",
        round=table.round,
        clock=RoundClock.of(event),
        version=repr((terms, [place.squad and (place.squad.pk, place.squad.changed) for place in places])),
    )


def by_number(lines: Iterable[TableLine]) -> list[TableLine]:
    return sorted(lines, key=lambda line: (not line.number, line.number))


def tonights(table: Table) -> list[TableLine]:
    """Each event's present round, and the lobby's own tables that someone is still at."""

    def read() -> list[TableLine]:
        since = timezone.now() - NIGHT
        of_the_lobby = Q(tournament=None, is_closed=False) & (Q(created__gt=since) | PLAYING)
        of_a_round = Q(tournament__is_finished=False, round=F("tournament__round")) | PLAYING
        return by_number(lines_of(table.campaign, table.campaign.tables.filter(of_the_lobby | of_a_round)))

    return table.once("tables", read)


def own_tables(table: Table, seat: Seat) -> list[TableLine]:
    """Those that its player is at, and the one whose match it is showing."""

    def read() -> list[TableLine]:
        is_current = Q(is_closed=False) | Q(encounter=seat.following_id or 0)
        return lines_of(table.campaign, GameTable.objects.filter(is_current, places__player=seat.player_id))

    return table.once(("tables", seat.pk), read) if seat.player_id else []


def events_of(table: Table) -> list[Tournament]:
    """Those that are on, and then those that finished tonight."""
    is_current = Q(is_finished=False) | Q(moved__gt=timezone.now() - NIGHT)
    return table.once("events", lambda: list(table.campaign.tournaments.filter(is_current)))


@dataclass(frozen=True)
class StandingLine:
    name: str
    has_dropped: bool
    standing: Standing


def event_standings(event: Tournament) -> list[StandingLine]:
    entrants = {each.player_id: each for each in event.entrants.select_related("player")}
    lines = (
        StandingLine(entrants[each.player].player.name, entrants[each.player].has_dropped, each)
        for each in event.standings()
        if each.player in entrants
    )
    return sorted(lines, key=lambda line: (line.standing.rank, searchable(line.name)))


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=6).hexdigest()


def stamps(table: Table, seat: Seat | None) -> str:
    """A page of the lobby fetches itself again when its stamp is no longer one of these.

    The first is of a player's own tables, and the second of all that the lobby lists for them. The organiser has one.
    """
    if table.campaign.game.squads is None or (seat and not table.campaign.has_lobby):
        return ""

    def shared() -> list[object]:
        entrants = Entrant.objects.filter(tournament__in=events_of(table)).values_list(
            "pk", "player__name", "has_dropped"
        )
        results = Place.objects.filter(table__tournament__in=events_of(table), table__is_over=True).order_by("pk")
        events = [
            (each.name, each.round, each.is_finished, each.terms, RoundClock.of(each)) for each in events_of(table)
        ]
        tables = [(line.pk, line.title, line.status, line.scenario, line.limit) for line in tonights(table)]
        return [events, tables, list(entrants), list(results.values_list("score", "table__winner"))]

    lobby = table.once("lobby", lambda: _digest(shared()))
    if seat is None:
        return _digest([lobby, [(line, line.version) for line in tonights(table)]])
    lines = [replace(line, match_round=0) for line in own_tables(table, seat)]
    own = _digest([seat.player_id, seat.wanted_player_id, seat.name, [(line, line.version) for line in lines]])
    return f"{own} {_digest([own, lobby])}"
