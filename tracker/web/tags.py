"""Template tags, built in to every template."""

from collections.abc import Hashable, Sequence

from django import template
from django.forms import BaseForm
from django.middleware.csrf import get_token
from django.urls import reverse
from markupsafe import Markup

from tracker.engine.nouns import Nouns
from tracker.engine.story import Line
from tracker.models.records import new_id
from tracker.queries import record_faces
from tracker.queries.club import RoundClock
from tracker.queries.faces import Token
from tracker.rulesets.base.game import Game
from tracker.web import macros, navigation
from tracker.web.forms.merging import clashes_of, version_of

register = template.Library()
register.filter(record_faces.emblem)
register.filter(record_faces.sample_cast)
register.filter(navigation.gm_links)
register.filter(navigation.seat_links)


@register.simple_tag
def part(name: str, value: Hashable) -> str:
    """One of the live screens' parts, on a page of the record."""
    return macros.part(name, value)


@register.simple_tag
def parts(values: tuple[Hashable, ...]) -> str:
    return macros.parts(values)


@register.simple_tag(takes_context=True)
def news(context: template.RequestContext, route: str, campaign_id: int) -> str:
    """The place for this person's notices, and the script that brings them."""
    stream = reverse(route, args=[campaign_id])
    return Markup(macros.draw("parts/notices", "listening", stream, get_token(context.request)))


@register.simple_tag
def live_scripts(entry: str) -> str:
    return Markup(macros.draw("parts/page", "scripts", entry))


@register.simple_tag(takes_context=True)
def acting(context: template.RequestContext) -> str:
    """The attributes of a body that can act."""
    return Markup(macros.draw("parts/page", "acting", get_token(context.request)))


@register.simple_tag(takes_context=True)
def club_url(context: template.Context, route: str, *arguments: object) -> str:
    """A club's page has one route for the organiser and one for a phone."""
    seat_at = context.get("seat_at")
    return reverse(f"seat-{route}" if seat_at else route, args=[seat_at or context["campaign"].pk, *arguments])


@register.simple_tag
def round_clock(clock: RoundClock | None) -> str:
    return Markup(macros.draw("parts/club", "round_clock", clock))


@register.simple_tag
def htmx_config() -> str:
    return macros.HTMX_CONFIG


@register.inclusion_tag("parts/once.html")
def once(forms: Sequence[BaseForm] | BaseForm = ()) -> dict[str, object]:
    """Goes in every form that writes. Give it the forms that edit what is stored, and a stale page erases nothing."""
    forms = [forms] if isinstance(forms, BaseForm) else forms
    had_files = any(form.files for form in forms)
    return {"id": new_id(), "version": version_of(forms), "clashes": clashes_of(forms), "had_files": had_files}


@register.filter
def has_faults(forms: Sequence[BaseForm]) -> bool:
    """A clash has a heading of its own."""
    return any(form.errors for form in forms) and not clashes_of(forms)


@register.filter
def spans(line: Line) -> str:
    return macros.spans(line)


@register.filter
def unbroken(stat_line: str) -> str:
    return macros.unbroken(stat_line)


@register.filter
def tenths(probability: float) -> str:
    return "<0.1%" if 1e-12 < probability < 0.0005 else f"{probability:.1%}"


@register.simple_tag
def icon(name: str) -> str:
    return macros.icon(name)


@register.simple_tag(takes_context=True)
def theme(context: template.Context) -> str:
    """An error page can be drawn with no request."""
    return macros.theme_of(context["request"]) if "request" in context else ""


@register.simple_tag
def face(token: Token | None) -> str:
    """For where a name stands beside it, so a screen reader skips it."""
    return (
        Markup('<span class="face" aria-hidden="true">{}</span>').format(macros.part("token", token)) if token else ""
    )


@register.simple_tag(takes_context=True)
def game_nouns(context: template.Context) -> Nouns:
    """Those of the page's `campaign` or `game`. A page with neither gets the plain ones."""
    game = getattr(context.get("campaign"), "game", context.get("game"))
    return game.nouns if isinstance(game, Game) else Nouns()


@register.filter
def in_nouns(noun: str, nouns: Nouns) -> str:
    return nouns.own(noun)
