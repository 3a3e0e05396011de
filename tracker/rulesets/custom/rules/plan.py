"""Everything that bears on one attack. The chips, the odds and the roll all read it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from tracker.engine.formulas import Formula
from tracker.engine.modifiers import Modifier, net
from tracker.engine.state import Weapon
from tracker.engine.story import Chance, Odds, percent
from tracker.rulesets.custom.rules.odds import NoExactOdds, better_of_two, spread_of
from tracker.rulesets.custom.rules.settings import Against, Settings
from tracker.rulesets.custom.rules.sheets import WeaponStats
from tracker.rulesets.custom.rules.state import Creature

Verdict = Literal["miss", "hit", "critical"]


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """A roll against a number: an attack's, or a check's."""

    formula: Formula
    stats: dict[str, int]
    under: bool
    number: int
    modifiers: tuple[Modifier, ...]
    # 1 with Advantage, and -1 with Disadvantage.
    edge: int = 0
    critical: int | None = None
    critical_is_low: bool = False

    @cached_property
    def bonus(self) -> int:
        """A modifier above 0 always helps. So in a roll under, it goes on the number."""
        return self.formula.bonus(self.stats) + (0 if self.under else net(self.modifiers))

    @cached_property
    def goal(self) -> int:
        return self.number + (net(self.modifiers) if self.under else 0)

    @property
    def keep(self) -> int:
        return -self.edge if self.under else self.edge

    def verdict(self, of_dice: int) -> Verdict:
        if self.critical is not None and (
            of_dice <= self.critical if self.critical_is_low else of_dice >= self.critical
        ):
            return "critical"
        total = of_dice + self.bonus
        return "hit" if (total <= self.goal if self.under else total >= self.goal) else "miss"

    def chances(self) -> dict[Verdict, float]:
        """Raises NoExactOdds."""
        most, chances = max(self.goal - self.bonus, self.critical or 0), _certainly(None)
        for total, chance in better_of_two(spread_of(self.formula.dice, most).up_to(most), self.keep):
            chances[self.verdict(total)] += chance
        return chances


def _certainly(verdict: Verdict | None) -> dict[Verdict, float]:
    return {each: float(each == verdict) for each in get_args(Verdict)}


@dataclass(frozen=True, kw_only=True)
class Plan:
    settings: Settings
    attacker: Creature
    target: Creature
    weapon: Weapon[WeaponStats]
    modifiers: tuple[Modifier, ...] = ()
    edge: int = 0
    # What people say of an attack that has no formula.
    judged: Verdict = "hit"

    @property
    def against(self) -> Against:
        """A weapon's own gives way to the campaign's when its stat has been dropped."""
        own = self.weapon.stats.against
        return own if own and (own.whose == "number" or own.stat in self.settings.names) else self.settings.against

    @property
    def holder(self) -> Creature | None:
        """Whose stat the roll is compared with."""
        holders = {"target": self.target, "attacker": self.attacker}
        return holders.get(self.against.whose) if self.against.stat in self.settings.names else None

    @property
    def number_name(self) -> str:
        return f"{self.settings.names[self.against.stat]} " if self.holder else ""

    def _stat(self, holder: Creature, key: str) -> int:
        return holder.sheet.values(self.settings).get(self.settings.names.get(key, ""), 0)

    @cached_property
    def stats(self) -> dict[str, int]:
        return self.attacker.sheet.values(self.settings)

    @cached_property
    def attempt(self) -> Attempt | None:
        if not self.weapon.stats.attack:
            return None
        return Attempt(
            formula=self.settings.formula(self.weapon.stats.attack),
            stats=self.stats,
            under=self.settings.under,
            number=self._stat(self.holder, self.against.stat) if self.holder else self.against.number,
            modifiers=self.modifiers,
            edge=self.edge,
            critical=self.settings.critical,
            critical_is_low=self.settings.critical_is_low,
        )

    @property
    def counts_points(self) -> bool:
        return not self.target.track or self.settings.points_per_step > 0

    @cached_property
    def armour(self) -> int:
        return self._stat(self.target, self.settings.armour)

    def damage(self, verdict: Verdict) -> Formula | None:
        """None where it is typed."""
        formula = self.settings.formula(self.weapon.stats.damage) if self.weapon.stats.damage else None
        return formula.with_dice_twice() if formula and verdict == "critical" else formula

    @property
    def points_each(self) -> int:
        return self.settings.points_per_step if self.target.track else 1

    def harm(self, points: int) -> int:
        """In hit points or in steps."""
        return max(points - self.armour, 0) // self.points_each

    @property
    def room(self) -> int:
        """The harm that would put the target Down."""
        return self.target.left + self.target.temporary

    def verdicts(self) -> dict[Verdict, float]:
        return self.attempt.chances() if self.attempt else _certainly(self.judged)

    def chances(self) -> list[float]:
        """Of each amount of harm up to its `room`. Raises ValueError where there are none to give."""
        room, verdicts = self.room, self.verdicts()
        chances = [verdicts.pop("miss")] + [0.0] * room
        for verdict, share in ((verdict, share) for verdict, share in verdicts.items() if share):
            if not self.counts_points:
                chances[min(1, room)] += share
                continue
            if (formula := self.damage(verdict)) is None:
                raise ValueError("Its damage is typed, so there are no odds to give.")
            bonus = formula.bonus(self.stats)
            most = room * self.points_each + self.armour - bonus
            harm = self.harm
            for total, chance in spread_of(formula.dice, most).up_to(most):
                chances[min(harm(total + bonus), room)] += share * chance
        return chances

    @cached_property
    def known_chances(self) -> list[float]:
        with suppress(ValueError):
            return self.chances()
        return []

    def odds(self) -> Odds | None:
        """None for an attack with no dice in it, or too many."""
        if not (self.attempt or self.weapon.stats.damage):
            return None
        try:
            miss = self.verdicts()["miss"]
        except NoExactOdds:
            return None
        headline, chances = f"{percent(1 - miss)} to hit", self.known_chances
        if len(chances) < 2:
            return Odds(headline, (Chance("Miss", miss), Chance("Hit", 1 - miss, "warn")))
        none, *some, all_of_it = chances
        if self.target.track:
            steps = (self.target.hurt(n).health for n in range(1, self.room))
            hurts = [Chance(step.text, chance, step.tone) for step, chance in zip(steps, some, strict=True)]
        else:
            hurts = [Chance("Hurt", sum(some), "warn")]
        down = Chance(self.target.hurt(self.room).health.text, all_of_it, "bad")
        return Odds(headline, (Chance("Miss", miss), Chance("No harm", none - miss, "muted"), *hurts, down))
