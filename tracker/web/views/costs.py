"""The organiser's list of costs and limits."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tracker.models import Campaign
from tracker.models.stock import MOST_OFFERED
from tracker.rulesets.base.squads import Extra
from tracker.services import costs
from tracker.services.writing import Rejected, writing
from tracker.web import access
from tracker.web.forms.club import CostsForm, ExtraForm
from tracker.web.views.club import club_page
from tracker.web.views.shared import posted, saved


def page(request: HttpRequest, pk: int) -> HttpResponse:
    visitor = access.visitor(request, pk)
    campaign = visitor.campaign
    if request.POST.get("do") == "launch":
        return take_launch_costs(request, campaign)
    form, new = CostsForm(posted(request), campaign=campaign), ExtraForm(posted(request))
    if saved([form, new], lambda: _save(campaign, form, new.extras())):
        messages.success(request, "The costs are saved.")
        return redirect("costs", pk)
    return club_page(request, visitor, "costs", form=form, new=new, forms=[form, new], most=MOST_OFFERED)


def take_launch_costs(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    try:
        costs.take_launch_costs(campaign)
    except Rejected as rejection:
        messages.error(request, str(rejection))
    else:
        messages.success(request, "Whatever had no cost now has its launch cost. Check them against your cards.")
    return redirect("costs", campaign.pk)


def _save(campaign: Campaign, form: CostsForm, new: list[Extra]) -> None:
    with writing(campaign.pk):
        for pk, loadouts in form.models.items():
            points, most = [form.cost(pk, each.title)[0] for each in loadouts], form.cost(pk)[1]
            if (points, most) != ([each.points for each in loadouts], loadouts[0].most):
                costs.set_model(campaign, pk, points, most)
        for weapon in form.weapons:
            if form.cost(weapon.name) != (weapon.points, weapon.most):
                costs.set_weapon(campaign, weapon.name, *form.cost(weapon.name))
        typed = {each: form.cost(each.kind, each.name) for each in form.stock.extras}
        kept = [each.model_copy(update={"points": p, "most": m}) for each, (p, m) in typed.items() if p is not None]
        costs.set_extras(
            campaign, [*kept, *new], [(each.kind, each.name) for each, (p, _) in typed.items() if p is None]
        )
