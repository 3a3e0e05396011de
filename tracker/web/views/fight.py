"""The GM's live screen."""

from typing import Annotated, Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST
from pydantic import Field, ValidationError

from tracker.engine.documents import Frozen
from tracker.engine.visibility import GM
from tracker.live.asgi import hand_off
from tracker.live.hub import Feed, hub, stamp_of
from tracker.models import Encounter, JournalEntry
from tracker.queries.gm import GmBoard, gm_board
from tracker.queries.log import lines_of
from tracker.queries.panel import gm_panel
from tracker.services import play
from tracker.services.requests import Request, Short
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.views.errors import bad_request
from tracker.web.views.shared import PAGE_SIZE

# Draft fields that would take, or pay for, the next action unasked.
SPENT_WITH_AN_ACTION = ("action", "actor", "anyway", "place", "tapping", "by_die", "attack_dice", "defence_dice")


class Exchange(Frozen):
    """What a live screen posts: its draft, and perhaps a request."""

    draft: Annotated[dict[Short, Short], Field(max_length=500)] = {}
    request: Request | None = None


def page(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    gm = _board(encounter)
    return render(request, "play/gm/page.html", {"gm": gm, "panel": gm_panel(encounter, {}, gm.board.log.result)})


@require_POST
def screen(request: HttpRequest, pk: int) -> HttpResponse:
    """Carries out the request, if there is one, and replies with the screen as it then stands."""
    encounter = access.encounter(request, pk)
    try:
        exchange = Exchange.model_validate_json(request.body)
    except ValidationError as error:
        return bad_request(request, error)
    draft, refusal = exchange.draft, None
    if exchange.request:
        try:
            play.perform(encounter, exchange.request)
        except Rejected as rejection:
            refusal = {"reason": str(rejection), "bendable": rejection.bendable}
        else:
            draft = _after(exchange.request, draft)
        encounter = access.encounter(request, pk)
    turn = encounter.read_fight().turn
    draft = draft if draft.get("turn") == turn else {"turn": turn}
    gm = _board(encounter)
    board = render_to_string("play/gm/board.html", {"gm": gm})
    panel = render_to_string("play/gm/panel.html", {"gm": gm, "panel": gm_panel(encounter, draft, gm.board.log.result)})
    return JsonResponse({"board": board, "stamp": stamp_of(board), "panel": panel, "draft": draft, "refusal": refusal})


def _after(request: Request, draft: dict[str, str]) -> dict[str, str]:
    """An action that is taken closes its draft. The chips stay for the turn, so that undoing a mistyped die keeps them."""
    spent = request.do == "command" and request.turn is not None
    return {key: value for key, value in draft.items() if key not in SPENT_WITH_AN_ACTION} if spent else draft


def stream(request: HttpRequest, pk: int) -> HttpResponse:
    campaign_id, gm = access.encounter(request, pk).campaign_id, access.gm(request)

    def board() -> str | None:
        encounter = Encounter.objects.select_related("campaign", "head").filter(pk=pk, campaign__gms=gm).first()
        return render_to_string("play/gm/board.html", {"gm": _board(encounter)}) if encounter else None

    return hand_off(request, Feed(campaign_id, ("gm", gm.pk, pk), board))


def _board(encounter: Encounter) -> GmBoard:
    return gm_board(encounter, phones=len(hub.seats_online(encounter.campaign_id)))


def history(request: HttpRequest, pk: int) -> HttpResponse:
    encounter = access.encounter(request, pk)
    entries = encounter.entries.exclude(status=JournalEntry.Status.ABANDONED).defer("state", "command").order_by("-pk")
    listed = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    steps: list[Any] = [(entry, lines_of(entry.uid, entry.events, GM)) for entry in listed]
    context = {"campaign": encounter.campaign, "encounter": encounter, "page": listed, "steps": steps}
    return render(request, "encounters/history.html", context)
