"""A player's phone."""

from collections.abc import Collection
from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tracker.engine.commands.roster import PickUp
from tracker.engine.permissions import ManageGear, may
from tracker.live.asgi import hand_off
from tracker.live.boards import PANEL_FOLLOWS, stamp_of
from tracker.live.hub import Feed, hub
from tracker.models import Seat
from tracker.queries.at_table import first_topics, topics_for
from tracker.queries.players import PlayerScreen, drafted_panel, player_screen
from tracker.queries.table import Table
from tracker.services import evening, play
from tracker.services.actors import Actor
from tracker.services.requests import Request
from tracker.services.writing import Rejected
from tracker.web import access, macros, navigation
from tracker.web.forms.fights import PickUpForm
from tracker.web.views import acting
from tracker.web.views.acting import Drawn, Screen, for_turn
from tracker.web.views.shared import posted, saved


def seat_page(request: HttpRequest, pk: int) -> HttpResponse:
    table = Table(pk)
    seat = _seat_at(table, access.seat(request, pk).pk)
    if seat.player_id and table.campaign.has_lobby and not seat.side and table.followed_by(seat) is None:
        return redirect("seat-lobby", pk)
    screen, pushed = _drawn(table, seat)
    draft = {"turn": screen.turn}
    return macros.page(
        request, "seat/page", campaign=table.campaign, screen=screen, draft=draft, stamp=stamp_of(pushed)
    )


class SeatScreen(Screen):
    # Its reply is its board, and most of what is drawn for it the other phones share.
    reply_first = True

    def __init__(self, request: HttpRequest, pk: int) -> None:
        self.seat, self.campaign_id = access.seat(request, pk), pk
        self.audience = ("seat", self.seat.pk)

    def perform(self, request: Request, fight: str) -> None:
        table = Table(self.campaign_id)
        encounter, nouns = table.followed_by(self.seat), table.campaign.game.nouns
        if request.do in evening.REQUESTS:
            evening.perform(self.campaign_id, request, self.seat, encounter.pk if encounter else None)
            return
        if encounter is None:
            raise Rejected(f"There is no {nouns.fight} on the table.")
        if fight not in ("", encounter.slug):
            raise Rejected(play.OTHER_FIGHT.format(nouns))
        play.perform(encounter, request, Actor(self.seat))

    def draw(self, table: Table, draft: dict[str, str], picked: Collection[str], fight: str) -> Drawn:
        seat = _seat_at(table, self.seat.pk)
        screen, pushed = _drawn(table, seat)
        draft = for_turn(draft if fight in ("", screen.fight) else {}, screen.turn)
        if len(draft) == 1:
            return Drawn(pushed, pushed.partition(PANEL_FOLLOWS)[2], draft)
        panel = drafted_panel(table, seat, draft, picked)
        draft = dict(panel.draft) if panel else draft
        return Drawn(pushed, macros.draw("seat/panel", "whole", panel, draft, screen.fight), draft)


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    return acting.act(request, SeatScreen(request, pk))


def seat_stream(request: HttpRequest, pk: int) -> HttpResponse:
    held = access.seat(request, pk)
    seat_id = held.pk

    def board(table: Table) -> str | None:
        seat = table.seats.get(seat_id)
        return _drawn(table, seat)[1] if seat and not table.campaign.archived else None

    heard = partial(topics_for, seat_id=seat_id)
    return hand_off(request, Feed(pk, ("seat", seat_id), board, seat_id, topics=heard, first_topics=first_topics(held)))


def _seat_at(table: Table, seat_id: int) -> Seat:
    if seat_id not in table.seats:
        raise access.NoSeat(table.campaign_id)
    return table.seats[seat_id]


def _drawn(table: Table, seat: Seat) -> tuple[PlayerScreen, str]:
    """The board, and the panel for an empty draft. That is what most phones have, so they need not ask for it."""

    def draw() -> tuple[PlayerScreen, str]:
        screen = player_screen(table, seat, online=hub.seats_online(table.campaign_id))
        panel = macros.draw("seat/panel", "undrafted", screen)
        return screen, macros.draw("seat/board", "whole", screen) + PANEL_FOLLOWS + panel

    return table.once(("screen", seat.pk), draw)


def pick_up(request: HttpRequest, pk: int, who: str) -> HttpResponse:
    seat, encounter = access.seat_and_fight(request, pk)
    viewer = seat.viewer_of(encounter.read_fight())
    fight = viewer.redact(encounter.read_fight())
    combatant = fight.find(who)
    if combatant is None or not may(viewer, ManageGear(who), fight):
        raise Http404
    form = PickUpForm(
        posted(request), campaign=seat.campaign, combatant=combatant, fight=fight, find=request.GET.get("find", "")
    )

    def save() -> None:
        play.run(encounter, PickUp(who=who, weapons=form.weapons()), form.request_id, actor=Actor(seat))

    if saved([form], save):
        return redirect("seat", pk)
    context = {"title": f"{combatant.called} picks up a weapon", "forms": [form], "verb": "Pick it up"}
    return render(
        request,
        "form_page.html",
        {**context, **navigation.frame(seat.campaign, for_seat=True), "back": reverse("seat", args=[pk])},
    )
