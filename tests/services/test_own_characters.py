import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from tests.support.evening import carried_by, read, seated
from tests.support.forms import OpenForm
from tests.support.records import picture, submit
from tests.support.screens import Phone, make_character, prepare
from tracker.engine import limits
from tracker.models import Campaign
from tracker.models.sheets import SheetValues
from tracker.services import imports


def making(campaign, client=None):
    return OpenForm.at(client or Client(), reverse("make-character", args=[campaign.player_token]))


def editing(phone, character):
    return OpenForm.at(phone.client, reverse("seat-character", args=[character.campaign_id, character.pk]))


def sheet(character):
    character.refresh_from_db()
    return SheetValues.of(character).sheet


def portrait():
    return {"face-upload": SimpleUploadedFile("me.png", picture())}


def test_a_player_makes_a_character_with_a_portrait_and_plays_it(beyond):
    client = Client()
    onward = client.post(reverse("join", args=[beyond.player_token]), {"make": "1", "name": "Sam"}).url
    values = making(beyond, client).values | {"name": "Bo", "weapons": ["Snub pistol"], "player_notes": "I am the mole"}
    assert (
        client.post(onward, values | portrait() | {"kind": "template", "mook": "on", "notes": "x"}).status_code == 302
    )
    made, seat = beyond.characters.get(name="Bo"), beyond.seats.get()
    assert (made.kind, made.notes, sheet(made).mook, carried_by(made)) == ("player", "", False, ["Snub pistol"])
    assert (seat.name, seat.character_ids, made.player_notes) == ("Sam", {made.pk}, "I am the mole")
    assert client.get(reverse("seat-face", args=[beyond.pk, made.portrait])).status_code == 200


def test_each_ones_notes_stay_their_own(gm, beyond, juno):
    submit(gm, "character-edit", juno.pk, notes="She is the mole")
    phone = seated(juno)
    assert "mole" not in editing(phone, juno).text
    editing(phone, juno).send(player_notes="I trust nobody", melee=2)
    submit(gm, "character-edit", juno.pk, ranged=1, notes="She is the mole")
    juno.refresh_from_db()
    assert (juno.notes, juno.player_notes) == ("She is the mole", "I trust nobody")
    pages = [read(gm, route, juno.pk) for route in ("character", "character-edit", "character-history")]
    assert "trust" not in "".join(
        [*pages, read(gm, "whole-record", beyond.pk), read(gm, "search", beyond.pk, q="nobody")]
    )
    assert seated(juno).seat.is_waiting


def test_a_player_cannot_read_or_change_anothers_character(beyond, juno, kade):
    form, url = editing(seated(juno), juno), reverse("seat-character", args=[beyond.pk, juno.pk])
    for other in (seated(kade), Phone(beyond)):
        assert {other.client.get(url).status_code, other.client.post(url, form.values | {"melee": 9}).status_code} == {
            404
        }
    assert sheet(juno).melee == 0


def test_a_weapon_that_the_gm_made_is_offered_only_once_it_is_opened(gm, beyond, juno):
    submit(gm, "weapon-new", beyond.pk, name="Doom ray")
    phone = seated(juno)
    assert "Doom" not in editing(phone, juno).text
    editing(phone, juno).refused(weapons=["Doom ray"])
    submit(gm, "weapon-edit", beyond.weapons.get(name="Doom ray").pk, for_players="on")
    editing(phone, juno).send(weapons=["Doom ray"])
    assert carried_by(juno) == ["Doom ray"]


def test_the_history_says_who_changed_what_and_the_gm_puts_one_value_back(gm, beyond, juno):
    phone = seated(juno, "Sam")
    editing(phone, juno).send(attribute_mind=9, careers="Medic 1, Pilot 2")
    imports.apply([("party.csv", b"name,kind,melee\nJuno,player,3")], beyond)
    history = read(gm, "character-history", juno.pk)
    for line in ("Mind 2 → 9 Sam", "Careers Medic 1 → Medic 1, Pilot 2 Sam", "Melee 0 → 3 An import"):
        assert line in history
    for _ in range(2):
        gm.post(reverse("character-history", args=[juno.pk]), {"change": juno.changes.get(who="Sam", label="Mind").pk})
    assert (sheet(juno).attributes["mind"], len(sheet(juno).careers), sheet(juno).melee) == (2, 2, 3)
    assert juno.changes.filter(who="The GM").count() == 1
    assert "the GM put Mind back to 2" in phone.page.text


