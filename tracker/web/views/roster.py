"""Characters, templates and weapons."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tracker.models import Character, WeaponProfile
from tracker.models.roster import open_to_players
from tracker.queries.records import listed_characters, listed_weapons
from tracker.services import roster
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.faces import FaceForm, with_portrait_choice
from tracker.web.forms.games import game_forms
from tracker.web.forms.records import CharacterForm, LoadoutForm, NotesForm, OpenWeaponForm, WeaponNameForm
from tracker.web.views.shared import list_page, posted, saved, set_archived

TEMPLATE = Character.Kind.TEMPLATE


def characters(request: HttpRequest, pk: int, templates: bool = False) -> HttpResponse:
    campaign = access.campaign(request, pk)
    everyone = campaign.characters.prefetch_related("weapons")
    listing = list_page(request, everyone.filter(kind=TEMPLATE) if templates else everyone.exclude(kind=TEMPLATE))
    context = {
        "campaign": campaign,
        "noun": "template" if templates else "character",
        "routes": "character",
        "rows": listed_characters(campaign, listing["page"]),
    }
    return render(request, "roster/list.html", {**context, **listing})


def new_character(request: HttpRequest, pk: int, template: bool = False) -> HttpResponse:
    kind = TEMPLATE if template else Character.Kind.PLAYER
    return _character_form(request, Character(campaign=access.campaign(request, pk), kind=kind))


def edit_character(request: HttpRequest, pk: int) -> HttpResponse:
    return _character_form(request, access.record(request, Character, pk))


def _character_form(request: HttpRequest, character: Character) -> HttpResponse:
    campaign, data = character.campaign, with_portrait_choice(posted(request), request.FILES)
    rules, kit, settings = campaign.game.rules, game_forms(campaign.game), campaign.read_settings()
    stored_sheet = rules.sheet_format.load(character.sheet) if character.pk else rules.sheet_format.shape()
    stored_condition = (
        rules.condition_format.load(character.condition) if character.pk else rules.condition_format.shape()
    )
    who = CharacterForm(data, character=character)
    face = FaceForm(data, request.FILES or None, character=character)
    sheet = kit.SheetForm(data, value=stored_sheet, settings=settings)
    condition = kit.ConditionForm(data, value=stored_condition, settings=settings)
    loadout = LoadoutForm(data, character=character, query=request.GET)
    notes = NotesForm(data, initial={"notes": character.notes})
    forms = [who, face, sheet, condition, loadout, notes]

    def save() -> None:
        # A fight may have ended while this form was open, so an untouched condition is left alone.
        new_condition = condition.value() if condition.has_changed() else None
        typed = {**who.cleaned_data, **loadout.cleaned_data, **notes.cleaned_data}
        typed |= {"face": face.face(typed["name"]), "portrait": face.new_portrait()}
        roster.save_character(
            character, sheet=sheet.value(), condition=new_condition, by=access.gms_name(request), **typed
        )

    if saved(forms, save, record=character):
        messages.success(request, f"{character} is saved.")
        return redirect(list_of(character))
    noun = character.campaign.game.nouns.own("template" if character.kind == TEMPLATE else "character")
    title = f"Edit {character}" if character.pk else f"New {noun}"
    context = {"campaign": campaign, "title": title, "forms": forms, "back": list_of(character)}
    return render(request, "roster/form.html", {**context, "record": character, "routes": "character"})


def list_of(character: Character) -> str:
    return reverse("templates" if character.kind == TEMPLATE else "characters", args=[character.campaign_id])


@require_POST
def duplicate_character(request: HttpRequest, pk: int) -> HttpResponse:
    original = access.record(request, Character, pk)
    try:
        return redirect("character-edit", roster.duplicate_character(original).pk)
    except Rejected as rejection:
        messages.error(request, str(rejection))
        return redirect(list_of(original))


@require_POST
def archive_character(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.record(request, Character, pk)
    set_archived(request, character)
    return redirect(list_of(character))


def weapons(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    listing = list_page(request, campaign.weapons.all())
    context = {
        "campaign": campaign,
        "noun": "weapon",
        "routes": "weapon",
        "rows": listed_weapons(campaign, listing["page"]),
    }
    return render(request, "roster/list.html", {**context, **listing})


def new_weapon(request: HttpRequest, pk: int) -> HttpResponse:
    return _weapon_form(request, WeaponProfile(campaign=access.campaign(request, pk)))


def edit_weapon(request: HttpRequest, pk: int) -> HttpResponse:
    return _weapon_form(request, access.record(request, WeaponProfile, pk))


def _weapon_form(request: HttpRequest, weapon: WeaponProfile) -> HttpResponse:
    campaign, data = weapon.campaign, posted(request)
    stats_format = campaign.game.rules.weapon_format
    stored = stats_format.load(weapon.stats) if weapon.pk else stats_format.shape()
    name = WeaponNameForm(data, initial={"name": weapon.name, "profile": weapon.profile})
    stats = game_forms(campaign.game).WeaponForm(data, value=stored, settings=campaign.read_settings())
    notes = NotesForm(data, initial={"notes": weapon.notes})
    is_open = open_to_players(campaign).filter(pk=weapon.pk or 0).exists()
    opening = OpenWeaponForm(data, initial={"for_players": is_open})
    forms = [name, stats, *([opening] if campaign.game.rules.role_playing else []), notes]
    back = reverse("weapons", args=[campaign.pk])

    def save() -> None:
        opened = opening.cleaned_data if opening in forms and opening.has_changed() else {}
        roster.save_weapon(weapon, stats=stats.value(), **name.cleaned_data, **notes.cleaned_data, **opened)

    if saved(forms, save, "name", record=weapon):
        messages.success(request, f"{weapon} is saved.")
        return redirect(back)
    title = f"Edit {weapon}" if weapon.pk else "New weapon"
    context = {"campaign": campaign, "title": title, "forms": forms, "back": back}
    return render(request, "roster/form.html", {**context, "record": weapon, "routes": "weapon"})


@require_POST
def duplicate_weapon(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("weapon-edit", roster.duplicate_weapon(access.record(request, WeaponProfile, pk)).pk)


@require_POST
def archive_weapon(request: HttpRequest, pk: int) -> HttpResponse:
    weapon = access.record(request, WeaponProfile, pk)
    set_archived(request, weapon)
    return redirect("weapons", weapon.campaign_id)
