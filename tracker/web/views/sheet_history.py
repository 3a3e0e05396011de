"""A sheet's history, and the GM's answer to a player's changes."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tracker.models import Character, SheetChange
from tracker.services import sheets
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.views.errors import explain
from tracker.web.views.shared import PAGE_SIZE


def _key(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise Http404
    return int(text)


def page(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.record(request, Character, pk)
    if request.method == "POST":
        change = get_object_or_404(character.changes, pk=_key(request.POST.get("change", "")))
        try:
            sheets.put_back(change, access.gms_name(request))
            messages.success(request, f"{change.label} is {change.was} again.")
        except Rejected as rejection:
            messages.error(request, str(rejection))
        return redirect("character-history", pk)
    changes = character.changes.exclude(status=SheetChange.Status.REPLACED).order_by("-pk")
    listed = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(
        request, "roster/history.html", {"campaign": character.campaign, "character": character, "page": listed}
    )


@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.record(request, Character, pk)
    try:
        sheets.decide(character, allow=bool(request.GET.get("allow")), up_to=_key(request.GET.get("up_to", "")))
    except Rejected as rejection:
        return explain(request, "That was not done", str(rejection), 409)
    return HttpResponse(status=204)
