"""The form fields that a live screen posts: writing them for a control's `hx-vals`, and reading them back.

| Field | Holds |
|---|---|
| `do`, `command`, `entry`, `action`, `turn`, `amendment`, `id` | A `Request`. Without `do`, nothing is asked of the fight. |
| `prompt`, `typed`, `successes`, `chosen`, `many`, `roll` | Its `Reply` |
| `command.NAME` | One field of the command, from a menu or a box |
| `with.NAME` | One of its `values`, from a form |
| `draft.NAME`, `pick.NAME`, `clear` | The draft as the page holds it, a change to it, and a fresh start |
| `fight`, `showing`, `panel` | The fight that the page shows, and the stamps of its board and its panel |
"""

import json
from functools import lru_cache
from typing import Annotated, Any

from django.http import QueryDict
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup
from pydantic import Field

from tracker.engine.documents import Frozen
from tracker.models.records import new_id
from tracker.services.requests import Request, Short

# Fields that hold JSON of their own.
NESTED = ("command", "amendment")


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _attribute(values: dict[str, str]) -> Markup:
    """For single quotes."""
    return htmlsafe_json_dumps(values, _compact)


@lru_cache(maxsize=4096)
def vals(request: str, **more: str) -> Markup:
    values = {"do": "command", **json.loads(request)}
    reply = values.pop("reply", {})
    values |= reply | more | {f"with.{name}": value for name, value in values.pop("values", {}).items()}
    return _attribute({name: _compact(value) if name in NESTED else value for name, value in values.items()})


def picks(change: str = "", /, **more: str) -> Markup:
    changes = json.loads(change or "{}") | more
    return _attribute({f"pick.{name}": value for name, value in changes.items()})


class Posted(Frozen):
    """What a live screen posts: its draft, and perhaps a request."""

    draft: Annotated[dict[Short, Short], Field(max_length=500)] = {}
    # The fields of the draft that this post changes.
    picked: frozenset[str] = frozenset()
    request: Request | None = None
    fight: Short = ""
    showing: Short = ""
    panel: Short = ""


def read(data: QueryDict) -> Posted:
    """Raises ValueError."""
    picked = _prefixed(data, "pick.")
    draft = {} if "clear" in data else _prefixed(data, "draft.") | picked
    filled = _prefixed(data, "command.")
    # A menu put back to its blank line, or a box emptied, asks for nothing.
    asks = "do" in data and all(filled.values())
    request = _request(data, filled) if asks else None
    page = {name: data.get(name, "") for name in ("fight", "showing", "panel")}
    return Posted.model_validate({"draft": draft, "picked": picked.keys(), "request": request, **page})


def _prefixed(data: QueryDict, prefix: str) -> dict[str, Any]:
    return {name.removeprefix(prefix): value for name, value in data.items() if name.startswith(prefix)}


def _request(data: QueryDict, filled: dict[str, Any]) -> dict[str, Any]:
    request: dict[str, Any] = {name: data[name] for name in ("do", "entry", "action", "turn") if name in data}
    request |= {name: json.loads(data.get(name, "")) for name in NESTED if name in data}
    if filled and isinstance(request.get("command"), dict):
        request["command"] |= filled
    reply: dict[str, Any] = {name: data[name] for name in ("prompt", "typed", "successes", "roll") if name in data}
    # With nothing ticked, a form sends no `chosen` at all.
    if "chosen" in data or "many" in data:
        reply["chosen"] = data.getlist("chosen")
    return {**request, "id": data.get("id") or new_id(), "reply": reply or None, "values": _prefixed(data, "with.")}
