"""Screens that only watch: the table display, and the GM's “View as a player”."""

from django.http import HttpRequest, HttpResponse

from tracker.live.asgi import hand_off
from tracker.live.hub import Feed
from tracker.queries.display import display_of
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

    return hand_off(request, Feed(pk, ("as-player", opened), board, gm=access.gm(request).credentials))


def table_page(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.displayed_campaign(token)
    return macros.page(
        request, "table/page", display=display_of(Table(campaign.pk), access.opened_fight(request, campaign))
    )


def table_stream(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.displayed_campaign(token)
    opened = access.opened_fight(request, campaign)

    def board(table: Table) -> str | None:
        if table.campaign.display_token != token or table.campaign.archived:
            return None
        return macros.draw("table/board", "whole", display_of(table, opened))

    return hand_off(request, Feed(campaign.pk, ("table", token, opened), board))
