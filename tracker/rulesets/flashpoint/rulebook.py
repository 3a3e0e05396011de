"""Flashpoint's rules page, in our own words, for one campaign's settings."""

from tracker.engine.game import Chapter, Clause, Rulebook
from tracker.rulesets.flashpoint.sheets import Settings

TESTS = Chapter(
    "Tests",
    (
        Clause("rule", "A test is 3 d8, plus or minus dice for modifiers. A die at or above the number is a success."),
        Clause("rule", "An 8 is a headshot: a success that adds a die, which can be a headshot too."),
        Clause("ruling", "A pool never falls below 1 die."),
        Clause(
            "ruling",
            "Re-rolls come first, once a die, on the first throw. Headshot dice follow, and are not re-rolled.",
        ),
        Clause("ruling", "A re-rolled die can be a headshot. Every re-roll that is allowed is taken."),
    ),
)
SHOOTING = Chapter(
    "Shooting and damage",
    (
        Clause("rule", "Shoot is a short action. People judge sight and range on the table."),
        Clause("rule", "Clear Shot is +2 dice, High Ground +1, crouching +1, and a friend in the target’s cube −2."),
        Clause(
            "rule",
            "The target rolls 3 Survive dice, 4 if crouched. Hits are the shooter’s successes less the target’s.",
        ),
        Clause("ruling", "A shot with no success asks for no Survive roll, since it could change nothing."),
        Clause(
            "rule", "With any Hit, ESD strips its shields first. Then each shield left cancels one Hit and is spent."
        ),
        Clause(
            "rule", "Armour less AP comes off the Hits. The rest are wounds, and if there is any, Lethal adds to them."
        ),
        Clause("one source", "Armour never wears down."),
        Clause("rule", "Wounds that reach Health kill."),
        Clause("rule", "Optics is +1 die. A long Sniper Scope shot is +2. Both make a 7 a headshot."),
        Clause("rule", "Weight of Fire re-rolls that many misses. Shots at a Guarded model earn no headshot dice."),
        Clause("rule", "Shooting a Long weapon is a long action."),
    ),
)
EXPLOSIONS = Chapter(
    "Explosions",
    (
        Clause(
            "rule", "Explosive and Grenade aim at a cube with 3 Ranged dice and no modifiers. One success lands it."
        ),
        Clause("rule", "A miss scatters one cube on a d8: 1 is up-left, and the rest go clockwise."),
        Clause(
            "rule",
            "Frag is one roll at 4+. Every model in the cube rolls 3 Survive dice, and takes the margin as Hits.",
        ),
        Clause("one source", "Crouching gives no die against Frag."),
        Clause("ruling", "Guarded does not stop Frag’s headshot dice, since the shot is at the cube."),
    ),
)


def rulebook(settings: Settings) -> Rulebook:
    order = (
        "Each model rolls 2d6 + Initiative and they activate in that order, in place of alternating."
        if settings.rolled_initiative
        else "Sides alternate. A table with a GM can choose rolled initiative instead."
    )
    rounds = Chapter(
        "Rounds",
        (
            Clause("rule", "At the start of a round every model regains one shield, up to its Energy Shield."),
            Clause("rule", "Sides alternate, one model each, until all have activated."),
            Clause("one source", "When a side has none left, the other carries on."),
            Clause(
                "ruling",
                "The side that finished first starts the next round, unless you activate another’s model.",
            ),
            Clause("ruling", "Three or four sides take turns in a fixed order."),
            Clause("setting", order),
            Clause(
                "rule",
                "An activation is two different short actions, or one long one such as Sprint.",
            ),
            Clause("ruling", "Crouch is a short action."),
            Clause("one source", "Crouching lasts until the model moves."),
        ),
    )
    return Rulebook(
        preface=(
            "Roundkeeper is an unofficial aid for Halo: Flashpoint, by Mantic Games. It was written without the rulebook, "
            "from a published walk-through and fan sources. A rule has two sources or more, unless it is marked as "
            "having one. A ruling is our own. The GM can overrule any result."
        ),
        chapters=(TESTS, SHOOTING, rounds, EXPLOSIONS),
    )
