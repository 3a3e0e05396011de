"""What the map says about an attack."""

from bisect import bisect_left
from dataclasses import dataclass

from tracker.engine.maps.grids import Space
from tracker.rulesets.beyond.rules.sheets import BAND_NAMES, WeaponStats
from tracker.rulesets.beyond.rules.state import BeyondFight, Fighter

POINT_BLANK, SHORT, MEDIUM, LONG = range(4)
BAND_SHIFTS = (1, 0, -1, -2)


@dataclass(frozen=True, kw_only=True)
class Sight:
    distance: int | None = None
    # One past Long is out of range.
    band: int = SHORT
    covered: bool = False
    blocked: bool = False

    @property
    def band_name(self) -> str:
        return BAND_NAMES[self.band] if self.band <= LONG else "Out of range"


def sight_between(fight: BeyondFight, attacker: Fighter, target: Fighter, weapon: WeaponStats) -> Sight:
    return sight_of(fight, attacker, target.at, weapon)


def sight_of(fight: BeyondFight, attacker: Fighter, space: Space | None, weapon: WeaponStats) -> Sight:
    if not (fight.map and attacker.at and space):
        return Sight()
    distance = fight.map.grid.distance(attacker.at, space)
    return Sight(
        distance=distance,
        band=bisect_left(weapon.bands or fight.settings.bands, distance),
        covered=fight.map.covers(attacker.at, space),
        blocked=not fight.map.sees(attacker.at, space),
    )
