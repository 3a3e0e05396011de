"""Beyond's rules page, in our own words, for one campaign's settings."""

from tracker.engine.story import count
from tracker.rulesets.base.content import Chapter, Clause, Rulebook
from tracker.rulesets.beyond.content.grades import EXTRAS, GRADES
from tracker.rulesets.beyond.rules.sheets import Settings

MAP = Chapter(
    "The map",
    (
        Clause("rule", "The map is squares or hexes, and positions on it decide range."),
        Clause("ruling", "A diagonal is 1 space. Nothing passes diagonally between two walls. Melee reaches 1 space."),
        Clause("ruling", "A move can pass through allies, the Down and the hidden, but not through other enemies."),
        Clause(
            "ruling", "Sight runs from centre to centre, and only walls block it. A line that grazes a wall is clear."
        ),
        Clause("ruling", "A target has good cover in a cover space, or right behind one."),
        Clause(
            "ruling",
            "A thin wall or a shut door stops moving, sight and melee. A window stops all but sight and shooting.",
        ),
        Clause(
            "ruling",
            "A target also has good cover at the corner of a thin wall, in a doorway or behind a window, if that hides part of it.",
        ),
        Clause(
            "ruling",
            "Opening or closing a door next to you is free, in your own turn. Trying one shows if it is locked.",
        ),
        Clause(
            "ruling",
            "The party shares what it sees, at any distance, and even while Down. It looks from where a move ends.",
        ),
        Clause("ruling", "While exploring there are no turns, and a move can be of any length."),
        Clause(
            "ruling", "A group that waits takes no turns and does not count toward who won, until the GM has it join."
        ),
    ),
)

QUICK_FOES = Chapter(
    "Quick foes",
    (
        Clause("ruling", "A foe that is made up on the spot has one of these grades, and no Attributes or Careers."),
        *(
            Clause(
                "ruling",
                f"{grade.name}: +{grade.sheet.ranged} to attack, Defense ability {grade.sheet.defense}, "
                f"Initiative {grade.sheet.initiative}. It carries a {' and a '.join(grade.weapon_names)}."
                + (" It goes Down on any hit." if grade.sheet.mook else ""),
            )
            for grade in GRADES
        ),
    ),
)


CHECKS = Chapter(
    "Checks at any time",
    (
        Clause("ruling", "A check is 2d6 + Attribute + Career, against a number that the GM sets and may keep secret."),
        Clause(
            "ruling",
            "The GM picks the Attribute and any Signal or Noise. The player picks the Career, Edges and Drawbacks.",
        ),
        Clause("ruling", "Wounded’s Noise applies. In a fight, so do zero-g and the character’s conditions."),
        Clause(
            "ruling",
            "One that the GM asks for is no action, so it neither takes nor spends Stunned’s Noise or an Assist.",
        ),
    ),
)

BYSTANDERS = Chapter(
    "Bystanders, objects and countdowns",
    (
        Clause(
            "ruling",
            "A bystander or an object takes no turns, is never the preselected target, and does not count toward who won.",
        ),
        Clause(
            "ruling",
            "An object is Intact, Damaged or Destroyed, and each step of a hit moves it one. Its damage is not kept on a record.",
        ),
        Clause("ruling", "A turret is an object that takes turns. While Damaged, it has 1 Noise."),
        Clause("ruling", "A move can pass a bystander, but not an object that is still standing."),
        Clause(
            "ruling",
            f"Made up on the spot, a bystander or an object has Defense ability 0. A turret has {EXTRAS[-1].sheet.defense}, "
            f"+{EXTRAS[-1].sheet.ranged} to attack and a {EXTRAS[-1].weapon_names[0]}.",
        ),
        Clause(
            "ruling",
            "A countdown drops by one as each later round starts. At zero it says so, and the GM says what happens.",
        ),
    ),
)


