"""Values as people type them, in a form or a cell. Each reader raises ValueError with a message for that person."""

import re

from tracker.engine.formulas import Formula
from tracker.rulesets.base.parsing import plain_figures, quoted, read_whole, squashed
from tracker.rulesets.custom.rules.movement import scale_of
from tracker.rulesets.custom.rules.settings import (
    MOST_NUMBER,
    MOST_SHIFT,
    MOST_STEPS,
    SHORT_NAME,
    Against,
    Settings,
    Step,
)
from tracker.rulesets.custom.rules.sheets import BLOCK_LENGTH, MOST_RANGE
from tracker.rulesets.custom.rules.written import stored, stored_prose


def read_number(text: str) -> int:
    """With or without a “%”, or words in brackets, as in “15 (chain shirt)”."""
    return read_whole(re.sub(r"(?<=[0-9])\s*(%|\([^()]*\))$", "", text.strip()), -MOST_NUMBER, MOST_NUMBER)


def read_formula(text: str, settings: Settings) -> str:
    """A lone dash is none."""
    figures = plain_figures(text)
    return "" if figures in ("", "-") else stored(figures if figures.isdecimal() else text, settings.keys_by_name)


def read_attack(text: str, settings: Settings) -> str:
    """A bare “+6” goes with the dice that checks use."""
    bonus = re.fullmatch(r"([+-]?)\s*([0-9]{1,4})(?: to hit)?", plain_figures(text), re.IGNORECASE)
    if bonus and settings.under:
        raise ValueError(f"{quoted(text)} has no dice. Give those that are rolled, such as {settings.check_dice}.")
    return read_formula(f"{settings.check_dice}{bonus[1] or '+'}{bonus[2]}" if bonus else text, settings)


def read_damage(text: str, settings: Settings) -> str:
    """The average that a book gives first, as in “13 (2d8 + 4)”, is passed over."""
    averaged = re.fullmatch(r"[0-9]+\s*\(([^()]+)\)", text.strip())
    return read_formula(averaged[1] if averaged else text, settings)


def damage_type(text: str, settings: Settings) -> str:
    """The “slashing” of “1d12+3 slashing”, if there is such a word. It is no stat, and no part of the dice."""
    found = re.search(r"(?<=[0-9)!])\s+([^\W\d_]{3,}(?: damage)?)\.?$", text)
    return found[0] if found and squashed(found[1]) not in map(squashed, settings.keys_by_name) else ""


def read_hit_points(text: str, settings: Settings) -> tuple[int, str]:
    """The number and the formula. A formula alone gives its average, rounded down."""
    found = re.fullmatch(r"([0-9]+)\s*(?:hp)?\s*(?:\(([^()]+)\))?", plain_figures(text), re.IGNORECASE)
    if found:
        return read_whole(found[1], 1, MOST_NUMBER), read_formula(found[2] or "", settings)
    if not re.search(r"d[0-9%]", text, re.IGNORECASE):
        raise ValueError(f"{quoted(text)} is not hit points. Give them as 59, as 7d10+21, or as 59 (7d10+21).")
    written = read_formula(text, settings)
    return min(max(_middle(settings.formula(written), text), 1), MOST_NUMBER), written


def _middle(formula: Formula, text: str) -> int:
    if any(isinstance(term.value, str) for term in formula.terms) or any(d.keep or d.explodes for _, d in formula.dice):
        raise ValueError(f"Give the usual hit points before that formula: 20 ({text.strip()}).")
    return sum(formula.span) // 2 + formula.bonus({})


def read_range(text: str, settings: Settings) -> int:
    """In spaces, or in the unit that a space is measured in. Of “80/320 ft” it is the longer."""
    text = "1" if squashed(text) in ("melee", "touch") else re.sub(r"^\s*[0-9]+\s*/\s*(?=[0-9])", "", text)
    found, scale = (
        re.fullmatch(r"([0-9]{1,6}(?:[.,][0-9]{1,2})?)\s*([^\d.,/].*)", plain_figures(text)),
        scale_of(settings),
    )
    if not found or squashed(found[2]) in ("space", "spaces"):
        return read_whole(found[1] if found else text or "0", 0, MOST_RANGE)
    if not scale or squashed(found[2]) != squashed(scale[1]):
        raise ValueError(f"{quoted(text)} is not a number of spaces{f', or of {scale[1]}' if scale else ''}.")
    return min(max(int(float(found[1].replace(",", ".")) / scale[0] + 1e-9), 1), MOST_RANGE)


def read_block(text: str, settings: Settings) -> str:
    text = "\n".join(text.splitlines())
    if len(text) > BLOCK_LENGTH:
        raise ValueError(f"A stat block holds {BLOCK_LENGTH:,} characters, and this has {len(text):,}.")
    return stored_prose(text, settings.keys_by_name)


def read_stat(text: str, keys: dict[str, str]) -> str:
    """Its key."""
    if key := {squashed(name): key for name, key in keys.items()}.get(squashed(text)):
        return key
    known = f"The stats are {', '.join(keys)}." if keys else "There are no stats yet."
    raise ValueError(f"There is no stat called {quoted(text)}. {known}")


def against_words(against: Against | None, settings: Settings) -> str:
    if against is None or against.whose == "number":
        return str(against.number) if against else ""
    return f"{against.whose}’s {settings.names[against.stat]}" if against.stat in settings.names else ""


def read_against(text: str, settings: Settings) -> Against | None:
    """The reverse of `against_words`. A bare stat is on the same side as the campaign's."""
    if re.fullmatch(r"-?[0-9]*", plain_figures(text)):
        return Against(number=read_number(text)) if squashed(text) else None
    found = re.fullmatch(r"(target|attacker)['’]s (.+)", text.strip(), re.IGNORECASE)
    is_own = found[1].lower() == "attacker" if found else settings.against.whose == "attacker"
    return Against(
        whose="attacker" if is_own else "target", stat=read_stat(found[2] if found else text, settings.keys_by_name)
    )


def step_words(step: Step) -> str:
    return f"{step.name} ({step.modifier:+d})" if step.modifier else step.name


def read_steps(text: str) -> tuple[Step, ...]:
    steps = []
    for line in filter(None, map(str.strip, text.splitlines() if "\n" in text.strip() else text.split(","))):
        found = re.fullmatch(r"(.+?)\s*(?:\(\s*([+-]?[0-9]+)\s*\)|\s([+-][0-9]+))", plain_figures(line))
        name = line[: len(found[1])] if found else line
        if len(name) > SHORT_NAME:
            raise ValueError(f"{quoted(name)} is longer than {SHORT_NAME} characters.")
        steps.append(
            Step(name=name, modifier=read_whole(found[2] or found[3], -MOST_SHIFT, MOST_SHIFT) if found else 0)
        )
    if not 2 <= len(steps) <= MOST_STEPS:
        raise ValueError(f"A track has 2 to {MOST_STEPS} steps, and this has {len(steps)}.")
    if len({step.name.casefold() for step in steps}) < len(steps):
        raise ValueError("Give each step a name of its own.")
    return tuple(steps)
