"""Foes that are made up on the spot. They have no Attributes or Careers, so an ability is their whole bonus."""

from tracker.rulesets.base.content import Grade
from tracker.rulesets.beyond.content.library import LIBRARY
from tracker.rulesets.beyond.rules.sheets import Sheet


def _grade(name: str, initiative: int, attack: int, defense: int, *weapons: str, mook: bool = False) -> Grade:
    sheet = Sheet(initiative=initiative, melee=attack, ranged=attack, defense=defense, mook=mook)
    return Grade(name=name, sheet=sheet, weapons=LIBRARY.weapons_named(*weapons))


GRADES = (
    _grade("Mook", 0, 1, 0, "Snub pistol", "Combat knife", mook=True),
    _grade("Tough", 1, 3, 1, "Laser pistol", "Shock baton"),
    _grade("Boss", 2, 5, 2, "Gauss carbine", "Boarding axe"),
)

EXTRAS = (
    Grade(name="Bystander", sheet=Sheet(role="bystander"), icon="user"),
    Grade(name="Object", sheet=Sheet(role="object"), icon="package"),
    Grade(
        name="Turret",
        sheet=Sheet(role="turret", ranged=2, defense=1),
        weapons=LIBRARY.weapons_named("Gauss carbine"),
        icon="crosshair",
    ),
)
