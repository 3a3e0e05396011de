"""The table display, and the tokens on every map."""

import json

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.playing import attack, place, shoot
from tests.support.screens import Phone, prepare, pushed_by
from tracker.engine.commands.secrets import Hide, SetSecret
from tracker.engine.visibility import GM, PLAYERS
from tracker.queries.board import known_to
from tracker.queries.display import display_of
from tracker.queries.table import Table
from tracker.rulesets.flashpoint.rules.overrides import SetHealth, SetShields, SetState


def shown(campaign):
    return Markup(pushed_by(Client(), reverse("table-stream", args=[campaign.display_token])))


def test_the_display_shows_the_roll_in_progress(flashpoint, quiet_match):
    quiet_match.do(shoot(quiet_match), typed="456")
    assert (
        "B1 Spartan MK VII’s shot at R1 Spartan Brawler 1 456 3 successes Survive: 3 dice at 5+"
        in shown(flashpoint).text
    )


@pytest.mark.parametrize("badge", ["B1", "R1"])
@pytest.mark.parametrize("secret", ["numbers", "health", "hidden"])
def test_a_secret_keeps_the_dice_of_a_roll_from_the_display(flashpoint, quiet_match, badge, secret):
    who, shot = quiet_match[badge].id, shoot(quiet_match)
    quiet_match.do(Hide(who=who, hidden=True) if secret == "hidden" else SetSecret(who=who, what=secret, on=True))
    quiet_match.do(shot, typed="456")
    text = shown(flashpoint).text
    assert ("’s shot at" in text, "successes" in text, "3 dice" in text) == (secret != "hidden", False, False)


def test_a_roll_for_the_gms_eyes_is_not_shown(flashpoint, quiet_match):
    quiet_match.do(shoot(quiet_match).model_copy(update={"secret": True}), typed="456")
    assert "shot at" not in shown(flashpoint).text


def test_past_24_it_keeps_now_and_next_and_counts_the_rest(gm, flashpoint):
    match = prepare(
        gm, flashpoint, ("Spartan CQB", "a", 30), ("Spartan CQB", "b", 30), ("Spartan JFO", "b", 1, True)
    ).start()
    match.next()
    display = display_of(Table(flashpoint.pk), None)
    assert (len(display.rows), display.left_out) == (24, 36)
    assert [(row.token.mark, row.current) for row in display.rows if row.current or row.next] == [
        ("B2", False),
        ("R1", True),
    ]


def test_the_join_code_is_shown_only_while_it_is_switched_on(gm, flashpoint, match):
    assert "Scan to join" not in shown(flashpoint).text
    flashpoint.shows_join_code = True
    flashpoint.save(update_fields=["shows_join_code"])
    assert "Scan to join" in shown(flashpoint).text


def test_a_token_shows_shields_wounds_and_conditions_unless_they_are_secret(flashpoint, match):
    who = match["R1"].id
    place(match, R1=(1, 1))
    for command in (
        SetHealth(who=who, left=3),
        SetShields(who=who, shields=1),
        SetState(who=who, state="pinned", on=True),
    ):
        match.do(command)
    match.do(SetSecret(who=who, what="health", on=True))

    def piece(viewer):
        return known_to(viewer, match.encounter, Table(flashpoint.pk).view(match.encounter, viewer)).map.pieces[0]

    assert [(bar.lit, bar.size) for bar in piece(GM).bars] == [(1, 2), (3, 4)]
    assert (piece(PLAYERS).bars, piece(PLAYERS).conditions) == ((), ("Pinned",))


def type_dice(screen, command, *faces):
    typing = json.dumps({"command": command.model_dump(mode="json"), "faces": faces})
    assert screen.client.post(screen.url.replace("act/", "typing/"), {"typing": typing}).status_code == 204


def test_the_display_shows_dice_as_they_are_typed_until_they_are_sent_or_given_up(beyond, skirmish, vesna):
    type_dice(vesna, attack(skirmish), 5)
    assert "Vesna’s attack on Raider 1 Attack 5" in shown(beyond).text
    type_dice(Phone(beyond), attack(skirmish))
    assert "attack on" in shown(beyond).text
    type_dice(vesna, attack(skirmish))
    assert "attack on" not in shown(beyond).text
    type_dice(skirmish, attack(skirmish), 5)
    skirmish.do(attack(skirmish), typed="56")
    skirmish.press("undo")
    assert "attack on" not in shown(beyond).text


def test_typed_dice_are_shown_only_from_whoever_may_roll_them_and_keep_secrets(beyond, skirmish):
    type_dice(Phone(beyond), attack(skirmish), 5)
    assert "attack on" not in shown(beyond).text
    type_dice(skirmish, attack(skirmish).model_copy(update={"secret": True}), 5)
    assert "attack on" not in shown(beyond).text
    skirmish.do(SetSecret(who=skirmish["Raider 1"].id, what="health", on=True))
    type_dice(skirmish, attack(skirmish), 5)
    assert ("attack on" in shown(beyond).text, "Attack 5" in shown(beyond).text) == (True, False)
    aimed = attack(skirmish)
    skirmish.do(Hide(who=aimed.target, hidden=True))
    type_dice(skirmish, aimed, 5)
    assert "attack on" not in shown(beyond).text


def test_the_display_names_the_next_model_by_its_tag(flashpoint, match):
    assert "Next: R1 Spartan Brawler 1" in shown(flashpoint).text
