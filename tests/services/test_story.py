"""“Previously”, the search, the whole record, and all of the evening in an archive."""

import zipfile
from datetime import UTC, date, datetime, timedelta
from io import BytesIO

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.support.evening import gear_of, read, roll_check, seated, send, with_picture, write_note
from tests.support.forms import OpenForm
from tests.support.records import submit
from tests.support.screens import prepare
from tracker.models import Campaign
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.services import archives, gear, handouts, verify


@pytest.fixture
def clock(monkeypatch, settings):
    settings.LOCAL_ZONE = UTC
    now = [datetime.now(UTC).replace(hour=20)]

    def tick():
        now[0] += timedelta(microseconds=1)
        return now[0]

    # Fields hold the function itself as their default.
    monkeypatch.setattr(timezone, "datetime", type("Clock", (datetime,), {"now": staticmethod(lambda tz=None: tick())}))
    return lambda **later: now.__setitem__(0, now[0] + timedelta(**later))


@pytest.fixture
def played(gm, beyond, juno, tonight, clock):
    phone = seated(juno)
    tonight.ask(juno, what="pick K’tar’s lock")
    roll_check(phone, juno, "66")
    handouts.show_to_all(with_picture(beyond, title="The ledger", text="Forty crates"))
    handouts.show_to(write_note(beyond, "A whisper", "Trust nobody"), [phone.seat])
    write_note(beyond, "Plans", "The mole is Voss")
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b"), name="Hold 4").start()
    fight.do(SetWound(who=fight["Juno"].id, wound=2))
    OpenForm.at(gm, reverse("fight-end", args=[fight.pk])).send(outcome="1. We <b>ran</b>", award=5, counter="XP")
    return phone


def test_previously_gives_the_last_day_of_play_and_not_this_one(gm, beyond, juno, tonight, played, clock):
    clock(days=2)
    write_note(beyond, "Written up", "A close thing", shared=True)
    clock(days=5)
    tonight.ask(juno, what="haggle")
    roll_check(tonight, juno, "11")
    for text in (read(gm, "previously", beyond.pk), read(played.client, "seat-previously", beyond.pk)):
        for words in (
            "Forty crates",
            "1. We <b>ran</b>",
            "Juno is Wounded.",
            "Juno gets 5 XP.",
            "lock (Mind) · Success",
            "A close thing",
        ):
            assert words in text
        assert not any(words in text for words in ("haggle", "Voss", "Trust nobody"))
    gm.post(reverse("previously", args=[beyond.pk]))
    assert "Juno is Wounded." in played.page.text


def test_before_any_earlier_play_previously_gives_the_last_shared_notes(gm, beyond, played):
    write_note(beyond, "Last time", "We docked", shared=True, date=date(2020, 1, 1))
    assert "We docked" in read(gm, "previously", beyond.pk)


def test_play_past_midnight_stays_with_its_evening(gm, beyond, juno, played, clock):
    began = beyond.today()
    for hours in (3, 3):
        clock(hours=hours)
        send(played, "roll", quick="d6")
    assert beyond.today() != began == prepare(gm, beyond, ("Juno", "a")).start().encounter.played_on
    clock(hours=9)
    assert beyond.day_of_play() == beyond.today()


@pytest.mark.parametrize(
    ("words", "for_gm", "for_her"),
    [
        ("K'TAR's", True, True),
        ("crates forty", True, True),
        ("ran", True, True),
        ("xp", True, True),
        ("whisper", True, True),
        ("voss", True, False),
        ("sniper", True, False),
    ],
)
def test_one_search_finds_what_each_may_know(gm, beyond, played, words, for_gm, for_her):
    pages = read(gm, "search", beyond.pk, q=words), read(played.client, "seat-search", beyond.pk, q=words)
    assert ["Nothing has all" not in page for page in pages] == [for_gm, for_her]


def test_the_whole_record_downloads_as_markdown(gm, beyond, played):
    gms, hers = (
        client.get(reverse(route, args=[beyond.pk])).text
        for client, route in ((gm, "whole-record"), (played.client, "seat-whole-record"))
    )
    day = beyond.today()
    for words in (
        f"## {day.day} {day:%B %Y}",
        "### The ledger\n\n> Forty crates",
        "### Hold 4",
        "We &lt;b&gt;ran",
        "- 5 XP",
        "Mind 2",
        "Careers: Medic 1",
        "Trust nobody",
    ):
        assert all(words in text for text in (gms, hers)), words
    assert ("Voss" in gms, "Voss" in hers) == (True, False)


def exported(campaign):
    archives.export_campaign(Campaign.objects.get(pk=campaign.pk), file := BytesIO())
    with zipfile.ZipFile(file) as archive:
        return file, {name: archive.read(name) for name in archive.namelist()}


def test_all_of_it_comes_through_an_archive(gm, user, beyond, juno, tonight, played):
    submit(gm, "campaign-edit", beyond.pk, sheet_changes="approve", house_rules="No guns")
    submit(played.client, "seat-character", beyond.pk, juno.pk, melee=1, player_notes="Mine")
    gear.add(beyond, None, "party", "Rope", 1)
    tonight.ask()
    file, files = exported(beyond)
    assert all(files[f"{name}.jsonl"] for name in ("log", "checks", "showings", "changes"))
    Campaign.objects.update(name="The original")
    copy = archives.import_campaign(file, user)
    assert exported(copy)[1] == files
    assert (gear_of(copy), copy.house_rules, copy.characters.get(name="Juno").player_notes) == (
        "Rope",
        "No guns",
        "Mine",
    )


@pytest.mark.parametrize(
    ("rows", "damage", "where"),
    [
        ("log", {"events": b"x"}, "the log of"),
        ("checks", {"ask": {}}, "a check"),
        ("characters", {"gear": {"schema": 1}}, "list of gear"),
    ],
)
def test_verify_finds_damage_in_it(beyond, played, rows, damage, where):
    assert list(verify.problems()) == []
    getattr(beyond, rows).update(**damage)
    assert where in next(verify.problems())
