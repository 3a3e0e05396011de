"""Joining, the phone's screen and the table display."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from tracker.live.asgi import hand_off
from tracker.live.hub import Feed
from tracker.models import Campaign, Seat
from tracker.queries.players import claimable_characters, claimable_sides, player_screen
from tracker.services import seats
from tracker.web import access


def join(request: HttpRequest, token: str) -> HttpResponse:
    return _choose_seat(request, access.invited_campaign(token))


def change_seat(request: HttpRequest, pk: int) -> HttpResponse:
    return _choose_seat(request, access.seat(request, pk).campaign)


def _choose_seat(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    characters, sides = claimable_characters(campaign), claimable_sides(campaign)
    character = next((c for c in characters if str(c.pk) == request.POST.get("character")), None)
    side = next((side.id for side in sides if side.id == request.POST.get("side")), "")
    if character or side or request.POST.get("watch"):
        seat = seats.claim_seat(campaign, access.seat_if_any(request, campaign.pk), character=character, side=side)
        response = redirect("seat", campaign.pk)
        access.remember_seat(response, seat)
        return response
    context = {
        "name": campaign.name,
        "characters": [(c.pk, c.name) for c in characters],
        "sides": sides,
        "gone": request.method == "POST",
    }
    return render(request, "play/seat/join.html", context)


def seat_page(request: HttpRequest, pk: int) -> HttpResponse:
    seat = access.seat(request, pk)
    return render(request, "play/seat/page.html", {"campaign_id": pk, "screen": player_screen(seat.campaign, seat)})


def seat_stream(request: HttpRequest, pk: int) -> HttpResponse:
    token, seat_id = (held := access.seat(request, pk)).token, held.pk

    def board() -> str | None:
        seat = Seat.objects.select_related("campaign").filter(token=token, campaign__archived=False).first()
        return (
            render_to_string("play/seat/board.html", {"screen": player_screen(seat.campaign, seat)}) if seat else None
        )

    return hand_off(request, Feed(pk, ("seat", seat_id), board, seat_id))


def table_page(request: HttpRequest, token: str) -> HttpResponse:
    screen = player_screen(access.displayed_campaign(token), None)
    return render(request, "play/table/page.html", {"token": token, "screen": screen})


def table_stream(request: HttpRequest, token: str) -> HttpResponse:
    def board() -> str | None:
        campaign = Campaign.objects.filter(display_token=token, archived=False).first()
        return (
            render_to_string("play/table/board.html", {"screen": player_screen(campaign, None)}) if campaign else None
        )

    return hand_off(request, Feed(access.displayed_campaign(token).pk, ("table", token), board))
