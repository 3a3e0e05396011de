"""The organiser's view of a club's players."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tracker.queries import chronicle
from tracker.queries.league import history_of
from tracker.queries.squads import listed_squads
from tracker.services import players
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.club import PlayerNameForm
from tracker.web.views.club import carried_out, club_page, picked
from tracker.web.views.shared import posted, saved


def index(request: HttpRequest, pk: int) -> HttpResponse:
    visitor = access.visitor(request, pk)
    campaign, form = visitor.campaign, PlayerNameForm(posted(request))
    if saved([form], lambda: players.find_or_add(campaign, form.cleaned_data["name"]), "name"):
        return redirect("players", pk)
    records = {row.get("player"): row for row in chronicle.standings(campaign)}
    listed = campaign.players.annotate(phones=Count("seats", distinct=True), squad_count=Count("squads", distinct=True))
    rows = [(each, records.get(each.pk)) for each in listed.order_by("search_name")]
    return club_page(request, visitor, "players", rows=rows, forms=[form])


def page(request: HttpRequest, pk: int, player_id: int) -> HttpResponse:
    visitor = access.visitor(request, pk)
    campaign, player = visitor.campaign, get_object_or_404(visitor.campaign.players, pk=player_id)
    form = PlayerNameForm(request.POST if "name" in request.POST else None, initial={"name": player.name})
    standings = chronicle.standings(campaign)
    sides = [row["name"] for row in standings if "player" not in row]

    def take_results() -> None:
        if request.POST.get("side") not in sides:
            raise Rejected("Pick a side from the list.")
        players.take_results(player, request.POST["side"])

    def release() -> None:
        players.release(player)
        messages.success(request, f"The next phone to enter the lobby as “{player}” is them.")

    def remove() -> str:
        players.remove(player)
        return visitor.url("players")

    if request.method == "POST" and not form.is_bound:
        doings = {"results": take_results, "release": release, "remove": remove}
        return carried_out(
            request, doings | {"merge": lambda: players.merge(player, picked(request, "other", campaign.players.all()))}
        )
    if saved([form], lambda: players.rename(player, form.cleaned_data["name"]), "name"):
        return redirect("player", pk, player_id)
    return club_page(
        request,
        visitor,
        "player",
        player=player,
        forms=[form],
        has_phone=player.seats.exists(),
        others=campaign.players.exclude(pk=player_id),
        sides=sides,
        record=next((row for row in standings if row.get("player") == player_id), None),
        history=history_of(player),
        lines=listed_squads(campaign, player.squads.all()),
    )


@require_POST
def decide_move(request: HttpRequest, pk: int, seat_id: int) -> HttpResponse:
    seat = get_object_or_404(access.campaign(request, pk).seats, pk=seat_id)
    players.decide_move(seat, request.GET.get("player", ""), allow=bool(request.GET.get("allow")))
    return HttpResponse(status=204)
