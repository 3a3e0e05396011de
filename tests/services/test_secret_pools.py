"""What a phone lays out without the secrets must neither be refused for them nor give them away beforehand."""

import re

import pytest

from tests.support.playing import shoot
from tests.support.records import submit
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.secrets import Hide, SetSecret
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.overrides import SetHealth
from tracker.services import maps


@pytest.mark.parametrize("mode", ["act", "propose"])
@pytest.mark.parametrize("how", ["typed", "successes"])
def test_dice_that_fit_the_pool_as_shown_are_taken_and_the_rest_are_asked_for(gm, flashpoint, quiet_match, mode, how):
    submit(gm, "campaign-edit", flashpoint.pk, players_may=mode)
    blue, _red, target = Phone(flashpoint, side="a"), Phone(flashpoint, side="b"), quiet_match["R1"].id
    quiet_match.do(SetHealth(who=target, left=2))
    quiet_match.do(SetSecret(who=target, what="health", on=True))
    blue.pick(sheet="open", action="assault", target=target)
    (entry,) = blue.panel.entries
    shown = int(entry["data-count"])
    assert blue.use(entry, **{how: "4" * shown if how == "typed" else "2"}) is None
    if mode == "propose":
        quiet_match.tap("Approve")
        blue.exchange()
    assert "The pool has changed." in blue.panel.text
    (entry,) = blue.panel.entries
    assert int(entry["data-count"]) == (1 if how == "typed" else shown + 1)
    assert blue.use(entry, typed="4" * int(entry["data-count"])) is None
    assert (blue.encounter.pending is not None, "wounded" in blue.page.text) == (True, False)


@pytest.fixture
def evasive(gm, flashpoint):
    submit(gm, "campaign-edit", flashpoint.pk, players_may="propose")
    make_character(flashpoint, "Dodger", "template", keywords=read_keywords("Evade"))
    return prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Dodger", "b")).start()


def test_the_end_of_a_turn_queues_behind_a_shot_and_is_held_to_the_evade_only_once_that_is_owed(flashpoint, evasive):
    blue = Phone(flashpoint, side="a")
    evasive.do(SetSecret(who=evasive["R1"].id, what="numbers", on=True))
    blue.do(shoot(evasive), successes="0")
    blue.do(NextTurn())
    evasive.exchange()
    assert "Evade" not in blue.page.text + evasive.board.text.partition("A player asks")[2].partition("Approve both")[0]
    evasive.tap("Approve both")
    assert evasive.fight.current == evasive["B1"].id
    assert "Not done. R1 Dodger may Evade" in blue.page.text


def test_a_player_is_told_of_an_evade_that_the_other_ended_the_turn_on(flashpoint, evasive):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    blue.do(shoot(evasive), successes="0")
    blue.do(NextTurn(anyway=True))
    evasive.tap("Approve both")
    assert "Evade was not used before the turn ended." in red.page.text


def test_a_player_is_not_told_that_nobody_is_dying_when_they_cannot_know(gm, beyond):
    vesna, _okoro = (make_character(beyond, name) for name in ("Vesna", "Okoro"))
    fight = prepare(gm, beyond, ("Vesna", "a"), ("Okoro", "a"), ("Raider", "b")).start(Vesna="66")
    fight.do(SetSecret(who=fight["Okoro"].id, what="health", on=True))
    fight.do(SetWound(who=fight["Okoro"].id, wound=Wound.DOWN))
    phone = Phone(beyond, character=vesna.pk)
    phone.pick(sheet="open", action="stabilise")
    assert "You cannot tell whether Okoro is dying. Ask the GM." in phone.panel.text


@pytest.mark.parametrize("lurker_at", [(2, 0), (5, 5)])
def test_a_blast_asks_and_waits_for_nothing_more_when_someone_is_hidden_in_it(gm, flashpoint, lurker_at):
    make_character(flashpoint, "Thrower", "template", ["Fragmentation Grenade"])
    match = prepare(gm, flashpoint, ("Thrower", "a"), ("Spartan Brawler", "b", 2)).start()
    blue, _red, lurker = Phone(flashpoint, side="a"), Phone(flashpoint, side="b"), match["R2"].id
    maps.set_map(match.encounter, flashpoint.game.blank_map, "map")
    for id, space in ((match["B1"].id, (0, 0)), (match["R1"].id, (7, 7)), (lurker, lurker_at)):
        match.do(Move(actor=id, to=space, place=True))
    match.do(Hide(who=lurker, hidden=True))
    blue.do(ShootCube(actor=match["B1"].id, weapon=match["B1"].weapons[0].id, to=(2, 0)), typed="555")
    assert (match.encounter.pending, "Nobody is caught" in blue.page.text) == (None, True)
    match.exchange()
    assert ("Nobody is caught" in match.board.text) == (lurker_at != (2, 0))


def test_a_player_is_told_how_to_count_a_roll_against_secret_numbers(gm, flashpoint):
    make_character(flashpoint, "Marksman", "template", ["M392 DMR"])
    make_character(flashpoint, "Sentry", "template", keywords=read_keywords("Guarded"))
    match = prepare(gm, flashpoint, ("Marksman", "a"), ("Sentry", "b")).start()
    match.do(SetSecret(who=match["R1"].id, what="numbers", on=True))
    blue = Phone(flashpoint, side="a")
    blue.pick(sheet="open", target=match["R1"].id)
    assert "(headshots on 7 and 8). The target’s numbers" in blue.panel.text
    assert "no headshot dice" not in blue.panel.text
    (entry,) = blue.panel.entries
    assert blue.use(entry, successes="6") is None
    assert re.search(r"The pool has changed\. It is now \d dice at \d\+, no headshot dice", blue.panel.text)


def test_a_phone_says_which_secret_keeps_the_odds_from_it(flashpoint, quiet_match):
    quiet_match.do(SetSecret(who=quiet_match["R1"].id, what="health", on=True))
    blue = Phone(flashpoint, side="a")
    blue.pick(sheet="open", action="attack")
    assert "The target’s health, and so the odds, are secret." in blue.panel.text
