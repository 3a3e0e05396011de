"""Halo: Flashpoint: opposed d8 pools, shields and armour. Roundkeeper is an unofficial aid."""

from tracker.engine.game import Game
from tracker.engine.maps import Map, resized
from tracker.rulesets.flashpoint.analyst import FlashpointAnalyst
from tracker.rulesets.flashpoint.columns import FlashpointColumns
from tracker.rulesets.flashpoint.library import LIBRARY, SAMPLE
from tracker.rulesets.flashpoint.present import FlashpointPresenter
from tracker.rulesets.flashpoint.rulebook import rulebook
from tracker.rulesets.flashpoint.rules import FlashpointRules

RULES = FlashpointRules()
GAME = Game(
    rules=RULES,
    analyst=FlashpointAnalyst(RULES),
    presenter=FlashpointPresenter(),
    short_title="Flashpoint",
    blurb="A skirmish with miniatures: opposed d8 pools, headshots, shields and armour. This is an unofficial aid.",
    library=LIBRARY,
    columns=FlashpointColumns(),
    sample=SAMPLE,
    blank_map=Map(kind="square", terrain=resized((), 8, 8)),
    rulebook=rulebook,
)
