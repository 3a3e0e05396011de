"""The rules page: what the GM has set, and our rulings on how that is applied."""

from tracker.engine.story import count, signed
from tracker.rulesets.base.content import Chapter, Clause, Rulebook
from tracker.rulesets.custom.content.parsing import against_words, step_words
from tracker.rulesets.custom.rules.movement import measured
from tracker.rulesets.custom.rules.overrides import SHOWN
from tracker.rulesets.custom.rules.settings import Meter, SavedCondition, Settings

PREFACE = (
    "The GM sets this game’s rules under Settings. How Roundkeeper applies them is our own design, and no publisher’s."
)
ORDERS = {
    "highest": "Initiative is {}, highest first.",
    "lowest": "Initiative is {}, lowest first.",
    "typed-highest": "Initiative is typed, highest first.",
    "typed-lowest": "Initiative is typed, lowest first.",
    "sides": "Each side takes all its turns, and then the next side does.",
    "alternating": "The sides take turns, one combatant each.",
    "anyone": "Anyone who has not yet acted can go next.",
}
FORMULAS = (
    "A formula is terms joined by + and −. A term is a whole number, a stat’s name, or dice such as d20, 2d6 or d%.",
    "2d20kh1 keeps the highest 1 of two dice, and 4d6kl2 the lowest 2 of four.",
    "In 2d6!, a die that shows its top face is rolled again and added, without end. All that is kept or dropped as one die.",
    "Real dice are typed a die at a time, or as one total of the dice. The app adds the rest.",
    "A formula leaves out a stat that has been dropped from the rules.",
)


def _chapter(title: str, settings: list[str], *rulings: str) -> Chapter:
    clauses = [Clause("setting", text) for text in settings if text] + [
        Clause("ruling", text) for text in rulings if text
    ]
    return Chapter(title, tuple(clauses))


def _turns(s: Settings) -> Chapter:
    has_numbers = "highest" in s.order or "lowest" in s.order
    again = " It is settled again each round." if s.each_round and has_numbers else ""
    return _chapter(
        "Turns",
        [ORDERS[s.order].format(s.formula(s.initiative)) + again],
        "A tie goes to the better bonus, then to a player character, then to whoever was added first."
        if has_numbers
        else "“Next turn” offers the next in the list. “Go now” gives the turn to another, if their side is due.",
        "The app does not count a turn’s actions. Anyone can attack or heal as often as your game allows.",
    )


def _attacks(s: Settings) -> Chapter:
    number = against_words(s.against, s) if s.against.whose == "number" else f"the {against_words(s.against, s)}"
    end = "less" if s.critical_is_low else "more"
    return _chapter(
        "Attacks",
        [
            f"An attack hits when its formula {'comes to or under' if s.under else 'meets or beats'} {number}.",
            "There are no criticals."
            if s.critical is None
            else f"When its dice alone come to {s.critical} or {end}, it hits whatever the number, and the damage dice are "
            "rolled twice. Plain numbers count once.",
            f"The target’s {s.names[s.armour]} is taken off the damage, which is never below 0."
            if s.armour in s.names
            else "",
        ],
        "Advantage rolls the attack twice and keeps the better, and Disadvantage the worse. Together they cancel.",
        "A modifier above 0 always helps. It is added to the roll or, in a roll under, to the number.",
        "With no attack formula, people judge the hit. With no damage formula, they type the damage.",
    )


def _health(s: Settings) -> Chapter:
    steps = (
        f"one step for each whole {count(s.points_per_step, 'point')} of damage" if s.points_per_step else "one step"
    )
    own = (
        f"Health is a track: {', '.join(map(step_words, s.track))}. A hit is {steps}."
        if s.track
        else "Health is hit points."
    )
    return _chapter(
        "Health",
        [own, f"Players see a foe’s health {SHOWN[s.foes_health]}.", *map(_meter, s.meters)],
        "A step’s modifier goes on its holder’s attacks and checks. What the GM deals or heals is counted in steps."
        if s.track
        else "Temporary hit points go first. New ones replace the old, and they end with the fight.",
        "The words are Unhurt, Hurt, Badly hurt at half or less, and Down.",
        "At 0, or on the last step, a combatant is Down, and the order passes over it unless the GM keeps its turn.",
        "Nothing reduces a number that is dealt with no attack. Half is rounded down.",
        "When a fight ends, the GM says of each character who is Down: back on their feet with 1 left, still Down, or dead.",
        "If the rules change between hit points and a track, everyone keeps the same share of their health.",
        "Changing straight back, in the same fight, gives the old numbers again.",
    )


def _meter(meter: Meter) -> str:
    lasts = "lasts between fights" if meter.lasts else "is reset after each fight"
    return f"{meter.name} goes up to {meter.most}, starts {'full' if meter.starts_full else 'at 0'}, and {lasts}."


def _condition(each: SavedCondition, s: Settings) -> str:
    rolls = "its rolls" if each.rolls == "own" else "attacks on it"
    tick = each.tick
    does = [f"{signed(each.modifier)} to {rolls}"] if each.modifier else []
    does += (
        [f"{'heals' if tick.heals else 'takes'} {s.formula(tick.formula)} at the {tick.edge} of its turn"]
        if tick
        else []
    )
    return f"{each.name}{': ' + ', and '.join(does) if does else ''}. {each.note}".strip()


def rulebook(s: Settings) -> Rulebook:
    check = (
        "at or under a stat, plus the GM’s number"
        if s.under
        else f"plus a stat, against the GM’s number, usually {s.check_number}"
    )
    move = f"A turn moves {measured(s.move, s)}." if s.move else "A turn moves as far as people say."
    return Rulebook(
        preface=PREFACE,
        chapters=(
            _chapter(
                "Stats and formulas", [f"The stats are {', '.join(s.keys_by_name)}." if s.stats else ""], *FORMULAS
            ),
            _turns(s),
            _attacks(s),
            _health(s),
            _chapter(
                "Checks and conditions",
                [f"A check is {s.check_dice} {check}.", *(_condition(each, s) for each in s.conditions)],
                f"A roll under with no stat goes by {s.check_number}." if s.under else "",
                "On a track, what a condition deals or heals becomes steps as a hit’s damage does." if s.track else "",
                "" if s.order not in ("sides", "alternating", "anyone") else "A turn starts when it is first offered.",
                "The app rolls what a condition deals or heals, once in a round. It does nothing to someone who is passed over.",
            ),
            _chapter(
                "The map",
                [move + (f" One space is {s.space}." if s.space else "")],
                "A diagonal is one space. A move can pass through allies, the Down and the hidden, but not other enemies.",
                "An attack needs a clear line of sight, and a target within its range. Cover is a modifier that people pick.",
            ),
        ),
    )
