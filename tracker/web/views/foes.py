"""Improvising a foe."""

from django.http import Http404, HttpRequest, HttpResponse

from tracker.services.foes import add_quick_foe
from tracker.web import access
from tracker.web.forms.foes import QuickFoeForm
from tracker.web.views.encounters import add_dialog
from tracker.web.views.shared import close_dialog, posted, saved


def quick(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    game, fight = encounter.campaign.game, encounter.read_fight()
    form, added = QuickFoeForm(posted(request), game=game, fight=fight), []
    if not form.is_offered:
        raise Http404

    def save() -> None:
        name, keep = form.cleaned_data["name"], form.cleaned_data["keep"]
        added.append(
            add_quick_foe(
                encounter,
                form.picked_grade(),
                form.request_id,
                name=name,
                side=form.picked_side(),
                keep=keep,
                initiative=form.cleaned_data.get("initiative"),
            )
        )

    if saved([form, *([form.sheet] if form.sheet else [])], save):
        return close_dialog(request, encounter, place=added[0] if fight.map else "")
    return add_dialog(request, encounter, quick=form)
