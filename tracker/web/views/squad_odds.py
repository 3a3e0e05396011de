"""Two squads in the odds lab, and played against each other in the forecast."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tracker.engine import limits
from tracker.engine.state import AnyFight
from tracker.forecast_worker import RUNS
from tracker.models import Squad
from tracker.models.club import SETTING_UP, squads_for
from tracker.queries.squads import matchups, mustered
from tracker.rulesets.base.game import Game
from tracker.services import forecasts
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.access import Visitor
from tracker.web.views.club import club_page, number_in
from tracker.web.views.forecast import figures_of, situation_in


def _comparable(visitor: Visitor) -> list[Squad]:
    """A player has their own, the club's, and the one that their opponent has brought to their table."""
    squads = visitor.campaign.squads.select_related("player")
    if visitor.player:
        waiting = visitor.campaign.tables.filter(SETTING_UP, places__player=visitor.player)
        squads = squads.filter(Q(pk__in=squads_for(visitor.player)) | Q(places__table__in=waiting)).distinct()
    return list(squads[: limits.PLAYERS])


def page(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    game, squads = visitor.campaign.game, _comparable(visitor)
    analyst, name = game.forecaster, f"squads.{pk}.{visitor.seat.pk if visitor.seat else 0}"
    if analyst is None:
        raise Http404
    usual = {"a": squads[:1], "b": squads[1:2] or squads[:1]}
    pair = [next(iter([s for s in squads if s.pk == number_in(request, side)] or usual[side]), None) for side in usual]
    is_ranged, ticked = request.GET.get("how") != "close", frozenset(request.GET.getlist("with"))
    context: dict[str, Any] = {"squads": squads, "pair": list(zip(usual, pair, strict=True)), "analyst": analyst}
    context |= {"is_ranged": is_ranged, "situation": ticked, "most": RUNS}
    try:
        fight = mustered(visitor.campaign, [each for each in pair if each]) if squads else None
    except ValueError as error:
        fight, context["fault"] = None, str(error)
    if fight is None:
        return club_page(request, visitor, "compare", **context)
    head = " ".join(f"{each.pk} {each.changed}" for each in pair if each)
    if request.method == "POST":
        _forecast(request, game, name, fight, head)
        return redirect(request.get_full_path())
    progress = forecasts.progress(name)
    if progress and progress.job.head == head:
        context |= figures_of(game, progress)
    if request.headers.get("HX-Request"):
        return render(request, "analysis/outlooks.html", context | {"game": game})
    return club_page(
        request, visitor, "compare", **context, matchups=matchups(analyst, fight, ticked, ranged=is_ranged)
    )


def _forecast(request: HttpRequest, game: Game, name: str, fight: AnyFight, head: str) -> None:
    if request.POST.get("cancel"):
        forecasts.cancel(name)
        return
    try:
        forecasts.launch(name, game.rules, fight, situation_in(request, game), head)
    except Rejected as rejection:
        messages.error(request, str(rejection))
