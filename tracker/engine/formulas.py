"""Dice formulas, such as `2d6 + Mind - 1`: reading one, and rolling it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tracker.engine import limits
from tracker.engine.story import Die, Line, Roll, Span, Throw, added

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
        runs = [[roll_die(self.sides)] for _ in range(self.count)]
        for run in runs:
            while self.explodes and run[-1] == self.sides:
                run.append(roll_die(self.sides))
        return self.judged(runs)

    def judged(self, runs: Sequence[Sequence[int]]) -> tuple[Die, ...]:
        """A run is a die and those that it added by exploding. They are kept or dropped together."""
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

    @property
    def dice(self) -> tuple[tuple[int, Dice], ...]:
        """Each with its sign."""
        return tuple((term.sign, term.value) for term in self.terms if isinstance(term.value, Dice))

    @property
    def span(self) -> tuple[int, int]:
        """The least and the most that its dice can come to."""
        least = most = 0
        for sign, dice in self.dice:
            kept = abs(dice.keep) or dice.count
            ends = sign * kept, sign * (MOST_NUMBER if dice.explodes else kept * dice.sides)
            least, most = least + min(ends), most + max(ends)
        return least, most

    def bonus(self, stats: Mapping[str, int]) -> int:
        """All of it but its dice."""
        plain = ((term.sign, term.value) for term in self.terms if not isinstance(term.value, Dice))
        return sum(sign * (stats[value] if isinstance(value, str) else value) for sign, value in plain)

    def worked(self, stats: Mapping[str, int]) -> str:
        """With each stat's value after its name."""
        valued = (Term(t.sign, f"{t.value} {stats[t.value]}") if isinstance(t.value, str) else t for t in self.terms)
        return str(Formula(tuple(valued)))

    def with_dice_twice(self) -> "Formula":
        terms: list[Term] = []
        for term in self.terms:
            if not isinstance(term.value, Dice):
                terms.append(term)
            elif term.value.keep:
                terms += [term, term]
            else:
                terms.append(Term(term.sign, replace(term.value, count=2 * term.value.count)))
        return Formula(tuple(terms))

    def throws(self, faces: Sequence[tuple[Die, ...]]) -> tuple[Throw, ...]:
        """`faces` has those of each of its `dice`."""
        is_plain = [sign for sign, _ in self.dice] == [1]
        labels = ("" if is_plain else f"{'−' * (sign < 0)}{dice}" for sign, dice in self.dice)
        return tuple(map(Throw, faces, labels))

    def of_dice(self, faces: Sequence[tuple[Die, ...]]) -> int:
        signed = zip((sign for sign, _ in self.dice), faces, strict=True)
        return sum(sign * die.face for sign, dice in signed for die in dice if die.look == "kept")

    def rolled(self, roll_die: Callable[[int], int], stats: Mapping[str, int]) -> Rolled:
        faces, bonus = [dice.rolled(roll_die) for _, dice in self.dice], self.bonus(stats)
        result = summed(self.of_dice(faces), bonus)
        roll = Roll(label="Roll", throws=self.throws(faces), result=result, detail=str(self), source="app dice")
        named = dict.fromkeys(term.value for term in self.terms if isinstance(term.value, str))
        return Rolled(self.of_dice(faces) + bonus, roll, tuple(f"{name} {stats[name]}" for name in named))


def summed(of_dice: int, bonus: int) -> Line:
    """What follows the dice in the log."""
    return Span(f"{added(bonus)} = " if bonus else "= "), Span(str(of_dice + bonus).replace("-", "−"), "strong")


def parse(text: str, stats: Iterable[str] | None = None, *, most: int = limits.FORMULA_LENGTH) -> Formula:
    """Raises BadFormula. `stats` has the names that it may use, and `most` is its greatest length."""
    return _Reader(text, stats or (), most).formula()


def names_pattern(stats: Iterable[str]) -> str:
    """Matches any of them as a whole word."""
    names = "|".join(map(re.escape, sorted(stats, key=len, reverse=True)))
    return rf"(?<!\w)(?:{names})(?!\w)" if names else "(?!)"


def formulas_in(prose: str, stats: Sequence[str]) -> Iterator[re.Match[str]]:
    """Each that has dice in it."""
    dice = r"[0-9]*d(?:[0-9]+|%)(?:!?k[hl][0-9]*)?!?(?!\w)"
    term, sign = rf"(?:{dice}|[0-9]+(?!\w)|{names_pattern(stats)})", rf" ?[{_MINUS}+] ?"
    for found in re.finditer(rf"(?<!\w)(?:{term}{sign}){{0,5}}{dice}(?:{sign}{term})*", prose, re.IGNORECASE):
        with suppress(BadFormula):
            parse(found[0], stats)
            yield found


def _folded(text: str) -> list[tuple[int, str]]:
    """Each character that counts, with its place in the text."""
    return [
        (place, "-" if each in _MINUS else letter)
        for place, each in enumerate(text)
        if not each.isspace()
        for letter in each.casefold()
    ]


class _Reader:
    def __init__(self, text: str, stats: Iterable[str], most: int) -> None:
        self.text, self.at, self.dice = text, 0, 0
        if len(text) > most:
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
            if terms and sign == "d" and isinstance(terms[-1].value, int):
                raise self.fault("A die needs its number of sides, as in 2d6.", self.at + 1)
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
