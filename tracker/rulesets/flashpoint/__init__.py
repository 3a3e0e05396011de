"""Halo: Flashpoint: opposed d8 pools, shields and armour. Roundkeeper is an unofficial aid."""

from typing import Any

from tracker.engine.maps.terrain import Map, resized
from tracker.rulesets.base.game import Game
from tracker.rulesets.base.rules import Ruleset
from tracker.rulesets.flashpoint.analyst import FlashpointAnalyst
from tracker.rulesets.flashpoint.content.columns import FlashpointColumns
from tracker.rulesets.flashpoint.content.grades import GRADES
from tracker.rulesets.flashpoint.content.library import LIBRARY, SAMPLE
from tracker.rulesets.flashpoint.content.rulebook import rulebook
from tracker.rulesets.flashpoint.rules.ruleset import FlashpointRules
from tracker.rulesets.flashpoint.screen.presenter import FlashpointPresenter
from tracker.rulesets.flashpoint.squads import FlashpointSquads

RULES: Ruleset[Any, Any] = FlashpointRules()
GAME = Game(
    rules=RULES,
    analyst=FlashpointAnalyst(RULES),
    presenter=FlashpointPresenter(),
    short_title="Flashpoint",
    blurb="A skirmish with miniatures: opposed d8 pools, headshots, shields and armour. This is an unofficial aid.",
    library=LIBRARY,
    grades=GRADES,
    columns=FlashpointColumns(),
    squads=FlashpointSquads(),
    sample=SAMPLE,
    blank_map=Map(kind="square", terrain=resized((), 8, 8)),
    rulebook=rulebook,
)
