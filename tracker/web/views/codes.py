"""QR codes besides the invitation’s: one for the GM's tablet, and the players' on the table display."""

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from tracker.queries.table import Table
from tracker.services import install, seats
from tracker.web import access, addresses
from tracker.web.views.shared import dialog


def tablet(request: HttpRequest, pk: int) -> HttpResponse:
    """Only a post accepts the warning, so no bookmark or history entry opens on the GM link."""
    campaign, origins = access.campaign(request, pk), addresses.origins(request)
    link = ""
    if settings.HOSTED:
        link = origins.for_codes + reverse("sign-in", query={"next": reverse("campaign", args=[pk])})
    elif request.method == "POST" and origins.for_codes:
        link = origins.for_codes + reverse("gm-link", args=[install.gm_key()])
    context = {"title": "Use your tablet", "campaign": campaign, "origins": origins, "link": link}
    return dialog(request, "campaigns/tablet.html", {**context, "qr": link and addresses.qr_markup(link)})


@require_POST
def switch_join_code(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, wanted = access.campaign(request, pk), request.POST.get("show")
    if wanted not in ("on", "off"):
        raise BadRequest
    seats.show_join_code(campaign, shown=wanted == "on")
    return redirect(reverse("invite", args=[pk], query=request.GET))


@require_safe
def join_code(request: HttpRequest, token: str) -> HttpResponse:
    """The display's link is read-only, and this code is not, so it is served only while the GM says."""
    campaign = access.displayed_campaign(token)
    origin = addresses.origins(request).for_codes
    if access.table_number(request) or not (campaign.shows_join_code and origin):
        raise Http404
    slug = request.GET.get("fight")
    is_played = slug and any(each.slug == slug for each in Table(campaign.pk).live)
    join = reverse("join", args=[campaign.player_token], query={"fight": slug} if is_played else None)
    return HttpResponse(addresses.qr_file(origin + join), content_type="image/svg+xml")
