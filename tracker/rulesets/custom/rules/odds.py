"""The exact chance of each total of a formula's dice."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, islice
from math import ceil, comb, log
from operator import add, sub

from tracker.engine.formulas import Dice

# An exploding die is followed until what is left of its chances is this small.
NEGLIGIBLE = 1e-13
# Additions, roughly. A count and not a time, so that every machine gives odds for the same formulas.
MOST_WORK = 700_000
# A dict is that much slower than a list.
KEEPING_COSTS = 4


class NoExactOdds(ValueError):
    def __init__(self) -> None:
        super().__init__("These dice can fall in too many ways, so there are no exact odds.")


@dataclass(frozen=True)
class Spread:
    least: int
    chances: tuple[float, ...]

    def up_to(self, most: int) -> Iterator[tuple[int, float]]:
        """Each total with its chance. The last, one past `most`, stands for all that are higher."""
        listed = self.chances[: max(most - self.least + 1, 0)]
        yield from enumerate(listed, self.least)
        rest = 1 - sum(listed)
        yield most + 1, rest if rest > 100 * NEGLIGIBLE else 0.0


def spread_of(dice: tuple[tuple[int, Dice], ...], most: int) -> Spread:
    """Right as far as `most`, at least. Raises NoExactOdds."""
    # Rounded up, so that one sum serves many targets.
    if spread := _spread(dice, 1 << max(most, 64).bit_length()):
        return spread
    raise NoExactOdds


@lru_cache(maxsize=256)
def _spread(dice: tuple[tuple[int, Dice], ...], most: int) -> Spread | None:
    try:
        return _Sum().of(dice, most)
    except NoExactOdds:
        return None


class _Sum:
    def __init__(self) -> None:
        self.work = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise NoExactOdds

    def of(self, dice: tuple[tuple[int, Dice], ...], most: int) -> Spread:
        """What is taken away goes first. From then on a total only rises, so those past `most` can be let go."""
        least, chances = self._added(0, [1.0], [each for sign, each in dice if sign < 0], None)
        least, chances = self._added(1 - least - len(chances), chances[::-1], [d for s, d in dice if s > 0], most)
        return Spread(least, tuple(max(chance, 0.0) for chance in chances))

    def _added(self, least: int, chances: list[float], every: list[Dice], most: int | None) -> tuple[int, list[float]]:
        for dice in sorted(every, key=lambda dice: not dice.keep):
            for _ in range(1 if dice.keep else dice.count):
                least += abs(dice.keep) or 1
                room = None if most is None else max(most - least + 1, 1)
                chances = self._with_kept(chances, dice)[:room] if dice.keep else self._with_die(chances, dice, room)
        return least, chances

    def _with_die(self, chances: list[float], dice: Dice, room: int | None) -> list[float]:
        """A running sum does it in one pass, however many sides the die has."""
        sides = dice.sides
        faces = sides - dice.explodes
        size = len(chances) - 1 + sides * (ceil(-log(NEGLIGIBLE, sides)) if dice.explodes else 1)
        size = min(size, room or size)
        self.spend(size * (1 + dice.explodes))
        running = list(accumulate(chances + [0.0] * (size - len(chances))))
        after = [each / sides for each in islice(map(sub, running, [0.0] * faces + running), size)]
        for n in range(sides, size) if dice.explodes else ():
            after[n] += after[n - sides] / sides
        return after

    def _with_kept(self, chances: list[float], dice: Dice) -> list[float]:
        short, long = sorted((chances, self._kept(dice)), key=len)
        self.spend(len(short) * len(long))
        after = [0.0] * (len(short) + len(long) - 1)
        for n, chance in enumerate(short):
            after[n : n + len(long)] = map(add, after[n : n + len(long)], [chance * each for each in long])
        return after

    def _kept(self, dice: Dice) -> list[float]:
        """Goes through one die's values, best first, and asks how many of the dice that are left show each."""
        keep, one = abs(dice.keep), list(enumerate(self._with_die([1.0], dice, None)))
        # By how many dice have a better value: the chance of each sum of those.
        open_sums: list[dict[int, float]] = [defaultdict(float) for _ in range(keep)]
        open_sums[0][0], done, worse = 1.0, [0.0] * (keep * (len(one) - 1) + 1), 1.0
        for value, chance in reversed(one) if dice.keep > 0 else one:
            worse = max(worse - chance, 0)
            for placed in reversed(range(keep if chance > 0 else 0)):
                left, wanted, sums = dice.count - placed, keep - placed, open_sums[placed]
                self.spend(KEEPING_COSTS * (len(sums) * wanted + 2 * left))
                enough = sum(comb(left, n) * chance**n * worse ** (left - n) for n in range(wanted, left + 1))
                for total, weight in sums.items():
                    done[total + wanted * value] += weight * enough
                for n in range(1, wanted):
                    ways, onward = comb(left, n) * chance**n, open_sums[placed + n]
                    for total, weight in sums.items():
                        onward[total + n * value] += weight * ways
        return done


def better_of_two(totals: Iterator[tuple[int, float]], keep: int) -> Iterator[tuple[int, float]]:
    """`keep` is 1 for the higher, -1 for the lower, and 0 for only one roll."""
    below = 0.0
    for total, chance in totals:
        others = below if keep > 0 else max(1 - below - chance, 0)
        yield total, chance * (chance + 2 * others) if keep else chance
        below += chance
