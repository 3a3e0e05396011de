"""Your own game in the odds lab and the forecast."""

from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Iterator
from math import ceil, inf, nan
from operator import mul

from tracker.analysis.analyst import Analyst, Appraisal, Circumstance, Duel, Situation, last_side_standing
from tracker.engine.command import Command
from tracker.engine.formulas import BadFormula
from tracker.engine.story import count
from tracker.rulesets.custom.rules.attack import EDGES, Attack
from tracker.rulesets.custom.rules.plan import Plan
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, Against, Settings, Stat
from tracker.rulesets.custom.rules.sheets import Sheet, WeaponStats
from tracker.rulesets.custom.rules.state import Creature, CustomFight
from tracker.rulesets.custom.rules.written import stored
from tracker.rulesets.custom.screen.actions import summary_of

CustomDuel = Duel[CustomFight, Creature]
MOST_BANDS = 12
# Hit points times amounts of damage.
MOST_TO_COUNT = 1_000_000


def _plan(duel: CustomDuel) -> Plan:
    chips = {key: True for key in EDGES if key in duel.situation}
    attack = Attack(actor=duel.attacker.id, target=duel.target.id, weapon=duel.weapon.id, chips=chips)
    return attack.plan(duel.fight, duel.attacker, duel.target, duel.weapon)


def _bands(chances: list[float], labels: list[str]) -> tuple[tuple[str, float], ...]:
    """None at all, runs of the amounts that can come up, and all of it."""
    possible = [n for n, chance in enumerate(chances[:-1]) if n and chance > 5e-5]
    runs = (
        range(possible[0], possible[-1] + 1, ceil((possible[-1] - possible[0] + 1) / MOST_BANDS))
        if possible
        else range(0)
    )
    ends = [*runs[1:], possible[-1] + 1] if possible else []
    middle = (
        (labels[low] if end == low + 1 else f"{low} to {end - 1}", sum(chances[low:end]))
        for low, end in zip(runs, ends, strict=True)
    )
    return (labels[0], chances[0]), *middle, (labels[-1], chances[-1])


class CustomAnalyst(Analyst[CustomFight, Creature]):
    unit = "damage"
    verb = "do harm"
    circumstances = tuple(Circumstance(key, key.capitalize(), "edge") for key in EDGES)
    attrition = "The target starts unhurt, and is never healed. On a track, damage is counted in steps."
    choices = ()
    tactics = (
        "Each turn, a combatant makes one attack: that with the most expected damage, as a share of what its target has left.",
        "Every weapon is in range. One with no attack formula always hits, and one with no damage formula is not used.",
        "A side wins when nobody else is standing or still to arrive.",
    )
    left_out = (
        "the map, groups that wait on it, stat blocks, extra attacks, healing, meters, Advantage, retreat and surrender"
    )
    loss_names = ("Goes Down", "Is Down when its side loses")
    most_rounds = 50

    def appraise(self, duel: CustomDuel) -> Appraisal:
        plan = _plan(duel)
        chances, target = plan.chances(), duel.target
        if target.track:
            labels = [f"{count(n, 'step')}: {target.hurt(n).health.text}" for n in range(len(chances))]
        else:
            labels = [*map(str, range(plan.room)), f"{plan.room} or more: Down"]
        labels[0] = "None"
        return Appraisal(
            chances=tuple(chances), labels=tuple(labels), summary=summary_of(plan), bands=_bands(chances, labels)
        )

    def is_ranged(self, stats: WeaponStats) -> bool:
        return stats.range > 1

    def own_weapon(self, sheet: Sheet) -> WeaponStats | None:
        return sheet.own_weapon

    def outcomes(self, duel: CustomDuel) -> Iterator[tuple[float, Creature]]:
        return ((chance, duel.target.hurt(harm)) for harm, chance in enumerate(_plan(duel).chances()))

    def attacks_to_drop(self, duel: CustomDuel) -> float:
        """The odds do not hang on what the target has left, so each number of hit points builds on those below it."""
        none, *some = _plan(duel).chances()
        room = len(some)
        while some and not some[-1]:
            some.pop()
        if none > 1 - 1e-12:
            return inf
        if room * len(some) > MOST_TO_COUNT:
            return nan
        means: list[float] = []
        for _ in range(room):
            means.append((1 + sum(map(mul, some, reversed(means)))) / (1 - none))
        return means[-1]

    def state_of(self, combatant: Creature) -> Hashable:
        return combatant.lost, combatant.temporary, combatant.effects

    def add_flags(self, parser: ArgumentParser) -> None:
        parser.add_argument("--attack", required=True, help="a formula, such as 1d20+5")
        parser.add_argument("--against", type=int, required=True, help="the number to meet or beat")
        parser.add_argument("--under", action="store_true", help="roll at or under that number instead")
        parser.add_argument("--critical", type=int, help="a critical, when the dice alone come to this or more")
        parser.add_argument("--critical-low", action="store_true", help="to that or less instead")
        parser.add_argument("--damage", required=True, help="a formula, such as 2d6+3")
        parser.add_argument("--armour", type=int, default=0, help="taken off the damage")
        parser.add_argument("--health", type=int, required=True, help="the target’s hit points")

    def from_flags(self, flags: Namespace) -> CustomDuel:
        for name, least in (
            ("against", -MOST_NUMBER),
            ("critical", -MOST_NUMBER),
            ("armour", -MOST_NUMBER),
            ("health", 1),
        ):
            if getattr(flags, name) is not None and not least <= getattr(flags, name) <= MOST_NUMBER:
                raise ValueError(f"--{name} must be from {least:,} to {MOST_NUMBER:,}.")
        formulas = {}
        for name in ("attack", "damage"):
            try:
                formulas[name] = stored(getattr(flags, name), {})
            except BadFormula as error:
                raise ValueError(f"--{name}: {error}") from error
        settings = Settings(
            stats=(Stat(key="armour", name="Armour", usual=flags.armour),),
            armour="armour",
            under=flags.under,
            against=Against(number=flags.against),
            critical=flags.critical,
            critical_is_low=flags.critical_low,
        )
        return self.duel(settings, Sheet(), WeaponStats.model_validate(formulas), Sheet(hit_points=flags.health), ())

    def attacks(
        self, fight: CustomFight, attacker: Creature, target: Creature, situation: Situation
    ) -> Iterator[tuple[Command, float]]:
        for weapon in attacker.arsenal:
            attack = Attack(actor=attacker.id, target=target.id, weapon=weapon.id)
            plan = attack.plan(fight, attacker, target, weapon)
            if chances := plan.known_chances:
                yield attack, sum(map(mul, chances, range(len(chances)))) / plan.room
            elif weapon.stats.damage:
                # It has too many dice for exact odds, and so is taken for its best.
                yield attack, 1

    def winner(self, fight: CustomFight) -> str | None:
        return last_side_standing(fight)

    def losses(self, fight: CustomFight, combatant: Creature, winner: str | None) -> tuple[bool, bool]:
        return not combatant.able, not combatant.able and winner not in (None, combatant.side)
