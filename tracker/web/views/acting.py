"""What every screen that can act does with a post: carry out its request, and answer with the screen as it then stands."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from tracker.live.boards import PANEL_FOLLOWS, Pieces, remember, remembered
from tracker.live.hub import hub
from tracker.queries.table import Table
from tracker.services.requests import Request
from tracker.services.writing import Rejected
from tracker.web import fields, macros
from tracker.web.fields import Posted
from tracker.web.views.errors import bad_request


@dataclass(frozen=True)
class Drawn:
    # As the stream carries it.
    board: str
    panel: str
    draft: dict[str, str]


class Screen(ABC):
    campaign_id: int
    # Screens with the same audience get the same boards.
    audience: Hashable
    # Whether its reply goes before the other screens’ boards.
    reply_first = False

    @abstractmethod
    def perform(self, request: Request, fight: str) -> None:
        """`fight` is the slug of the one that the page shows, if it says."""

    @abstractmethod
    def draw(self, table: Table, draft: dict[str, str], picked: Collection[str], fight: str) -> Drawn: ...

    def respond(self, posted: Posted) -> tuple[Drawn, Rejected | None]:
        request, draft, refusal = posted.request, posted.draft, None
        with hub.sharing(self.campaign_id, reply_first=self.reply_first) as current_table:
            try:
                if request:
                    self.perform(request, posted.fight)
            except Rejected as rejection:
                request, refusal = None, rejection
            table = current_table()
            hub.wait_for_push(table)
            if request and request.do == "amend":
                draft = {}
            elif request and request.do == "command" and request.turn is not None:
                draft = table.campaign.game.presenter.draft_type(draft).after_an_action()
                if table.campaign.needs_approval:
                    # Left up, a phone's sheet would look as if nothing had been sent.
                    draft.pop("sheet", None)
            return self.draw(table, draft, posted.picked, posted.fight), refusal


def for_turn(draft: dict[str, str], turn: str) -> dict[str, str]:
    """A draft lasts for one turn, or for one amendment, which starts afresh and outlasts turns."""
    amend = draft.get("amend", "")
    if amend != draft.get("amending", ""):
        return {"turn": turn, **({"amend": amend, "amending": amend} if amend else {})}
    return draft if amend or draft.get("turn") == turn else {"turn": turn}


def require_storable(posted: Posted) -> None:
    if re.search(r"(?<!\\)(\\\\)*\\u0000", posted.model_dump_json()):
        raise ValueError("PostgreSQL cannot store a NUL character.")


def act(request: HttpRequest, screen: Screen) -> HttpResponse:
    """The reply is fragments that each name their place: what the page lacks of the board and the panel, and any refusal."""
    try:
        posted = fields.read(request.POST)
        require_storable(posted)
    except (ValueError, RecursionError) as error:
        return bad_request(request, error)
    drawn, refusal = screen.respond(posted)
    board, board_stamp = _lacking(screen.audience, drawn.board, posted.showing)
    panel, panel_stamp = _lacking(("panel", screen.audience), drawn.panel, posted.panel)
    response = HttpResponse(
        board + PANEL_FOLLOWS + panel, headers={"Board-Stamp": board_stamp, "Panel-Stamp": panel_stamp}
    )
    if refusal and posted.request:
        insisting = _insisting(posted.request) if refusal.bendable else ""
        response.write(macros.draw("parts/page", "refusal", str(refusal), insisting))
        response.headers["Refused"] = "true"
    return response


def _lacking(audience: Hashable, drawn: str, showing: str) -> tuple[str, str]:
    """And the stamp of the whole."""
    pieces = Pieces.of(drawn)
    lacking = pieces.since(remembered(audience, showing))
    remember(audience, pieces)
    return lacking, pieces.stamp


def _insisting(request: Request) -> str:
    """The same request, to be done anyway."""
    again = request.model_dump(mode="json", exclude_defaults=True, exclude={"id": True, "reply": {"chosen"}})
    return json.dumps(
        again | ({"command": request.command | {"anyway": True}} if request.command else {"do": "insist"})
    )
