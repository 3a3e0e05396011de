"""Screens that only watch: the table display, and the GM's “View as a player”."""

from django.http import HttpRequest, HttpResponse

from tracker.live.asgi import hand_off
from tracker.live.hub import Feed
from tracker.models import topics
from tracker.queries.club_display import table_at
from tracker.queries.display import display_at, display_of
from tracker.queries.players import player_screen
from tracker.queries.table import Table
from tracker.web import access, macros


def as_player(request: HttpRequest, pk: int) -> HttpResponse:
    opened = access.opened_fight(request, access.campaign(request, pk))
    return macros.page(request, "seat/page", campaign=None, screen=player_screen(Table(pk), None, opened), stamp="")


def as_player_stream(request: HttpRequest, pk: int) -> HttpResponse:
    opened = access.opened_fight(request, access.campaign(request, pk))

    def board(table: Table) -> str:
        return macros.draw("seat/board", "whole", player_screen(table, None, opened))

    heard = frozenset([topics.of_fight(opened or 0)])
    feed = Feed(pk, ("as-player", opened), board, gm=access.gm(request).credentials, topics=lambda _: heard)
    return hand_off(request, feed)


def table_page(request: HttpRequest, token: str) -> HttpResponse:
    campaign, number = access.displayed_campaign(token), access.table_number(request)
    table = Table(campaign.pk)
    display = display_at(table, number) if number else display_of(table, access.opened_fight(request, campaign))
    return macros.page(request, "table/page", display=display)


def table_stream(request: HttpRequest, token: str) -> HttpResponse:
    campaign, number = access.displayed_campaign(token), access.table_number(request)
    opened = None if number else access.opened_fight(request, campaign)

    def board(table: Table) -> str | None:
        if token not in (table.campaign.display_token, table.campaign.table_token(number)) or table.campaign.archived:
            return None
        return macros.draw("table/board", "whole", display_at(table, number) if number else display_of(table, opened))

    def heard(table: Table) -> frozenset[str]:
        latest = table_at(table, number) if number else None
        shown = latest.encounter_id if latest else opened
        return frozenset([topics.LOBBY, topics.of_fight(shown) if shown else topics.SCORES])

    return hand_off(request, Feed(campaign.pk, ("table", token, opened), board, topics=heard))
