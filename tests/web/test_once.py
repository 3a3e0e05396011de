"""Second posts and stale forms, at their edges. `test_every_form.py` walks the routes."""

import copy
import os

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import reverse

from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.records import recorded_wound, submit
from tests.support.screens import Phone, make_character, prepare
from tracker.models import Campaign, Character, User
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.services import accounts, campaigns
from tracker.web import once
from tracker.web.forms.records import NotesField

PASSWORD = "a long enough phrase"


def form(client, route, *args, **options):
    return OpenForm.at(client, reverse(route, args=args), **options)


def answer(asked, field, number):
    return {
        f"keep.{field}": [e["value"] for e in Markup(asked.text).having("name") if e["name"] == f"keep.{field}"][number]
    }


@pytest.mark.parametrize("got_cookies", [False, True], ids=["first answer dropped", "its cookies kept"])
def test_making_the_account_twice_ends_signed_in(db, hosted, got_cookies):
    browser = Client(enforce_csrf_checks=True)
    making = OpenForm.at(browser, accounts.invite().removeprefix("https://club.example"))
    making.values |= {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    cookies = copy.deepcopy(browser.cookies)
    making.send()
    browser.cookies = browser.cookies if got_cookies else cookies
    assert making.send().url == "/"
    assert form(browser, "campaign-new").send(name="Hers").status_code == 302
    assert User.objects.get().campaigns.count() == 1
    # The same words from another browser sign nobody in.
    assert Client(enforce_csrf_checks=True).post(making.url, making.values).status_code == 403


def test_a_post_that_arrives_while_the_first_is_running_is_led_to_its_answer(gm, monkeypatch):
    new, create, meanwhile = form(gm, "campaign-new"), campaigns.create_campaign, []

    def slowly(*args, **options):
        monkeypatch.setattr(campaigns, "create_campaign", create)
        meanwhile.append(new.send(name="Drift"))
        assert "Still working" in meanwhile[0].text
        meanwhile.append(new.url + meanwhile[0]["Refresh"].partition("url=")[2])
        assert gm.get(meanwhile[1]).status_code == 202
        return create(*args, **options)

    monkeypatch.setattr(campaigns, "create_campaign", slowly)
    monkeypatch.setattr("tracker.web.once.WAIT_SECONDS", 0)
    assert new.send(name="Drift").url == gm.get(meanwhile[1]).url
    assert Campaign.objects.count() == 1
    assert Client().get(meanwhile[1]).status_code == 409


def test_a_refused_or_failed_post_can_be_sent_again(gm, monkeypatch):
    def full(*args, **options):
        raise OperationalError("database or disk is full")

    new = form(gm, "campaign-new")
    assert "required" in new.refused(name="").words
    with monkeypatch.context() as patched:
        patched.setattr(campaigns, "create_campaign", full)
        assert new.send(name="Drift").status_code == 503
    assert new.send(name="Drift").url == new.send(name="Drift").url


def test_old_answers_are_forgotten(gm, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(once, "POSTS_A_SWEEP", 3)
    settings.DATA_DIR = tmp_path
    form(gm, "campaign-new").send()
    old = set((tmp_path / "answers").iterdir())
    for file in old:
        os.utime(file, (0, 0))
    for _ in range(3):
        form(gm, "campaign-new").send()
    assert old.isdisjoint((tmp_path / "answers").iterdir())


def test_a_dialog_that_is_changed_and_sent_again_is_not_dropped(gm, beyond):
    screen = prepare(gm, beyond, ("Raider", "b"))
    editing = form(gm, "combatant-edit", screen.pk, screen["Raider"].id)
    editing.send(alias="Shape")
    editing.send(alias="Shape", note="Lies")
    assert screen["Raider"].note == "Lies"


def test_a_clash_shows_both_values_and_keeping_mine_overrules_no_later_change(gm, beyond):
    vesna = make_character(beyond, "Vesna")
    stale = form(gm, "character-edit", vesna.pk)
    form(gm, "character-edit", vesna.pk).send(notes="Owes <b>Bo</b>", wound="down")
    asked = stale.refused(notes="Has a twin", wound="stunned", melee="3")
    assert "Wound Track Mine, as in the form below Stunned The one saved meanwhile Down" in asked.words
    assert "Has a twin The one saved meanwhile Owes <b>Bo</b>" in asked.words
    form(gm, "character-edit", vesna.pk).send(notes="Paid up")
    asked = asked.refused(**answer(asked, "notes", 0), **answer(asked, "wound", 0))
    assert "meanwhile Paid up" in asked.words
    asked.send(**answer(asked, "notes", 1))
    vesna.refresh_from_db()
    assert (vesna.notes, vesna.sheet["data"]["melee"], recorded_wound(beyond)) == ("Paid up", 3, Wound.STUNNED)


def test_ticked_boxes_merge_one_by_one(gm, beyond):
    vesna = make_character(beyond, "Vesna", weapons=["Scattergun", "Gauss carbine"])
    first, second = (form(gm, "character-edit", vesna.pk) for _ in range(2))
    first.send(weapons=["Gauss carbine", "Snub pistol"])
    second.send(weapons=["Scattergun", "Marksman rifle"])
    assert [weapon.name for weapon in vesna.weapons.all()] == ["Marksman rifle", "Snub pistol"]


def test_a_stale_dialog_keeps_a_weapon_that_was_picked_up_and_a_character_that_was_given(gm, beyond):
    vesna, bo, cy = (make_character(beyond, name) for name in ("Vesna", "Bo", "Cy"))
    screen, phone = prepare(gm, beyond, ("Vesna", "a")), Phone(beyond, character=vesna.pk)
    editing, seats = form(gm, "combatant-edit", screen.pk, screen["Vesna"].id), form(gm, "seats", beyond.pk)
    submit(gm, "pick-up", screen.pk, screen["Vesna"].id, weapon="Scattergun")
    form(gm, "seats", beyond.pk).send(characters=[vesna.pk, bo.pk])
    editing.send(note="Lies")
    seats.send(characters=[vesna.pk, cy.pk])
    assert [weapon.name for weapon in screen["Vesna"].weapons] == ["Scattergun"]
    assert set(phone.seat.characters.all()) == {vesna, bo, cy}


def test_stale_settings_keep_a_new_attribute_and_tell_of_one_that_is_gone(gm, beyond):
    stale = form(gm, "campaign-edit", beyond.pk)
    form(gm, "campaign-edit", beyond.pk).send(new_attribute_0="Luck", attribute_presence="")
    asked = stale.refused(attribute_presence="Charm", new_attribute_0="Grit")
    assert "“Charm” in a field that has since been removed" in asked.words
    asked.send()
    beyond.refresh_from_db()
    assert [each.name for each in beyond.read_settings().attributes] == ["Body", "Reflex", "Mind", "Luck", "Grit"]


def test_a_stale_page_neither_deletes_a_changed_note_nor_heals_a_later_wound(gm, beyond):
    note, vesna = beyond.journal.create(), make_character(beyond, "Vesna")
    submit(gm, "character-edit", vesna.pk, wound="stunned")
    deleting, resting = form(gm, "note-edit", beyond.pk, note.pk, having="delete"), form(gm, "character", vesna.pk)
    submit(gm, "note-edit", beyond.pk, note.pk, text="A long night’s work")
    submit(gm, "character-edit", vesna.pk, wound="down")
    assert "so it is not deleted" in gm.get(deleting.send(delete=1).url).text
    asked = resting.refused()
    assert "changed to Down" in asked.words
    asked.send()
    form(gm, "note-edit", beyond.pk, note.pk, having="delete").send(delete=1)
    assert (beyond.journal.count(), recorded_wound(beyond)) == (0, Wound.HEALTHY)


def test_a_save_that_lands_between_reading_and_writing_is_not_erased(gm, beyond, monkeypatch):
    vesna = make_character(beyond, "Vesna")
    editing, clean = form(gm, "character-edit", vesna.pk), NotesField.clean
    with monkeypatch.context() as patched:
        patched.setattr(NotesField, "clean", lambda *args: Character.objects.update(notes="Newer") and clean(*args))
        asked = editing.refused(melee="3")
    asked.send()
    vesna.refresh_from_db()
    assert (vesna.notes, vesna.sheet["data"]["melee"]) == ("Newer", 3)
