"""Who may reach what. Forbidden and missing look the same: both are a 404."""

import re
from dataclasses import dataclass
from typing import TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from tracker.models import Campaign, Character, Encounter, Player, Seat, Squad, User, WeaponProfile, in_play
from tracker.models.sheets import THE_GM
from tracker.queries.club_display import table_at
from tracker.queries.notes import Reader
from tracker.queries.table import Table

Owned = TypeVar("Owned", Character, WeaponProfile, Encounter)

PASSWORD_BACKEND = "tracker.web.sessions.PasswordBackend"


# As `Campaign.table_token` makes them.
TABLE_TOKEN = re.compile(r"t([0-9]{1,9})-([1-9][0-9]{0,3})-[0-9a-f]{24}")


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
    if pk < 2**63 and (campaign_id := in_play.campaign_run_by(gm(request).pk, pk)):
        return campaign_id
    raise Http404


def opened_fight(request: HttpRequest, campaign: Campaign) -> int | None:
    """The key of the fight that a link names, if it names one."""
    if number := table_number(request):
        latest = table_at(Table(campaign.pk), number)
        if latest is None or latest.encounter_id is None:
            raise Http404
        return latest.encounter_id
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
    """By its own display's token, or one of its tables'."""
    of_a_table = TABLE_TOKEN.fullmatch(token)
    if of_a_table is None:
        return get_object_or_404(Campaign, display_token=token, archived=False)
    found = get_object_or_404(Campaign, pk=of_a_table[1], archived=False)
    if not constant_time_compare(token, found.table_token(int(of_a_table[2]))):
        raise Http404
    return found


def table_number(request: HttpRequest) -> int:
    """Of the table whose display this is a request from. 0 for any other."""
    of_a_table = TABLE_TOKEN.fullmatch(request.resolver_match.kwargs.get("token", "") if request.resolver_match else "")
    return int(of_a_table[2]) if of_a_table else 0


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
    """Whatever suffix their cookies have, since that changes when a server is given a shared key. Today's come first."""
    names = {token: name for name, token in request.COOKIES.items() if name.startswith("seat_") and token.isprintable()}
    seats = Seat.objects.select_related("campaign").filter(token__in=names, campaign__archived=False)
    return sorted(seats, key=lambda seat: not names[seat.token].startswith(_seat_cookie("")))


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


@dataclass(frozen=True)
class Visitor:
    """Someone on a club's pages: the organiser, who has no seat, or a phone."""

    campaign: Campaign
    seat: Seat | None = None

    @property
    def player(self) -> Player | None:
        return self.seat.player if self.seat else None

    def url(self, route: str, *arguments: object) -> str:
        return reverse(f"seat-{route}" if self.seat else route, args=[self.campaign.pk, *arguments])

    def squads(self) -> QuerySet[Squad]:
        """Those that they may change."""
        return self.campaign.squads.filter(**({"player": self.seat.player_id or 0} if self.seat else {}))


def visitor(request: HttpRequest, pk: int, *, for_seat: bool = False, unnamed: bool = False) -> Visitor:
    """A phone has to have given its name, unless the page is for the `unnamed` too."""
    held = seat(request, pk) if for_seat else None
    found = held.campaign if held else campaign(request, pk)
    if found.game.squads is None or (held and not (found.has_lobby and (held.player_id or unnamed))):
        raise Http404
    return Visitor(found, held)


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
