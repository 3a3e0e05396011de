"""Drawing the live screens, from the Jinja2 macros under templates/play/."""

import hashlib
import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup, escape

from tracker.controls.parts import request_for
from tracker.controls.sheets import StatBlock
from tracker.engine import limits
from tracker.engine.commands.exploring import Explore
from tracker.engine.commands.flow import Reset
from tracker.engine.story import Chance, Line, count
from tracker.live.boards import PART, REGION
from tracker.models.records import new_id
from tracker.paths import ASSETS
from tracker.queries.notes import stat_block
from tracker.queries.overlay import Overlay
from tracker.web import fields

HTMX_CONFIG = json.dumps(
    {
        "includeIndicatorCSS": False,
        "prefix": "",
        "morphIgnore": ["data-htmx-powered", "open", "data-targeted", "data-picked"],
        "noSwap": [204, 304, "4xx", "5xx"],
        "history": "reload",
        "defaultSettleDelay": 0,
    }
)
# By a page's script: the modules that it needs, so that the browser can ask for them all at once.
_MAP = ("map-grid", "map-view", "map-terrain")
_PLAYING = (
    "board",
    "requests",
    "second-press",
    "notice",
    "working",
    "controls",
    "amounts",
    "dice",
    "keys",
    "terms",
)
_MAP_PLAY = (*_MAP, "map-play", "map-tools")
IMPORTED_BY = {
    "gm": (
        *_PLAYING,
        *_MAP_PLAY,
        "dialogs",
        "lineup",
        "column",
        "hints",
        "reorder",
        "uploads",
        "map-build",
        "map-setup",
    ),
    "seat": (*_PLAYING, "alerts", "cards"),
    "tonight": ("board", "requests", "second-press", "notice", "working"),
    "table": ("board", "handout", "round-clock", "requests", "second-press", "notice", "working", *_MAP),
}

# The macros that draw one hashable value and nothing else, by their file. Most of a board is unchanged by a step.
_CACHED = {
    "parts/controls": ("button", "chip", "stepper", "menu", "box", "amount", "tag", "span", "term", "field"),
    "parts/icons": ("icon",),
    "parts/sheets": ("sheetlayout",),
    "parts/combatants": ("token", "status", "row", "folded"),
    "parts/log": ("dice", "roll", "odds", "result", "last_roll", "log_line", "logged"),
    "parts/map": ("piece",),
    "gm/evening": ("asking",),
    "gm/menu": ("fightmenu",),
    "seat/evening": ("ownsheet",),
}
_FILE_OF = {name: file for file, names in _CACHED.items() for name in names}
# Enough for the rows and logs of a few hundred tables.
PARTS_KEPT = 24_000


@cache
def _macro(file: str, name: str) -> Callable[..., str]:
    found: Callable[..., str] = getattr(environment.get_template(f"{file}.jinja").module, name)
    return found


def draw(file: str, name: str, *arguments: object) -> str:
    return str(_macro(file, name)(*arguments)).strip()


def theme_of(request: HttpRequest) -> str:
    """Empty to follow the device."""
    theme = request.COOKIES.get("theme", "")
    return theme if theme in ("dark", "light") else ""


def icon(name: str) -> Markup:
    return part("icon", name)


def page(request: HttpRequest, file: str, **context: Any) -> HttpResponse:
    html = environment.get_template(f"{file}.jinja").render(
        context, csrf_token=get_token(request), once=new_id(), theme=theme_of(request)
    )
    return HttpResponse(html.replace(PART, "").replace(REGION, ""))


@lru_cache(maxsize=PARTS_KEPT)
def _drawn(name: str, value: Hashable) -> bytes:
    """As UTF-8, since one curly quote doubles the size of a str."""
    html = draw(_FILE_OF[name], name, value)
    return (separable(html) if name in ("row", "folded", "piece") else html).encode()


def part(name: str, value: Hashable) -> Markup:
    return Markup(_drawn(name, value).decode())


def each(name: str, values: Iterable[Hashable]) -> Markup:
    return Markup(b"".join([_drawn(name, value) for value in values]).decode())


def parts(values: Iterable[Hashable]) -> Markup:
    """Each by the macro that is named for its class."""
    return Markup(b" ".join([_drawn(_macro_for(type(value)), value) for value in values]).decode())


@cache
def _macro_for(kind: type) -> str:
    return kind.__name__.lower().removeprefix("order")


_last_shared: dict[Callable[..., str], tuple[tuple[object, ...], str]] = {}


def shared(macro: Callable[..., str], *values: object) -> str:
    """For what is often the same on a table's phones, which are drawn one after another."""
    last = _last_shared.get(macro)
    if last is None or last[0] != values:
        last = _last_shared[macro] = values, macro(*values)
    return last[1]


def separable(html: str) -> Markup:
    """Marks an element, which has an id, as a part that can be sent without the rest of its region."""
    return Markup(f"{PART}{html.strip()}{PART}")


def regions(*drawn: str) -> Markup:
    return Markup(REGION.join(drawn))


def spans(line: Line) -> Markup:
    toned = Markup('<span class="t-{}">{}</span>')
    return Markup("").join(toned.format(span.tone, span.text) if span.tone else escape(span.text) for span in line)


def unbroken(stat_line: str) -> Markup:
    """Keeps each number on the same line as its name."""
    return Markup(" · ").join(Markup('<span class="unbroken">{}</span>').format(s) for s in stat_line.split(" · "))


def _stat_block(block: StatBlock) -> Markup:
    return stat_block(block, lambda formula: draw("parts/sheets", "formula", formula, dict(block.roller)))


def _worded(chance: Chance) -> str:
    return f"{chance.label} {chance.percent}"


def _fingerprint(request: str) -> str:
    return f"-{hashlib.blake2b(request.encode(), digest_size=6).hexdigest()}" if request else ""


def _classes(*always: str, **if_true: object) -> str:
    return " ".join([*always, *(name for name, wanted in if_true.items() if wanted)])


@lru_cache(maxsize=16_384)
def _url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


class _WithoutIndents(Extension):
    """The templates are laid out for reading. That layout need not go with each push."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            yield token._replace(value=re.sub(r"\s*\n\s*", " ", token.value)) if token.type == "data" else token


environment = Environment(
    loader=FileSystemLoader(ASSETS / "templates" / "play"),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=[_WithoutIndents],
    auto_reload=False,
)
environment.filters.update(
    vals=fields.vals,
    picks=fields.picks,
    spans=spans,
    unbroken=unbroken,
    worded=_worded,
    stat_block=_stat_block,
    fingerprint=_fingerprint,
    separable=separable,
)
environment.globals.update(
    part=part,
    icon=icon,
    each=each,
    parts=parts,
    shared=shared,
    regions=regions,
    picks=fields.picks,
    classes=_classes,
    count=count,
    url=_url,
    static=static,
    HTMX_CONFIG=HTMX_CONFIG,
    IMPORTED_BY=IMPORTED_BY,
    NO_OVERLAY=Overlay(),
    PIN_NOTE_LENGTH=limits.PIN_NOTE_LENGTH,
    LINE_LENGTH=limits.LINE_LENGTH,
    EXPLORE=request_for(Explore()),
    RESET=request_for(Reset()),
)
