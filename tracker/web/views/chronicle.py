"""Reports, the journal, characters' pages and cards."""

from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tracker.engine.story import plain
from tracker.models import Character, Encounter, Note
from tracker.models.sheets import is_unapproved
from tracker.queries import chronicle
from tracker.queries.evening import gear_words
from tracker.queries.reports import markdown, report_page
from tracker.services import chronicle as record
from tracker.services import daylog, play
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.chronicle import NoteForm, NotePictureForm, RecoveryForm
from tracker.web.forms.games import game_forms
from tracker.web.forms.merging import is_outdated
from tracker.web.navigation import frame
from tracker.web.views.shared import PAGE_SIZE, download, posted, saved


def report(request: HttpRequest, pk: int, for_gm: bool = True) -> HttpResponse:
    encounter = access.encounter(request, pk)
    if encounter.phase == "preparing":
        return redirect("fight", pk)
    return _report(request, encounter, {"campaign": encounter.campaign, "encounter_id": pk}, for_gm=for_gm)


def seat_recap(request: HttpRequest, pk: int, slug: str) -> HttpResponse:
    campaign = access.seat(request, pk).campaign
    encounter = campaign.encounters.filter(archived=False, summary__slug=slug).first()
    if encounter is None:
        raise Http404
    return _report(request, encounter, frame(campaign, for_seat=True), for_gm=False)


def _report(request: HttpRequest, encounter: Encounter, context: dict[str, object], *, for_gm: bool) -> HttpResponse:
    page = report_page(encounter, for_gm=for_gm, for_seat="seat_at" in context)
    if request.GET.get("format") == "md":
        return download(markdown(page).encode(), f"{page.title} {'report' if for_gm else 'recap'}.md", "text/markdown")
    return render(request, "chronicle/report.html", {**context, "page": page})


def journal(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    page, entries = chronicle.journal(campaign, request.GET.get("page"), for_gm=True)
    return render(request, "chronicle/journal.html", {"campaign": campaign, "page": page, "entries": entries})


def seat_record(request: HttpRequest, pk: int) -> HttpResponse:
    seat = access.seat(request, pk)
    page, entries = chronicle.journal(seat.campaign, request.GET.get("page"), for_gm=False, seat=seat)
    own = [chronicle.card_now(seat.campaign, each, seat) for each in seat.characters.prefetch_related("weapons")]
    context = {
        **frame(seat.campaign, for_seat=True),
        "title": seat.campaign.name,
        "cards": [*own, *chronicle.squad_cards(seat)],
        "standings": chronicle.standings(seat.campaign),
        "page": page,
        "entries": entries,
    }
    return render(request, "chronicle/seat_record.html", context)


def new_note(request: HttpRequest, pk: int) -> HttpResponse:
    return _note_form(request, Note(campaign=access.campaign(request, pk)))


def edit_note(request: HttpRequest, pk: int, note_id: int) -> HttpResponse:
    note = get_object_or_404(access.campaign(request, pk).journal, pk=note_id)
    if not request.POST.get("delete"):
        return _note_form(request, note)
    if is_outdated([NoteForm(initial=_written_in(note))], request.POST):
        messages.error(request, "This note was changed while you had it open, so it is not deleted. Read it again.")
        return redirect("note-edit", pk, note_id)
    record.delete_note(note)
    return redirect("journal", pk)


def _written_in(note: Note) -> dict[str, object]:
    return {name: getattr(note, name) for name in NoteForm.base_fields} if note.pk else {}


def _note_form(request: HttpRequest, note: Note) -> HttpResponse:
    form = NoteForm(posted(request), initial=_written_in(note))
    picture, back = NotePictureForm(posted(request), request.FILES or None), reverse("journal", args=[note.campaign_id])
    if saved([form, picture], lambda: record.save_note(note, **form.cleaned_data, **picture.cleaned_data), record=note):
        return redirect("note", note.campaign_id, note.pk) if request.POST.get("then") else redirect(back)
    title = "Edit the note" if note.pk else "New note"
    context = {"campaign": note.campaign, "title": title, "forms": [form, picture], "back": back, "note": note}
    return render(request, "chronicle/note.html", context)


def statistics(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    page = Paginator(chronicle.totals(campaign), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"campaign": campaign, "standings": chronicle.standings(campaign), "page": page}
    return render(request, "chronicle/statistics.html", context)


@require_POST
def roll(request: HttpRequest, pk: int) -> HttpResponse:
    """A formula in its stat block."""
    try:
        story = daylog.roll_for(access.record(request, Character, pk), request.POST.get("formula", ""), play.roll_die)
    except Rejected as rejection:
        messages.error(request, str(rejection))
    else:
        faces = " ".join(str(die.face) for throw in story.rolls[0].throws for die in throw.dice if die.look == "kept")
        messages.success(request, f"{plain(story.title)}: {faces} {plain(story.rolls[0].result)}")
    return redirect("character", pk)


def character(request: HttpRequest, pk: int) -> HttpResponse:
    who, data = access.record(request, Character, pk), posted(request)
    campaign = who.campaign
    read, describe = campaign.game.rules.condition_format.load, campaign.game.presenter.describe_condition
    whole, card = campaign.game.rules.condition_format.shape(), chronicle.card_now(campaign, who)
    state = game_forms(campaign.game).ConditionForm(data, value=whole, settings=campaign.read_settings())
    condition = read(who.condition)
    how = RecoveryForm(data, now=describe(condition))
    may_recover = condition != whole and campaign.game.presenter.fit_to_fight(condition)
    if saved([state, how], lambda: record.record_recovery(who, state.value(), **how.values()), record=who):
        messages.success(request, "The recovery is recorded.")
        return redirect("character", pk)
    injuries = who.injuries.filter(summary__encounter__archived=False).order_by("-summary__ended", "-pk")
    columns = ("summary__encounter", "summary__encounter__name", "line", "round", "cause", "wounds", "result")
    context = {
        "campaign": campaign,
        "character": who,
        "card": replace(card, layout=card.layout and card.layout.rolled_by(form="roll-formula")),
        "gear": gear_words(campaign, who.gear),
        "is_unapproved": is_unapproved(who),
        "totals": chronicle.totals(campaign, who),
        "page": Paginator(injuries.values_list(*columns), chronicle.PAGE_SIZE).get_page(request.GET.get("page")),
        "recoveries": [
            (each, describe(read(each.before)), describe(read(each.after)))
            for each in who.recoveries.order_by("-date", "-pk")[: chronicle.PAGE_SIZE]
        ],
        "forms": [state, how] if data or may_recover else [],
    }
    return render(request, "chronicle/character.html", context)


def cards(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, only = access.campaign(request, pk), request.GET.get("only", "")
    listed = campaign.characters.prefetch_related("weapons")
    if only.isascii() and only.isdigit() and len(only) < 19:
        listed = listed.filter(pk=only)
    elif only == "templates":
        listed = listed.filter(archived=False, kind=Character.Kind.TEMPLATE)
    else:
        listed = listed.filter(archived=False).exclude(kind=Character.Kind.TEMPLATE)
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"campaign": campaign, "page": page, "cards": [chronicle.card_for(campaign, each) for each in page]}
    return render(request, "chronicle/cards.html", context)
