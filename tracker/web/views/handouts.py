"""Reading a note, showing it to the players, and its pictures."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tracker.live.hub import hub
from tracker.models import Note
from tracker.models.evening import notes_for
from tracker.queries.notes import Reader
from tracker.queries.seats import holding, seats_in_order
from tracker.services import handouts
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.navigation import frame
from tracker.web.views.errors import explain
from tracker.web.views.portraits import served


def note(request: HttpRequest, pk: int, note_id: int) -> HttpResponse:
    reader = access.reader(request, pk, for_seat=False)
    campaign, note = reader.campaign, get_object_or_404(reader.campaign.journal, pk=note_id)
    if request.method == "POST":
        try:
            said = _do(request, note)
        except Rejected as rejection:
            if request.headers.get("HX-Request"):
                return explain(request, "That was not done", str(rejection), 409)
            messages.error(request, str(rejection))
        else:
            if request.headers.get("HX-Request"):
                return HttpResponse(status=204)
            messages.success(request, said)
        return redirect("note", pk, note_id)
    online, given = hub.seats_online(pk), list(note.showings.filter(to_all=False))
    phones = [
        (seat, holding(campaign, seat), seat.pk in online, any(each.is_for(seat) for each in given))
        for seat in seats_in_order(campaign, online)
    ]
    context = {
        "campaign": campaign,
        "note": note,
        "html": reader.html(note.text),
        "phones": phones,
        "is_given": bool(given),
    }
    return render(request, "chronicle/handout.html", context)


def _do(request: HttpRequest, note: Note) -> str:
    """Returns what to tell the GM."""
    match request.POST.get("do"):
        case "all":
            handouts.show_to_all(note)
            return "It is on the table display and every phone, and stays in the players’ journal."
        case "chosen":
            seats = [seat for seat in note.campaign.seats.all() if str(seat.pk) in request.POST.getlist("seat")]
            if not seats:
                raise Rejected("Tick the phones that are to get it.")
            handouts.show_to(note, seats)
            return f"It has gone to {', '.join(holding(note.campaign, seat) or str(seat) for seat in seats)}."
        case "take-back":
            handouts.take_back(note)
            return "It is off every screen, and out of the players’ journal."
    raise Rejected("Press a button to say who is to see it.")


def seat_note(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    reader = access.reader(request, pk, for_seat=True)
    note = next((each for each in notes_for(reader.campaign, reader.seat).defer("text") if each.slug == slug), None)
    if note is None:
        raise Http404
    context = {**frame(reader.campaign, for_seat=True), "note": note, "html": reader.html(note.text)}
    return render(request, "chronicle/handout.html", context)


@require_POST
def take_down(request: HttpRequest, pk: int) -> HttpResponse:
    handouts.take_down(access.campaign(request, pk), request.GET.get("showing"))
    return HttpResponse(status=204)


@require_POST
def put_away(request: HttpRequest, pk: int) -> HttpResponse:
    handouts.put_away(access.seat(request, pk), request.GET.get("showing", ""))
    return HttpResponse(status=204)


def picture(request: HttpRequest, pk: int, uid: str, for_seat: bool = False) -> HttpResponse:
    return _picture(access.reader(request, pk, for_seat=for_seat), uid)


def picture_as_player(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    return _picture(Reader(access.campaign(request, pk)), uid)


def picture_for_table(request: HttpRequest, token: str, uid: str) -> HttpResponse:
    return _picture(Reader(access.displayed_campaign(token)), uid)


def _picture(reader: Reader, uid: str) -> HttpResponse:
    campaign, named = reader.campaign, f"picture:{uid}"
    is_shown = named in campaign.house_rules or notes_for(campaign, reader.seat).filter(text__contains=named).exists()
    found = (
        campaign.pictures.filter(uid=uid).first()
        if Note.PICTURE.fullmatch(named) and (reader.is_gm or is_shown)
        else None
    )
    if found is None:
        raise Http404
    return served(found)
