"""What an amendment's preview says has changed."""

from tests.support.flashpoint import field
from tracker.analysis.comparing import Difference, differences
from tracker.rulesets.flashpoint.rules.overrides import SetHealth
from tracker.rulesets.flashpoint.rules.scoring import SetScenario


def changed_by(command):
    table = field()
    before = table.fight
    return differences(table.game.presenter, before, table.do(command).state)


def test_the_score_to_win_is_compared():
    assert changed_by(SetScenario(target=4)) == [Difference("The situation", "Slayer to 8", "Slayer to 4")]


def test_a_death_is_a_word_and_not_a_health():
    assert changed_by(SetHealth(who="B", left=0))[0].becomes == "Dead"
