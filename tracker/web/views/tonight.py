"""The GM's live page for the time between fights."""

from collections.abc import Collection

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from markupsafe import Markup

from tracker.live.asgi import hand_off
from tracker.live.boards import PART, stamp_of
from tracker.live.hub import Feed, hub
from tracker.models import Campaign
from tracker.queries.table import Table
from tracker.queries.tonight import Tonight, tonight
from tracker.services import evening
from tracker.services.requests import Request
from tracker.web import access, macros
from tracker.web.views import acting
from tracker.web.views.acting import Drawn, Screen


def _campaign(request: HttpRequest, pk: int) -> Campaign:
    campaign = access.campaign(request, pk)
    access.require_role_playing(campaign)
    return campaign


def _drawn(table: Table) -> tuple[Tonight, str]:
    def draw() -> tuple[Tonight, str]:
        now = tonight(table, hub.seats_online(table.campaign_id))
        return now, macros.draw("gm/tonight", "whole", now)

    return table.once("tonight's board", draw)


def page(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, table = _campaign(request, pk), Table(pk)
    now, board = _drawn(table)
    columns = Markup(macros.draw("gm/tonight", "columns", now).replace(PART, ""))
    context = {"campaign": campaign, "columns": columns, "stamp": stamp_of(board), "live": table.live}
    return render(request, "campaigns/tonight.html", context)


class TonightScreen(Screen):
    def __init__(self, request: HttpRequest, pk: int) -> None:
        self.campaign_id, self.audience = _campaign(request, pk).pk, ("tonight", pk)

    def perform(self, request: Request, fight: str) -> None:
        evening.perform(self.campaign_id, request)

    def draw(self, table: Table, draft: dict[str, str], picked: Collection[str], fight: str) -> Drawn:
        return Drawn(_drawn(table)[1], "", {})


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    return acting.act(request, TonightScreen(request, pk))


def stream(request: HttpRequest, pk: int) -> HttpResponse:
    feed = Feed(
        _campaign(request, pk).pk, ("tonight", pk), lambda table: _drawn(table)[1], gm=access.gm(request).credentials
    )
    return hand_off(request, feed)
