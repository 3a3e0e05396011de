"""Flashpoint's rules page, in our own words, for one campaign's settings."""

from collections.abc import Iterator

from tracker.rulesets.base.content import Chapter, Clause, Grade, Rulebook
from tracker.rulesets.flashpoint.content.club_rules import EVENTS, GADGET_CLAUSES, SPECIAL_ORDERS, SQUADS
from tracker.rulesets.flashpoint.content.grades import GRADES
from tracker.rulesets.flashpoint.rules.command_dice import FACES
from tracker.rulesets.flashpoint.rules.keywords import ITEMS, KEYWORDS
from tracker.rulesets.flashpoint.rules.keywords.base import Rule
from tracker.rulesets.flashpoint.rules.scenarios import SCENARIOS
from tracker.rulesets.flashpoint.rules.scoring import describe
from tracker.rulesets.flashpoint.rules.sheets import Settings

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
        Clause("rule", "Shoot is a short action, at a target in range and in sight. People judge sight on the table."),
        Clause("ruling", "Range is the largest of the column, row and level differences."),
        Clause("rule", "Clear Shot is +2 dice, High Ground +1, crouching +1, and a friend in the target’s cube −2."),
        Clause(
            "rule",
            "The target rolls 3 Survive dice, 4 if crouched. Hits are the shooter’s successes less the target’s.",
        ),
        Clause("ruling", "An attack with no success asks for no Survive roll, unless a tie would change something."),
        Clause(
            "rule", "With any Hit, ESD strips its shields first. Then each shield left cancels one Hit and is spent."
        ),
        Clause(
            "rule", "The cube’s Barrier goes first, against shooting only, then an Overshield, then the model’s own."
        ),
        Clause("ruling", "ESD and Blaze Away take shields in that same order."),
        Clause(
            "rule", "Armour less AP comes off the Hits. The rest are wounds, and if there is any, Lethal adds to them."
        ),
        Clause("one source", "Armour never wears down."),
        Clause("rule", "Wounds that reach Health kill."),
        Clause(
            "ruling", "After damage come forced moves, then pins, then Evade, then the firer’s Continuous Fire test."
        ),
    ),
)
ACTIVATIONS = Chapter(
    "Activations",
    (
        Clause("rule", "An activation is two different short actions or one long one. Advance and Shoot are short."),
        Clause("rule", "Sprint, and an Assault within the model’s own cube, are long."),
        Clause("ruling", "Crouch, Stand Up and Auxiliary are short. Picking something up, or using an item, is free."),
        Clause("rule", "A move steps to any of the 26 neighbouring cubes."),
        Clause(
            "one source", "A cube holds 2 models a side. There is no Sprint or Shoot out of a cube that holds an enemy."
        ),
        Clause("one source", "Crouching lasts until the model moves. A Pinned model must Stand Up first."),
        Clause(
            "ruling",
            "A condition that waits for the activation of a model that has left ends with the start of the next one "
            "in its side’s list, or else with the round.",
        ),
        Clause("ruling", "Being Pinned, thrown or pushed ends a crouch."),
        Clause("one source", "A dead model returns at its next activation, whole, and enters by an Advance."),
        Clause(
            "ruling",
            "That Advance is one of its short actions. Its own and its bought gear are refreshed, and its pick-ups are lost.",
        ),
    ),
)
ASSAULT = Chapter(
    "Assault",
    (
        Clause(
            "rule", "Moving into an enemy’s cube starts an Assault, free and compulsory, with one close-combat weapon."
        ),
        Clause("ruling", "Anyone can fight unarmed, at AP 0."),
        Clause(
            "rule",
            "Fight is 3 dice, +2 for moving in, and +1 each for a friend there, a wounded target and a Pinned one.",
        ),
        Clause("rule", "Survive is 3 dice, +1 for a friend there and +1 if the attacker is wounded."),
        Clause("one source", "The defender does not strike back."),
        Clause("rule", "Leaving an enemy’s cube gives one unpinned enemy there a free Assault."),
        Clause(
            "ruling",
            "It has no +2. The app shows the move at once, and works the Assault out first, in the cube left.",
        ),
        Clause("one source", "A Pinned model that is thrown into an enemy’s cube, or stands up in one, is assaulted."),
        Clause("one source", "A Pinned model stands for free when it is assaulted."),
        Clause("ruling", "A free Assault or move that is not taken by the end of the activation is lost."),
    ),
)
EXPLOSIONS = Chapter(
    "Explosions and forced moves",
    (
        Clause(
            "rule", "Explosive and Grenade aim at a cube with 3 Ranged dice and no modifiers. One success lands it."
        ),
        Clause("rule", "Scatter is one cube on the same level, by a d8: 1 is up-left, and the rest go clockwise."),
        Clause(
            "rule",
            "The explosion is one roll at 4+. Each model there rolls 3 Survive dice, and takes the margin as Hits.",
        ),
        Clause("one source", "Crouching gives no die against it."),
        Clause(
            "ruling", "Nor do Command Dice or conditions. Barriers, Guarded, Evade and Knockback do not apply to it."
        ),
        Clause("ruling", "Blast, Sticky and EMP come before damage. A lobbed Grenade cannot stick."),
        Clause(
            "one source",
            "A fall is 4 dice at 4+ for 2 levels, 5 for 3 and 6 for more, against 3 Survive dice. It Pins.",
        ),
        Clause(
            "one source",
            "Forced into a wall, a model stays put and faces 4 dice at 4+. If the wall wins, it is Pinned.",
        ),
        Clause(
            "ruling", "Falls and walls have AP 0. A model forced off the board or into a full cube stays put, unharmed."
        ),
        Clause("ruling", "On the board, a painted wall fills its cube at every level. You are asked about falls."),
        Clause(
            "ruling", "A thin wall, a window or a shut door stops a move at every level. A door is opened for free."
        ),
    ),
)
KEYWORD_RULINGS = (
    Clause("ruling", "Several of one numbered keyword add up. One without a number counts once."),
    Clause(
        "ruling", "EMP and Suppression need no Hit. EMP leaves a Barrier standing. Blaze Away has no ESD or Knockback."
    ),
    Clause("ruling", "Fast Transition fires two weapons that are each a short Shoot at a model."),
    Clause("ruling", "A Support Weapon’s carrier makes no Assault, and throws no One-Use Grenade."),
    Clause("ruling", "A model with Energy Shield Barrier puts it on its cube for free, once in a life."),
    Clause("ruling", "A Medic heals once in an activation, and not itself."),
    Clause(
        "ruling",
        "A keyword that the app does not know is kept, and shown as “apply by hand”, with any reminder from the settings.",
    ),
)
SCENARIO_CLAUSES = (
    *(
        Clause("one source", f"{describe(scenario)}.")
        for scenario in SCENARIOS.values()
        if scenario.target and scenario.key != "slayer"
    ),
    Clause("one source", "Slayer is won at 4, 8 or 12 kills. In VIP, only killing the enemy’s VIP scores."),
    Clause(
        "one source",
        "Strongholds is won at twice the total of its VP markers, in 6 rounds. The table enters that target.",
    ),
    Clause(
        "one source", "Attrition is won when the enemy has no model left. After a last round, the higher score wins."
    ),
    Clause("ruling", "The table sets Attrition’s respawns. Objectives are scored with buttons. A tie is a draw."),
    Clause(
        "ruling", "With two sides, a death that no enemy caused scores 1 for the other. With more, it scores nothing."
    ),
    Clause(
        "ruling", "A death by Continuous Fire scores for the side that was shot at. One set by hand scores nothing."
    ),
    Clause("one source", "A flag or the ball is carried by one model."),
    Clause(
        "ruling",
        "Taking it or putting it down is free. A dead carrier’s player says where it went. A capture puts the flag back.",
    ),
    Clause(
        "ruling",
        "A squad’s first model is its VIP. Its player can name another before their first action, while the VIP is unhurt.",
    ),
    Clause("ruling", "A side that concedes loses, whatever the score."),
)


