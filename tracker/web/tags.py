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


@register.simple_tag
@lru_cache(maxsize=4096)
def part(name: str, value: Hashable) -> SafeString:
    """Draws play/parts/<name>.html from that one value. Most of a board is unchanged by a step, so it is cached."""
    return mark_safe(render_to_string(f"play/parts/{name}.html", {name: value}).strip())


@register.simple_tag
def parts(values: tuple[Any, ...]) -> SafeString:
    return format_html_join(" ", "{}", ((part(value.part, value),) for value in values))


@register.filter
def spans(line: Line) -> SafeString:
    drawn = (format_html('<span class="t-{}">{}</span>', s.tone, s.text) if s.tone else s.text for s in line)
    return format_html_join("", "{}", ((html,) for html in drawn))


@register.filter
def tenths(probability: float) -> str:
    return "<0.1%" if 1e-12 < probability < 0.0005 else f"{probability:.1%}"
