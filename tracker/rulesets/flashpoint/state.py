"""What lasts for one Flashpoint match."""

from dataclasses import dataclass, field, replace
from typing import Literal

from tracker.engine.grids import Space
from tracker.engine.play import Play
from tracker.engine.state import Combatant, Fight, Weapon
from tracker.rulesets.flashpoint.scenarios import DEFAULT_SCENARIO, Scenario
from tracker.rulesets.flashpoint.sheets import Settings, Sheet, WeaponStats

Arm = Weapon[WeaponStats]
# In the order of a d6's faces.
Face = Literal["+1 Model", "+1 Die", "Advance", "Shoot", "Assault", "Special Order"]
OVERSHIELD = "Overshield"


@dataclass(frozen=True, kw_only=True)
class Model(Combatant):
    sheet: Sheet
    weapons: tuple[Arm, ...] = ()
    shields: int = 0
    wounds: int = 0
    crouched: bool = False
    pinned: bool = False
    # Dead, with no respawn left to its side.
    out: bool = False
    vip: bool = False
    items: tuple[str, ...] = ()
    # By weapon name, oldest first.
    picked_up: tuple[str, ...] = ()
    # One entry for each use, in this life, of a weapon or ability that has only so many.
    used: tuple[str, ...] = ()
    # Without a board, models known to share a cube have the same label here.
    cube: str = ""
    # This activation's actions, and how many short actions' worth they took.
    actions: tuple[str, ...] = ()
    effort: int = 0

    @property
    def called(self) -> str:
        return f"{self.badge} {self.name}".strip()

    @property
    def able(self) -> bool:
        return self.wounds < self.sheet.health

    @property
    def belongs_on_map(self) -> bool:
        return self.able

    @property
    def takes_turns(self) -> bool:
        return self.able or not self.out

    @property
    def committed(self) -> bool:
        return bool(self.actions)

    @property
    def initiative_bonus(self) -> int:
        return self.sheet.initiative

    @property
    def health_left(self) -> int:
        return self.sheet.health - self.wounds

    @property
    def all_shields(self) -> int:
        return self.shields + self.items.count(OVERSHIELD)

    def without_item(self, name: str) -> "Model":
        items = list(self.items)
        if name in items:
            items.remove(name)
        return replace(self, items=tuple(items))


@dataclass(frozen=True)
class CommandDie:
    face: Face
    spent: bool = False
    keep: bool = False


@dataclass(frozen=True, kw_only=True)
class Team:
    score: int = 0
    respawns_used: int = 0
    dice: tuple[CommandDie, ...] = ()
    # Command Dice that the table has yet to enter.
    dice_owed: int = 0
    rerolls: int = 0

    def unspent(self, face: Face) -> int:
        return sum(die.face == face and not die.spent for die in self.dice)


@dataclass(frozen=True, kw_only=True)
class Marker:
    """Something that lies in a cube. One with shields is a Barrier."""

    number: int
    name: str
    shields: int = 0
    at: Space | None = None
    level: int = 0
    cube: str = ""


@dataclass(frozen=True, kw_only=True)
class Owed:
    """A free Assault or move that is waiting to be taken, by any one of `who`."""

    kind: Literal["moved in", "broke away", "stood up", "thrown in", "evade", "scout"]
    who: tuple[str, ...]
    # Empty for a move.
    targets: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Match(Fight[Model]):
    settings: Settings
    combatants: tuple[Model, ...] = ()
    offstage: tuple[Model, ...] = ()
    scenario: Scenario = DEFAULT_SCENARIO
    teams: dict[str, Team] = field(default_factory=dict)
    markers: tuple[Marker, ...] = ()
    owed: tuple[Owed, ...] = ()
    # The side that has spent a die to go first in the next round.
    claimed_start: str = ""

    def team(self, side: str) -> Team:
        return self.teams.get(side, Team())

    def with_team(self, side: str, team: Team) -> "Match":
        return replace(self, teams={**self.teams, side: team})


MatchPlay = Play[Match, Model]
