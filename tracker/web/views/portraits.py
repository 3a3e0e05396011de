"""Serving portraits to those who may see them."""

from django.http import Http404, HttpRequest, HttpResponse

from tracker.models import Campaign, Picture, Seat
from tracker.queries.portraits import is_shown
from tracker.services import portraits
from tracker.web import access


def for_campaign(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    return served(_portrait(access.campaign(request, pk).pk, uid))


def for_gm(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    return served(_portrait(access.campaign_of_encounter(request, pk), uid))


def for_seat(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    seat = access.seat(request, pk)
    return _for_players(seat.campaign, uid, seat)


def for_table(request: HttpRequest, token: str, uid: str) -> HttpResponse:
    return _for_players(access.displayed_campaign(token), uid)


def as_player(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    return _for_players(access.campaign(request, pk), uid)


def _for_players(campaign: Campaign, uid: str, seat: Seat | None = None) -> HttpResponse:
    portrait = _portrait(campaign.pk, uid)
    if not is_shown(campaign, uid, seat):
        raise Http404
    return served(portrait)


def _portrait(campaign_id: int, uid: str) -> Picture:
    portrait = portraits.stored_in(campaign_id).filter(uid=uid).first()
    if portrait is None:
        raise Http404
    return portrait


def served(portrait: Picture) -> HttpResponse:
    """A new picture has a new uid, so this one can be kept for good."""
    headers = {"Cache-Control": "private, max-age=31536000, immutable"}
    return HttpResponse(bytes(portrait.webp), content_type="image/webp", headers=headers)
