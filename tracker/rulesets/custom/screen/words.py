"""The rules' values, as the screens spell them."""

from tracker.engine.formulas import Dice, Formula, Term, parse
from tracker.rulesets.custom.rules.settings import Settings


def with_numbers(formula: Formula, stats: dict[str, int], bonus: int | None = None) -> str:
    """Its dice, and the rest as one number."""
    bonus = formula.bonus(stats) if bonus is None else bonus
    dice = [term for term in formula.terms if isinstance(term.value, Dice)]
    return str(Formula((*dice, *([Term(-1 if bonus < 0 else 1, abs(bonus))] if bonus or not dice else []))))


def shifts_for(settings: Settings) -> tuple[int, ...]:
    """They go by the size of the dice."""
    sizes = (5, 10, 20, 30, 40) if parse(settings.check_dice).span[1] >= 50 else (1, 2, 3, 4, 5)
    return *reversed(sizes), 0, *(-size for size in sizes)
