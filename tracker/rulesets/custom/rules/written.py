"""Formulas and stat blocks as they are stored: with each stat's key in place of its name, so that a rename changes none."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from tracker.engine.formulas import Formula, Term, formulas_in, names_pattern, parse

# It has the name too, to show once the stat has been dropped.
_STAT = re.compile(r"⟦([^:⟦⟧]+):([^⟦⟧]*)⟧")
MOST_STORED = 3_000


def _marked(key: str, name: str) -> str:
    return f"⟦{key}:{name}⟧"


def stored(text: str, keys: Mapping[str, str]) -> str:
    """A typed formula. `keys` goes by name. Raises BadFormula."""
    if not text.strip():
        return ""
    terms = parse(text, keys).terms
    return str(
        Formula(tuple(Term(t.sign, _marked(keys[t.value], t.value)) if isinstance(t.value, str) else t for t in terms))
    )


def stored_prose(text: str, keys: Mapping[str, str]) -> str:
    """Only the names inside its formulas are stats."""
    by_spelling, names = {name.casefold(): key for name, key in keys.items()}, names_pattern(keys)

    def marked(name: re.Match[str]) -> str:
        key = by_spelling.get(name[0].casefold())
        return _marked(key, name[0]) if key else name[0]

    for found in reversed(list(formulas_in(text, list(keys)))):
        text = text[: found.start()] + re.sub(names, marked, found[0], flags=re.IGNORECASE) + text[found.end() :]
    return text


def typed(text: str, names: Mapping[str, str]) -> str:
    """The reverse of either. `names` goes by key."""

    def name(found: re.Match[str]) -> str:
        now = names.get(found[1], found[2])
        return found[2] if now.casefold() == found[2].casefold() else now

    return _STAT.sub(name, text)


def keys_in(text: str) -> set[str]:
    return {found[1] for found in _STAT.finditer(text)}


def rekeyed(text: str, keys: Mapping[str, str]) -> str:
    return _STAT.sub(lambda found: _marked(keys.get(found[1], found[1]), found[2]), text)


@lru_cache(maxsize=2048)
def _by_key(text: str) -> Formula:
    marks = {found[0]: found[1] for found in _STAT.finditer(text)}
    terms = parse(text, marks, most=MOST_STORED).terms
    return Formula(tuple(Term(t.sign, marks[t.value]) if isinstance(t.value, str) else t for t in terms))


def formula_of(text: str, names: Mapping[str, str]) -> Formula:
    """A stat that the rules no longer have is left out."""
    terms = (
        Term(t.sign, names[t.value]) if isinstance(t.value, str) else t
        for t in _by_key(text or "0").terms
        if not isinstance(t.value, str) or t.value in names
    )
    return Formula(tuple(terms) or (Term(1, 0),))


def _readable(text: str) -> str:
    _by_key(text or "0")
    return text


# Empty for none.
Written = Annotated[str, StringConstraints(max_length=MOST_STORED), AfterValidator(_readable)]
