"""Who may reach what. Forbidden and missing look the same: both are a 404."""

from typing import TypeVar

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from tracker.models import Campaign, Character, Encounter, Seat, User, WeaponProfile
from tracker.models.sheets import THE_GM
from tracker.queries.notes import Reader
from tracker.queries.table import Table

Owned = TypeVar("Owned", Character, WeaponProfile, Encounter)

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class NoSeat(Http404):
    def __init__(self, campaign_id: int) -> None:
        self.campaign_id = campaign_id


def gm(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def gms_name(request: HttpRequest) -> str:
    """For a sheet's history. A club's campaign can have several."""
    return f"{gm(request).username} (GM)" if settings.HOSTED else THE_GM


def campaign(request: HttpRequest, pk: int) -> Campaign:
    return get_object_or_404(gm(request).campaigns, pk=pk)


def record(request: HttpRequest, model: type[Owned], pk: int) -> Owned:
    return get_object_or_404(model.objects.select_related("campaign"), pk=pk, campaign__gms=gm(request))


def encounter(request: HttpRequest, pk: int) -> Encounter:
    return get_object_or_404(Encounter.objects.select_related("campaign", "head"), pk=pk, campaign__gms=gm(request))


def campaign_of_encounter(request: HttpRequest, pk: int) -> int:
    """The id alone, for a live screen, which reads the rest afresh."""
    for campaign_id in Encounter.objects.filter(pk=pk, campaign__gms=gm(request)).values_list("campaign", flat=True):
        return campaign_id
    raise Http404


def opened_fight(request: HttpRequest, campaign: Campaign) -> int | None:
    """The key of the fight that a link names, if it names one."""
    slug = request.GET.get("fight")
    if not slug:
        return None
    for each in campaign.encounters.only("created", "campaign").order_by("-pk"):
        if each.slug == slug:
            return each.pk
    raise Http404


def invited_campaign(token: str) -> Campaign:
    return get_object_or_404(Campaign, player_token=token, archived=False)


def displayed_campaign(token: str) -> Campaign:
    return get_object_or_404(Campaign, display_token=token, archived=False)


def _seat_cookie(campaign_id: int | str) -> str:
    return f"seat_{settings.COOKIE_SUFFIX}_{campaign_id}"


def _link_cookie(campaign_id: int) -> str:
    return f"link_{settings.COOKIE_SUFFIX}_{campaign_id}"


def has_had_a_seat(request: HttpRequest, campaign_id: int) -> bool:
    return _seat_cookie(campaign_id) in request.COOKIES


def link_used(request: HttpRequest, campaign_id: int) -> str:
    """The player link's token when this phone last joined by it."""
    return request.COOKIES.get(_link_cookie(campaign_id), "")


def seats_held(request: HttpRequest) -> list[Seat]:
    tokens = [
        token for name, token in request.COOKIES.items() if name.startswith(_seat_cookie("")) and token.isprintable()
    ]
    return list(Seat.objects.select_related("campaign").filter(token__in=tokens, campaign__archived=False))


def seat_if_any(request: HttpRequest, campaign_id: int) -> Seat | None:
    return next((seat for seat in seats_held(request) if seat.campaign_id == campaign_id), None)


def seat(request: HttpRequest, campaign_id: int) -> Seat:
    found = seat_if_any(request, campaign_id)
    if found is None:
        raise NoSeat(campaign_id)
    return found


def seat_and_fight(request: HttpRequest, campaign_id: int) -> tuple[Seat, Encounter]:
    """With the fight that it follows."""
    found = seat(request, campaign_id)
    followed = Table(campaign_id).followed_by(found)
    if followed is None:
        raise Http404
    return found, followed


def campaign_or_seat(request: HttpRequest, pk: int) -> tuple[Campaign, Seat | None]:
    """The seat is None for one of the campaign's GMs."""
    if isinstance(request.user, User) and (run := request.user.campaigns.filter(pk=pk).first()):
        return run, None
    held = seat(request, pk)
    return held.campaign, held


def reader(request: HttpRequest, pk: int, *, for_seat: bool) -> Reader:
    """For a view that has one route for the GM and one for players."""
    if not for_seat:
        return Reader(campaign(request, pk), is_gm=True)
    held = seat(request, pk)
    return Reader(held.campaign, held)


def require_role_playing(campaign: Campaign) -> None:
    if not campaign.game.rules.role_playing:
        raise Http404


def remember_seat(response: HttpResponse, seat: Seat) -> None:
    _remember(response, _seat_cookie(seat.campaign_id), seat.token)


def remember_link(response: HttpResponse, campaign: Campaign) -> None:
    _remember(response, _link_cookie(campaign.pk), campaign.player_token)


def _remember(response: HttpResponse, name: str, token: str) -> None:
    response.set_cookie(
        name,
        token,
        max_age=settings.SESSION_COOKIE_AGE,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )
