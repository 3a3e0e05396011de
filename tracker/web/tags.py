"""Template tags, built in to every template."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from tracker.engine.story import Line

register = template.Library()


# Enough for the rows and logs of a few hundred tables.
PARTS_KEPT = 24_000


@lru_cache(maxsize=PARTS_KEPT)
def _drawn(name: str, value: Hashable) -> bytes:
    """As UTF-8, since one curly quote doubles the size of a str."""
    return render_to_string(f"play/parts/{name}.html", {name: value}).strip().encode()


@register.simple_tag
def part(name: str, value: Hashable) -> SafeString:
    """Draws play/parts/<name>.html from that one value. Most of a board is unchanged by a step, so it is cached."""
    return mark_safe(_drawn(name, value).decode())


@register.simple_tag
def each(name: str, values: tuple[Hashable, ...]) -> SafeString:
    return mark_safe(b"".join([_drawn(name, value) for value in values]).decode())


@register.simple_tag
def parts(values: tuple[Any, ...]) -> SafeString:
    return mark_safe(b" ".join([_drawn(value.part, value) for value in values]).decode())


@register.filter
def spans(line: Line) -> SafeString:
    drawn = (format_html('<span class="t-{}">{}</span>', s.tone, s.text) if s.tone else s.text for s in line)
    return format_html_join("", "{}", ((html,) for html in drawn))


@register.filter
def unbroken(stat_line: str) -> SafeString:
    """Keeps each number on the same line as its name."""
    return format_html_join(" · ", '<span class="unbroken">{}</span>', ((stat,) for stat in stat_line.split(" · ")))


@register.filter
def tenths(probability: float) -> str:
    return "<0.1%" if 1e-12 < probability < 0.0005 else f"{probability:.1%}"