def rulebook(settings: Settings) -> Rulebook:
    items = (
        Clause(
            "rule", "A model carries 2 items and 1 picked-up weapon. Any other item is a token that the table applies."
        ),
    )
    drop = Clause(
        "ruling",
        "With its hands full, a model drops the weapon that it picked up longest ago. "
        "One that replaces a spent weapon of its kind needs no free hand.",
    )
    edition = Clause(
        "setting",
        "These are the later rules. They come from one community data set, which calls itself homebrew."
        if settings.errata
        else "These are the launch rules.",
    )
    reminders = (Clause("house", f"{each.keyword}, applied by hand: {each.text}") for each in settings.reminders)
    grades = Clause("ruling", "A model that is made up on the spot has one of these cards. None is in the game.")
    return Rulebook(
        preface=(
            "Roundkeeper is an unofficial aid for Halo: Flashpoint, by Mantic Games. It was written without the rulebook, "
            "from a published walk-through and fan sources. A rule has two sources or more, unless it is marked as "
            "having one. A ruling is our own. The GM can overrule any result."
        ),
        chapters=(
            TESTS,
            SHOOTING,
            _rounds(settings),
            ACTIVATIONS,
            ASSAULT,
            EXPLOSIONS,
            Chapter("Keywords", (edition, *_described(KEYWORDS, settings), *KEYWORD_RULINGS, *reminders)),
            Chapter("Items", (*items, *_described(ITEMS, settings), *GADGET_CLAUSES, drop)),
            SPECIAL_ORDERS,
            Chapter("Scenarios", SCENARIO_CLAUSES),
            SQUADS,
            EVENTS,
            Chapter("Quick foes", (grades, *map(_grade, GRADES))),
        ),
    )


