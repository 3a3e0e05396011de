"""The story so far, for the GM and for a player: “Previously”, the search, and the whole record."""

from dataclasses import replace
from datetime import date

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tracker.queries import previously as story
from tracker.queries import whole_record
from tracker.queries.daylog import as_logged, entries_for
from tracker.queries.search import Search
from tracker.services import handouts
from tracker.web import access
from tracker.web.navigation import frame
from tracker.web.views.shared import download

LINES_A_PAGE = 200


def previously(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    reader = access.reader(request, pk, for_seat=for_seat)
    campaign, days = reader.campaign, story.days_of_play(reader.campaign)
    try:
        named = request.POST.get("day") or request.GET.get("day")
        day = date.fromisoformat(named) if named else story.last_day(campaign, days)
    except ValueError as error:
        raise Http404 from error
    parts = story.parts_of(campaign, day, days)
    if request.method == "POST" and reader.is_gm and parts:
        handouts.show_previously(campaign, day)
        messages.success(request, "It is on the table display and every phone.")
        return redirect(f"{request.path}?day={day}")
    entries = entries_for(campaign, reader.seat, for_gm=reader.is_gm).filter(date=day).order_by("pk")
    page = Paginator(entries, LINES_A_PAGE).get_page(request.GET.get("page"))
    logged = as_logged(page, reader.seat, for_gm=reader.is_gm)
    context = {
        **frame(campaign, for_seat=for_seat),
        "day": day,
        "earlier": max((each for each in days if each < day), default=None),
        "later": min((each for each in days if each > day), default=None),
        "html": story.as_html(parts, reader),
        "page": page,
        # This page is only for reading.
        "lines": [replace(line, reveal="") for each in logged for line in each.lines],
    }
    return render(request, "chronicle/previously.html", context)


def search(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    reader, query = access.reader(request, pk, for_seat=for_seat), request.GET.get("q", "")
    context = {**frame(reader.campaign, for_seat=for_seat), "search": query, "results": Search(reader, query).results()}
    return render(request, "chronicle/search.html", context)


def record(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    reader = access.reader(request, pk, for_seat=for_seat)
    return download(whole_record.markdown(reader).encode(), f"{reader.campaign.name}.md", "text/markdown")
