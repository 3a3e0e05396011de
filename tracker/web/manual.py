"""The users' pages of docs/, as HTML whose links lead to each other inside the app."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from django.urls import reverse

from tracker.paths import DOCS

if TYPE_CHECKING:
    from markdown_it.token import Token

FOR_DEVELOPERS = ("architecture",)
CONTENTS = {
    "Learn": ("manual", "install", "first-beyond", "first-flashpoint", "first-own-game", "concepts"),
    "Look up": (
        *("fights", "maps", "players", "secrets", "screens", "evening", "matches", "club", "own-game"),
        *("analysis", "record", "data", "backups"),
    ),
    "Rules": ("beyond", "flashpoint", "custom"),
    "For hosts": ("running", "files", "hosting", "performance"),
}


@dataclass(frozen=True)
class Page:
    html: str
    # The anchor and the words of each second-level heading.
    sections: tuple[tuple[str, str], ...]


@cache
def titles() -> dict[str, str]:
    """By each page's name, in the order of the list."""
    names = (name for part in CONTENTS.values() for name in part)
    return {name: _source(name).partition("\n")[0].removeprefix("# ") for name in names}


def pictures() -> dict[str, Path]:
    """By the path that a page gives for each."""
    return {path.relative_to(DOCS).as_posix(): path for path in DOCS.glob("images/**/*") if path.is_file()}


@cache
def page(name: str) -> Page:
    return render(_source(name))


def _source(name: str) -> str:
    # With HTML off, a comment would be shown as text.
    return re.sub(r"(?m)^<!--.*-->$", "", (DOCS / f"{name}.md").read_text(encoding="utf-8")).strip()


def render(source: str) -> Page:
    # Imported here, so that the server starts no slower.
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(source)
    sections = _anchor_headings(tokens)
    for token in tokens:
        _point_links(token.children or [])
        _point_pictures(token.children or [])
    html: str = markdown.renderer.render(tokens, markdown.options, {})
    # A wide table scrolls by itself, and by the keyboard too.
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>').replace("</table>", "</table></div>")
    return Page(html, sections)


def _anchor_headings(tokens: list["Token"]) -> tuple[tuple[str, str], ...]:
    """The anchors are GitHub's, so that one link works in both places."""
    sections, seen = [], Counter[str]()
    for heading, inline in pairwise(tokens):
        if heading.type != "heading_open":
            continue
        words = "".join(child.content for child in inline.children or [])
        slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1
        heading.attrSet("id", anchor)
        if heading.tag == "h2":
            sections.append((anchor, words))
    return tuple(sections)


def _point_links(tokens: list["Token"]) -> None:
    """A link to a file that is not served, such as source code, is left as its words."""
    ends = [token for token in tokens if token.type in ("link_open", "link_close")]
    for opening, closing in zip(ends[::2], ends[1::2], strict=True):
        href = str(opening.attrs["href"])
        to_page = re.fullmatch(r"([-a-zA-Z0-9_]+)\.md(#.*)?", href)
        if to_page and to_page[1] not in FOR_DEVELOPERS:
            opening.attrSet("href", reverse("help-page", args=[to_page[1]]) + (to_page[2] or ""))
        elif not href.startswith(("#", "https://", "http://")):
            opening.hidden = closing.hidden = True


def _point_pictures(tokens: list["Token"]) -> None:
    """A picture from anywhere else is left as its description."""
    for token in tokens:
        if token.type != "image":
            continue
        path = unquote(str(token.attrs["src"]))
        if path.startswith("images/"):
            token.attrSet("src", reverse("help", query={"picture": path}))
        else:
            token.type = "text"
