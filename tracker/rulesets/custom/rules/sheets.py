"""What the records hold."""

from pydantic import Field

from tracker.engine.documents import Format, Frozen
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, SHORT_NAME, Against, Meter, Number, Settings
from tracker.rulesets.custom.rules.written import Written

MOST_RANGE = 999
# It is copied into every step of a fight.
BLOCK_LENGTH = 8_000


class WeaponStats(Frozen):
    attack: Written = ""
    damage: Written = ""
    # In spaces. 0 is no limit.
    range: int = Field(default=0, ge=0, le=MOST_RANGE)
    # In place of the campaign's.
    against: Against | None = None


class Sheet(Frozen):
    # By key, and so are the meters' maximums.
    stats: dict[str, Number] = {}
    meters: dict[str, Number] = {}
    hit_points: int = Field(default=10, ge=1, le=MOST_NUMBER)
    # What a copy can roll for them.
    hit_dice: Written = ""
    # An attack that needs no weapon.
    attack: Written = ""
    damage: Written = ""
    range: int = Field(default=0, ge=0, le=MOST_RANGE)
    # Stored stats are longer than typed ones.
    block: str = Field(default="", max_length=20 * BLOCK_LENGTH)

    @property
    def own_weapon(self) -> WeaponStats | None:
        return (
            WeaponStats(attack=self.attack, damage=self.damage, range=self.range)
            if self.attack or self.damage
            else None
        )

    def values(self, settings: Settings) -> dict[str, int]:
        """Its stats, by name."""
        return {stat.name: self.stats.get(stat.key, stat.usual) for stat in settings.stats}

    def most_of(self, meter: Meter) -> int:
        return max(self.meters.get(meter.key, meter.most), 0)


class Condition(Frozen):
    """What lasts between fights."""

    # In hit points or, on a track that has `steps` to lose, in those.
    lost: int = Field(default=0, ge=0, le=MOST_NUMBER)
    steps: int = Field(default=0, ge=0)
    step_name: str = Field(default="", max_length=SHORT_NAME)
    dead: bool = False
    # By key: how far each meter is from where it starts.
    meters: dict[str, Number] = {}


SHEET = Format("character sheet", Sheet)
CONDITION = Format("character’s condition", Condition)
WEAPON = Format("weapon profile", WeaponStats)
