"""Steps that many views take."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django_htmx.http import trigger_client_event

from tracker.models import Campaign, Character, Encounter, WeaponProfile
from tracker.queries.records import matching
from tracker.services import roster
from tracker.services.versions import Owned, unchanged
from tracker.services.writing import Rejected
from tracker.web.forms.merging import merge

PAGE_SIZE = 60


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def saved(
    forms: Sequence[BaseForm], save: Callable[[], object], field: str | None = None, *, record: Owned | None = None
) -> bool:
    """Saves if every form is valid, once merged with what was saved since it was opened.

    `record` is what the forms were filled from. A refusal becomes an error on the first form, so what was typed stays.
    """
    if not merge(forms):
        return False
    try:
        with unchanged(record) if record and record.pk else nullcontext():
            save()
    except Rejected as rejection:
        forms[0].add_error(field, str(rejection))
        return False
    return True


def list_page(request: HttpRequest, records: QuerySet[Any]) -> dict[str, Any]:
    search, archived = request.GET.get("q", ""), bool(request.GET.get("archived"))
    page = Paginator(matching(records, search, archived=archived), PAGE_SIZE).get_page(request.GET.get("page"))
    return {"page": page, "search": search, "archived": archived}


def set_archived(request: HttpRequest, record: Campaign | Character | WeaponProfile | Encounter) -> None:
    archived = not request.POST.get("restore")
    try:
        roster.set_archived(record, archived=archived)
    except Rejected as rejection:
        messages.error(request, str(rejection))
    else:
        messages.success(
            request, f"{record} is archived. Tick “Archived” to find it." if archived else f"{record} is back."
        )


def download(content: bytes, filename: str, content_type: str) -> HttpResponse:
    response = HttpResponse(content, content_type=f"{content_type}; charset=utf-8")
    response.headers["Content-Disposition"] = content_disposition_header(True, safe_filename(filename)) or ""
    return response


def safe_filename(name: str) -> str:
    return re.sub(r"[^\w .,'()+-]", "_", name).lstrip(". ")


def dialog(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Over the GM's screen when htmx asks for it, and otherwise a page of its own."""
    return render(request, template, {**context, "frame": "dialog.html" if _from_htmx(request) else "dialog_page.html"})


def close_dialog(request: HttpRequest, encounter: Encounter, *, place: str = "", say: str = "") -> HttpResponse:
    """`place` is the id of a combatant whom the next tap on the map puts down, and `say` is shown once it has closed."""
    if _from_htmx(request):
        detail = {name: value for name, value in (("place", place), ("say", say)) if value}
        return trigger_client_event(HttpResponse(status=204), "dialog-done", detail or None)
    return redirect("fight", encounter.pk)


def _from_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
