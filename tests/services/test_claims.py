"""Taking a seat, losing one, and who is told."""

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup, form_values
from tests.support.posting import control_saying
from tests.support.records import page_text, submit
from tests.support.screens import Phone, make_character, prepare, pushed_by
from tracker.engine.commands.flow import Begin, End, NextTurn, Reset
from tracker.engine.commands.secrets import Hide
from tracker.services import deleting, roster
from tracker.services.actors import NOT_YOURS

RED = ("Spartan Brawler", "b"), ("Spartan Deadeye", "b", 1, True)


@pytest.fixture
def ambush(gm, flashpoint):
    """Red's numbers are secret, and its Deadeye is hidden. It has not begun."""
    submit(gm, "campaign-edit", flashpoint.pk, foes_hide_numbers="on")
    return prepare(gm, flashpoint, ("Spartan MK VII", "a"), *RED)


def news(client, route, campaign):
    return Markup(pushed_by(client, reverse(route, args=[campaign.pk])))


def choose(phone, **choice):
    """As the page posts it."""
    url = reverse("seat-change", args=[phone.campaign.pk])
    return phone.client.post(url, form_values(phone.client.get(url)) | choice)


@pytest.mark.parametrize(
    "how", ["on joining", "by changing seats", "before the start", "after a reset", "after the end"]
)
def test_a_claim_that_would_reveal_a_secret_waits_for_the_gm(gm, flashpoint, ambush, how):
    if how == "after a reset":
        ambush = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Deadeye", "a"), name="Rehearsal").start()
        phone = Phone(flashpoint, side="a")
        ambush.do(Reset())
        ambush.do(Hide(who=ambush["Spartan Deadeye"].id, hidden=True))
    elif how == "before the start":
        phone = Phone(flashpoint, side="b")
    ambush.do(Begin())
    if how == "after the end":
        ambush.do(End())
    if how == "by changing seats":
        choose(phone := Phone(flashpoint, side="a"), side="b")
    elif how in ("on joining", "after the end"):
        phone = Phone(flashpoint, side="b")
    assert "Deadeye" not in phone.page.html + phone.pushed
    assert "The GM has been asked to let you play" in phone.page.text
    ambush.exchange()
    assert "They would read its secrets." in ambush.board.text
    ambush.tap("Hand it over")
    assert "Deadeye" in phone.page.text
    assert "has been asked" not in phone.page.text
    assert "secrets" not in ambush.board.text


def test_a_player_whom_the_gm_has_cleared_goes_on_to_the_next_match(gm, flashpoint, ambush):
    ambush.do(Begin())
    red = Phone(flashpoint, side="b")
    ambush.tap("Hand it over")
    ambush.do(End())
    prepare(gm, flashpoint, ("Spartan MK VII", "a"), *RED, name="Rematch").do(Begin())
    assert {"Rematch", "Deadeye"} <= set(red.page.text.split())


def test_a_claim_on_a_hidden_character_waits_too(beyond, skirmish):
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    assert Phone(beyond, character=skirmish["Vesna"].record_id).attempt(NextTurn()) == NOT_YOURS


def test_the_gm_is_told_who_can_read_a_secret_that_came_after_the_claim(flashpoint, quiet_match):
    Phone(flashpoint, side="b", name="Sam")
    quiet_match.do(Hide(who=quiet_match["R2"].id, hidden=True))
    assert "Sam plays Red, and so can read its secrets." in quiet_match.board.text
    quiet_match.tap("OK")
    assert "secrets" not in quiet_match.board.text


def test_the_gms_answer_does_not_land_on_a_later_claim(gm, flashpoint, ambush, online):
    ambush.do(Begin())
    online.add(Phone(flashpoint, side="a").seat.pk)
    rival = Phone(flashpoint, side="a")
    ambush.exchange()
    for_blue = control_saying(ambush.board, "Hand it over")
    choose(rival, side="b")
    gm.post(for_blue["hx-post"])
    assert "Deadeye" not in rival.page.html


def test_a_player_on_another_page_is_connected_and_is_called_back(beyond, skirmish, vesna):
    address, scope = reverse("seat-news", args=[beyond.pk]), {}
    for route in ("seat-record", "odds", "seat-change"):
        page = Markup(vesna.client.get(reverse(route, args=[beyond.pk])).text)
        assert [each["data-stream"] for each in page.having("data-stream")] == [address]
    vesna.client.get(address, **{"asgi.scope": scope})
    assert [feed.seat_id for feed in scope.values()] == [vesna.seat.pk]
    assert news(vesna.client, "seat-news", beyond).text == "Your turn, Vesna To the fight"
    skirmish.next()
    assert news(vesna.client, "seat-news", beyond).text == ""


def test_the_join_page_marks_who_is_taken_and_one_tap_takes_nobody(beyond, skirmish, online):
    vesna = Phone(beyond, character=skirmish["Vesna"].record_id, name="Ana")
    other, url = Client(), reverse("join", args=[beyond.player_token])
    assert "Vesna Taken by Ana, not connected" in Markup(other.get(url).text).text
    asked = other.post(url, form_values(other.get(url)) | {"character": skirmish["Vesna"].record_id})
    assert "Ana plays Vesna" in Markup(asked.text).text
    assert "Your turn" in vesna.page.text
    online.add(vesna.seat.pk)
    assert "Vesna Taken by Ana Make" in Markup(other.get(url).text).text
    online.clear()
    assert other.post(url, form_values(asked)).status_code == 302
    assert "Your turn" not in vesna.page.text


