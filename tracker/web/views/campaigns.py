from itertools import chain

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tracker.models import Character, Proposal
from tracker.models.encounters import LIVE
from tracker.queries import chronicle
from tracker.queries.notes import Reader
from tracker.queries.record_faces import RecordFaces
from tracker.queries.records import listed_characters, own_attacks, squads, weapon_stats
from tracker.rulesets import GAMES
from tracker.services import campaigns, roster
from tracker.web import access
from tracker.web.forms.games import game_forms
from tracker.web.forms.gear import EveningForm
from tracker.web.forms.records import NameForm, NewCampaignForm, NotesForm, TableForm
from tracker.web.navigation import frame
from tracker.web.views.own_rules import example_for
from tracker.web.views.shared import PAGE_SIZE, posted, saved, set_archived


def create(request: HttpRequest) -> HttpResponse:
    gm = access.gm(request)
    form = NewCampaignForm(posted(request))
    if form.is_valid():
        values = form.cleaned_data
        campaign = campaigns.create_campaign(
            gm, values["name"], GAMES[values["game"]], with_library=values["library"], start=values["start"]
        )
        return redirect("campaign", campaign.pk)
    return render(request, "form_page.html", {"title": "New campaign", "forms": [form], "verb": "Create campaign"})


def overview(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    characters = campaign.characters.filter(archived=False)
    party = characters.filter(kind=Character.Kind.PLAYER).prefetch_related("weapons")[:PAGE_SIZE]
    encounters = campaign.encounters.filter(archived=False).order_by("-played")
    templates = characters.filter(kind=Character.Kind.TEMPLATE)
    resume = encounters.filter(phase__in=LIVE).select_related("head").first()
    # Where players take sides, what they bring is in the latest fight, and not in the records.
    latest = resume or (encounters.select_related("head").first() if campaign.game.rules.seats_take_sides else None)
    faces = RecordFaces(campaign)
    context = {
        "campaign": campaign,
        "resume": resume,
        "latest": latest,
        "squads": squads(latest) if latest else [],
        "standings": chronicle.standings(campaign)[:5] if campaign.game.rules.keeps_standings else [],
        "party": listed_characters(campaign, party),
        "encounters": encounters[:8],
        "entries": chronicle.journal(campaign, None, for_gm=True)[1][:3],
        "templates": templates.count(),
        "template_faces": [faces.of_record(each.name, each.kind, each.face) for each in templates[:5]],
        "weapons": campaign.weapons.filter(archived=False).count(),
    }
    return render(request, "campaigns/overview.html", context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    data, settings = posted(request), campaign.read_settings()
    name = NameForm(data, initial={"name": campaign.name})
    rulings = game_forms(campaign.game).SettingsForm(data, value=settings, settings=settings)
    rulings.consider(chain(weapon_stats(campaign), own_attacks(campaign)))
    notes = NotesForm(data, initial={"notes": campaign.notes})
    table = TableForm(data, initial={field: getattr(campaign, field) for field in campaign.TABLE_FIELDS})
    evening = [EveningForm(data, campaign=campaign)] if campaign.game.rules.role_playing else []
    has_own_rules = bool(campaign.game.starting_points)
    forms = [name, rulings, table, *evening, notes] if has_own_rules else [name, table, *evening, rulings, notes]

    def save() -> None:
        values = table.cleaned_data | (evening[0].values() if evening else {})
        campaigns.update_campaign(
            campaign, **name.cleaned_data, **notes.cleaned_data, settings=rulings.value(), table=values
        )
        roster.change_stats(campaign, rulings.changed_weapons())

    waiting = Proposal.objects.filter(encounter__campaign=campaign, status__in=Proposal.QUEUED)
    asked = [each.label for each in waiting] if data else []
    if saved(forms, save, record=campaign):
        dropped = f" Not done, and their players are told: {', '.join(asked)}." if asked and not waiting.all() else ""
        messages.success(request, f"Settings saved.{dropped}")
        return redirect("campaign", pk)
    context = {"campaign": campaign, "title": "Settings", "forms": forms, "has_own_rules": has_own_rules}
    return render(
        request, "campaigns/settings.html", context | (example_for(campaign, rulings) if has_own_rules else {})
    )


@require_POST
def duplicate(request: HttpRequest, pk: int) -> HttpResponse:
    copy = campaigns.duplicate_campaign(access.campaign(request, pk), access.gm(request))
    nouns = copy.game.nouns
    left = f"{nouns.fights.capitalize()} stay with the original."
    messages.success(request, f"This copy has the settings, {nouns.roster} and weapons. {left}")
    return redirect("campaign", copy.pk)


@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    set_archived(request, access.campaign(request, pk))
    return redirect("home")


def rules(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, seat = access.campaign_or_seat(request, pk)
    if campaign.game.rulebook is None:
        raise Http404
    book = campaign.game.rulebook(campaign.read_settings())
    context = {**frame(campaign, for_seat=seat is not None), "title": f"Rules · {campaign.name}", "book": book}
    house_rules = Reader(campaign, seat, is_gm=seat is None).html(campaign.house_rules)
    return render(request, "campaigns/rules.html", context | {"house_rules": house_rules})
