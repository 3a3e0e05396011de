"""A combatant's card on a phone."""

from django.http import Http404, HttpRequest, HttpResponse

from tracker.engine.permissions import ActFor, may
from tracker.engine.visibility import PLAYERS, Viewer
from tracker.models import Encounter
from tracker.queries.board import card_of
from tracker.queries.players import displayed
from tracker.queries.table import Table
from tracker.web import access, macros


def for_seat(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    seat, table = access.seat(request, pk), Table(pk)
    encounter = table.followed_by(seat)
    if encounter is None:
        raise Http404
    return _card(table, encounter, seat.viewer_of(encounter.read_fight()), who)


def as_player(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    table = Table(pk)
    encounter = displayed(table, access.opened_fight(request, access.campaign(request, pk)))
    if encounter is None:
        raise Http404
    return _card(table, encounter, PLAYERS, who)


def _card(table: Table, encounter: Encounter, viewer: Viewer, who: str) -> HttpResponse:
    game, fight = table.campaign.game, table.view(encounter, viewer).fight
    combatant = fight.find(who)
    if combatant is None:
        raise Http404
    may_correct = fight.phase == "running" and may(viewer, ActFor(who), fight)
    corrections = game.presenter.corrections(fight, combatant) if may_correct else ()
    return HttpResponse(macros.draw("seat/card", "card", card_of(game, fight, combatant, viewer), corrections))
