"""Beyond: 2d6 with Signal and Noise dice, and a four-step Wound Track."""

from tracker.engine.game import Game
from tracker.engine.maps import Map, resized
from tracker.rulesets.beyond.analyst import BeyondAnalyst
from tracker.rulesets.beyond.columns import BeyondColumns
from tracker.rulesets.beyond.library import LIBRARY, SAMPLE
from tracker.rulesets.beyond.present import BeyondPresenter
from tracker.rulesets.beyond.rulebook import rulebook
from tracker.rulesets.beyond.rules import BeyondRules

RULES = BeyondRules()
GAME = Game(
    rules=RULES,
    analyst=BeyondAnalyst(RULES),
    presenter=BeyondPresenter(),
    short_title="Beyond",
    blurb="Science-fiction role-playing with short, lethal fights: 2d6, Signal and Noise, and a four-step Wound Track.",
    library=LIBRARY,
    columns=BeyondColumns(),
    sample=SAMPLE,
    blank_map=Map(kind="hex", terrain=resized((), 22, 10)),
    rulebook=rulebook,
)
