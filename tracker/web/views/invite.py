from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tracker.queries.table import Table
from tracker.services import seats
from tracker.web import access, addresses
from tracker.web.views.shared import dialog


def invite(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    if request.method == "POST":
        seats.replace_links(campaign)
    origins = addresses.origins(request)
    # With several fights being played, the links are for the one that this was opened from.
    live = Table(pk).live
    fight = next((each for each in live if each.slug == request.GET.get("fight")), None) if len(live) > 1 else None
    # Opened from a fight that is not being played, they lead to the others.
    is_elsewhere = request.GET.get("fight") not in (None, *(each.slug for each in live))
    query = f"?fight={fight.slug}" if fight else ""
    join = reverse("join", args=[campaign.player_token]) + query
    context = {
        "title": "Invite players",
        "campaign": campaign,
        "origins": origins,
        "qr": addresses.qr_markup(origins.for_codes + join) if origins.for_codes else "",
        "player_link": origins.for_links + join,
        "display_link": origins.for_links + reverse("table", args=[campaign.display_token]) + query,
        "fight": fight,
        "others": live if is_elsewhere else [],
        "replaced": request.method == "POST",
    }
    return dialog(request, "campaigns/invite.html", context)
