"""Everything that bears on one opposed roll. The chips, the odds and the roll all read the same plan."""

from dataclasses import dataclass, field
from typing import Literal

from tracker.rulesets.flashpoint.damage import Damage, Punch, damage
from tracker.rulesets.flashpoint.dice import Pool
from tracker.rulesets.flashpoint.odds import hit_chances, wound_chances
from tracker.rulesets.flashpoint.state import Model

Mode = Literal["shot", "scoped", "explosion"]


@dataclass(kw_only=True)
class Plan:
    mode: Mode
    target: Model
    attack: Pool
    defence: Pool
    punch: Punch
    # Keywords that the table has to apply itself.
    by_hand: list[str] = field(default_factory=list)

    def damage(self, hits: int) -> Damage:
        return damage(self.target, hits, self.punch)

    def chances(self) -> list[float]:
        hits = hit_chances(self.attack, self.defence)
        return wound_chances(hits, self.target.health_left, lambda number: self.damage(number).wounds)
