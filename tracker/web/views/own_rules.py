"""For a game whose rules are its settings: a worked example of them, and the file that carries them elsewhere."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tracker.engine.documents import Unreadable
from tracker.models import Campaign, Character
from tracker.queries.log import LogLine
from tracker.services import rules_files
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.base import DocumentForm
from tracker.web.forms.games import game_forms
from tracker.web.views.shared import download

# Of each kind of character, to find an armed one among.
MOST_TRIED = 5


def _campaign(request: HttpRequest, pk: int) -> Campaign:
    campaign = access.campaign(request, pk)
    if not campaign.game.starting_points:
        raise Http404
    return campaign


def example_for(campaign: Campaign, form: DocumentForm[Any]) -> dict[str, Any]:
    if form.is_bound and not form.is_valid():
        return {"fault": next(f"{each.label}: {each.errors[0]}" for each in form if each.errors)}
    characters = campaign.characters.filter(archived=False).prefetch_related("weapons")
    kinds = characters.filter(kind=Character.Kind.PLAYER), characters.exclude(kind=Character.Kind.PLAYER)
    cast = [each.snapshot() for kind in kinds for each in kind[:MOST_TRIED]]
    with suppress(Unreadable):
        if story := campaign.game.presenter.example(form.value() if form.is_bound else form.stored, cast):
            sums = [(roll.label, roll.detail) for roll in story.rolls if roll.detail]
            return {"example": LogLine("example", story), "odds": story.odds, "sums": sums}
    return {}


@require_POST
def example(request: HttpRequest, pk: int) -> HttpResponse:
    """By the form as it stands. Nothing is saved."""
    campaign = _campaign(request, pk)
    settings = campaign.read_settings()
    form = game_forms(campaign.game).SettingsForm(request.POST, value=settings, settings=settings)
    return render(request, "campaigns/example.html", example_for(campaign, form))


def file(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = _campaign(request, pk)
    if request.method != "POST":
        return download(rules_files.written(campaign), f"{campaign.name}.rules.json", "application/json")
    upload = request.FILES.get("rules")
    try:
        if upload is None:
            raise Rejected("Choose a file of rules first.")
        gone = rules_files.load(campaign, upload.read(rules_files.MOST_BYTES + 1))
    except Rejected as rejection:
        messages.error(request, str(rejection))
    else:
        kept = f" They do not have {', '.join(gone)}. Add a stat of that name again, and its values come back."
        messages.success(request, f"The rules are loaded.{kept if gone else ''}")
    return redirect("campaign-edit", pk)
