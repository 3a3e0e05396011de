"""Notices, for someone who is on any page but a fight's own."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from tracker.live.asgi import hand_off
from tracker.live.hub import Feed, hub
from tracker.models import topics
from tracker.queries.at_table import first_topics, topics_for
from tracker.queries.club import stamps
from tracker.queries.gm_notices import gm_notices
from tracker.queries.players import notices_elsewhere, player_screen
from tracker.queries.table import Table
from tracker.services import seats
from tracker.web import access, macros


def for_gm(request: HttpRequest, pk: int) -> HttpResponse:
    def notices(table: Table) -> str:
        return macros.draw("parts/notices", "news", gm_notices(table), table.campaign.evening, stamps(table, None))

    campaign, heard = access.campaign(request, pk), frozenset([topics.LOBBY, topics.SCORES])
    return hand_off(
        request, Feed(campaign.pk, "news", notices, gm=access.gm(request).credentials, topics=lambda _: heard)
    )


def for_seat(request: HttpRequest, pk: int) -> HttpResponse:
    """Listening here counts as being connected."""
    seat = access.seat(request, pk)
    seat_id = seat.pk

    def notices(table: Table) -> str | None:
        if seat_id not in table.seats or table.campaign.archived:
            return None
        screen = player_screen(table, table.seats[seat_id], online=hub.seats_online(pk))
        gear = [(each.party_gear, each.gear, each.card.layout) for each in screen.sheets]
        told, club = notices_elsewhere(table, screen), stamps(table, table.seats[seat_id])
        return macros.draw("parts/notices", "news", told, repr(gear), club)

    def heard(table: Table) -> frozenset[str]:
        return topics_for(table, seat_id) | {topics.LOBBY}

    # A player who goes from page to page of the lobby is no news to the other tables.
    first = first_topics(seat) or (
        None if seat.side or not seat.player_id else frozenset([topics.of_player(seat.player_id)])
    )
    return hand_off(request, Feed(pk, ("news", seat_id), notices, seat_id, topics=heard, first_topics=first))


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    seats.dismiss_news(access.seat(request, pk))
    return HttpResponse(status=204)
