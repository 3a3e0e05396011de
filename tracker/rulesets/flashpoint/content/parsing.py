"""Reading Flashpoint's values as people type them. Each reader raises ValueError with a message for that person."""

import re

from tracker.engine import limits
from tracker.rulesets.base.parsing import plain_figures, quoted, read_whole, squashed
from tracker.rulesets.flashpoint.rules.keywords import KEYWORDS
from tracker.rulesets.flashpoint.rules.sheets import (
    MOST_KEYWORDS,
    MOST_LOADOUTS,
    MOST_VALUE,
    REMINDER_LENGTH,
    Keyword,
    Loadout,
    Reminder,
    has,
)

NUMBERED = tuple(name for name, rule in KEYWORDS.items() if rule.numbered)


def _squashed(name: str) -> str:
    return squashed(name).removesuffix("s")


_KNOWN = {_squashed(name): name for name in KEYWORDS} | {
    _squashed(short): name
    for short, name in {"ES": "Energy Shield", "WoF": "Weight of Fire", "Energy Shield Depleter": "ESD"}.items()
}
_DATE = re.compile(
    r"[0-9]{5}(\.0)?|0[0-9][-/.].*|[0-9]+[-/.][0-9]+[-/.].*|[0-9]+\W{1,2}[^\W\d]{3,}.*|[^\W\d]{3,}\W{1,2}[0-9].*"
)


def read_keywords(text: str) -> tuple[Keyword, ...]:
    """A keyword that we do not know is kept as it was typed. So is “Evade (Reckless)”, which gives Evade too."""
    items = [item.strip().strip(" .") for item in re.findall(r"(?:\([^()\n]*\)|[^,;|\n])+", text)]
    items = [item for item in items if squashed(item) not in ("", "none", "na")]
    keywords = list(map(_read_keyword, items))
    for typed in keywords[:MOST_KEYWORDS]:
        known = qualified_in(typed.name)
        if known and not has(keywords, known.name):
            keywords.insert(keywords.index(typed), known)
    if len(keywords) > MOST_KEYWORDS:
        raise ValueError(f"At most {MOST_KEYWORDS} keywords fit, and there are {len(keywords)}.")
    return tuple(keywords)


def qualified_in(item: str) -> Keyword | None:
    """The keyword that we know in one that has a remark in brackets after it."""
    match = re.fullmatch(r"(([^\d(]+?)\s*(\(?\s*[0-9]+\s*\)?)?)\s*\([^\d()]+\)", item)
    name = match and _KNOWN.get(_squashed(match[2]))
    return _read_keyword(match[1]) if match and name and (name in NUMBERED) == bool(match[3]) else None


def _read_keyword(item: str) -> Keyword:
    if len(item) > limits.NAME_LENGTH:
        raise ValueError(f"“{item[:20]}…” is longer than {limits.NAME_LENGTH} characters.")
    match = re.fullmatch(r"([^\d(]+?)\s*\(?\s*([0-9]+)\s*\)?", item)
    words, number = (match[1], int(match[2])) if match else (item, None)
    name = _KNOWN.get(_squashed(words))
    if name is None:
        numbered = re.search(r"\d", item) and _squashed(item).startswith(tuple(map(_squashed, NUMBERED)))
        if numbered and not qualified_in(item):
            raise ValueError(f"“{item}” is not one keyword with a number. Put commas between keywords.")
        return Keyword(name=item)
    if name in NUMBERED and number is None:
        raise ValueError(f"{name} needs a number, such as “{name} (1)”.")
    if name not in NUMBERED and number is not None:
        raise ValueError(f"{name} takes no number.")
    if number is not None and number > MOST_VALUE:
        raise ValueError(f"The number in “{item}” can be {MOST_VALUE} at most.")
    return Keyword(name=name, n=number)


def read_reminders(text: str) -> tuple[Reminder, ...]:
    reminders = []
    for line in filter(str.strip, text.splitlines()):
        keyword, _, words = (" ".join(part.split()) for part in line.partition(":"))
        if not (keyword and words):
            raise ValueError(f"{quoted(line.strip())} needs a keyword, a colon, and what it does.")
        if len(keyword) > limits.NAME_LENGTH or len(words) > REMINDER_LENGTH:
            most = f"A keyword has {limits.NAME_LENGTH} characters at most, and its reminder {REMINDER_LENGTH}."
            raise ValueError(f"{quoted(line.strip())} is too long. {most}")
        if _squashed(keyword) in _KNOWN:
            raise ValueError(f"Roundkeeper applies {_KNOWN[_squashed(keyword)]} itself, so it takes no reminder.")
        reminders.append(Reminder(keyword=keyword, text=words))
    return tuple(reminders)


def read_number_to_roll(text: str) -> int:
    match = re.fullmatch(r"\+?\s*([2-8])\s*\+?", plain_figures(text))
    if not match:
        raise ValueError(f"{quoted(text)} is not a number to roll on a d8. Give 2+ to 8+, such as 4+.")
    return int(match[1])


def read_value(text: str, least: int = 0) -> int:
    return read_whole(text, least, MOST_VALUE, prefix="ap")


def read_points(text: str) -> int | None:
    """An empty cell has no cost."""
    figures = re.sub(r"(?i)\s*(points?|pts?)\.?$", "", text.strip())
    return read_whole(figures, 0, limits.POINTS) if squashed(figures) else None


def read_loadouts(text: str) -> tuple[Loadout, ...]:
    """As “Rifle + Grenade; Carbine + Grenade = 41”."""
    loadouts = []
    for piece in filter(str.strip, re.split(r"[;|\n]", text)):
        listed, _, points = piece.partition("=")
        weapons = tuple(" ".join(name.split()) for name in listed.split(" + "))
        if not all(0 < len(name) <= limits.NAME_LENGTH for name in weapons) or len(weapons) > MOST_LOADOUTS:
            raise ValueError(
                f"{quoted(piece.strip())} is not a loadout. Give its weapons, such as “Needler + Plasma Grenade = 44”."
            )
        loadouts.append(Loadout(weapons=weapons, points=read_points(points)))
    if len(loadouts) > MOST_LOADOUTS:
        raise ValueError(f"A model has {MOST_LOADOUTS} loadouts at most, and there are {len(loadouts)}.")
    return tuple(loadouts)


def read_speed(text: str) -> tuple[int, int]:
    # Cards give each distance in inches too, in brackets.
    figures = re.sub(r"\([^()]*\)", " ", plain_figures(text)).strip()
    if _DATE.fullmatch(figures):
        raise ValueError(
            f"{quoted(text)} looks like a Speed that a spreadsheet has turned into a date. Format the column as text "
            "and type it again, or use separate Advance and Sprint columns."
        )
    match = re.fullmatch(r"([0-9]{1,2})\s*[-/ ]\s*([0-9]{1,2})", " ".join(figures.split()))
    if not match or max(int(match[1]), int(match[2])) > MOST_VALUE:
        raise ValueError(
            f"{quoted(text)} is not a Speed. Give Advance and Sprint, each {MOST_VALUE} at most, such as 2-3."
        )
    return int(match[1]), int(match[2])


def read_range(text: str) -> int | None:
    if _squashed(text) in ("cc", "closecombat", "melee"):
        return None
    match = re.fullmatch(r"r?\s*([0-9]{1,2})\s*(\(.*\))?", plain_figures(text), re.IGNORECASE)
    if not match or int(match[1]) > MOST_VALUE:
        raise ValueError(f"{quoted(text)} is not a range. Give cubes, {MOST_VALUE} at most, or CC for close combat.")
    return int(match[1])