def _blasts(settings: Settings) -> Chapter:
    return Chapter(
        "Blasts and limited uses",
        (
            Clause(
                "ruling",
                "A weapon with a blast is aimed at a space in sight. One roll is compared with the Defense of everyone "
                "in its radius whom no wall shields, the attacker included.",
            ),
            Clause("setting", f"Cover from where it lands gives no Noise, and adds {settings.blast_cover} to Defense."),
            Clause(
                "ruling",
                "A condition that shifts attacks on one of them does not shift that roll. The Down are not hit again.",
            ),
            Clause("ruling", "With no map, the GM ticks who is caught."),
            Clause(
                "ruling",
                "A weapon can have a number of uses. Each attack takes one, and they stay gone until the GM refills it.",
            ),
        ),
    )


def _saved(settings: Settings) -> tuple[Chapter, ...]:
    saved = (("Chip", settings.chips), ("Condition", settings.conditions))
    clauses = tuple(Clause("house", f"{kind}: {each}") for kind, situations in saved for each in situations)
    return (Chapter("This campaign’s chips and conditions", clauses),) if clauses else ()


def rulebook(settings: Settings) -> Rulebook:
    return Rulebook(
        preface=(
            "Roundkeeper follows Beyond’s combat chapter. Where the chapter is silent or says two things, "
            "the ruling is ours and is labelled so."
        ),
        chapters=(
            _sheets(settings),
            _dice(settings),
            _turns(settings),
            _attacks(settings),
            _wounds(settings),
            MAP,
            QUICK_FOES,
            CHECKS,
            _blasts(settings),
            BYSTANDERS,
            *_saved(settings),
        ),
    )


def _sheets(settings: Settings) -> Chapter:
    names = ", ".join(attribute.name for attribute in settings.attributes)
    return Chapter(
        "Sheets",
        (
            Clause("rule", "A character has Attributes, Careers, Initiative, and Melee, Ranged and Defense."),
            Clause("setting", f"The Attributes are {names}. Renaming one keeps every sheet’s value."),
            Clause(
                "ruling",
                "One Career applies to a roll. Unless you pick, it is the last one used, or at first the highest.",
            ),
            Clause(
                "ruling", "An Edge or Drawback may carry a Signal or a Noise, which is offered as a chip on every roll."
            ),
            Clause("ruling", "A weapon is melee or ranged, and has an Attribute, range bands and a heavy flag."),
            Clause("ruling", f"Anyone can strike unarmed, with {settings.attribute('body').name}."),
        ),
    )


def _dice(settings: Settings) -> Chapter:
    extra = (
        "There is never more than one extra die, however many Signals or Noises are left."
        if settings.one_extra_die
        else "Each Signal or Noise that is left adds a die: 2 Noise is 4d6, keeping the worst two."
    )
    return Chapter(
        "Signal and Noise",
        (
            Clause("rule", "A plain roll is 2d6. A Signal makes it the best two of 3d6, and a Noise the worst two."),
            Clause("ruling", "Signals and Noises cancel one for one."),
            Clause("setting", extra),
            Clause("ruling", "Any chip can be switched off for one roll."),
        ),
    )


def _turns(settings: Settings) -> Chapter:
    running = "A runner keeps its action, with 1 Noise." if settings.run_keeps_action else "Running uses up the action."
    return Chapter(
        "Order and turns",
        (
            Clause("rule", "Everyone rolls 2d6 + Initiative, and the highest goes first."),
            Clause(
                "ruling", "A tie goes to the higher Initiative, then to a player character, then to the first to join."
            ),
            Clause("ruling", "Wounds do not shift the initiative roll."),
            Clause("ruling", "The GM can have initiative rolled again each round. The app rolls it."),
            Clause("ruling", "A turn that the GM skips still starts and ends, so conditions and dying clocks run."),
            Clause("ruling", "Someone who arrives above the current turn first acts in the next round."),
            Clause("rule", "A turn is a move of up to 3 spaces and one action. A run covers up to 6."),
            Clause("setting", running),
            Clause("ruling", "A move can be split around the action. A run must come before the action."),
            Clause("ruling", "Move carefully is an action, taken before moving: that turn’s 3 spaces keep cover."),
            Clause("ruling", "Assist gives 1 Signal on an ally’s next action."),
            Clause(
                "ruling",
                "Interact is a logged line, with an optional check: 2d6 + Attribute + Career against the GM’s number.",
            ),
            Clause(
                "ruling",
                "A held turn can be taken at any point of the same round, and comes up by itself at the round’s end.",
            ),
            Clause(
                "ruling", "Holding does not change the order. What ends with the turn ends when the held turn does."
            ),
            Clause("ruling", "A group shares one initiative roll, and its members take their turns one after another."),
            Clause("ruling", "A condition that lasts some rounds ends at the start of the turn in which it was given."),
            Clause(
                "ruling", "One that waits for the turn of someone who has left ends where that turn would have come."
            ),
            Clause(
                "ruling",
                "Aim gives 1 Signal on the next ranged attack, up to the end of the next turn. It does not stack.",
            ),
            Clause("ruling", "Take cover counts as good cover until the character moves."),
            Clause("ruling", "Recover is an action that turns Stunned into Healthy."),
        ),
    )


