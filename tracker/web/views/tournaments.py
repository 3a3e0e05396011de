"""An event's page, its settings and its results."""

from collections.abc import Iterator
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from tracker.importers.tables import csv_bytes
from tracker.models import Tournament
from tracker.models.stock import squad_rules
from tracker.queries.club import RoundClock, TableLine, by_number, event_standings, lines_of
from tracker.rulesets.base.squads import TERMS, Terms
from tracker.services import players, tournaments, typed_results
from tracker.services.writing import Rejected, writing
from tracker.web import access
from tracker.web.access import Visitor
from tracker.web.forms.club import PlayerNameForm, ResultForm, TermsForm, TournamentForm
from tracker.web.views.club import Doings, carried_out, club_page, go, number_in, picked, stamp_for
from tracker.web.views.shared import download, posted, saved

FIELDS = ("name", "pairing", "minutes", "refuses_broken_squads")


def edit(request: HttpRequest, pk: int, event_id: int | None = None) -> HttpResponse:
    campaign = access.visitor(request, pk).campaign
    rules = squad_rules(campaign)
    event = Tournament(campaign=campaign) if event_id is None else get_object_or_404(campaign.tournaments, pk=event_id)
    usual = Terms(scenario=rules.scenarios[0].value, limit=rules.usual_limits[0] if campaign.extras else 0)
    form = TournamentForm(posted(request), initial={name: getattr(event, name) for name in FIELDS})
    terms = TermsForm(posted(request), campaign=campaign, terms=TERMS.load(event.terms) if event.pk else usual)
    if saved([form, terms], lambda: tournaments.save(event, Terms(**terms.cleaned_data), **form.cleaned_data)):
        return redirect("event", pk, event.pk)
    back = reverse("event", args=[pk, event_id]) if event_id else reverse("lobby", args=[pk])
    context = {"title": "Event settings" if event_id else "New event", "forms": [form, terms], "back": back}
    return render(
        request, "form_page.html", context | {"campaign": campaign, "verb": "Save" if event_id else "Create event"}
    )


def page(request: HttpRequest, pk: int, event_id: int, for_seat: bool = False) -> HttpResponse:
    visitor = access.visitor(request, pk, for_seat=for_seat)
    campaign, player, stamp = visitor.campaign, visitor.player, stamp_for(visitor)
    event = campaign.tournaments.filter(pk=event_id).first()
    if event is None:
        return go(request, visitor.url("lobby"))
    if request.method == "POST" and player:
        return carried_out(
            request,
            {"enter": partial(tournaments.enter, event, player), "drop": partial(tournaments.drop, event, player)},
        )
    if request.method == "POST":
        return carried_out(request, _for_the_organiser(request, visitor, event))
    lines, standings = lines_of(campaign, event.tables.all()), event_standings(event)
    rounds = [(n, by_number(each for each in lines if each.round == n)) for n in range(event.round, 0, -1)]
    present = rounds[0][1] if rounds else []
    in_it = {line.standing.player: line.name for line in standings if not line.has_dropped}
    seated = {place.player_id: line for line in present for place in line.places}
    return club_page(
        request,
        visitor,
        "event",
        stamp=stamp,
        event=event,
        brief=squad_rules(campaign).brief(TERMS.load(event.terms)),
        limit=TERMS.load(event.terms).limit,
        clock=RoundClock.of(event),
        rounds=rounds,
        standings=standings,
        given_byes=[in_it[each.players[0]] for each in event.byes_given() if each.players[0] in in_it],
        has_paper_rows=any(line.state == "setting-up" for line in present),
        is_entered=player is not None and player.pk in in_it,
        awaited=sum(line.state not in ("over", "bye") for line in present),
        is_unplayed=all(line.is_unplayed for line in present),
        unpaired=[name for key, name in in_it.items() if key not in seated] if rounds else [],
        movable=sorted((name, key) for key, name in in_it.items() if key not in seated or seated[key].is_unplayed),
        others=[] if player else campaign.players.exclude(pk__in=in_it),
    )


def _for_the_organiser(request: HttpRequest, visitor: Visitor, event: Tournament) -> Doings:
    campaign, round = visitor.campaign, number_in(request, "round")

    def enter() -> None:
        form = PlayerNameForm(request.POST)
        if not form.is_valid():
            raise Rejected(f"Name: {form.errors['name'][0]}")
        with writing(campaign.pk):
            tournaments.enter(event, players.find_or_add(campaign, form.cleaned_data["name"]))

    def pair_by_hand() -> None:
        sides = ("a",) if request.POST.get("b") == "bye" else ("a", "b")
        for warning in tournaments.pair_by_hand(
            event, round, [picked(request, s, campaign.players.all()) for s in sides]
        ):
            messages.warning(request, warning)

    def type_result() -> None:
        table = event.tables.filter(pk=number_in(request, "table")).first()
        if table is None:
            raise Rejected(tournaments.MOVED_ON)
        form = ResultForm(request.POST, table=table)
        if not form.is_valid():
            raise Rejected(next(f"{field.label}: {field.errors[0]}" for field in form if field.errors))
        typed_results.type_result(table, *form.result(), only_if_unplayed=True)

    def delete() -> str:
        tournaments.delete(event)
        return visitor.url("lobby")

    return {
        "enter": enter,
        "drop": lambda: tournaments.drop(event, picked(request, "player", campaign.players.all())),
        "pair": partial(tournaments.pair_next_round, event, round),
        "by-hand": pair_by_hand,
        "result": type_result,
        "take-back": partial(tournaments.take_back_round, event, round),
        "finish": partial(tournaments.finish, event, round),
        "reopen": partial(tournaments.reopen, event),
        "delete": delete,
        **{how: partial(tournaments.set_clock, event, round, how) for how in ("start", "pause", "reset")},
    }


def results(request: HttpRequest, pk: int, event_id: int) -> HttpResponse:
    campaign = access.visitor(request, pk).campaign
    event = get_object_or_404(campaign.tournaments, pk=event_id)
    name = "standings" if request.GET.get("standings") else "results"
    rows = _standings(event) if name == "standings" else _results(lines_of(campaign, event.tables.all()))
    content = csv_bytes(rows, ";" if request.GET.get("separator") == "semicolon" else ",")
    return download(content, f"{event.name} {name}.csv", "text/csv")


def _results(lines: list[TableLine]) -> Iterator[list[object]]:
    yield [
        "round",
        "table",
        "scenario",
        "player",
        "squad",
        "score",
        "opponent",
        "their squad",
        "their score",
        "winner",
        "from",
    ]
    for line in sorted(by_number(lines), key=lambda each: each.round):
        is_over = line.state == "over"
        cells = [cell for each in line.places for cell in (each.name, each.squad, each.score if is_over else "")]
        winner = next((each.name for each in line.places if each.has_won), "")
        source = {"bye": "bye", "over": line.ending or "match"}.get(line.state, "no result yet")
        yield [line.round, line.number or "", line.scenario, *cells, *[""] * (6 - len(cells)), winner, source]


def _standings(event: Tournament) -> Iterator[list[object]]:
    yield [
        "rank",
        "player",
        "points",
        "won",
        "drawn",
        "lost",
        "byes",
        "opponents’ points",
        "score difference",
        "dropped out",
    ]
    for line in event_standings(event):
        each = line.standing
        figures = (each.points, each.wins, each.draws, each.losses, each.byes, each.opponents_points, each.difference)
        yield [each.rank, line.name, *figures, "yes" if line.has_dropped else ""]
