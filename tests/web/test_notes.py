"""Notes as Markdown, and showing them."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.support.evening import Tonight, read, seated, with_picture, write_note
from tests.support.markup import Markup
from tests.support.records import picture, submit
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import End
from tracker.models import Campaign, Note
from tracker.queries.notes import Reader, for_export

PIECES = [
    *"[]()!<>\\`*\n :|#&\"",
    "javascript:alert(1)", "JAVA&#83;CRIPT:x", "data:text/html,x", "//evil.example", "/\\evil.example", "https://evil.example/a.png",
    "<script>", "<img src=x onerror=y>", "[a](", "![a](", "[a]: ", "[a]", "```",
]  # fmt: skip


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_text_becomes_html_a_script_link_or_an_outside_picture_here_or_in_a_download(text):
    another_viewer = MarkdownIt("commonmark")
    another_viewer.validateLink = lambda url: True
    for html in (
        Reader(Campaign(pk=1), is_gm=True).html(text.replace("[[", "[")),
        another_viewer.render(for_export(text)),
    ):
        for element in Markup(str(html)).elements:
            assert element["tag"] not in ("script", "img")
            assert element.get("href", "https://").startswith("https://")


def test_a_plain_note_reads_as_it_was_typed():
    html = Reader(Campaign(pk=1)).html("One <b>\nTwo\n\n    Indented\n[1]: the ledger")
    assert html == "<p>One &lt;b&gt;<br />\nTwo</p>\n<p>Indented<br />\n[1]: the ledger</p>\n"


def test_a_link_leads_only_to_what_its_reader_may_open(gm, beyond):
    juno, mole = make_character(beyond, "Junó"), make_character(beyond, "Voss", "named")
    ended, planned = (prepare(gm, beyond, ("Junó", "a"), ("Raider", "b"), name=name) for name in ("Hold 4", "Ambush"))
    ended.start().do(End())
    text = "[[juno]] [[Voss|a stranger]] [[Hold 4]] [[Ambush]] [[Nobody]] [page](/characters/7/)"
    gms, hers = (Markup(each.html(text)) for each in (Reader(beyond, is_gm=True), Reader(beyond, seated(juno).seat)))
    assert gms.text == hers.text == "juno a stranger Hold 4 Ambush Nobody page"
    routes = (
        ("character", juno.pk),
        ("character", mole.pk),
        ("report", ended.pk),
        ("fight", planned.pk),
        ("character", 7),
    )
    assert [each["href"] for each in gms.having("href")] == [reverse(route, args=[pk]) for route, pk in routes]
    assert [each["href"].startswith(f"/play/{beyond.pk}/record/") for each in hers.having("href")] == [True, True]


def test_showing_puts_it_on_every_screen_and_leaves_it_in_the_journal(gm, beyond):
    submit(
        gm,
        "note-new",
        beyond.pk,
        title="The map",
        text="Go *east*",
        date="2020-01-01",
        picture=SimpleUploadedFile("mole.png", picture()),
    )
    note, phone, tonight = beyond.journal.get(), seated(make_character(beyond, "Juno")), Tonight(gm, beyond)
    address = reverse("table-note-picture", args=[beyond.display_token, *Note.PICTURE.findall(note.text)])
    assert Client().get(address).status_code == 404
    for _ in range(2):
        gm.post(reverse("note", args=[beyond.pk, note.pk]), {"do": "all"})
    assert Client().get(address).status_code == 200
    assert (beyond.log.count(), beyond.journal.get().date, "mole" in note.text) == (1, beyond.today(), False)
    phone.tap("Put away")
    assert ["Go east" in text for text in (phone.page.text, read(Client(), "table", beyond.display_token))] == [
        False,
        True,
    ]
    tonight.tap("Take it down")
    assert "Go east" not in read(Client(), "table", beyond.display_token)
    assert "Go east" in read(phone.client, "seat-record", beyond.pk)


def test_a_private_handout_follows_its_character_and_can_be_taken_back(gm, beyond):
    juno, note = make_character(beyond, "Juno"), write_note(beyond, text="You are the mole")
    hers, watcher, url = seated(juno), Phone(beyond), reverse("note", args=[beyond.pk, note.pk])
    gm.post(url, {"do": "chosen", "seat": hers.seat.pk})
    assert ["the mole" in each.page.text for each in (hers, watcher)] == [True, False]
    hers.tap("Put away")
    assert "the mole" not in hers.page.text
    new_phone = seated(juno)
    assert "the mole" not in read(new_phone.client, "seat-record", beyond.pk)
    Tonight(gm, beyond).tap("Hand it over")
    assert "the mole" in read(new_phone.client, "seat-record", beyond.pk)
    gm.post(url, {"do": "take-back"})
    assert "the mole" not in read(new_phone.client, "seat-record", beyond.pk)


@pytest.mark.parametrize("change", [{"shared": []}, {"delete": "1"}])
def test_unsharing_or_deleting_a_note_takes_it_off_the_screens(gm, beyond, change):
    note, phone = with_picture(beyond, text="Go east"), Phone(beyond)
    gm.post(reverse("note", args=[beyond.pk, note.pk]), {"do": "all"})
    assert "Go east" in phone.page.text
    submit(gm, "note-edit", beyond.pk, note.pk, text=note.text, **change)
    assert "Go east" not in phone.page.text
    assert "Handout:" not in phone.page.text
    assert beyond.pictures.count() == ("delete" not in change)


def test_house_rules_join_the_rules_page(gm, beyond):
    submit(gm, "campaign-edit", beyond.pk, house_rules="A **double six** always hits.")
    assert "House rules A double six always hits." in read(Phone(beyond).client, "rules", beyond.pk)


@pytest.mark.parametrize(
    "text", ["| a | b |\n|-|-|\n| [[Voss|him]] | Dock |", "Run![[Voss\\|a [tall]\nman]]", "[[Voss|]]", "`[[Voss|him]]`"]
)
def test_the_name_behind_a_links_words_is_never_shown(beyond, text):
    assert "Voss" not in Reader(beyond).html(text) + for_export(text)


def test_a_handouts_old_title_goes_from_the_log(gm, beyond):
    note, phone = write_note(beyond, "Voss did it"), Phone(beyond)
    gm.post(reverse("note", args=[beyond.pk, note.pk]), {"do": "all"})
    submit(gm, "note-edit", beyond.pk, note.pk, title="A letter")
    assert ("Voss" in phone.page.text, "Handout: A letter" in phone.page.text) == (False, True)
