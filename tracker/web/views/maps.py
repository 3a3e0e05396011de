"""Setting up a fight's map, and serving its terrain and picture to each audience."""

from typing import Literal

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from tracker.models import Encounter
from tracker.models.records import new_id
from tracker.queries.maps import terrain_of, version_of
from tracker.queries.players import fight_on_table
from tracker.services import maps
from tracker.web import access
from tracker.web.forms.maps import MapForm
from tracker.web.views.shared import close_dialog, dialog, posted, saved

Layer = Literal["terrain", "picture"]


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    form = MapForm(posted(request), request.FILES if request.method == "POST" else None, encounter=encounter)

    def save() -> None:
        if request.POST.get("remove"):
            return maps.set_map(encounter, None, new_id())
        return maps.set_map(encounter, form.board(), form.request_id, form.cleaned_data["picture"])

    if saved([form], save):
        return close_dialog(request, encounter)
    return dialog(request, "encounters/map.html", {"title": "Map", "forms": [form], "has_map": bool(form.present)})


def for_gm(request: HttpRequest, pk: int, layer: Layer) -> HttpResponse:
    return _layer(request, access.encounter(request, pk), layer)


def for_seat(request: HttpRequest, pk: int, layer: Layer) -> HttpResponse:
    return _layer(request, fight_on_table(access.seat(request, pk).campaign), layer)


def as_player(request: HttpRequest, pk: int, layer: Layer) -> HttpResponse:
    return _layer(request, fight_on_table(access.campaign(request, pk)), layer)


def for_table(request: HttpRequest, token: str, layer: Layer) -> HttpResponse:
    return _layer(request, fight_on_table(access.displayed_campaign(token)), layer)


def _layer(request: HttpRequest, encounter: Encounter | None, layer: Layer) -> HttpResponse:
    """Only ever that of the fight being shown, so players cannot fetch a map that is still being prepared."""
    if encounter is None:
        raise Http404
    board = encounter.read_fight().map
    if layer == "terrain":
        response = render(request, "play/parts/terrain.html", {"terrain": board and terrain_of(board)})
        version = version_of(board) if board else None
    else:
        version = board.picture if board else ""
        picture = get_object_or_404(encounter.campaign.pictures, uid=version)
        response = HttpResponse(bytes(picture.webp), content_type="image/webp")
    if version and request.GET.get("v") == version:
        response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return response