def test_with_approval_a_change_waits_and_a_stale_yes_covers_only_what_it_showed(gm, beyond, juno, tonight):
    submit(gm, "campaign-edit", beyond.pk, sheet_changes="approve")
    phone = seated(juno, "Sam")
    editing(phone, juno).send(melee=1, ranged=5)
    assert "Sam asks to change Juno. Melee 0 → 1 · Ranged 4 → 5" in tonight.text
    stale = next(each["hx-post"] for each in tonight.board.having("hx-post") if "allow" in each["hx-post"])
    assert editing(phone, juno).values["melee"] == "1"
    editing(phone, juno).send(ranged=30)
    assert sheet(juno).melee == 0
    gm.post(stale)
    assert (sheet(juno).melee, sheet(juno).ranged) == (1, 4)
    tonight.tap("Say no")
    assert sheet(juno).ranged == 4
    assert "the GM said no to Ranged 4 → 30" in phone.page.text
    assert "asks to change" not in tonight.text


def test_with_approval_a_new_character_stays_out_until_it_is_let_in(gm, beyond, tonight):
    submit(gm, "campaign-edit", beyond.pk, sheet_changes="approve")
    form = making(beyond)
    form.send(name="Bo")
    made = beyond.characters.get(name="Bo")
    assert "Bo" not in read(Client(), "join", beyond.player_token)
    tonight.tap("Say no")
    editing(form, made).send(melee=1)
    tonight.tap("Approve")
    assert "Bo" in read(Client(), "join", beyond.player_token)
    assert (sheet(made).melee, made.archived) == (1, False)


def test_gm_only_closes_the_forms_even_from_a_stale_tab_and_leaves_the_notes(beyond, juno):
    phone = seated(juno)
    stale = making(beyond), editing(phone, juno)
    Campaign.objects.update(sheet_changes="gm")
    assert "Make my character" not in read(Client(), "join", beyond.player_token)
    for form in stale:
        assert "the GM makes and changes" in form.refused(name="Bo").words
    editing(phone, juno).send(player_notes="Mine")
    juno.refresh_from_db()
    assert (juno.name, juno.player_notes, beyond.characters.filter(name="Bo").count()) == ("Juno", "Mine", 0)


@pytest.mark.parametrize(("name", "status"), [("JUNO", 200), ("The mole", 302)])
def test_only_a_player_characters_name_is_taken(beyond, juno, name, status):
    make_character(beyond, "The mole", "named")
    assert making(beyond).send(name=name).status_code == status


def test_one_phone_makes_only_so_many(beyond, monkeypatch):
    monkeypatch.setattr(limits, "OWN_CHARACTERS", 1)
    making(beyond, client := Client()).send(name="Bo")
    assert "One phone can make 1" in making(beyond, client).refused(name="Cy").words
    monkeypatch.setattr(limits, "MADE_BY_PLAYERS", 1)
    assert "Players can make 1" in making(beyond).refused(name="Cy").words


def test_in_a_fight_the_gm_is_told_of_a_new_character_and_of_what_was_changed(gm, beyond, juno):
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start()
    editing(seated(juno), juno).send(defense=5)
    making(beyond, client := Client()).send(name="Bo")
    fight.exchange()
    assert "Juno: Defense 0 → 5." in fight.board.text
    assert "Bo has just been made" in fight.board.text
    assert "You are not in this fight" in read(client, "seat", beyond.pk)
    dialog = next(each["data-dialog"] for each in fight.board.having("data-dialog") if "bring" in each["data-dialog"])
    OpenForm.at(gm, reverse("fight-add", args=[fight.pk]), dialog).send()
    assert "not in this fight" not in read(gm, "fight", fight.pk) + read(client, "seat", beyond.pk)
