"""Cards on a phone, and a player's corrections."""

import pytest
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.records import submit
from tests.support.screens import Phone
from tracker.engine.commands.secrets import Hide, SetSecret
from tracker.rulesets.flashpoint.rules.overrides import SetHealth, SetShields, SetState
from tracker.services.actors import NOT_YOURS


def card(phone, combatant):
    response = phone.client.get(reverse("seat-card", args=[phone.campaign.pk, combatant.id]))
    return Markup(response.text) if response.status_code == 200 else None


def test_a_card_has_the_numbers_that_the_player_may_know(skirmish, vesna):
    raider = skirmish["Raider 1"]
    assert "Gauss carbine Reflex1/6/12/24" in card(vesna, skirmish["Vesna"]).text
    assert card(vesna, raider).text == "1 Raider 1 Healthy Its numbers are secret."
    skirmish.do(SetSecret(who=raider.id, what="numbers", on=False))
    assert "Defense 9" in card(vesna, raider).text
    skirmish.do(Hide(who=raider.id, hidden=True))
    assert card(vesna, raider) is None


def test_a_keyword_carries_its_rule_and_the_phone_has_the_brief(flashpoint, match):
    blue = Phone(flashpoint, side="a")
    rules = [each["data-rule"] for each in card(blue, match["R1"]).having("data-rule")]
    assert any("2 shields" in rule for rule in rules), rules
    assert "Slayer. The first side to 8 wins. Each kill scores 1." in blue.page.text


def test_a_player_corrects_their_own_model_and_the_other_side_reads_it(flashpoint, match):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    assert card(red, match["B1"]).controls == []
    setting = next(each for each in card(blue, match["B1"]).controls if '"left":3' in each.vals["command"])
    assert blue.use(setting) is None
    assert "B1 Spartan MK VII is corrected by its player: Health 4 → 3" in red.page.text
    blue.tap("Undo")
    assert match["B1"].wounds == 0


@pytest.mark.parametrize(
    ("badge", "command"),
    [
        ("R1", SetHealth(who="", left=1)),
        ("B1", SetHealth(who="", left=0)),
        ("R1", SetShields(who="", shields=0)),
        ("R1", SetState(who="", state="pinned", on=True)),
        ("B1", SetState(who="", state="acted", on=False)),
        ("B1", SetState(who="", state="vip", on=False)),
    ],
)
def test_a_player_corrects_nothing_else(flashpoint, match, badge, command):
    assert Phone(flashpoint, side="a").attempt(command.model_copy(update={"who": match[badge].id})) == NOT_YOURS


def test_a_correction_waits_for_approval_like_any_request(gm, flashpoint, match):
    submit(gm, "campaign-edit", flashpoint.pk, players_may="propose")
    Phone(flashpoint, side="a").do(SetShields(who=match["B1"].id, shields=1))
    assert match["B1"].shields == 2
    match.tap("Approve")
    assert match["B1"].shields == 1


def test_looking_at_a_card_leaves_the_target(skirmish):
    skirmish.pick(selected=skirmish["Raider 2"].id, looking="on")
    assert skirmish.panel.by_id("panel")["data-targets"] == skirmish["Raider 1"].id
    assert "Raider 2 Healthy Condition" in skirmish.panel.text
