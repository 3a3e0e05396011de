"""Reading Beyond's values as people type them. Each reader raises ValueError with a message for that person."""

import re
from typing import get_args

from tracker.engine import limits
from tracker.engine.state import Rolls
from tracker.rulesets.base.parsing import is_blank, plain_figures, read_whole, read_word
from tracker.rulesets.beyond.rules.sheets import (
    MOST_LIST_ITEMS,
    MOST_RATING,
    MOST_SAVED,
    Career,
    Condition,
    Role,
    Situation,
    Trait,
    Wound,
)


def read_rating(text: str) -> int:
    return read_whole(text, -MOST_RATING, MOST_RATING)


def read_condition(text: str) -> Condition:
    conditions = {wound.name.lower(): Condition(wound=wound) for wound in Wound}
    conditions |= {"shaken": conditions["stunned"], "dead": Condition(wound=Wound.DOWN, dead=True)}
    return read_word(text, conditions, "Healthy, Stunned, Wounded, Down or Dead")


def read_careers(text: str) -> tuple[Career, ...]:
    careers = []
    for item in _items(text, r"[,;|\n]", "Careers"):
        match = re.fullmatch(r"(.*?[^\s\d(:+-])[\s(:]*([+-]?[0-9]{1,3})\)?", re.sub("[−–]", "-", item))
        if not match:
            raise ValueError(f"“{item}” needs a name and a rating, such as “Marine 1”.")
        if re.search(r"\s[(+-]?[0-9]+\)?\s", match[1]):
            raise ValueError(f"“{item}” looks like two Careers. Put a comma between them.")
        if abs(int(match[2])) > MOST_RATING:
            raise ValueError(f"The rating in “{item}” must be between −{MOST_RATING} and {MOST_RATING}.")
        careers.append(Career(name=match[1], rating=int(match[2])))
    if len({career.name.casefold() for career in careers}) < len(careers):
        raise ValueError("A Career is listed twice.")
    return tuple(careers)


def read_traits(text: str) -> tuple[Trait, ...]:
    traits = []
    for item in _items(text, r"\n", "lines"):
        match = re.fullmatch(r"(.+?)\s*\(\s*(signal|noise)\s*\)", item, re.IGNORECASE)
        traits.append(
            Trait(text=match[1], shift=1 if match[2].lower() == "signal" else -1) if match else Trait(text=item)
        )
    return tuple(traits)


def read_situations(text: str, *, as_chips: bool = False) -> tuple[Situation, ...]:
    """One a line, such as “Smoke (2 Noise)” or “Marked (Signal to attackers)”."""
    situations = []
    for item in _items(text, r"\n", "lines", MOST_SAVED):
        match = re.fullmatch(r"(.+?)\s*\(\s*([1-3]?)\s*(signal|noise)s?(\s+to\s+attackers)?\s*\)", item, re.IGNORECASE)
        if as_chips and (match is None or match[4]):
            raise ValueError(f"“{item}” has to end with what it is worth, from 1 to 3, such as (Signal) or (2 Noise).")
        if match is None and re.search(r"\(\s*[0-9]|\(.*(signal|noise)", item, re.IGNORECASE):
            raise ValueError(
                f"“{item}” can end with 1 to 3 Signal or Noise, such as (2 Noise) or (Signal to attackers)."
            )
        shift = int(match[2] or 1) * (1 if match[3].lower() == "signal" else -1) if match else 0
        rolls: Rolls = "against" if match and match[4] else "own"
        situations.append(Situation(name=match[1] if match else item, shift=shift, rolls=rolls))
    if len({each.name.casefold() for each in situations}) < len(situations):
        raise ValueError("A name is listed twice.")
    return tuple(situations)


def read_role(text: str) -> Role:
    roles: dict[str, Role] = {"": "fighter", **{role: role for role in get_args(Role)}}
    return read_word(text, roles, "fighter, bystander, object or turret")


def read_names(text: str) -> tuple[str, ...]:
    return tuple(_items(text, r"[,;\n]", "names"))


def read_bands(text: str) -> tuple[int, int, int, int]:
    numbers = re.split(r"[\s,;/|-]+", plain_figures(text))
    if len(numbers) != 4 or not all(re.fullmatch(r"[0-9]{1,3}", number) for number in numbers):
        raise ValueError(
            "Give four whole numbers: where Point Blank, Short, Medium and Long end, such as 1, 6, 12, 24."
        )
    point_blank, short, medium, long = map(int, numbers)
    if not point_blank <= short <= medium <= long:
        raise ValueError("Each band must end no nearer than the one before it.")
    return point_blank, short, medium, long


def _items(text: str, separator: str, what: str, most: int = MOST_LIST_ITEMS) -> list[str]:
    items = [item.strip() for item in re.split(separator, text) if not is_blank(item)]
    if len(items) > most:
        raise ValueError(f"At most {most} {what} fit here, and there are {len(items)}.")
    for item in items:
        if len(item) > limits.NAME_LENGTH:
            raise ValueError(f"“{item[:20]}…” is longer than {limits.NAME_LENGTH} characters.")
    return items
