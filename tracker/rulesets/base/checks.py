"""A check that the GM asks for, in a fight or out of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from pydantic import Field

from tracker.controls.draft import DraftFields
from tracker.controls.parts import Chip, Menu
from tracker.engine import limits
from tracker.engine.documents import Format, Frozen
from tracker.engine.prompts import Answer, DicePrompt, Option
from tracker.engine.state import C, F
from tracker.engine.story import Story


class Ask(Frozen):
    # What it is for, such as “override the airlock”.
    what: str = Field(default="", max_length=limits.LINE_LENGTH)
    # One of the game's `kinds`.
    using: str
    number: int
    # The players are not to know the number, nor so the odds.
    is_secret: bool = False
    # The GM's modifier, in the game's own unit.
    shift: int = 0


ASK = Format("check", Ask)


@dataclass(frozen=True, kw_only=True)
class CheckPlan:
    """The same plan gives the card on the phone, the odds and the result."""

    # What is rolled with, such as “Mind”.
    name: str
    prompt: DicePrompt
    # What is added to the dice, and what shifts them.
    arithmetic: str
    # What it has to come to, if that is not the number that was asked for.
    against: str = ""
    notes: tuple[str, ...] = ()
    # None where there are no exact odds.
    chance: float | None
    # What its player may pick. Each sets a field of `picks`.
    choices: tuple[Menu | Chip, ...] = ()
    # Given the dice, and whether its reader may know the number: the result, with no title.
    told: Callable[[Answer, bool], Story]


@dataclass(frozen=True, kw_only=True)
class Difficulties:
    """The numbers that a check can be asked with."""

    label: str = "Number to reach"
    allowed: range
    offered: tuple[int, ...]
    usual: int


class Checks(ABC, Generic[F, C]):
    numbers: range
    usual_number: int

    def difficulties(self, settings: Any) -> Difficulties:
        usual = self.usual_number
        return Difficulties(allowed=self.numbers, offered=tuple(range(usual - 2, usual + 5)), usual=usual)

    @abstractmethod
    def kinds(self, settings: Any) -> tuple[Option, ...]:
        """What a check can be rolled with."""

    @abstractmethod
    def plan(self, fight: F, roller: C, ask: Ask, picks: DraftFields) -> CheckPlan:
        """Between fights, `fight` is an empty one."""
