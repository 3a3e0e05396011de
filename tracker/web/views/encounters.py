"""Preparing encounters, and the forms that open over the GM's screen."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tracker.engine.commands.roster import Edit, PickUp, SetSides
from tracker.engine.state import AnyFight, Combatant
from tracker.models import Encounter
from tracker.queries.aftermath import review, the_dead
from tracker.services import encounters, play
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.chronicle import AftermathForm, OutcomeForm, PlayedOnForm
from tracker.web.forms.fights import (
    CombatantForm,
    CombatantWeaponsForm,
    CountdownForm,
    EffectForm,
    LineupForm,
    PickUpForm,
    SidesForm,
)
from tracker.web.forms.foes import QuickFoeForm
from tracker.web.forms.games import game_forms
from tracker.web.forms.gear import SpoilsForm
from tracker.web.forms.records import NameForm, NotesForm
from tracker.web.views.errors import explain
from tracker.web.views.shared import close_dialog, dialog, list_page, posted, saved, set_archived


def index(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    listing = list_page(request, campaign.encounters.order_by("-played"))
    return render(request, "encounters/list.html", {"campaign": campaign, **listing})


def create(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, data = access.campaign(request, pk), posted(request)
    noun, fight = campaign.game.nouns.encounter, campaign.game.rules.new_fight(campaign.settings)
    name = NameForm(data, initial={"name": f"{noun.capitalize()} {campaign.encounters.count() + 1}"})
    lineup = LineupForm(data, campaign=campaign, fight=fight, search=request.GET.get("q", ""))
    made = []

    def save() -> None:
        options = {each: lineup.cleaned_data.get(each, False) for each in ("grouped", "varied")}
        made.append(encounters.create_encounter(campaign, name.cleaned_data["name"], lineup.picks(), **options))

    if saved([lineup, name], save):
        return redirect("fight", made[0].pk)
    context = {"campaign": campaign, "title": f"New {noun}", "name": name, "lineup": lineup}
    return render(request, "encounters/new.html", context)


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    encounter, data = access.encounter(request, pk), posted(request)
    name, notes = NameForm(data, initial={"name": encounter.name}), NotesForm(data, initial={"notes": encounter.notes})
    outcome = OutcomeForm(data, initial={"outcome": encounter.outcome})
    forms = [
        name,
        *([PlayedOnForm(data, initial={"played_on": encounter.played_on})] if encounter.played_on else []),
        *([outcome] if encounter.phase == "ended" else []),
        notes,
    ]

    def save() -> None:
        values = {k: v for form in forms for k, v in form.cleaned_data.items()}
        values["outcome"] = outcome.value() if outcome in forms else None
        encounters.describe_encounter(encounter, **values)

    if saved(forms, save, record=encounter):
        return close_dialog(request, encounter)
    return dialog(request, "encounters/form.html", {"title": "Name and notes", "forms": forms})


def end(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    if encounter.phase == "ended" and request.method == "POST":
        return close_dialog(
            request, encounter, say="It had been ended already, so that did nothing. Undo opens it again."
        )
    ending = review(encounter)
    game, data = encounter.campaign.game, posted(request)
    form, outcome = AftermathForm(data, review=ending.rows), OutcomeForm(data, initial={"outcome": encounter.outcome})
    spoils = SpoilsForm(data, encounter=encounter) if game.rules.role_playing else None

    def save() -> None:
        end = form.command(spoils.spoils(the_dead(encounter, form.answers())) if spoils else ())
        play.end_fight(encounter, end, form.answers(), form.reviewed(), form.request_id, outcome.value())

    if saved([form, outcome, *filter(None, [spoils])], save):
        return close_dialog(request, encounter)
    context = {
        "title": "Stop exploring?" if encounter.phase == "exploring" else f"End the {game.nouns.fight}?",
        "is_exploring": encounter.phase == "exploring",
        "game": game,
        "form": form,
        "outcome": outcome,
        "spoils": spoils,
        "result": ending.result,
        "unfinished": ending.unfinished,
    }
    return dialog(request, "encounters/aftermath.html", context)


@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    set_archived(request, encounter)
    return redirect("encounters", encounter.campaign_id)


@require_POST
def duplicate(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("fight", encounters.clone_encounter(access.encounter(request, pk)).pk)


@require_POST
def go_on_exploring(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        return redirect("fight", encounters.go_on_exploring(access.encounter(request, pk)).pk)
    except Rejected as rejection:
        return explain(request, "That was not done", str(rejection), 409)


def add(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    lineup = LineupForm(
        posted(request), campaign=encounter.campaign, fight=encounter.read_fight(), search=request.GET.get("q", "")
    )

    if bring := request.GET.get("bring"):
        lineup.initial[f"side_{bring}"] = lineup.sides[0].id

    def save() -> None:
        encounters.add_combatants(encounter, lineup.picks(), lineup.request_id, **lineup.options())

    if saved([lineup], save):
        return close_dialog(request, encounter)
    return add_dialog(request, encounter, lineup=lineup)


def add_dialog(
    request: HttpRequest, encounter: Encounter, *, lineup: LineupForm | None = None, quick: QuickFoeForm | None = None
) -> HttpResponse:
    """It has two forms. The one that was not posted is drawn blank."""
    campaign, fight = encounter.campaign, encounter.read_fight()
    context = {
        "title": f"Add {campaign.game.nouns.combatants}",
        "game": campaign.game,
        "encounter": encounter,
        "lineup": lineup or LineupForm(None, campaign=campaign, fight=fight),
        "quick": quick or QuickFoeForm(None, game=campaign.game, fight=fight),
    }
    return dialog(request, "encounters/add.html", context)


def sides(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    form = SidesForm(posted(request), sides=encounter.read_fight().sides)
    # An ended fight's report is made again, and that must not be under the lock that `record` takes.
    record = None if encounter.phase == "ended" else encounter
    if saved([form], lambda: play.run(encounter, SetSides(names=form.names()), form.request_id), record=record):
        return close_dialog(request, encounter)
    return dialog(request, "encounters/form.html", {"title": "Sides", "forms": [form]})


def edit_combatant(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    encounter, data = access.encounter(request, pk), posted(request)
    game, fight = encounter.campaign.game, encounter.read_fight()
    combatant = _combatant(fight, who)
    identity = CombatantForm(data, fight=fight, combatant=combatant)
    sheet = game_forms(game).SheetForm(data, value=combatant.sheet, settings=fight.settings).for_a_combatant()
    weapons = CombatantWeaponsForm(
        data,
        campaign=encounter.campaign,
        combatant=combatant,
        find=request.GET.get("find", ""),
        picked=request.GET.get("give", ""),
    )
    forms = [identity, sheet, weapons]

    def save() -> None:
        command = Edit(
            who=who,
            name=identity.cleaned_data["name"],
            side=identity.cleaned_data["side"],
            alias=identity.cleaned_data["alias"],
            note=identity.cleaned_data["note"],
            sheet=game.rules.sheet_format.dump(sheet.value()),
            keep_weapons=weapons.cleaned_data["keep"],
            new_weapons=weapons.new_weapons(),
        )
        play.run(encounter, command, identity.request_id)

    if saved(forms, save, record=encounter):
        return close_dialog(request, encounter)
    lead = f"This changes one combatant, in this {game.nouns.fight} only."
    return dialog(request, "encounters/form.html", {"title": f"Edit {combatant.called}", "lead": lead, "forms": forms})


def add_effect(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    encounter = access.encounter(request, pk)
    fight = encounter.read_fight()
    holder = _combatant(fight, who)
    form = EffectForm(
        posted(request),
        game=encounter.campaign.game,
        fight=fight,
        holder=holder,
        settings=encounter.campaign.read_settings(),
    )
    if saved([form], lambda: play.run(encounter, form.command(), form.request_id)):
        return close_dialog(request, encounter)
    context = {"title": f"A condition for {holder.called}", "forms": [form], "verb": "Add the condition"}
    return dialog(request, "encounters/condition.html", context)


def countdown(request: HttpRequest, pk: int) -> HttpResponse:
    encounter, form = access.encounter(request, pk), CountdownForm(posted(request))
    if saved([form], lambda: play.run(encounter, form.command(), form.request_id)):
        return close_dialog(request, encounter)
    lead = "It drops by one as each round starts. To change one that is running, give its name again."
    return dialog(
        request, "encounters/form.html", {"title": "A countdown", "lead": lead, "forms": [form], "verb": "Start it"}
    )


def pick_up(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    encounter = access.encounter(request, pk)
    fight = encounter.read_fight()
    combatant = _combatant(fight, who)
    form = PickUpForm(
        posted(request), campaign=encounter.campaign, combatant=combatant, fight=fight, find=request.GET.get("find", "")
    )
    if saved([form], lambda: play.run(encounter, PickUp(who=who, weapons=form.weapons()), form.request_id)):
        return close_dialog(request, encounter)
    context = {"title": f"{combatant.called} picks up a weapon", "forms": [form], "verb": "Pick it up"}
    return dialog(request, "encounters/form.html", context)


def _combatant(fight: AnyFight, who: str) -> Combatant:
    combatant = fight.find(who)
    if combatant is None:
        raise Http404
    return combatant