def _grade(grade: Grade) -> Clause:
    sheet = grade.sheet
    numbers = (
        f"Speed {sheet.advance}-{sheet.sprint}, Ranged {sheet.ranged}+, Fight {sheet.fight}+, "
        f"Survive {sheet.survive}+, Armour {sheet.armour}, Health {sheet.health}"
    )
    card = ", ".join([numbers, *map(str, sheet.keywords)])
    return Clause("ruling", f"{grade.name}: {card}. It carries the {' and the '.join(grade.weapon_names)}.")


def _described(rules: dict[str, type[Rule]], settings: Settings) -> Iterator[Clause]:
    for name, rule in rules.items():
        changed = settings.errata and rule.errata_text
        one_source = changed or name in ("Sticky", "Camouflage")
        yield Clause(
            "one source" if one_source else "rule",
            f"{name}{' (n)' if rule.numbered else ''}: {changed or rule.__doc__}",
        )


def _rounds(settings: Settings) -> Chapter:
    order = (
        "Each model rolls 2d6 + Initiative and they activate in that order, in place of alternating."
        if settings.rolled_initiative
        else "Sides alternate. A table with a GM can choose rolled initiative instead."
    )
    roller = "The table enters" if settings.enter_dice else "The app rolls"
    return Chapter(
        "Rounds and Command Dice",
        (
            Clause(
                "rule", "At the start of a round every model regains one shield, and each side rolls 2 Command Dice."
            ),
            Clause("rule", "Sides alternate, one model each, until all have activated."),
            Clause("one source", "When a side has none left, the other carries on. Round 1 starts with a roll-off."),
            Clause("ruling", "The roll-off is a d8 each. A side with fewer models still to activate may pass."),
            Clause(
                "ruling", "The side that finished first starts the next round, unless you activate another’s model."
            ),
            Clause("ruling", "Three or four sides take turns in a fixed order."),
            Clause("ruling", "An activation that the GM skips still starts and ends, so a dead model returns."),
            Clause(
                "ruling",
                "A player can correct their own model’s Health, shields, Crouched and Pinned. It is logged. "
                "Only the GM can set a death.",
            ),
            Clause("setting", order),
            Clause("setting", f"{roller} Command Dice and the roll-off."),
            Clause(
                "ruling",
                f"A Command Die is a d6: {', '.join(f'{n} is {face}' for n, face in enumerate(FACES, start=1))}.",
            ),
            Clause(
                "rule", "+1 Model activates a second model straight away, but not on the side’s first turn of a round."
            ),
            Clause(
                "rule",
                "At a round’s end it buys the start of the next. +1 Die adds a die to a test, before it is rolled.",
            ),
            Clause(
                "rule",
                "Advance is a free cube, and Shoot and Assault are free. A model uses one of the three in an activation.",
            ),
            Clause(
                "ruling",
                "From phones, the defender declares its +1 Die after the attack is rolled, and before its own roll.",
            ),
            Clause("ruling", "A free Shoot cannot be a long action. The first side to buy a round’s start has it."),
            Clause("rule", "Unspent dice are lost at the round’s end, but for those that a Tactician keeps."),
            Clause("one source", "A kept die takes the place of one of the Tactician’s extra dice."),
            Clause("ruling", "Re-rolls come before the side’s first action. Only dice marked to keep are kept."),
            Clause(
                "ruling",
                "A hidden model gives no Tactician dice, fills no cube, gets no free Assault and adds no die to another’s pool.",
            ),
        ),
    )
