"""A note's Markdown as one audience may read it: no HTML, no outside picture, and no link to what they may not know."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from django.urls import reverse
from django.utils.html import strip_tags
from markupsafe import Markup

from tracker.controls.sheets import StatBlock
from tracker.engine.formulas import formulas_in
from tracker.models import Campaign, Note, Seat
from tracker.models.records import searchable
from tracker.queries.reports import escaped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# [[Name]], or [[Name|other words]].
LINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,80}?)(?:\\?\|(.{0,500}?))?\]\]", re.DOTALL)
MOST_LINKS = 100
_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_INSIDE = re.compile(r"/[a-z]")
_PLAIN_LINK = r"(?<!!)\[[^\[\]\\`<]*\]\((?:https?://|mailto:)[^\s()<>\[]*\)"


@dataclass(frozen=True)
class Reader:
    """The GM, one seat or, with neither, a screen that anyone can watch."""

    campaign: Campaign
    seat: Seat | None = None
    is_gm: bool = False

    def html(self, text: str) -> Markup:
        names = list(dict.fromkeys(map(_name_in, LINK.finditer(text))))[:MOST_LINKS]
        return _rendered(text, tuple(self._addresses(names).items()) if names else (), self._pictures, self.is_gm)

    @property
    def _pictures(self) -> str:
        if not (self.is_gm or self.seat):
            return "note-picture/UID/"
        return reverse("note-picture" if self.is_gm else "seat-note-picture", args=[self.campaign.pk, "UID"])

    def _addresses(self, names: list[str]) -> dict[str, str]:
        """Of two with one name, a character comes before a fight, and the newer before the older."""
        pk = self.campaign.pk
        characters = self.campaign.characters.filter(search_name__in=names).order_by("-archived", "pk")
        fights = self.campaign.encounters.filter(search_name__in=names).order_by("-archived", "pk")
        if self.is_gm:
            found = {f.search_name: reverse("report" if f.phase == "ended" else "fight", args=[f.pk]) for f in fights}
            return found | {c.search_name: reverse("character", args=[c.pk]) for c in characters}
        if self.seat is None:
            return {}
        ended = fights.filter(archived=False, summary__isnull=False).values_list("search_name", "summary__slug")
        own = characters.filter(pk__in=self.seat.character_ids)
        found = {name: reverse("seat-recap", args=[pk, slug]) for name, slug in ended}
        return found | {c.search_name: f"{reverse('seat-record', args=[pk])}#sheets" for c in own}


@cache
def _parser() -> "MarkdownIt":
    # Imported here, so that the server starts no slower.
    from markdown_it import MarkdownIt

    # Each line break counts, and neither an indent nor “[1]: …” is markup, so plain text reads as it was typed.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    return parser.disable(["code", "reference"])


def _name_in(link: re.Match[str]) -> str:
    return searchable(link[2].strip())


def _words_in(link: re.Match[str]) -> str:
    """The name behind them may be a secret."""
    return link[2] if link[3] is None else link[3]


@lru_cache(maxsize=256)
def _rendered(text: str, addresses: tuple[tuple[str, str], ...], pictures: str, is_gm: bool) -> Markup:
    parser, tokens = _parser(), _parsed(text, dict(addresses), pictures, is_gm=is_gm)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _parsed(text: str, known: dict[str, str], pictures: str, *, is_gm: bool) -> list["Token"]:
    named: dict[str, str] = {}

    def as_a_link(found: re.Match[str]) -> str:
        """Before parsing, since a table would part the name from its words, and show it."""
        target = f"named:{len(named)}"
        named[target] = known.get(_name_in(found), "")
        return f"{'&#33;' * bool(found[1])}[{escaped(_words_in(found))}]({target})"

    tokens = _parser().parse(LINK.sub(as_a_link, text))
    for token in tokens:
        if token.type.startswith("heading_"):
            # Below the page's heading and the note's title.
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        inline = token.children or []
        _point_links(inline, named, is_gm=is_gm)
        for each in inline:
            if each.type == "image":
                _point_picture(each, pictures)
    return tokens


def _point_links(tokens: list["Token"], named: dict[str, str], *, is_gm: bool) -> None:
    """Any other link is left as its words. The address of a GM's page would count the records."""
    opened: list[Token] = []
    for token in tokens:
        if token.type == "link_close":
            token.hidden = opened.pop().hidden
        elif token.type == "link_open":
            opened.append(token)
            href = str(token.attrs["href"])
            token.attrSet("href", named.get(href, href))
            token.hidden = not (named.get(href) or _OUTSIDE.match(href) or (is_gm and _INSIDE.match(href)))
            token.attrSet("rel", "noopener noreferrer")


def _point_picture(token: "Token", pictures: str) -> None:
    """One from anywhere else is left as its description."""
    if pictures and (found := Note.PICTURE.fullmatch(str(token.attrs["src"]))):
        token.attrSet("src", pictures.replace("UID", found[1]))
    else:
        token.type, token.content = "text", "".join(child.content for child in token.children or ())


def stat_block(block: StatBlock, button: Callable[[str], str]) -> Markup:
    """`button` draws one of its formulas."""
    parser = _parser()
    tokens = _parsed(block.text, {}, "", is_gm=False)
    for token in (each for inline in tokens for each in inline.children or () if each.type in ("text", "code_inline")):
        text, drawn, at = token.content, [], 0
        for found in formulas_in(text, block.stats) if block.roller else ():
            drawn += [html.escape(text[at : found.start()]), button(found[0])]
            at = found.end()
        if drawn:
            token.type, token.content = "html_inline", "".join(drawn) + html.escape(text[at:])
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def plain_text(text: str) -> str:
    """What a reader sees of it, on one line."""
    return " ".join(html.unescape(strip_tags(_rendered(text, (), "UID", False))).split())


def for_export(text: str) -> str:
    """As a quotation that is safe in any other Markdown viewer. Pictures stay in the campaign."""
    text = re.sub(r"!\[([^\[\]]*)\]\([^()]*\)", r"(\1)", LINK.sub(lambda found: found[1] + _words_in(found), text))
    text = re.sub(r"(?<!!)\[([^\[\]]*)\]\(/[^()]*\)", r"\1", text)
    # Entities, since a backslash of the writer's own could undo one of ours.
    text = re.sub(f"({_PLAIN_LINK})|[<[]", lambda found: found[1] or f"&#{ord(found[0])};", text)
    return "\n".join(f"> {line}  " if line.strip() else ">" for line in text.splitlines())