def _attacks(settings: Settings) -> Chapter:
    ends = ", ".join(map(str, settings.bands))
    exempt = ", ".join(settings.zero_g_careers) or "none"
    return Chapter(
        "Attacks",
        (
            Clause(
                "rule", "Roll 2d6 + Attribute + Career + Melee or Ranged. It hits if it reaches the target’s Defense."
            ),
            Clause("setting", f"Defense is {settings.defense_base} + the Defense ability + any adjustment by the GM."),
            Clause("rule", "Point Blank is 1 Signal, Short is plain, Medium is 1 Noise and Long is 2 Noise."),
            Clause(
                "setting", f"Unless a weapon has its own, the bands end at {ends} spaces. Past that is out of range."
            ),
            Clause("ruling", "Range bands shift ranged attacks only. Good cover shifts melee attacks too."),
            Clause("rule", "Good cover is 1 Noise. Aiming may give 1 Signal, and zero-g 1 Noise to the inexperienced."),
            Clause("ruling", "Aiming and zero-g apply unless they are switched off. Zero-g shifts checks too."),
            Clause("setting", f"Careers at home in zero-g: {exempt}. A sheet can also be marked as trained."),
            Clause(
                "rule", "Surprise, position, movement and lesser cover can shift a roll either way, at the GM’s word."
            ),
            Clause("ruling", "Each of those is one chip, worth 1."),
        ),
    )


def _wounds(settings: Settings) -> Chapter:
    strong = (
        f"Beating Defense by {settings.strong_margin} or more adds a step."
        if settings.strong_margin
        else "No margin of success adds a step."
    )
    dying = (
        f"A player character who goes Down is dying, with a clock of {count(settings.dying_clock, 'round')}."
        if settings.dying_clock
        else "Nobody is dying unless the GM says so."
    )
    stunned = (
        "Stunned clears with the next action."
        if settings.stunned_clears
        else "The next action spends Stunned’s Noise. The step stays until the character recovers, so hits add up."
    )
    return Chapter(
        "The Wound Track",
        (
            Clause(
                "rule", "The steps are Healthy, Stunned, Wounded and Down. A hit usually moves its target one step."
            ),
            Clause("setting", strong),
            Clause("setting", f"A heavy weapon adds {'a' if settings.heavy_adds_step else 'no'} step."),
            Clause("ruling", "The GM can set any number of steps."),
            Clause("rule", "Stunned is 1 Noise on the next action. Wounded is 1 Noise on every action."),
            Clause("setting", stunned),
            Clause("ruling", "Wounded’s Noise replaces Stunned’s. The two do not add."),
            Clause("rule", "Down is unconscious, incapacitated, dying or helpless, and may die without prompt help."),
            Clause("setting", dying),
            Clause("ruling", "Anyone else who goes Down is incapacitated. The GM can change the kind."),
            Clause(
                "ruling",
                "The clock ticks at the character’s place in the order. At zero the GM is asked: the app kills nobody.",
            ),
            Clause(
                "ruling",
                "Stabilise is an action next to a dying character. It stops the clock, and leaves them unconscious.",
            ),
            Clause(
                "ruling",
                "When a fight ends, Stunned clears, Wounded stays, and the GM decides each Down: Wounded or dead.",
            ),
        ),
    )
