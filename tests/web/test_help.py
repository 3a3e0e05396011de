import subprocess
import sys
from io import BytesIO
from urllib.parse import unquote, urldefrag, urljoin

import pytest
from django.urls import reverse
from PIL import Image

from tests.support.markup import Markup
from tests.support.screens import Phone
from tests.support.server import ROOT
from tracker.paths import ASSETS, DOCS
from tracker.web import manual

pytestmark = pytest.mark.django_db


def test_every_page_is_listed_and_every_link_anchor_and_picture_resolves(client):
    urls = [f"/help/{path.stem}/" for path in DOCS.glob("*.md") if path.stem != "architecture"]
    pages = {url: Markup(client.get(url).text) for url in ("/help/", *urls)}
    anchors = {url: [element["id"] for element in page.having("id")] for url, page in pages.items()}
    for url, page in pages.items():
        links = {urljoin(url, element["href"]) for element in page.having("href") if element["tag"] == "a"}
        assert links >= set(urls), url
        assert len(set(anchors[url])) == len(anchors[url]), url
        assert "<!--" not in page.text, url
        for link in links - {"/"}:
            target, anchor = urldefrag(link)
            if not link.startswith("https://"):
                assert target in pages, f"{url} links to {link}"
                assert not anchor or unquote(anchor) in anchors[target], f"{url} links to {link}"
        for picture in page.having("src"):
            if not picture["src"].startswith("/static/"):
                assert b"".join(client.get(picture["src"]).streaming_content), f"{url} shows {picture['src']}"


def test_links_lead_inside_the_app_or_are_left_as_words():
    source = "[a](data.md#exporting) [b](#here) [c](https://x.example) [d](architecture.md) [e](../manage.py)"
    assert manual.render(source).html == (
        '<p><a href="/help/data/#exporting">a</a> <a href="#here">b</a> <a href="https://x.example">c</a> d e</p>\n'
    )


def test_anchors_are_githubs():
    page = manual.render("# Top\n## A club's `serve`, again\n### Dice\n## Dice")
    assert page.sections == (("a-clubs-serve-again", "A club's serve, again"), ("dice-1", "Dice"))


def test_html_is_shown_as_text_and_only_local_pictures_are_fetched(client):
    page = Markup(manual.render("<b>x</b> ![Far](https://x.example/a.png) ![Near](images/gm.png)").html)
    assert (page.text, [element["tag"] for element in page.elements]) == ("<b>x</b> Far", ["p", "img"])
    picture = client.get(page.elements[1]["src"])
    assert picture["Content-Type"] == "image/png"
    assert b"".join(picture.streaming_content) == (DOCS / "images" / "gm.png").read_bytes()


@pytest.mark.parametrize("url", ["/help/architecture/", "/help/nothing/", "/help/?picture=images/../manual.md"])
def test_nothing_else_is_served(client, url):
    assert client.get(url).status_code == 404


def test_a_phone_is_offered_the_way_back_to_its_seat(beyond, client):
    assert "Back to Drift" in Phone(beyond).client.get("/help/").text
    assert "Drift" not in client.get("/help/").text.partition("<main")[0]


def test_the_start_does_not_import_markdown():
    script = "import django, sys; django.setup(); import tracker.web.urls; sys.exit('markdown_it' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, timeout=120).returncode == 0


def test_both_kinds_of_page_name_the_manifest_and_its_icons_are_as_stated(gm, beyond):
    def size(url):
        picture = Image.open(BytesIO((ASSETS / url.lstrip("/")).read_bytes()))
        return f"{picture.width}x{picture.height}"

    for url in ("/", reverse("join", args=[beyond.player_token])):
        linked = {element["rel"]: element["href"] for element in Markup(gm.get(url).text).having("rel")}
        assert size(linked["apple-touch-icon"]) == "180x180"
        icons = gm.get(linked["manifest"]).json()["icons"]
        assert [(icon["sizes"], size(icon["src"])) for icon in icons] == [("192x192",) * 2, ("512x512",) * 2]


def test_the_manifest_is_the_same_for_all_and_keeps_a_phone_in_its_browser(gm, beyond, client):
    (text,) = {each.get(reverse("manifest")).text for each in (gm, Phone(beyond).client, client)}
    assert '"display": "browser"' in text
    assert "start_url" not in text
