from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tracker.forecast_worker import RUNS
from tracker.queries.forecast import outlooks
from tracker.rulesets.base.game import Game
from tracker.services import forecasts
from tracker.services.writing import Rejected
from tracker.web import access


def page(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    game = encounter.campaign.game
    if game.forecaster is None:
        raise Http404
    if request.POST.get("cancel"):
        forecasts.cancel(encounter)
    elif request.method == "POST":
        try:
            forecasts.start(encounter, situation_in(request, game))
        except Rejected as rejection:
            messages.error(request, str(rejection))
    if request.method == "POST":
        return redirect("forecast", pk)
    context = {"campaign": encounter.campaign, "encounter": encounter, "analyst": game.forecaster, "most": RUNS}
    if progress := forecasts.progress(encounter):
        context |= figures_of(game, progress) | {"outdated": progress.job.head != encounter.latest.uid}
    return render(
        request, "analysis/outlooks.html" if request.headers.get("HX-Request") else "analysis/forecast.html", context
    )


def situation_in(request: HttpRequest, game: Game) -> list[str]:
    picked, choices = request.POST.getlist("situation"), game.forecaster.choices if game.forecaster else ()
    return [min(choice.options, key=lambda option: option.key not in picked).key for choice in choices]


def figures_of(game: Game, progress: forecasts.Progress) -> dict[str, Any]:
    return {
        "progress": progress,
        "outlooks": outlooks(game, game.rules.fight_format.load(progress.job.fight), progress.counts),
        "runs": progress.counts[0].runs if progress.counts else 0,
    }
