"""Posting to a live screen as htmx does, and reading the reply."""

import json
import re
import secrets

from tests.support.markup import Markup


def fields_for(request):
    """The form fields for a request that a test has written out."""
    if not request:
        return {}
    fields = {"do": "command", "id": secrets.token_hex(8), **request}
    reply = fields.pop("reply", None) or {}
    fields |= reply | ({"many": "on"} if "chosen" in reply else {})
    fields = {name: value for name, value in fields.items() if value is not None}
    return fields | {name: json.dumps(fields[name]) for name in ("command", "amendment") if name in fields}


def request_of(control):
    """The other way: the request in a control's `hx-vals`."""
    values = control.vals
    reply = {name: values.pop(name) for name in ("prompt", "roll") if name in values}
    nested = {name: json.loads(values[name]) for name in ("command", "amendment") if name in values}
    return values | nested | ({"reply": reply} if reply else {})


def control_saying(markup, words):
    """The first button or link whose label starts so."""
    before = markup.html[: re.search(rf">\s*{re.escape(words)}", markup.html).start() + 1]
    return Markup(before[max(before.rfind("<button"), before.rfind("<a ")) :]).elements[0]


def order_of(markup, words):
    return request_of(control_saying(markup, words))


class Reply:
    def __init__(self, text, headers):
        board, _, panel = text.partition("<!--panel-->")
        panel, start, rest = panel.partition('<div id="notice"')
        notice = start + rest
        self.board, self.panel, self.notice = Markup(board), Markup(panel), Markup(notice)
        self.stamp = headers["Board-Stamp"]
        self.refusal = Markup(re.search("<span>.*?</span>", notice)[0]).text if "Refused" in headers else None
