"""A player making their own character, and changing it."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from tracker.engine import limits
from tracker.models import Campaign, Character, Seat
from tracker.models.sheets import MADE, SheetValues, is_theirs_to_change, waiting_changes
from tracker.services import sheets
from tracker.web import access
from tracker.web.forms.base import PartForm
from tracker.web.forms.faces import FaceForm, with_portrait_choice
from tracker.web.forms.games import game_forms
from tracker.web.forms.records import LoadoutForm, NameForm, OwnNotesForm
from tracker.web.navigation import frame
from tracker.web.views.shared import posted, saved


class SheetForms:
    """The GM's form, without the kind, the wounds, the GM's notes or any weapon that is being kept back."""

    def __init__(self, request: HttpRequest, character: Character, shown: SheetValues) -> None:
        campaign, data = character.campaign, with_portrait_choice(posted(request), request.FILES)
        wearer = Character(pk=character.pk, campaign=campaign, name=shown.name, **vars(shown.face))
        self.name = NameForm(data, initial={"name": shown.name})
        self.face = FaceForm(data, request.FILES or None, character=wearer, for_seat=True)
        self.sheet = (
            game_forms(campaign.game)
            .SheetForm(data, value=shown.sheet, settings=campaign.read_settings())
            .for_a_player()
        )
        self.loadout = LoadoutForm(data, character=character, query=request.GET, wanted=shown.weapons)
        self.all: list[PartForm] = [self.name, self.face, self.sheet, self.loadout]

    def values(self) -> SheetValues:
        name = self.name.cleaned_data["name"]
        return SheetValues(
            name, self.face.face(name), self.sheet.value(), frozenset(self.loadout.cleaned_data["weapons"])
        )


def make_by_link(request: HttpRequest, token: str) -> HttpResponse:
    campaign = access.invited_campaign(token)
    response = _make(request, campaign, access.seat_if_any(request, campaign.pk), reverse("join", args=[token]))
    access.remember_link(response, campaign)
    return response


def make_from_seat(request: HttpRequest, pk: int) -> HttpResponse:
    seat = access.seat(request, pk)
    return _make(request, seat.campaign, seat, reverse("seat-change", args=[pk]))


def _make(request: HttpRequest, campaign: Campaign, held: Seat | None, back: str) -> HttpResponse:
    access.require_role_playing(campaign)
    character = Character(campaign=campaign, kind=Character.Kind.PLAYER)
    if not is_theirs_to_change(character) and request.method != "POST":
        return redirect(back)
    parts, notes, made = SheetForms(request, character, SheetValues.of(character)), OwnNotesForm(posted(request)), []
    player = request.GET.get("player", "").strip()[: limits.NAME_LENGTH] or None

    def save() -> None:
        typed = parts.values(), parts.face.new_portrait(), notes.cleaned_data["player_notes"]
        made.append(sheets.make_own(campaign, held, player, *typed))

    if saved([*parts.all, notes], save):
        response = redirect("seat", campaign.pk)
        access.remember_seat(response, made[0])
        return response
    context = {
        **(frame(campaign, for_seat=True) if held else {"game": campaign.game}),
        "title": "Make my character",
        "forms": [*parts.all, notes],
        "back": back,
        "needs_approval": campaign.sheet_changes == Campaign.SheetChanges.APPROVE,
    }
    return render(request, "roster/own.html", context)


def edit(request: HttpRequest, pk: int, character_id: int) -> HttpResponse:
    seat = access.seat(request, pk)
    campaign, character = seat.campaign, get_object_or_404(seat.characters, pk=character_id)
    access.require_role_playing(campaign)
    needs_approval = campaign.sheet_changes == Campaign.SheetChanges.APPROVE and is_theirs_to_change(character)
    waiting = list(waiting_changes(character).exclude(key=MADE)) if needs_approval else []
    shown = SheetValues.of(character)
    with suppress(ValueError):
        shown = shown.with_changes(waiting)
    # A sheet that is posted after the GM has closed them gets its reason, and not silence.
    parts = SheetForms(request, character, shown) if is_theirs_to_change(character) or "name" in request.POST else None
    notes = OwnNotesForm(posted(request), initial={"player_notes": character.player_notes})
    forms = [*(parts.all if parts else ()), notes]

    def save() -> None:
        values, portrait = (parts.values(), parts.face.new_portrait()) if parts else (None, None)
        sheets.change_own(seat, character, values, portrait, notes.cleaned_data["player_notes"])

    if saved(forms, save, record=character):
        return redirect("seat", pk)
    context = {
        **frame(campaign, for_seat=True),
        "title": f"Edit {character}" if parts else character.name,
        "forms": forms,
        "back": reverse("seat", args=[pk]),
        "needs_approval": needs_approval,
        "waiting": waiting,
    }
    return render(request, "roster/own.html", context)
