"""The one way that a person is told something: of a seat, a request, a roll that is owed, or a wait.

A notice is worked out from how things stand each time that a screen is drawn, so it goes when it is no longer true.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Choice:
    """A button on a notice. It goes to a route, posts to it, or sends a request from the fight's own page."""

    label: str
    route: str = ""
    arguments: tuple[int, ...] = ()
    query: str = ""
    posts: bool = False
    request: str = ""
    # Its route opens over the GM's screen.
    is_dialog: bool = False


@dataclass(frozen=True, kw_only=True)
class Notice:
    text: str
    detail: str = ""
    # Set when the phone should buzz. It names the occasion by ids, so a rename or a reconnect does not repeat it.
    alert: str = ""
    look: Literal["", "yours", "next", "asked", "owed", "good", "called"] = ""
    choices: tuple[Choice, ...] = ()


def sentence(label: str) -> str:
    return label[:1].upper() + label[1:]
