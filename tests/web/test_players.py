import re
from functools import partial
from random import Random

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup, form_values
from tests.support.screens import Phone, make_character, prepare, pushed_by
from tracker.engine.commands.flow import Begin, End, RollInitiative, Start
from tracker.engine.commands.secrets import Hide
from tracker.rulesets.beyond.rules.attack import Attack
from tracker.rulesets.beyond.rules.turns import Aim, TakeCover
from tracker.services import campaigns, encounters, play
from tracker.services.encounters import Pick


@pytest.fixture
def vesna(beyond):
    return Phone(beyond, character=make_character(beyond, "Vesna").pk)


def everything_sent(phone):
    display, token = Client(), phone.campaign.display_token
    table = display.get(reverse("table", args=[token])).text + pushed_by(display, reverse("table-stream", args=[token]))
    return phone.page.html + phone.pushed + table


def without_ids(html):
    return re.sub(r"[0-9a-f]{12}", "id", html)


def test_a_fight_in_preparation_is_not_shown(gm, beyond, vesna):
    prepare(gm, beyond, ("Raider", "b"), name="Ambush")
    assert not re.search("Ambush|Raider", everything_sent(vesna))


def test_starting_alerts_the_top_phone_once_and_a_reinforcement_does_not(gm, beyond, vesna):
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b"))
    screen.do(Begin())
    screen.do(RollInitiative(who=screen["Vesna"].id), typed="34")
    screen.do(RollInitiative(who=screen["Raider"].id), typed="11")
    assert vesna.alert == ""
    screen.do(Start())
    alert = vesna.alert
    assert "Your turn, Vesna" in vesna.page.text

    okoro = make_character(beyond, "Okoro")
    latecomer = Phone(beyond, character=okoro.pk)
    encounters.add_combatants(screen.encounter, [Pick(okoro, "a")], "late")
    screen.do(RollInitiative(who=screen["Okoro"].id), typed="66")
    assert (vesna.alert, latecomer.alert) == (alert, "")
    assert alert


def test_a_flashpoint_phone_holds_a_side(gm, flashpoint):
    screen = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    red = Phone(flashpoint, side="b")
    assert "Your turn" not in red.page.text
    screen.next()
    assert "Your turn, R1 Spartan CQB" in red.page.text


def test_a_hidden_sniper_that_rolls_acts_and_is_edited_never_reaches_a_player(gm, beyond, vesna):
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Sniper", "b", 1, True)).start(Sniper="66")
    sniper = screen["Sniper"]
    screen.do(Attack(actor=sniper.id, target=screen["Vesna"].id, weapon=sniper.weapons[0].id), typed="23")
    screen.do(TakeCover(actor=sniper.id, anyway=True))
    url = reverse("combatant-edit", args=[screen.pk, sniper.id])
    gm.post(url, {**form_values(gm.get(url)), "name": "Sniper Kell"})
    screen.do(End())
    sent = everything_sent(vesna)
    assert "is hit: Healthy" in sent
    assert not re.search(f"Sniper|Kell|Marksman|{sniper.id}", sent)
    screen.press("undo")
    screen.do(Hide(who=sniper.id, hidden=False))
    assert "Sniper Kell appears." in vesna.page.text


def test_on_a_hidden_turn_nobody_is_marked(gm, beyond, vesna):
    prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b"), ("Sniper", "b", 1, True)).start(Sniper="66")
    page = Markup(vesna.pushed)
    assert not page.having("aria-current")
    assert "Waiting for the GM" in page.text
    assert not page.having("data-next")


def test_fights_that_differ_by_a_hidden_combatant_look_the_same_on_every_visible_turn(gm, user, game, monkeypatch):
    template = game.library.characters[0].name

    def seen(*lurkers):
        monkeypatch.setattr(play, "roll_die", partial(Random(1).randint, 1))
        campaign = campaigns.create_campaign(user, "Same", game, with_library=True)
        screen = prepare(gm, campaign, (template, "a"), *lurkers, (template, "b", 2)).start()
        phone, views = Phone(campaign), {}
        while screen.fight.round == 1:
            current = screen.fight.find(screen.fight.current)
            if not current.hidden:
                views[current.called] = without_ids(phone.pushed)
            screen.next()
        return views

    plain, secret = seen(), seen((template, "b", 1, True))
    assert list(plain) == list(secret)
    assert plain == secret


def test_hidden_steps_do_not_push_lines_out_of_the_players_log(gm, beyond, vesna):
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Sniper", "b", 1, True)).start(Sniper="66")
    before = vesna.pushed
    for _ in range(45):
        screen.do(Aim(actor=screen["Sniper"].id, anyway=True))
    assert vesna.pushed == before


def test_the_join_page_offers_player_characters_only(beyond, vesna, client):
    make_character(beyond, "The traitor", kind="named")
    text = Markup(client.get(reverse("join", args=[beyond.player_token])).text).text
    assert text.endswith("Who are you playing? Vesna Taken, not connected Make my character Just watch")
