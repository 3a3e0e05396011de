"""Models that are made up on the spot. Their cards are ours, not the game's."""

from tracker.rulesets.base.content import Grade
from tracker.rulesets.flashpoint.content.library import LIBRARY
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules.sheets import Sheet

GRADES = (
    Grade(
        name="Recruit",
        sheet=Sheet(ranged=5, fight=6, survive=6, armour=1, health=2),
        weapons=LIBRARY.weapons_named("MA40 Assault Rifle", "M11 Combat Knife"),
    ),
    Grade(
        name="Veteran",
        sheet=Sheet(ranged=4, fight=5, survive=5, armour=2, health=3, keywords=read_keywords("Energy Shield (1)")),
        weapons=LIBRARY.weapons_named("Pulse Carbine", "M11 Combat Knife"),
    ),
    Grade(
        name="Champion",
        sheet=Sheet(ranged=3, fight=3, survive=4, armour=2, health=5, keywords=read_keywords("Energy Shield (2)")),
        weapons=LIBRARY.weapons_named("BR75 Battle Rifle", "Energy Sword"),
    ),
)
