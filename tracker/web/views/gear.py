"""The page of gear, for the GM and for a player."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tracker.models import Campaign
from tracker.queries.gear import holdings
from tracker.services import gear
from tracker.web import access
from tracker.web.forms.gear import GearForm
from tracker.web.navigation import frame
from tracker.web.views.shared import posted, saved


def page(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    reader, form = access.reader(request, pk, for_seat=for_seat), GearForm(posted(request))
    campaign, seat = reader.campaign, reader.seat
    access.require_role_playing(campaign)

    def save() -> None:
        holder, item, count = form.cleaned_data["holder"], form.cleaned_data["item"], form.cleaned_data["count"] or 1
        if form.cleaned_data["do"] == "add":
            said = gear.add(campaign, seat, holder, form.cleaned_data["name"], count)
        elif form.cleaned_data["do"] == "swap":
            said = gear.swap(campaign, seat, holder, item)
        elif form.cleaned_data["do"] == "refill":
            said = gear.refill(campaign, seat, holder, item)
        else:
            said = gear.hand_over(campaign, seat, holder, item, count, form.cleaned_data["to"])
        messages.success(request, said)

    if saved([form], save):
        return redirect(request.path)
    may_change = seat is None or seat.takes_part(campaign)
    context = {
        **frame(campaign, for_seat=for_seat),
        "form": form,
        "holdings": holdings(campaign, seat),
        "may_change": may_change,
        "may_add": may_change and (seat is None or campaign.sheet_changes == Campaign.SheetChanges.DIRECT),
        "has_counters": bool(campaign.read_counters()),
    }
    return render(request, "chronicle/gear.html", context)
