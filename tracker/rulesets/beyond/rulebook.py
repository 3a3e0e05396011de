"""Beyond's rules page, in our own words, for one campaign's settings."""

from tracker.engine.game import Chapter, Clause, Rulebook
from tracker.rulesets.beyond.sheets import Settings


def rulebook(settings: Settings) -> Rulebook:
    return Rulebook(
        preface=(
            "Roundkeeper follows Beyond’s combat chapter. Where the chapter is silent or says two things, "
            "the ruling is ours and is labelled so."
        ),
        chapters=(_sheets(settings), _dice(settings), _turns(settings), _attacks(settings), _wounds(settings)),
    )


def _sheets(settings: Settings) -> Chapter:
    names = ", ".join(attribute.name for attribute in settings.attributes)
    return Chapter(
        "Sheets",
        (
            Clause("rule", "A character has Attributes, Careers, Initiative, and Melee, Ranged and Defense."),
            Clause("setting", f"The Attributes are {names}. Renaming one keeps every sheet’s value."),
            Clause("ruling", "One Career applies to a roll: the last one used, or at first the highest."),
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
    return Chapter(
        "Order and turns",
        (
            Clause("rule", "Everyone rolls 2d6 + Initiative, and the highest goes first."),
            Clause(
                "ruling", "A tie goes to the higher Initiative, then to a player character, then to the first to join."
            ),
            Clause("ruling", "Wounds do not shift the initiative roll."),
            Clause("ruling", "Someone who arrives above the current turn first acts in the next round."),
            Clause("rule", "A turn is a move of up to 3 spaces and one action."),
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
            Clause("setting", f"Unless a weapon has its own, the bands end at {ends} spaces."),
            Clause("ruling", "Range bands shift ranged attacks only. Good cover shifts melee attacks too."),
            Clause("rule", "Good cover is 1 Noise. Aiming may give 1 Signal, and zero-g 1 Noise to the inexperienced."),
            Clause("ruling", "Aiming and zero-g apply unless they are switched off."),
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
            Clause("rule", "Down is out of the fight, and may die without prompt help."),
            Clause(
                "ruling",
                "When a fight ends, Stunned clears, Wounded stays, and the GM decides each Down: Wounded or dead.",
            ),
        ),
    )
