"""The `…/screen/` routes, which take and give JSON. Their HTML also carries each request in the released attributes."""

import json
import re
from collections.abc import Callable
from html import escape, unescape
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse, RawPostDataException
from django.views.decorators.http import require_POST

from tracker.live.boards import Pieces
from tracker.services.requests import Request
from tracker.services.writing import Rejected
from tracker.web import fields
from tracker.web.views.acting import Drawn, require_storable
from tracker.web.views.errors import bad_request
from tracker.web.views.fight import GmScreen
from tracker.web.views.players import SeatScreen

Draft = dict[str, str]
SPENT_WITH_AN_ACTION = (
    "action", "actor", "anyway", "place", "tapping", "by_die", "attack_dice", "defence_dice", "secret",
)  # fmt: skip
LIST_OF_ACTIONS = ("action", "other")


@require_POST
def gm_screen(request: HttpRequest, pk: int) -> HttpResponse:
    return _answer(request, GmScreen(request, pk).respond)


@require_POST
def seat_screen(request: HttpRequest, pk: int) -> HttpResponse:
    return _answer(request, SeatScreen(request, pk).respond)


def exchange(
    request: HttpRequest, perform: Callable[[Request], None], draw: Callable[[Draft], tuple[str, str, Draft]]
) -> HttpResponse:
    def respond(posted: fields.Posted) -> tuple[Drawn, Rejected | None]:
        asked, draft = posted.request, posted.draft
        try:
            if asked:
                perform(asked)
        except Rejected as rejection:
            return Drawn(*draw(draft)), rejection
        if asked and asked.do == "amend":
            draft = {}
        elif asked and asked.do == "command" and asked.turn is not None:
            draft = {k: v for k, v in draft.items() if k not in SPENT_WITH_AN_ACTION or (k, v) == LIST_OF_ACTIONS}
        return Drawn(*draw(draft)), None

    return _answer(request, respond)


def _answer(request: HttpRequest, respond: Callable[[fields.Posted], tuple[Drawn, Rejected | None]]) -> HttpResponse:
    try:
        posted = fields.Posted.model_validate_json(request.body)
        require_storable(posted)
    except (ValueError, RawPostDataException) as error:
        return bad_request(request, error)
    drawn, refusal = respond(posted)
    board = Pieces.of(drawn.board)
    return JsonResponse(
        {
            "board": _with_orders(_with_markers(board.since(None) + board.rest)),
            "stamp": board.stamp,
            "panel": _with_orders(Pieces.of(drawn.panel).since(None)),
            "draft": drawn.draft,
            "refusal": refusal and {"reason": str(refusal), "bendable": refusal.bendable},
        }
    )


def _with_markers(html: str) -> str:
    """The words that the stylesheet now gives."""
    for attribute, word in (('aria-current="true"', "Now"), ("data-next", "Next")):
        html = re.sub(rf'(<li id="row-[^>]*{attribute}.*?<span class="marker">)', rf"\g<1>{word}", html, count=1)
    return html


def _with_orders(html: str) -> str:
    # A choice of several is a form now, and its request was on its button.
    html = re.sub(r'<form class="launch"([^>]*)>(.*?)<button', r'<form class="launch">\2<button\1', html)
    return re.sub(r'<(\w+)([^>]* hx-post="act/"[^>]*)>', _tag_with_orders, html)


def _tag_with_orders(tag: re.Match[str]) -> str:
    found = re.findall(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)')""", tag[2])
    attributes = {name: unescape(double) or single for name, double, single in found}
    released = _released(attributes, json.loads(attributes.get("hx-vals", "{}")))
    return f"<{tag[1]}{tag[2]}" + "".join(f' data-{name}="{escape(value)}"' for name, value in released.items()) + ">"


def _released(attributes: dict[str, str], values: dict[str, Any]) -> dict[str, str]:
    field = attributes.get("name", "").partition(".")[2]
    if "do" not in values:
        changes = {name.removeprefix("pick."): value for name, value in values.items()}
        return {"field": field} if field else {"draft": json.dumps(changes)} if changes else {}
    order = {name: json.loads(values[name]) for name in fields.NESTED if name in values}
    order |= {name: values[name] for name in ("entry", "action") if name in values}
    order |= {} if values["do"] == "command" else {"do": values["do"]}
    order |= {"reply": {"roll": values["roll"]}} if "roll" in values else {}
    extras: dict[str, str] = {name: values[name] for name in ("prompt", "roll", "chosen", "turn") if name in values}
    extras |= {"chosen": ""} if "many" in values else {}
    if field:
        return {"field": field, "fills": json.dumps(order)}
    return {"entry" if "data-sides" in attributes else "order": json.dumps(order), **extras}
