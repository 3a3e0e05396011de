"""The campaign's library of maps."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tracker.models import SavedMap
from tracker.queries.library import listed_maps
from tracker.services import encounters, maps
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.maps import KeepMapForm
from tracker.web.forms.records import NameForm
from tracker.web.views.shared import close_dialog, dialog, list_page, posted, saved


def index(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    context = list_page(request, campaign.maps.all())
    return render(
        request, "campaigns/maps.html", {**context, "campaign": campaign, "maps": listed_maps(context["page"])}
    )


def keep(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    form, board = KeepMapForm(posted(request), initial={"name": encounter.name}), encounter.read_fight().map

    def save() -> None:
        if board is None:
            raise Rejected("There is no map here to keep.")
        maps.keep(encounter.campaign, form.cleaned_data["name"], board, over=form.cleaned_data["over"])

    if saved([form], save, "name"):
        return close_dialog(
            request, encounter, say=f"“{form.cleaned_data['name']}” is in the campaign’s library of maps."
        )
    return dialog(request, "encounters/map_keep.html", {"title": "Keep this map in the library", "form": form})


def _saved_map(request: HttpRequest, pk: int, map_id: int) -> SavedMap:
    return get_object_or_404(access.campaign(request, pk).maps, pk=map_id)


def edit(request: HttpRequest, pk: int, map_id: int) -> HttpResponse:
    kept = _saved_map(request, pk, map_id)
    form = NameForm(posted(request), initial={"name": kept.name})
    if saved([form], lambda: maps.rename(kept, form.cleaned_data["name"]), "name"):
        return redirect("maps", pk)
    context = {
        "campaign": kept.campaign,
        "title": "Rename the map",
        "forms": [form],
        "back": reverse("maps", args=[pk]),
    }
    return render(request, "form_page.html", context)


def delete(request: HttpRequest, pk: int, map_id: int) -> HttpResponse:
    kept = _saved_map(request, pk, map_id)
    if request.POST.get("delete"):
        maps.forget(kept)
        messages.success(request, f"{kept} is deleted.")
        return redirect("maps", pk)
    return render(request, "campaigns/map_delete.html", {"campaign": kept.campaign, "map": kept})


@require_POST
def play_on(request: HttpRequest, pk: int, map_id: int) -> HttpResponse:
    return redirect("fight", encounters.create_on_map(_saved_map(request, pk, map_id)).pk)
