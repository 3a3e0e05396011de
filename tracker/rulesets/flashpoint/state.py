"""What lasts for one Flashpoint match."""

from dataclasses import dataclass

from tracker.engine.play import Play
from tracker.engine.state import Combatant, Fight, Weapon
from tracker.rulesets.flashpoint.sheets import Settings, Sheet, WeaponStats, has

Arm = Weapon[WeaponStats]


@dataclass(frozen=True, kw_only=True)
class Model(Combatant):
    sheet: Sheet
    weapons: tuple[Arm, ...] = ()
    shields: int = 0
    wounds: int = 0
    crouched: bool = False
    # This activation's actions, and how many short actions' worth they took.
    actions: tuple[str, ...] = ()
    effort: int = 0

    @property
    def called(self) -> str:
        return f"{self.badge} {self.name}"

    @property
    def able(self) -> bool:
        return self.wounds < self.sheet.health

    @property
    def committed(self) -> bool:
        return bool(self.actions)

    @property
    def initiative_bonus(self) -> int:
        return self.sheet.initiative

    @property
    def health_left(self) -> int:
        return self.sheet.health - self.wounds

    def has(self, keyword: str) -> bool:
        return has(self.sheet.keywords, keyword)


@dataclass(frozen=True, kw_only=True)
class Match(Fight[Model]):
    settings: Settings
    combatants: tuple[Model, ...] = ()
    offstage: tuple[Model, ...] = ()


MatchPlay = Play[Match, Model]
