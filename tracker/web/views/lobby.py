"""The lobby, and one table in it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from tracker.models import GameTable, Player, Seat
from tracker.models.club import SETTING_UP, squads_for
from tracker.models.stock import readiness, squad_rules
from tracker.queries import chronicle
from tracker.queries.club import events_of, lines_of, own_tables, tonights
from tracker.queries.league import history_of
from tracker.queries.table import Table
from tracker.services import players, rematches, tables, typed_results
from tracker.services.writing import Rejected
from tracker.web import access, addresses
from tracker.web.access import Visitor
from tracker.web.forms.club import PlayerNameForm, ResultForm, TermsForm
from tracker.web.views.club import Doings, carried_out, club_page, go, number_in, picked, stamp_for
from tracker.web.views.shared import PAGE_SIZE, posted, saved


def page(request: HttpRequest, pk: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat, unnamed=True)
    campaign, player = visitor.campaign, visitor.player
    if visitor.seat and player is None:
        return _ask_name(request, visitor, visitor.seat)

    if "unnamed" in request.GET:
        return HttpResponseClientRedirect(request.path)

    def open_table() -> str:
        both = [player] if player else [picked(request, side, campaign.players.all()) for side in tables.SIDES]
        opened = tables.open_table(campaign, both)
        for other in campaign.tables.filter(SETTING_UP, places__player__in=both).exclude(pk=opened.pk).distinct():
            messages.warning(
                request, f"Table {other.number} is still waiting, for round {other.round} of {other.tournament}."
            )
        return visitor.url("game-table", opened.pk)

    if request.method == "POST":
        return carried_out(request, {"open": open_table} | ({"leave": lambda: tables.leave(player)} if player else {}))
    stamp, table = stamp_for(visitor), Table(pk)
    context: dict[str, Any] = {"stamp": stamp, "tables": tonights(table), "events": events_of(table)}
    if visitor.seat is None:
        past = campaign.tournaments.exclude(pk__in=[each.pk for each in events_of(table)])[:PAGE_SIZE]
        return club_page(request, visitor, "tables", **context, past=past, players=campaign.players.all())
    assert player is not None
    theirs = {line.pk: line for line in own_tables(table, visitor.seat)}
    own = [line for line in theirs.values() if line.state != "over"]
    context |= {
        "own": own,
        "tables": [line for line in tonights(table) if line.pk not in theirs],
        "is_busy": any(line.state == "playing" or not line.event_id for line in own),
        "has_squad": squads_for(player).exists(),
        "entered": set(player.entries.filter(has_dropped=False).values_list("tournament", flat=True)),
        "record": next((row for row in chronicle.standings(campaign) if row.get("player") == player.pk), None),
        "history": history_of(player, 5),
    }
    return club_page(request, visitor, "lobby", **context)


def _ask_name(request: HttpRequest, visitor: Visitor, seat: Seat) -> HttpResponse:
    form = PlayerNameForm(posted(request) if "name" in request.POST else None, initial={"name": seat.name})
    form.fields["name"].label = "Your name"
    if saved([form], lambda: players.give_name(seat, form.cleaned_data["name"]), "name"):
        return go(request, request.path)
    stamp = stamp_for(visitor, own_only=True)
    return club_page(request, visitor, "name", forms=[form], wanted=seat.wanted_player, stamp=stamp)


def table_page(request: HttpRequest, pk: int, table_id: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    stamp, player, lobby = stamp_for(visitor, own_only=True), visitor.player, visitor.url("lobby")
    table = visitor.campaign.tables.select_related("tournament").filter(pk=table_id).first()
    is_joining = request.POST.get("do") == "join"
    if table is None or (player and not (is_joining or table.places.filter(player=player).exists())):
        # The organiser may have paired them afresh while the page was open.
        if request.method == "POST" or not player:
            messages.error(request, tables.GONE)
        return go(request, lobby)
    result = ResultForm(request.POST if "winner" in request.POST and not player else None, table=table)
    if request.method == "POST" and not result.is_bound:
        doings = (
            _for_a_player(request, visitor, table, player) if player else _for_the_organiser(request, visitor, table)
        )
        return carried_out(request, doings, lobby if is_joining or "do" in request.GET else "")
    if saved([result], lambda: typed_results.type_result(table, *result.result())):
        return go(request, visitor.url("event", table.tournament_id) if table.tournament_id else lobby)
    if visitor.seat and table.is_playing and (visitor.seat.following_id == table.encounter_id and visitor.seat.side):
        return go(request, reverse("seat", args=[pk]))
    if player and table.is_over:
        return go(request, lobby)
    return club_page(request, visitor, "table", stamp=stamp, result=[result], **_shown(request, visitor, table))


def _shown(request: HttpRequest, visitor: Visitor, table: GameTable) -> dict[str, Any]:
    campaign, terms = visitor.campaign, table.read_terms()
    both = readiness(table) if table.is_setting_up else []
    origins, display = addresses.origins(request), reverse("table", args=[campaign.table_token(table.number)])
    return {
        "table": table,
        "line": next(iter(lines_of(campaign, campaign.tables.filter(pk=table.pk))), None),
        "sides": [
            (each, list(squads_for(each.place.player)) if visitor.player in (None, each.place.player) else None)
            for each in sorted(both, key=lambda each: each.place.player != visitor.player)
        ],
        "own": next((each for each in both if each.place.player == visitor.player), None),
        "terms": TermsForm(None, campaign=campaign, terms=terms),
        "may_clear": table.ending in ("typed", "forfeit") and bool(table.encounter_id or table.is_of_the_present_round),
        "may_set_terms": not (visitor.player and table.tournament_id),
        "brief": squad_rules(campaign).brief(terms),
        "display": display,
        "qr": origins.for_codes and addresses.qr_markup(origins.for_codes + display),
    }


def _change_terms(request: HttpRequest, visitor: Visitor, table: GameTable) -> None:
    """Each control is a form of its own, so that neither player's choice undoes the other's."""
    form = TermsForm(request.POST, campaign=visitor.campaign, terms=table.read_terms())
    sent = [name for name in form.fields if name in request.POST]
    if fault := next((f"{form[name].label}: {form[name].errors[0]}" for name in sent if form[name].errors), None):
        raise Rejected(fault)
    tables.change_terms(table, {name: form.cleaned_data[name] for name in sent}, visitor.player)


def _for_a_player(request: HttpRequest, visitor: Visitor, table: GameTable, player: Player) -> Doings:
    def leave() -> str:
        tables.leave(player)
        return visitor.url("lobby")

    def rematch() -> HttpResponse | str:
        """It is pressed on the match's own page, which shows what comes of it."""
        again = rematches.rematch(table, player)
        is_unready = again.is_setting_up and again.places.filter(player=player, ready_for="").exists()
        return visitor.url("game-table", again.pk) if is_unready else HttpResponse(status=204)

    return {
        "join": lambda: tables.join(table, player),
        "leave": leave,
        "squad": lambda: tables.pick_squad(table, player, number_in(request, "squad")),
        "terms": lambda: _change_terms(request, visitor, table),
        "ready": lambda: tables.set_ready(table, player, request.POST.get("version", "")),
        "unready": lambda: tables.set_ready(table, player, None),
        "resume": lambda: tables.sit_down(player),
        "rematch": rematch,
    }


def _for_the_organiser(request: HttpRequest, visitor: Visitor, table: GameTable) -> Doings:
    def remove() -> str:
        tables.remove(table)
        return visitor.url("lobby")

    def pick_squad() -> None:
        tables.pick_squad(table, picked(request, "player", visitor.campaign.players.all()), number_in(request, "squad"))

    return {
        "remove": remove,
        "squad": pick_squad,
        "terms": lambda: _change_terms(request, visitor, table),
        "start": lambda: tables.start(table),
        "clear": lambda: typed_results.clear_result(table),
    }