@pytest.mark.parametrize(
    ("how", "told"),
    [
        ("taken over", "Bo now plays Vesna. For now you are only watching."),
        ("handed over", "Bo now plays Vesna. For now you are only watching."),
        ("reassigned", "The GM has changed your seat. For now you are only watching."),
    ],
)
def test_a_phone_that_loses_its_seat_is_told_until_it_says_ok(gm, beyond, skirmish, vesna, online, how, told):
    online.update([vesna.seat.pk] if how == "handed over" else [])
    if how == "reassigned":
        gm.post(reverse("seats", args=[beyond.pk]), {"seat": vesna.seat.pk})
    else:
        Phone(beyond, character=skirmish["Vesna"].record_id, name="Bo")
    if how == "handed over":
        skirmish.tap("Hand it over")
    assert f"{told} Pick again" in vesna.page.text
    assert told in news(vesna.client, "seat-news", beyond).text
    vesna.tap("OK")
    assert told not in vesna.page.text


def test_a_refused_claim_is_named(beyond, skirmish, vesna, online):
    online.add(vesna.seat.pk)
    rival = Phone(beyond, character=skirmish["Vesna"].record_id)
    skirmish.tap("Refuse")
    assert "The GM said no to your playing Vesna. For now you are only watching. Pick again" in rival.page.text


def test_a_removed_phone_is_told_and_may_pick_again_only_while_its_link_lasts(gm, beyond, vesna):
    gm.post(reverse("seats", args=[beyond.pk]), {"seat": vesna.seat.pk, "remove": "1"})
    for route in ("seat", "seat-record"):
        assert "The GM has removed this phone’s seat." in page_text(vesna.client, route, beyond.pk)
    assert control_saying(vesna.page, "Pick again")["href"] == reverse("join", args=[beyond.player_token])
    gm.post(reverse("invite", args=[beyond.pk]))
    beyond.refresh_from_db()
    assert "Ask the GM for the new link" in vesna.page.text
    assert beyond.player_token not in vesna.page.html
    assert "removed" not in page_text(Client(), "seat", beyond.pk)


def test_with_no_fight_a_waiting_claim_shows_on_the_phone_and_on_any_page_of_the_gms(gm, beyond, online):
    character = make_character(beyond, "Vesna").pk
    online.add(Phone(beyond, character=character).seat.pk)
    rival = Phone(beyond, character=character, name="Bo")
    assert "The GM has been asked to let you play Vesna." in rival.page.text
    assert "Asks to play Vesna" in page_text(gm, "seats", beyond.pk)
    for route in ("campaign", "characters", "journal", "campaign-edit"):
        assert reverse("campaign-news", args=[beyond.pk]) in gm.get(reverse(route, args=[beyond.pk])).text
    told = news(gm, "campaign-news", beyond)
    assert told.text == "Bo asks to play Vesna. A phone has it now, and would lose it. Hand it over Refuse"
    gm.post(control_saying(told, "Hand it over")["hx-post"])
    assert news(gm, "campaign-news", beyond).text == ""
    assert "has been asked" not in rival.page.text


def test_scanning_again_offers_to_continue_and_a_tap_on_ones_own_character_keeps_the_rest(gm, beyond, skirmish, vesna):
    both = [skirmish["Vesna"].record_id, make_character(beyond, "Okoro").pk]
    gm.post(reverse("seats", args=[beyond.pk]), {"seat": vesna.seat.pk, "characters": both})
    assert "Continue as Okoro, Vesna" in page_text(vesna.client, "join", beyond.player_token)
    choose(vesna, character=both[0])
    assert vesna.seat.characters.count() == 2


def test_a_second_tap_does_not_take_word_of_a_takeover_from_the_gm(beyond, skirmish, vesna):
    choose(Phone(beyond, character=skirmish["Vesna"].record_id), character=skirmish["Vesna"].record_id)
    skirmish.exchange()
    assert "has taken over Vesna" in skirmish.board.text


def test_a_phone_is_told_when_its_side_goes_with_a_deleted_match(flashpoint, quiet_match, monkeypatch):
    monkeypatch.setattr(deleting, "makes_backups", lambda: False)
    blue = Phone(flashpoint, side="a")
    quiet_match.do(End())
    roster.set_archived(quiet_match.encounter, archived=True)
    deleting.delete(quiet_match.encounter)
    assert "The GM has deleted “Skirmish”, and your side went with it." in blue.page.text


def test_the_gm_is_told_of_the_secrets_of_a_character_that_another_phone_holds(beyond, skirmish, vesna):
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    Phone(beyond, character=skirmish["Vesna"].record_id, name="Kim")
    skirmish.exchange()
    assert "Kim asks to play Vesna. They would read its secrets." in skirmish.board.text
