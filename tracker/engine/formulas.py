"""Dice formulas, such as `2d6 + Mind - 1`: reading one, and rolling it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tracker.engine import limits
from tracker.engine.story import Die, Roll, Span, Throw, added

_MINUS = "-−–"
_DICE = re.compile(r"([0-9]*)d([0-9]+|%)(!?)(?:k([hl])([0-9]*))?(!?)")
_NUMBER = re.compile(r"[0-9]+")
MOST_NUMBER = 999_999


class BadFormula(ValueError):
    """The message is for whoever typed it, and has a pointer just before the fault."""

    def __init__(self, text: str, place: int, reason: str) -> None:
        super().__init__(f"{reason} Look here: {text[:place]}▸{text[place:]}")
        self.place = place


@dataclass(frozen=True, kw_only=True)
class Dice:
    count: int
    sides: int
    # So many of the highest are kept or, if it is negative, of the lowest. 0 keeps them all.
    keep: int = 0
    explodes: bool = False

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        return f"{self.count if self.count > 1 else ''}d{self.sides}{'!' * self.explodes}{keep}"

    def rolled(self, roll_die: Callable[[int], int]) -> tuple[Die, ...]:
        """A die that explodes is kept or dropped together with those that it adds."""
        runs = [[roll_die(self.sides)] for _ in range(self.count)]
        for run in runs:
            while self.explodes and run[-1] == self.sides:
                run.append(roll_die(self.sides))
        best_first = sorted(range(self.count), key=lambda n: -sum(runs[n]) if self.keep > 0 else sum(runs[n]))
        kept = best_first[: abs(self.keep) or self.count]
        return tuple(
            Die(face, self.sides, "kept" if n in kept else "dropped") for n, run in enumerate(runs) for face in run
        )


@dataclass(frozen=True)
class Term:
    sign: int
    # Dice, a number, or the name of a stat.
    value: Dice | int | str


@dataclass(frozen=True)
class Rolled:
    total: int
    roll: Roll
    # What each stat in it was worth.
    stats: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return " ".join(f"{'+' if term.sign > 0 else '−'} {term.value}" for term in self.terms).removeprefix("+ ")

    def rolled(self, roll_die: Callable[[int], int], stats: Mapping[str, int]) -> Rolled:
        throws, of_dice, bonus = list[Throw](), 0, 0
        is_plain = [term.sign for term in self.terms if isinstance(term.value, Dice)] == [1]
        for term in self.terms:
            if isinstance(term.value, Dice):
                dice = term.value.rolled(roll_die)
                throws.append(Throw(dice, "" if is_plain else f"{'−' * (term.sign < 0)}{term.value}"))
                of_dice += term.sign * sum(die.face for die in dice if die.look == "kept")
            else:
                bonus += term.sign * (stats[term.value] if isinstance(term.value, str) else term.value)
        total = of_dice + bonus
        result = (Span(f"{added(bonus)} = " if bonus else "= "), Span(str(total).replace("-", "−"), "strong"))
        named = dict.fromkeys(term.value for term in self.terms if isinstance(term.value, str))
        roll = Roll(label="Roll", throws=tuple(throws), result=result, detail=str(self), source="app dice")
        return Rolled(total, roll, tuple(f"{name} {stats[name]}" for name in named))


def parse(text: str, stats: Mapping[str, int] | None = None) -> Formula:
    """Raises BadFormula. `stats` has the names that it may use."""
    return _Reader(text, stats or {}).formula()


def _folded(text: str) -> list[tuple[int, str]]:
    """Each character that counts, with its place in the text."""
    return [
        (place, "-" if each in _MINUS else letter)
        for place, each in enumerate(text)
        if not each.isspace()
        for letter in each.casefold()
    ]


class _Reader:
    def __init__(self, text: str, stats: Mapping[str, int]) -> None:
        self.text, self.at, self.dice = text, 0, 0
        if len(text) > limits.FORMULA_LENGTH:
            most = limits.FORMULA_LENGTH
            raise BadFormula(text[: most + 10], most, f"A formula can have {most} characters at most.")
        folded = _folded(text)
        self.places, self.letters = [place for place, _ in folded], "".join(letter for _, letter in folded)
        # Longest first, so that “Zero-g” is not read as “Zero” less “g”.
        spelt = {"".join(letter for _, letter in _folded(name)): name for name in stats}
        self.names = sorted(spelt.items(), key=lambda pair: -len(pair[0]))

    def fault(self, reason: str, at: int | None = None) -> BadFormula:
        return BadFormula(self.text, [*self.places, len(self.text)][self.at if at is None else at], reason)

    def formula(self) -> Formula:
        terms: list[Term] = []
        while self.at < len(self.letters) or not terms:
            sign = self.letters[self.at : self.at + 1]
            if terms and sign not in ("+", "-"):
                raise self.fault("A + or a − has to come between terms.")
            self.at += sign in ("+", "-")
            terms.append(Term(-1 if sign == "-" else 1, self._value()))
        return Formula(tuple(terms))

    def _value(self) -> Dice | int | str:
        figures = _DICE.match(self.letters, self.at) or _NUMBER.match(self.letters, self.at)
        for spelt, name in self.names:
            end = self.at + len(spelt)
            is_whole = self.letters.startswith(spelt, self.at) and self.letters[end : end + 1] in ("", "+", "-")
            if is_whole and end > (figures.end() if figures else self.at):
                self.at = end
                return name
        if figures is None:
            known = ", ".join(sorted(name for _, name in self.names)[:12])
            stat = f", or one of {known}" if known else ""
            raise self.fault(f"This needs dice such as 2d6, or a whole number{stat}.")
        for at in range(self.at + 1, figures.end()):
            # Otherwise “2d6 3” would be 2d63.
            if _NUMBER.fullmatch(self.letters[at - 1 : at + 1]) and self.places[at] - self.places[at - 1] > 1:
                raise self.fault("A + or a − has to come between terms.", at)
        value = self._dice(figures) if figures.re is _DICE else int(figures[0])
        if isinstance(value, int) and value > MOST_NUMBER:
            raise self.fault(f"A number can be {MOST_NUMBER:,} at most.")
        self.at = figures.end()
        return value

    def _dice(self, found: re.Match[str]) -> Dice:
        count, sides, keep = int(found[1] or 1), 100 if found[2] == "%" else int(found[2]), int(found[5] or 1)
        self.dice += count
        if not count:
            raise self.fault("Roll at least one die.")
        if self.dice > limits.POOL_DICE:
            raise self.fault(f"A formula can have {limits.POOL_DICE} dice at most.")
        if not 2 <= sides <= limits.DIE_SIDES:
            raise self.fault(f"A die has 2 to {limits.DIE_SIDES:,} sides.", found.start(2))
        if found[4] and not 1 <= keep <= count:
            raise self.fault(f"Keep from 1 to {count} of those dice.", found.start(4) - 1)
        kept = {"h": keep, "l": -keep}.get(found[4], 0)
        return Dice(count=count, sides=sides, keep=kept, explodes=bool(found[3] or found[6]))
