"""The GM's live screen."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from tracker.analysis.amending import is_attack
from tracker.live.asgi import hand_off
from tracker.live.boards import stamp_of
from tracker.live.hub import Feed, hub
from tracker.models import Encounter, JournalEntry, in_play, topics
from tracker.models.encounters import events_in
from tracker.queries.gm import GmBoard, gm_board
from tracker.queries.log import Logged
from tracker.queries.panel import gm_panel
from tracker.queries.seats import phones_at
from tracker.queries.table import Table
from tracker.services import evening, following, play
from tracker.services.actors import Actor
from tracker.services.requests import Request
from tracker.services.writing import Rejected
from tracker.web import access, macros
from tracker.web.fields import Posted
from tracker.web.views import acting
from tracker.web.views.acting import Drawn, Screen, for_turn
from tracker.web.views.errors import explain
from tracker.web.views.shared import PAGE_SIZE

BOARDS_KEPT = 16


class DrawnBoard(NamedTuple):
    encounter: Encounter
    gm: GmBoard
    html: str


# By fight, oldest first. Only whoever holds the tables' drawing lock changes it.
_last_drawn: dict[int, DrawnBoard] = {}


def page(request: HttpRequest, pk: int) -> HttpResponse:
    encounter, gm, board = _drawn(Table(access.campaign_of_encounter(request, pk)), pk)
    draft = for_turn({"amend": request.GET.get("amend", "")[:40]}, gm.board.turn)
    panel = gm_panel(encounter, draft, gm.board.log.result)
    return macros.page(request, "gm/page", gm=gm, panel=panel, draft=draft, stamp=stamp_of(board))


class GmScreen(Screen):
    def __init__(self, request: HttpRequest, pk: int) -> None:
        self.pk, self.campaign_id = pk, access.campaign_of_encounter(request, pk)
        self.audience = ("gm", pk)

    def perform(self, request: Request, fight: str) -> None:
        if request.do in evening.REQUESTS:
            evening.perform(self.campaign_id, request, None, self.pk)
            return
        actor = Actor(online=hub.seats_online(self.campaign_id))
        play.perform(Encounter(pk=self.pk, campaign_id=self.campaign_id), request, actor)

    def respond(self, posted: Posted) -> tuple[Drawn, Rejected | None]:
        """A pick changes no board, so the one that the page shows is not drawn again."""
        last = _last_drawn.get(self.pk) if posted.picked and not posted.request else None
        if last and stamp_of(last.html) == posted.showing and in_play.revision_of(self.pk) == last.gm.revision:
            return self._with_panel(last, posted.draft, posted.picked), None
        return super().respond(posted)

    def draw(self, table: Table, draft: dict[str, str], picked: Collection[str], fight: str) -> Drawn:
        return self._with_panel(_drawn(table, self.pk), draft, picked)

    def _with_panel(self, drawn: DrawnBoard, draft: dict[str, str], picked: Collection[str]) -> Drawn:
        encounter, gm, board = drawn
        draft = for_turn(draft, gm.board.turn)
        panel = gm_panel(encounter, draft, gm.board.log.result, picked)
        draft = {"turn": gm.board.turn} if draft.get("amend") and not panel.amending else dict(panel.draft)
        return Drawn(board, macros.draw("gm/panel", "whole", gm, panel, draft), draft)


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    return acting.act(request, GmScreen(request, pk))


@require_POST
def show(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        following.show(access.encounter(request, pk))
    except Rejected as rejection:
        return explain(request, "That was not done", str(rejection), 409)
    return HttpResponse(status=204)


def stream(request: HttpRequest, pk: int) -> HttpResponse:
    campaign_id, gm = access.campaign_of_encounter(request, pk), access.gm(request)
    heard = frozenset([topics.of_fight(pk), topics.LOBBY])
    feed = Feed(
        campaign_id, ("gm", pk), lambda table: _drawn(table, pk).html, gm=gm.credentials, topics=lambda _: heard
    )
    return hand_off(request, feed)


def _drawn(table: Table, pk: int) -> DrawnBoard:
    def draw() -> DrawnBoard:
        encounter = table.encounter(pk)
        gm = gm_board(table, encounter, phones_at(table, encounter, hub.seats_online(table.campaign_id)))
        drawn = DrawnBoard(encounter, gm, macros.draw("gm/board", "whole", gm))
        if not _last_drawn.pop(pk, None) and len(_last_drawn) == BOARDS_KEPT:
            del _last_drawn[next(iter(_last_drawn))]
        _last_drawn[pk] = drawn
        return drawn

    return table.once(("board", pk), draw)


def history(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    entries = encounter.entries.exclude(status=JournalEntry.Status.ABANDONED).defer("state", "command").order_by("-pk")
    listed = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    amendable = encounter.steps_played().filter(pk__in=[entry.pk for entry in listed if encounter.can_amend])
    attacks = {pk for pk, events in amendable.values_list("pk", "events") if is_attack(events_in(bytes(events)))}
    steps = []
    for entry in listed:
        lines = Logged(f"{entry.uid}.{entry.pk}", "", bytes(entry.events), for_gm=True).lines
        # This page is only for reading.
        steps.append((entry, [replace(line, reveal="") for line in lines], entry.pk in attacks))
    context = {"campaign": encounter.campaign, "encounter": encounter, "page": listed, "steps": steps}
    return render(request, "encounters/history.html", context)
