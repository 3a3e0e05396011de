"""What lasts for one Beyond fight."""

from dataclasses import dataclass
from typing import Literal, Self

from tracker.engine.copying import replace
from tracker.engine.play import Play
from tracker.engine.secrecy import GmOnly, Health, Numbers, Public, Secrecy, blanked
from tracker.engine.state import Combatant, Fight, Weapon
from tracker.rulesets.beyond.rules.sheets import Condition, Role, Settings, Sheet, WeaponStats, Wound

DownKind = Literal["unconscious", "incapacitated", "dying", "helpless"]
OBJECT_STEPS = ("Intact", "Damaged", "Damaged", "Destroyed")
UNARMED = Weapon(id="unarmed", name="Unarmed", stats=WeaponStats(reach="melee", attribute="body"))


@dataclass(frozen=True, kw_only=True)
class Fighter(Combatant):
    sheet: Numbers[Sheet]
    weapons: Numbers[tuple[Weapon[WeaponStats], ...]] = ()
    # Copied from its sheet, since anyone can tell a crate from a person.
    role: Public[Role] = "fighter"
    # What its record said when it was copied, to tell a change on the record from one made while preparing.
    brought: Health[Condition] = Condition()
    wound: Health[Wound] = Wound.HEALTHY
    # These three mean something only while it is Down. The clock counts the rounds that a dying fighter has left.
    down: Health[DownKind] = "incapacitated"
    clock: Health[int] = 0
    dead: Health[bool] = False
    # It was Down when the fight ended, and the players have not been told what became of it.
    secret_fate: GmOnly[bool] = False
    # Stunned's Noise has yet to be spent.
    reeling: Health[bool] = False
    # How many more ends of its own turn the Aim lasts.
    aim: Public[int] = 0
    in_cover: Public[bool] = False
    assisted: Public[bool] = False
    # This turn so far.
    action_used: Public[bool] = False
    moved: Public[int] = 0
    pace: Public[Literal["walk", "careful", "run"]] = "walk"
    last_career: Numbers[str] = ""

    @property
    def able(self) -> bool:
        return self.wound < Wound.DOWN

    @property
    def is_object(self) -> bool:
        return self.role in ("object", "turret")

    @property
    def is_passive(self) -> bool:
        return self.role in ("bystander", "object")

    @property
    def is_contender(self) -> bool:
        return self.role == "fighter"

    def word_for(self, wound: Wound) -> str:
        return OBJECT_STEPS[wound] if self.is_object else wound.label

    @property
    def track(self) -> tuple[Wound, ...]:
        return (Wound.HEALTHY, Wound.WOUNDED, Wound.DOWN) if self.is_object else tuple(Wound)

    def uses_left(self, weapon: Weapon[WeaponStats]) -> int | None:
        """None if it has no limit."""
        return max(weapon.stats.uses - self.uses_gone.get(weapon.name, 0), 0) if weapon.stats.uses else None

    def without_health(self) -> Self:
        return replace(blanked(self, Secrecy.HEALTH), wound=Wound.HEALTHY if self.able else Wound.DOWN)

    def as_last_seen(self) -> Self:
        return replace(self, wound=Wound.DOWN, down="incapacitated", clock=0, dead=False) if self.secret_fate else self

    @property
    def rolls_initiative(self) -> bool:
        return not self.dead

    @property
    def dying(self) -> bool:
        return not self.able and not self.dead and self.down == "dying"

    @property
    def committed(self) -> bool:
        return self.action_used

    @property
    def initiative_bonus(self) -> int:
        return self.sheet.initiative

    @property
    def arsenal(self) -> tuple[Weapon[WeaponStats], ...]:
        """The one that it is likeliest to use comes first."""

        def rank(weapon: Weapon[WeaponStats]) -> tuple[bool, bool, bool]:
            return self.uses_left(weapon) == 0, bool(weapon.stats.blast), weapon.stats.reach == "melee"

        weapons = sorted(self.weapons, key=rank)
        return (UNARMED, *weapons) if weapons and self.uses_left(weapons[0]) == 0 else (*weapons, UNARMED)


@dataclass(frozen=True, kw_only=True)
class BeyondFight(Fight[Fighter]):
    settings: Public[Settings]
    combatants: Public[tuple[Fighter, ...]] = ()
    offstage: GmOnly[tuple[Fighter, ...]] = ()
    zero_g: Public[bool] = False

    def defense(self, fighter: Fighter) -> int:
        return self.settings.defense_base + fighter.sheet.defense


BeyondPlay = Play[BeyondFight, Fighter]
