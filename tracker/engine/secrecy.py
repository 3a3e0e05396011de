"""Who may know each field of the state. Every field is annotated with one of these, and redaction goes by them."""

from dataclasses import MISSING, fields
from enum import Enum
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

from tracker.engine.copying import replace

T = TypeVar("T")


class Secrecy(Enum):
    PUBLIC = "anyone who can see it"
    IDENTITY = "secret while it has an alias"
    NUMBERS = "secret while its numbers are"
    HEALTH = "secret while its health is"
    EXPLORED = "as far as the party has seen it"
    GM_ONLY = "never for players"


Public = Annotated[T, Secrecy.PUBLIC]
Identity = Annotated[T, Secrecy.IDENTITY]
Numbers = Annotated[T, Secrecy.NUMBERS]
Health = Annotated[T, Secrecy.HEALTH]
Explored = Annotated[T, Secrecy.EXPLORED]
GmOnly = Annotated[T, Secrecy.GM_ONLY]


def secrecy_of(cls: Any) -> dict[str, Secrecy | None]:
    """By field. None is a field that nobody has classed, which a test forbids."""
    hints = get_type_hints(cls, include_extras=True)
    return {
        field.name: next((each for each in get_args(hints[field.name]) if isinstance(each, Secrecy)), None)
        for field in fields(cls)
    }


@cache
def _defaults(cls: Any, secrecy: Secrecy) -> dict[str, Any]:
    classed = secrecy_of(cls)
    defaults = {f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(cls)}
    return {name: value for name, value in defaults.items() if classed[name] is secrecy and value is not MISSING}


def blanked(state: T, secrecy: Secrecy) -> T:
    """With each field of that class at its default. One that has no default is for the caller to blank."""
    cls: Any = type(state)
    return replace(state, **_defaults(cls, secrecy))  # type: ignore[type-var]
