"""Each player's record, from their tables and from the sides that were theirs."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Sum

from tracker.models import Campaign, GameTable, Place, Player
from tracker.queries.club import TableLine, lines_of

COUNTS = ("played", "wins", "draws", "losses", "points_for", "against")


def counted_tables(campaign: Campaign) -> QuerySet[GameTable]:
    """A bye is no match, and an archived match counts only for its event."""
    return campaign.tables.filter(is_over=True, number__gt=0).exclude(encounter__archived=True, tournament=None)


def with_players(campaign: Campaign, sides: Iterable[Any]) -> list[Any]:
    """`sides` has a row of `COUNTS` for each side's name. A player's row also has their key."""
    players = list(campaign.players.all())
    rows = {
        each.pk: {"player": each.pk, "name": each.name, "search_name": each.search_name, **dict.fromkeys(COUNTS, 0)}
        for each in players
    }
    owners = {name: each.pk for each in players for name in (each.search_name, *each.side_names)}
    others = Place.objects.filter(table=OuterRef("table")).exclude(pk=OuterRef("pk")).values("score")[:1]
    places = Place.objects.filter(table__in=counted_tables(campaign)).annotate(conceded=Subquery(others))
    at_tables = (
        places.order_by()
        .values("player")
        .annotate(
            played=Count("pk"),
            wins=Count("pk", filter=Q(table__winner=F("side"))),
            draws=Count("pk", filter=Q(table__winner="")),
            losses=F("played") - F("wins") - F("draws"),
            points_for=Sum("score"),
            against=Sum("conceded", default=0),
        )
    )
    unowned = []
    for row in (*sides, *at_tables):
        own: Any = rows.get(row.get("player") or owners.get(row.get("search_name", ""), 0))
        if own is None:
            unowned.append(row)
        else:
            own.update({name: own[name] + row[name] for name in COUNTS})
    return [*(row for row in rows.values() if row["played"]), *unowned]


def history_of(player: Player, most: int = 20) -> list[TableLine]:
    """Newest first."""
    latest = counted_tables(player.campaign).filter(places__player=player).order_by("-pk")[:most]
    return lines_of(player.campaign, GameTable.objects.filter(pk__in=list(latest.values_list("pk", flat=True))))[::-1]
