"""Taking a seat."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from tracker.engine import limits
from tracker.live.hub import hub
from tracker.models import Campaign, Character, Seat
from tracker.models.sheets import is_theirs_to_change
from tracker.queries.club import tonights
from tracker.queries.record_faces import RecordFaces
from tracker.queries.seats import Opening, claimable_characters, holding, openings, taken
from tracker.queries.table import Table
from tracker.services import players, seats
from tracker.services.writing import Rejected
from tracker.web import access, macros
from tracker.web.forms.records import SeatNameForm
from tracker.web.views import errors


def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.invited_campaign(token)
    if request.method == "GET" and _is_here_for_the_lobby(request, campaign):
        response: HttpResponse = redirect("seat-lobby", campaign.pk)
    else:
        response = _choose_seat(request, campaign, reverse("make-character", args=[token]))
    access.remember_link(response, campaign)
    return response


def _is_here_for_the_lobby(request: HttpRequest, campaign: Campaign) -> bool:
    """A player who scans the code again, while the GM runs no match that they might have come for."""
    held = access.seat_if_any(request, campaign.pk)
    return bool(held and held.player_id and campaign.has_lobby and not Table(campaign.pk).live)


def _enter_lobby(campaign: Campaign, held: Seat | None, name: str) -> HttpResponse:
    """If the name will not do, the lobby asks again."""
    seat = held or seats.claim_seat(campaign, None, (), name=name)
    if name:
        with suppress(Rejected):
            players.give_name(seat, name)
    response = redirect("seat-lobby", campaign.pk)
    access.remember_seat(response, seat)
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A phone that had a seat is told what became of it. It is given no link that it did not have."""
    is_page = not request.headers.get("HX-Request")
    if not (is_page and isinstance(exception, access.NoSeat) and access.has_had_a_seat(request, exception.campaign_id)):
        return errors.not_found(request, exception)
    campaign = Campaign.objects.filter(pk=exception.campaign_id, archived=False).first()
    link = access.link_used(request, exception.campaign_id)
    token = link if campaign and constant_time_compare(link, campaign.player_token) else ""
    response = macros.page(request, "seat/gone", is_open=campaign is not None, token=token)
    response.status_code = 404
    return response


def change_seat(request: HttpRequest, pk: int) -> HttpResponse:
    return _choose_seat(request, access.seat(request, pk).campaign, reverse("seat-character-new", args=[pk]))


def _choose_seat(request: HttpRequest, campaign: Campaign, making: str) -> HttpResponse:
    """`making` is the address of “Make my character”."""
    table, held, form = Table(campaign.pk), access.seat_if_any(request, campaign.pk), SeatNameForm(request.POST)
    may_make = is_theirs_to_change(Character(campaign=campaign, kind=Character.Kind.PLAYER))
    if may_make and request.POST.get("make") and form.is_valid():
        return redirect(f"{making}?{urlencode({'player': form.cleaned_data['name']})}")
    if campaign.has_lobby and request.POST.get("lobby") and form.is_valid():
        return _enter_lobby(campaign, held, form.cleaned_data["name"])
    characters, offered = claimable_characters(campaign), openings(table)
    online = hub.seats_online(campaign.pk)
    opening = _meant(offered, request.GET.get("fight", ""), table)
    character = next((c for c in characters if str(c.pk) == request.POST.get("character")), None)
    side = next((side.id for side in opening.sides if side.id == request.POST.get("side")), "") if opening else ""
    if form.is_valid() and (character or side or (opening and request.POST.get("watch"))):
        fight = opening.fight if opening and not character else None
        if not side and len(offered) == 1 and fight == table.shown:
            # With nothing to choose between, a watcher goes on to whatever the GM shows next.
            fight = None
        name = form.cleaned_data["name"] if "name" in request.POST else None
        if request.POST.get("ask") and (
            losing := seats.would_take_over(campaign, held, online, character, side, fight)
        ):
            choice = {"character": character.pk} if character else {"side": side}
            context = {"who": losing.name, "held": holding(campaign, losing), "fields": {"name": name or "", **choice}}
            return macros.page(
                request, "seat/take_over", campaign_name=campaign.name, has_requests=losing.has_requests, **context
            )
        seat = seats.claim_seat(campaign, held, online, character=character, side=side, fight=fight, name=name)
        response = redirect("seat", campaign.pk)
        access.remember_seat(response, seat)
        return response
    problem = ""
    if request.method == "POST":
        problem = str(form.errors["name"][0]) if form.errors else "That choice is no longer open. Pick again."
    return macros.page(
        request,
        "seat/join",
        campaign_name=campaign.name,
        name=request.POST.get("name", held.name if held else ""),
        most_letters=limits.NAME_LENGTH,
        characters=characters,
        # A phone with no seat yet is served no portraits.
        faces={c.pk: RecordFaces(campaign).of_record(c.name, c.kind, replace(c.face, portrait="")) for c in characters},
        openings=[opening] if opening and request.GET.get("fight") else offered,
        several=len(offered) > 1,
        problem=problem,
        taken=taken(table, held, online),
        held=held,
        may_make=may_make,
        has_lobby=campaign.has_lobby,
        tables=[line for line in tonights(table) if line.state == "playing"] if campaign.has_lobby else [],
        has_a_fight=bool(table.live),
        playing=holding(campaign, held) if held else "",
    )


def _meant(offered: list[Opening], slug: str, table: Table) -> Opening | None:
    """A link that names no fight means the one on show."""
    if slug:
        return next((each for each in offered if each.slug == slug), None)
    return next((each for each in offered if each.fight == table.shown), offered[0])
