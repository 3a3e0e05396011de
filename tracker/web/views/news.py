"""Notices, for someone who is on any page but a fight's own."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from tracker.live.asgi import hand_off
from tracker.live.hub import Feed, hub
from tracker.queries.gm_notices import gm_notices
from tracker.queries.players import notices_elsewhere, player_screen
from tracker.queries.table import Table
from tracker.services import seats
from tracker.web import access, macros


def for_gm(request: HttpRequest, pk: int) -> HttpResponse:
    def notices(table: Table) -> str:
        return macros.draw("parts/notices", "news", gm_notices(table), table.campaign.evening)

    return hand_off(request, Feed(access.campaign(request, pk).pk, "news", notices, gm=access.gm(request).credentials))


def for_seat(request: HttpRequest, pk: int) -> HttpResponse:
    """Listening here counts as being connected."""
    seat_id = access.seat(request, pk).pk

    def notices(table: Table) -> str | None:
        if seat_id not in table.seats or table.campaign.archived:
            return None
        screen = player_screen(table, table.seats[seat_id], online=hub.seats_online(pk))
        gear = [screen.party_gear, *((each.gear, each.card.layout) for each in screen.sheets)]
        return macros.draw("parts/notices", "news", notices_elsewhere(table, screen), repr(gear))

    return hand_off(request, Feed(pk, ("news", seat_id), notices, seat_id))


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    seats.dismiss_news(access.seat(request, pk))
    return HttpResponse(status=204)
