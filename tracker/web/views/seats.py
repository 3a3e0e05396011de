"""The GM's view of who is at the table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tracker.live.hub import hub
from tracker.models import Campaign, Character
from tracker.queries.seats import holding, seats_in_order, side_choices, sides_of, wanted_by
from tracker.queries.table import Table
from tracker.services import seats
from tracker.web import access
from tracker.web.forms.merging import merge
from tracker.web.forms.records import SeatForm
from tracker.web.views.shared import PAGE_SIZE, dialog


def index(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, table = access.campaign(request, pk), Table(pk)
    characters = [] if campaign.game.rules.seats_take_sides else _assignable(campaign)
    seat = next((each for each in campaign.seats.all() if str(each.pk) == request.POST.get("seat")), None)
    problem = ""
    form = SeatForm(request.POST, sides=side_choices(table, seat), characters=seat.character_ids) if seat else None
    if seat and request.POST.get("remove"):
        seats.remove(seat)
    elif seat and form and merge([form]):
        chosen = [character for character in characters if str(character.pk) in form.cleaned_data["characters"]]
        side, _, slug = form.cleaned_data["side"].partition(" ")
        own = table.followed_by(seat)
        fight = next((each for each in (own, *table.live) if each and each.slug == slug), None) if slug else own
        if slug and fight is None:
            problem = f"That {campaign.game.nouns.fight} is no longer being played, so nothing was changed."
        else:
            side = next((each.id for each in sides_of(campaign, fight) if each.id == side), "")
            seats.reassign(seat, chosen, side, fight if side else None)
    online = hub.seats_online(pk)
    listed = [
        (
            each,
            holding(campaign, each),
            each.pk in online,
            sides,
            wanted_by(campaign, each),
            form if each == seat and form and form.errors else fresh,
        )
        for each in seats_in_order(campaign, online)
        for sides in [side_choices(table, each)]
        for fresh in [SeatForm(None, sides=sides, characters=each.character_ids)]
    ]
    context = {"title": "Seats", "campaign": campaign, "seats": listed, "characters": characters, "problem": problem}
    return dialog(request, "campaigns/seats.html", context)


def _assignable(campaign: Campaign) -> list[Character]:
    individuals = campaign.characters.filter(archived=False).exclude(kind=Character.Kind.TEMPLATE)
    return list(individuals.order_by("-kind", "search_name")[:PAGE_SIZE])


@require_POST
def decide(request: HttpRequest, pk: int, seat_id: int) -> HttpResponse:
    seat = get_object_or_404(access.campaign(request, pk).seats, pk=seat_id)
    seats.decide_claim(seat, allow=bool(request.GET.get("allow")), claim=request.GET.get("claim"))
    return HttpResponse(status=204)
