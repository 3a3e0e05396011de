"""What a Flashpoint phone is offered and told."""

import pytest

from tests.support.club import Member, begin
from tests.support.markup import Markup
from tests.support.screens import GmScreen, Phone, prepare
from tracker.engine.commands.flow import End
from tracker.engine.commands.mapping import Move
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.services import maps


@pytest.fixture
def match(gm, flashpoint):
    return prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()


def test_the_log_on_a_phone_shows_what_shields_and_armour_took(match, flashpoint, monkeypatch):
    faces = iter([7] * 3 + [1] * 9)
    monkeypatch.setattr("tracker.services.play.roll_die", lambda sides: next(faces))
    phone, shooter = Phone(flashpoint, side="b"), match["B1"]
    gun = next(each for each in shooter.weapons if each.name.startswith("MA40"))
    match.do(Shoot(actor=shooter.id, target=match["R1"].id, weapon=gun.id), roll="rest")
    assert "Shields 2 → 0: stop 2 · Armour 3: stops 1" in Markup(phone.pushed).text


def test_attack_opens_an_assault_for_a_model_that_shares_its_cube(match, flashpoint):
    phone = Phone(flashpoint, side="a")

    def opens():
        phone.exchange()
        return next(each for each in phone.panel.controls if "pick.sheet" in each.vals).vals["pick.action"]

    assert opens() == "attack"
    maps.set_map(match.encounter, flashpoint.game.blank_map, "map")
    for badge in ("B1", "R1"):
        match.do(Move(actor=match[badge].id, to=(2, 2), place=True))
    assert opens() == "assault"


def test_a_player_whose_table_has_finished_is_offered_a_match_on_the_laptop(gm, flashpoint):
    ana, bo = Member(flashpoint, "Ana"), Member(flashpoint, "Bo")
    begin(ana, bo)
    prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    assert "Join a match that is being played" not in ana.page.text
    GmScreen(gm, ana.table.encounter).do(End())
    assert "Join a match that is being played" in ana.page.text
