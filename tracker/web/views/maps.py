"""Setting up a fight's map, and serving its terrain and picture to each audience."""

import re
from typing import Literal
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tracker.engine.maps.terrain import Map
from tracker.engine.story import count
from tracker.engine.visibility import GM, PLAYERS, Viewer
from tracker.importers.uvtt import MapFile
from tracker.models import Campaign, Encounter, Picture, Seat
from tracker.models.records import new_id
from tracker.queries.cuttings import cut, nothing
from tracker.queries.players import displayed
from tracker.queries.table import Table
from tracker.queries.terrain import terrain_of, version_of
from tracker.queries.tiles import tiles_of
from tracker.services import maps, pings
from tracker.services.writing import Rejected
from tracker.web import access, macros
from tracker.web.forms.maps import MapForm
from tracker.web.views.errors import bad_request
from tracker.web.views.shared import close_dialog, dialog, posted, saved

Layer = Literal["terrain", "picture"]


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    form = MapForm(posted(request), request.FILES if request.method == "POST" else None, encounter=encounter)

    def save() -> None:
        if request.POST.get("remove"):
            return maps.set_map(encounter, None, new_id())
        afresh = form.is_another_place
        return maps.change_map(encounter, form.changing, form.request_id, form.new_picture, afresh=afresh)

    if saved([form], save):
        read = form.imported.file if form.imported and not form.cleaned_data.get("reuse") else None
        return close_dialog(request, encounter, say=_word_of(read) if read else "")
    context = {"title": "Map", "forms": [form], "has_map": bool(form.present), "encounter": encounter}
    return dialog(request, "encounters/map.html", {**context, "picture": form.present and form.present.picture})


def _word_of(read: MapFile) -> str:
    (columns, rows), has = read.size, ["walls"] * bool(read.walls) + [count(len(read.doors), "door")] * bool(read.doors)
    return " ".join([f"The map is in: {columns} × {rows}{', with ' * bool(has)}{' and '.join(has)}.", *read.warnings])


def for_gm(request: HttpRequest, pk: int, layer: Layer) -> HttpResponse:
    return _layer(request, access.encounter(request, pk), PLAYERS if _as_players(request) else GM, layer)


def for_seat(request: HttpRequest, pk: int, layer: Layer) -> HttpResponse:
    seat, encounter = access.seat_and_fight(request, pk)
    return _layer(request, encounter, seat.viewer_of(encounter.read_fight()), layer)


def as_player(request: HttpRequest, pk: int, layer: Layer) -> HttpResponse:
    return _for_watchers(request, access.campaign(request, pk), layer)


def for_table(request: HttpRequest, token: str, layer: Layer) -> HttpResponse:
    return _for_watchers(request, access.displayed_campaign(token), layer)


def _for_watchers(request: HttpRequest, campaign: Campaign, layer: Layer) -> HttpResponse:
    encounter = displayed(Table(campaign.pk), access.opened_fight(request, campaign))
    if encounter is None:
        raise Http404
    return _layer(request, encounter, PLAYERS, layer)


def _layer(request: HttpRequest, encounter: Encounter, viewer: Viewer, layer: Layer) -> HttpResponse:
    board = viewer.redact(encounter.read_fight()).map
    if layer == "picture":
        version, webp = _picture(request, encounter, board)
        response = HttpResponse(webp, content_type="image/webp")
    else:
        # Tiles change while the version stays, so a map that has them is never kept.
        version = version_of(board) if board and not board.is_drawn else ""
        wanted = set(map(int, re.findall("[0-9]{1,3}", request.GET["tiles"]))) if "tiles" in request.GET else None
        terrain, query = board and terrain_of(board, wanted), {"fight": encounter.slug}
        query |= {"as": "players"} if _as_players(request) else {}
        response = HttpResponse(macros.draw("parts/terrain", "terrain", terrain, urlencode(query)))
    if version and request.GET.get("v") == version:
        response.headers["Cache-Control"] = "private, max-age=31536000, immutable"
    return response


def _picture(request: HttpRequest, encounter: Encounter, board: Map | None) -> tuple[str, bytes]:
    """Its version and its bytes. Under fog, players get only cuttings."""
    if board is None:
        raise Http404
    if board.fog != "as-seen":
        return board.picture, bytes(get_object_or_404(encounter.campaign.pictures, uid=board.picture).webp)
    tile = {str(number): tile for number, tile in enumerate(tiles_of(board))}.get(request.GET.get("tile", ""))
    if not (tile and tile.cutting):
        if "tile" in request.GET:
            # The fog has come back since the page asked. It is about to drop the tile, and an error would be noise.
            return "", nothing()
        raise Http404
    try:
        return tile.cutting.version, cut(encounter.campaign_id, tile.cutting)
    except (Picture.DoesNotExist, OSError) as error:
        raise Http404 from error


def _as_players(request: HttpRequest) -> bool:
    return request.GET.get("as") == "players"


@require_POST
def ping_for_gm(request: HttpRequest, pk: int) -> HttpResponse:
    return _ping(request, access.encounter(request, pk), None)


@require_POST
def ping_for_seat(request: HttpRequest, pk: int) -> HttpResponse:
    seat, encounter = access.seat_and_fight(request, pk)
    return _ping(request, encounter, seat)


def _ping(request: HttpRequest, encounter: Encounter, seat: Seat | None) -> HttpResponse:
    try:
        pings.ping(encounter, (int(request.POST.get("column", "")), int(request.POST.get("row", ""))), seat)
    except (ValueError, Rejected) as error:
        return bad_request(request, error)
    return HttpResponse(status=204)


@require_POST
def switch_display(request: HttpRequest, pk: int) -> HttpResponse:
    maps.let_display_follow(access.campaign(request, pk), follows=request.POST.get("follows") == "on")
    return HttpResponse(status=204)
