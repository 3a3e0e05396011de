"""Your own game: hit points or a track, any dice, and rules that the GM sets."""

from typing import Any

from tracker.rulesets.base.game import Game
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.custom.analyst import CustomAnalyst
from tracker.rulesets.custom.content.columns import CustomColumns
from tracker.rulesets.custom.content.rulebook import rulebook
from tracker.rulesets.custom.content.starting_points import SAMPLE, STARTING_POINTS
from tracker.rulesets.custom.rules.ruleset import CustomRules
from tracker.rulesets.custom.screen.checks import CustomChecks
from tracker.rulesets.custom.screen.presenter import CustomPresenter

RULES: Ruleset[Any, Any] = CustomRules()

GAME = Game(
    rules=RULES,
    presenter=CustomPresenter(RULES),
    short_title="your own game",
    blurb="Any game with hit points or a wound track. You set the stats, the dice and what it takes to hit.",
    library=STARTING_POINTS[0].library,
    starting_points=STARTING_POINTS,
    checks=CustomChecks(),
    columns=CustomColumns(),
    analyst=CustomAnalyst(RULES),
    sample=SAMPLE,
    rulebook=rulebook,
)
