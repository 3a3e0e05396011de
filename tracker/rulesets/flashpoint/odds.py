"""Exact chances for Flashpoint's tests."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb

from tracker.engine.story import Chance, Odds, Tone, count, percent
from tracker.rulesets.flashpoint.dice import Pool

# Headshots chain without end. The tail beyond this chance is dropped.
NEGLIGIBLE = 1e-13


def success_chances(pool: Pool) -> tuple[float, ...]:
    """The chance of each number of successes, from 0 up."""
    headshot = (9 - pool.headshot_from) / 8 if pool.headshots_add_dice else 0
    return _success_chances(pool.size, (9 - pool.success_from) / 8, headshot, pool.rerolls)


@lru_cache(maxsize=1024)
def _success_chances(size: int, success: float, headshot: float, rerolls: int) -> tuple[float, ...]:
    scoring = [0.0] * (size + 1)
    for first in range(size + 1):
        again = min(rerolls, size - first)
        for second in range(again + 1):
            scoring[first + second] += _binomial(size, first, success) * _binomial(again, second, success)
    # A success leads to another when it is a headshot (headshot / success) and the new die succeeds (success).
    # So each chain goes on with chance `headshot`, and what k chains add is negative binomial.
    totals = [scoring[0]]
    while len(totals) <= size or totals[-1] > NEGLIGIBLE:
        total = len(totals)
        totals.append(
            sum(
                scoring[k] * comb(total - 1, k - 1) * (1 - headshot) ** k * headshot ** (total - k)
                for k in range(1, min(total, size) + 1)
            )
        )
    return tuple(totals)


def _binomial(dice: int, successes: int, chance: float) -> float:
    return comb(dice, successes) * chance**successes * (1 - chance) ** (dice - successes)


def hit_chances(attack: Pool, defence: Pool) -> list[float]:
    """The chance of each number of Hits, from 0 up."""
    attacks, defences = success_chances(attack), success_chances(defence)
    hits = [0.0] * len(attacks)
    for scored, attack_chance in enumerate(attacks):
        for saved, defence_chance in enumerate(defences):
            hits[max(0, scored - saved)] += attack_chance * defence_chance
    return hits


def wound_chances(hits: Sequence[float], health_left: int, wounds_for: Callable[[int], int]) -> list[float]:
    """The chance of each number of wounds. The last is the chance of a kill."""
    chances = [0.0] * (health_left + 1)
    for number, chance in enumerate(hits):
        chances[min(wounds_for(number), health_left)] += chance
    return chances


def wound_odds(chances: Sequence[float], suffix: str = "") -> Odds:
    def chance(wounds: int) -> Chance:
        if wounds == 0:
            return Chance("No wound", chances[0])
        if wounds == len(chances) - 1:
            return Chance("Killed", chances[wounds], "bad")
        tone: Tone = "warn" if wounds == 1 else "hurt"
        return Chance(count(wounds, "wound"), chances[wounds], tone)

    return Odds(f"{percent(1 - chances[0])} to wound{suffix}", tuple(map(chance, range(len(chances)))))
