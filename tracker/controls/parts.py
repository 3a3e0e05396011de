"""What a game puts on a live screen, as plain hashable values. The templates that draw them know no game."""

import json
from dataclasses import dataclass

from tracker.engine.command import Command
from tracker.engine.prompts import Option
from tracker.engine.story import Span, Tone


def request_for(command: Command, *, app_dice: bool = False) -> str:
    """What a button sends to run the command."""
    fields = {"kind": command.kind, **command.model_dump(mode="json", exclude_defaults=True)}
    return json.dumps({"command": fields, **({"reply": {"roll": "rest"}} if app_dice else {})})


@dataclass(frozen=True, kw_only=True)
class Button:
    """Either sends a request or changes the draft. With `why_not` it looks unavailable, and pressing it says why."""

    label: str
    request: str = ""
    draft: str = ""
    key: str = ""
    pressed: bool | None = None
    why_not: str | None = None
    # Rarely needed, so it is out of sight until asked for. Its key still works.
    folded: bool = False
    # Each press counts, however quick. On any other button, a double click acts once.
    repeats: bool = False
    icon: str = ""


@dataclass(frozen=True, kw_only=True)
class Chip:
    label: str
    on: bool
    draft: str = ""
    request: str = ""
    tone: Tone = "accent"
    struck: bool = False
    # Where there is room for only a few, it is one of them.
    likely: bool = False


@dataclass(frozen=True, kw_only=True)
class Stepper(Chip):
    """A chip that can be taken several times. Its `draft` takes one more."""

    fewer: str
    taken: int
    most: int


@dataclass(frozen=True, kw_only=True)
class Menu:
    label: str
    field: str
    options: tuple[Option, ...]
    value: str
    # As for a Box.
    request: str = ""


@dataclass(frozen=True, kw_only=True)
class Box:
    """A typed value. It sets a field of the draft or, with `request`, fills that field of the command and sends it."""

    label: str
    field: str
    value: str = ""
    request: str = ""
    numeric: bool = False
    # It is sent at a pause in the typing, and not only on leaving it.
    live: bool = False


@dataclass(frozen=True, kw_only=True)
class Amount:
    """A typed `amount` for the command in `request`, with a button for each value of its `how`. Enter is the first."""

    label: str
    request: str
    ways: tuple[Option, ...]


@dataclass(frozen=True)
class Tag:
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Term:
    """A keyword, which shows its rule on a tap."""

    text: str
    rule: str


Part = Button | Chip | Menu | Box | Amount | Tag | Span | Term


@dataclass(frozen=True)
class Field:
    label: str
    parts: tuple[Part, ...]
    # Rarely needed, so it starts folded away.
    folded: bool = False
    # For a question: the combatant whose player may answer it, besides the GM.
    owner: str = ""
    # Its chips set one field of the draft, so a menu can stand in for them.
    one_of: bool = False
