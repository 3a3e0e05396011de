"""Beyond: 2d6 with Signal and Noise dice, and a four-step Wound Track."""

from typing import Any

from tracker.engine.maps.terrain import Map, resized
from tracker.rulesets.base.game import Game
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.beyond.analyst import BeyondAnalyst
from tracker.rulesets.beyond.content.columns import BeyondColumns
from tracker.rulesets.beyond.content.grades import EXTRAS, GRADES
from tracker.rulesets.beyond.content.library import LIBRARY, SAMPLE
from tracker.rulesets.beyond.content.rulebook import rulebook
from tracker.rulesets.beyond.rules.ruleset import BeyondRules
from tracker.rulesets.beyond.screen.checks import BeyondChecks
from tracker.rulesets.beyond.screen.presenter import BeyondPresenter

RULES: Ruleset[Any, Any] = BeyondRules()
GAME = Game(
    rules=RULES,
    analyst=BeyondAnalyst(RULES),
    presenter=BeyondPresenter(),
    short_title="Beyond",
    blurb="Science-fiction role-playing with short, lethal fights: 2d6, Signal and Noise, and a four-step Wound Track.",
    library=LIBRARY,
    grades=GRADES,
    extras=EXTRAS,
    checks=BeyondChecks(),
    columns=BeyondColumns(),
    sample=SAMPLE,
    blank_map=Map(kind="hex", terrain=resized((), 22, 10)),
    rulebook=rulebook,
)
