"""The one conversation that every screen which can act has with the server."""

import re
from collections.abc import Callable
from typing import Annotated

from django.http import HttpRequest, HttpResponse, JsonResponse
from pydantic import Field

from tracker.engine.documents import Frozen
from tracker.live.hub import stamp_of
from tracker.services.requests import Request, Short
from tracker.services.writing import Rejected
from tracker.web.views.errors import bad_request

# Draft fields that would take, or pay for, the next action unasked. The chips stay for the turn, so that undoing a
# mistyped die keeps them.
SPENT_WITH_AN_ACTION = (
    "action",
    "actor",
    "anyway",
    "place",
    "tapping",
    "by_die",
    "attack_dice",
    "defence_dice",
    "secret",
)
# A phone's list of actions takes none by itself, so it stays open.
LIST_OF_ACTIONS = ("action", "other")

Draft = dict[str, str]


class Exchange(Frozen):
    """What a live screen posts: its draft, and perhaps a request."""

    draft: Annotated[dict[Short, Short], Field(max_length=500)] = {}
    request: Request | None = None


def for_turn(draft: Draft, turn: str) -> Draft:
    """A draft lasts for one turn, or for one amendment, which starts afresh and outlasts turns."""
    amend = draft.get("amend", "")
    if amend != draft.get("amending", ""):
        return {"turn": turn, **({"amend": amend, "amending": amend} if amend else {})}
    return draft if amend or draft.get("turn") == turn else {"turn": turn}


def exchange(
    request: HttpRequest, perform: Callable[[Request], None], draw: Callable[[Draft], tuple[str, str, Draft]]
) -> HttpResponse:
    """Carries out the request, if there is one, and replies with the board, the panel and the draft as they then stand."""
    try:
        if re.search(rb"(?<!\\)(\\\\)*\\u0000", request.body):
            raise ValueError("PostgreSQL cannot store a NUL character.")
        posted = Exchange.model_validate_json(request.body)
    except ValueError as error:
        return bad_request(request, error)
    draft, refusal = posted.draft, None
    if posted.request:
        try:
            perform(posted.request)
        except Rejected as rejection:
            refusal = {"reason": str(rejection), "bendable": rejection.bendable}
        else:
            if posted.request.do == "amend":
                draft = {}
            if posted.request.do == "command" and posted.request.turn is not None:
                draft = {k: v for k, v in draft.items() if k not in SPENT_WITH_AN_ACTION or (k, v) == LIST_OF_ACTIONS}
    board, panel, draft = draw(draft)
    return JsonResponse({"board": board, "stamp": stamp_of(board), "panel": panel, "draft": draft, "refusal": refusal})
