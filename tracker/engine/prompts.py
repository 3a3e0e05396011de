"""Questions that a command asks on its way to a result, and their answers."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from tracker.engine.dice import read_faces
from tracker.engine.story import count

MOST_SUCCESSES = 99


class BadAnswer(Exception):
    """The message is for the person who typed the answer."""


@dataclass(frozen=True)
class Option:
    value: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    faces: tuple[int, ...] = ()
    # For each face, whether the app rolled it.
    by_app: tuple[bool, ...] = ()
    # A count of successes, or a total, given in place of faces holds only for the very pool that it was `counted_for`.
    successes: int | None = None
    counted_for: str = ""
    chosen: tuple[str, ...] | None = None


Answers = Mapping[str, Answer]


@dataclass(frozen=True, kw_only=True)
class DicePrompt:
    key: str
    # The id of the combatant or side that answers. Empty for the GM.
    owner: str
    label: str
    count: int
    sides: int
    success_from: int | None = None
    # Describes the pool when a count of successes may stand in for its faces.
    countable_as: str = ""
    most_successes: int = MOST_SUCCESSES
    # The least and the most, when it is their total that may stand in.
    totals: tuple[int, int] | None = None
    # The app rolls it without asking, so that nobody waits.
    automatic: bool = False
    # Faces kept from before the pool grew.
    kept: Answer = Answer()

    @property
    def missing(self) -> int:
        return self.count - len(self.kept.faces)

    @property
    def faces(self) -> range:
        return range(1, self.sides + 1)

    def rolled(self, roll_die: Callable[[int], int]) -> Answer:
        return self._with([roll_die(self.sides) for _ in range(self.missing)], by_app=True)

    def typed(self, text: str) -> Answer:
        try:
            faces = read_faces(text, self.sides)
        except ValueError as error:
            raise BadAnswer(str(error)) from error
        if len(faces) != self.missing:
            raise BadAnswer(f"This roll takes {count(self.missing, 'die', 'dice')}, and you entered {len(faces)}.")
        return self._with(faces, by_app=False)

    def counted(self, text: str) -> Answer:
        if not self.countable_as or any(self.kept.by_app):
            raise BadAnswer("This roll needs the face of each die, not a count of successes.")
        text = text.strip()
        if self.totals:
            return self._totalled(text, *self.totals)
        if not (text.isascii() and text.isdigit() and len(text) <= 2):
            raise BadAnswer(f"Enter the successes as a whole number from 0 to {self.most_successes}.")
        if int(text) > self.most_successes:
            most = count(self.most_successes, "success", "successes")
            raise BadAnswer(f"This roll is {self.countable_as}, so it has {most} at most.")
        return Answer(successes=int(text), counted_for=self.countable_as)

    def _totalled(self, text: str, least: int, most: int) -> Answer:
        total = whole_number(text)
        if total is None or not least <= total <= most:
            span = f"{least} or more" if most > 100_000 else f"from {least} to {most}"
            raise BadAnswer(f"The total of {self.countable_as} is {span}. Give the dice alone: the app adds the rest.")
        return Answer(successes=total, counted_for=self.countable_as)

    def _with(self, faces: list[int], *, by_app: bool) -> Answer:
        return Answer(faces=(*self.kept.faces, *faces), by_app=self.kept.by_app + (by_app,) * len(faces))


@dataclass(frozen=True, kw_only=True)
class ChoicePrompt:
    key: str
    owner: str
    label: str
    options: tuple[Option, ...]
    default: tuple[str, ...] = ()
    many: bool = False
    # A decision that is the owner's own, rather than a fact about the table that anyone there can report.
    personal: bool = False
    # The id of the combatant that a question for the GM concerns.
    about: str = ""
    # It can come before an action’s first dice, and is asked of someone else.
    is_reaction: bool = False

    def accepts(self, values: tuple[str, ...]) -> bool:
        return set(values) <= {option.value for option in self.options} and (self.many or len(values) == 1)

    def picked(self, values: Iterable[str]) -> Answer:
        chosen = tuple(dict.fromkeys(values))
        if not self.accepts(chosen):
            raise BadAnswer("That is not one of the choices.")
        return Answer(chosen=chosen)


@dataclass(frozen=True, kw_only=True)
class NumberPrompt(ChoicePrompt):
    """A number that only a person can give. A forecast or a preview takes its default."""

    options: tuple[Option, ...] = (Option("0", "0"),)
    default: tuple[str, ...] = ("0",)
    personal: bool = True
    least: int = 0
    most: int

    def accepts(self, values: tuple[str, ...]) -> bool:
        number = whole_number(values[0]) if len(values) == 1 else None
        return number is not None and self.least <= number <= self.most

    def picked(self, values: Iterable[str]) -> Answer:
        if not self.accepts(chosen := tuple(values)):
            raise BadAnswer(f"Type a whole number from {self.least:,} to {self.most:,}.")
        return Answer(chosen=(str(whole_number(chosen[0])),))


def whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[+-]?[0-9]{1,6}\s*", text) else None


Prompt = DicePrompt | ChoicePrompt


def source_of(*answers: Answer) -> str:
    """Where a roll's dice came from, in the log's words."""
    if any(answer.successes is not None for answer in answers):
        return "a count of real dice"
    origins = {by_app for answer in answers for by_app in answer.by_app}
    return "app and real dice" if len(origins) == 2 else "app dice" if True in origins else "real dice"
