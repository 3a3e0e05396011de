"""What a club's pages share. Each is for the organiser and for phones, and is posted to by htmx or as a plain form."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect

from tracker.queries.club import stamps
from tracker.queries.table import Table
from tracker.services.writing import Rejected
from tracker.web.access import Visitor
from tracker.web.navigation import frame

T = TypeVar("T", bound=Model)
# Each does one thing that a button asks for, and gives the address to go to, if that is not the same page.
Doings = Mapping[str, Callable[[], object]]


def go(request: HttpRequest, url: str) -> HttpResponse:
    """htmx follows a redirect by itself, and swaps the same part in. For another page it has to be told."""
    if request.headers.get("HX-Request") and (url != request.path or "do" in request.GET):
        return HttpResponseClientRedirect(url)
    return redirect(url)


def carried_out(request: HttpRequest, doings: Doings, refused_at: str = "") -> HttpResponse:
    """A refusal is said at the top of the page."""
    doing = doings.get(request.POST.get("do") or request.GET.get("do", ""))
    try:
        if doing is None:
            raise Rejected("That cannot be done from here.")
        outcome = doing()
    except Rejected as rejection:
        messages.error(request, str(rejection))
        return go(request, refused_at or request.path)
    return (
        outcome
        if isinstance(outcome, HttpResponse)
        else go(request, outcome if isinstance(outcome, str) else request.path)
    )


def number_in(request: HttpRequest, name: str) -> int:
    """0 if there is none."""
    text = request.POST.get(name) or request.GET.get(name, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0


def picked(request: HttpRequest, name: str, records: QuerySet[T]) -> T:
    found = records.filter(pk=number_in(request, name)).first()
    if found is None:
        raise Rejected(f"Pick {'a squad' if name == 'squad' else 'a player'} from the list.")
    return found


def stamp_for(visitor: Visitor, *, own_only: bool = False) -> str:
    """Read before the page's own queries, so that a change in between makes the page fetch itself again."""
    own, *whole = stamps(Table(visitor.campaign.pk), visitor.seat).split()
    return own if own_only or not whole else whole[0]


def club_page(request: HttpRequest, visitor: Visitor, name: str, **context: Any) -> HttpResponse:
    shared = frame(visitor.campaign, for_seat=visitor.seat is not None)
    return render(request, f"club/{name}.html", {**shared, "me": visitor.player, **context})
