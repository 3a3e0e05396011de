"""What lasts for one Flashpoint match."""

from dataclasses import dataclass, field
from typing import Literal, Self

from tracker.engine.copying import replace
from tracker.engine.maps.grids import Space
from tracker.engine.play import Play
from tracker.engine.secrecy import GmOnly, Health, Numbers, Public, Secrecy, blanked
from tracker.engine.state import Combatant, Fight, Weapon
from tracker.rulesets.flashpoint.rules.scenarios import DEFAULT_SCENARIO, Scenario
from tracker.rulesets.flashpoint.rules.sheets import Settings, Sheet, WeaponStats

Arm = Weapon[WeaponStats]
# In the order of a d6's faces.
Face = Literal["+1 Model", "+1 Die", "Advance", "Shoot", "Assault", "Special Order"]
OVERSHIELD = "Overshield"
GRAPPLESHOT, TRANSLOCATOR, SHROUD_SCREEN = "Grappleshot", "Quantum Translocator", "Shroud Screen"
# What a model can have among its `boons`.
ONE_MAN_ARMY, ALLIANCE, THRUSTER, THREAT_SENSOR = "One Man Army", "Alliance", "Thruster", "Threat Sensor"


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a move began."""

    at: Public[Space | None] = None
    level: Public[int] = 0
    cube: Public[str] = ""


@dataclass(frozen=True, kw_only=True)
class Model(Combatant):
    sheet: Numbers[Sheet]
    weapons: Numbers[tuple[Arm, ...]] = ()
    shields: Health[int] = 0
    wounds: Health[int] = 0
    crouched: Public[bool] = False
    pinned: Public[bool] = False
    # Dead, with no respawn left to its side.
    out: Public[bool] = False
    vip: Public[bool] = False
    items: Health[tuple[str, ...]] = ()
    # By weapon name, oldest first.
    picked_up: Numbers[tuple[str, ...]] = ()
    # One entry for each use, in this life, of a weapon or ability that has only so many.
    used: Numbers[tuple[str, ...]] = ()
    # Without a board, models known to share a cube have the same label here.
    cube: Public[str] = ""
    # This activation's actions, and how many short actions' worth they took.
    actions: Public[tuple[str, ...]] = ()
    effort: Public[int] = 0
    # Its last action was a move that has not yet led to an Assault.
    just_moved: Public[bool] = False
    came_from: Public[Origin | None] = None
    # The items that were bought for it, which it has again on respawning.
    bought: Health[tuple[str, ...]] = ()
    # The orders and items that are at work on it. A Threat Sensor lasts the round, and the rest the activation.
    boons: Public[tuple[str, ...]] = ()
    # The flag or the ball. One that dies keeps it until the table has said where it went.
    carrying: Public[str] = ""

    @property
    def called(self) -> str:
        return f"{self.badge} {self.name}".strip()

    @property
    def badge_is_of_side(self) -> bool:
        return True

    def without_numbers(self) -> Self:
        """Health and shields are on its track, and so are a secret of their own."""
        shield = tuple(keyword for keyword in self.sheet.keywords if keyword.name == "Energy Shield")
        return replace(super().without_numbers(), sheet=Sheet(health=self.sheet.health, keywords=shield))

    def without_health(self) -> Self:
        keywords = tuple(keyword for keyword in self.sheet.keywords if keyword.name != "Energy Shield")
        sheet = self.sheet.model_copy(update={"health": 1, "keywords": keywords})
        return replace(blanked(self, Secrecy.HEALTH), sheet=sheet, wounds=0 if self.able else 1)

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
    face: Public[Face]
    spent: Public[bool] = False
    keep: Public[bool] = False
    # An Extra d8, which was not rolled and comes back each round until it is spent.
    bought: Public[bool] = False


@dataclass(frozen=True, kw_only=True)
class Team:
    score: Public[int] = 0
    respawns_used: Public[int] = 0
    dice: Public[tuple[CommandDie, ...]] = ()
    # Command Dice that the table has yet to enter.
    dice_owed: Public[int] = 0
    rerolls: Public[int] = 0
    orders: Public[tuple[str, ...]] = ()
    # One that is used up leaves this list.
    upgrades: Public[tuple[str, ...]] = ()

    def unspent(self, face: Face) -> int:
        return sum(die.face == face and not die.spent for die in self.dice)


@dataclass(frozen=True, kw_only=True)
class Marker:
    """Something that lies in a cube. One with shields is a Barrier."""

    number: Public[int]
    name: Public[str]
    shields: Public[int] = 0
    at: Public[Space | None] = None
    level: Public[int] = 0
    cube: Public[str] = ""


@dataclass(frozen=True, kw_only=True)
class Owed:
    """A free Assault or move that is waiting to be taken, by any one of `who`."""

    kind: Public[Literal["moved in", "broke away", "stood up", "thrown in", "evade", "scout"]]
    who: Public[tuple[str, ...]]
    # Empty for a move.
    targets: Public[tuple[str, ...]] = ()


@dataclass(frozen=True, kw_only=True)
class TypedResult:
    scores: Public[dict[str, int]]
    # Empty for a draw.
    winner: Public[str]


@dataclass(frozen=True, kw_only=True)
class Match(Fight[Model]):
    settings: Public[Settings]
    combatants: Public[tuple[Model, ...]] = ()
    offstage: GmOnly[tuple[Model, ...]] = ()
    scenario: Public[Scenario] = DEFAULT_SCENARIO
    teams: Public[dict[str, Team]] = field(default_factory=dict)
    markers: Public[tuple[Marker, ...]] = ()
    owed: Public[tuple[Owed, ...]] = ()
    # The side that has spent a die to go first in the next round.
    claimed_start: Public[str] = ""
    # This round's start was bought or passed on, so it is not for the table to change.
    start_settled: Public[bool] = False
    conceded: Public[str] = ""
    # The organiser's word, which stands in place of how it was played.
    typed: Public[TypedResult | None] = None

    def among_those_present(self) -> Self:
        ids = {model.id for model in self.combatants}
        cut = (replace(owed, who=tuple(id for id in owed.who if id in ids)) for owed in self.owed)
        return replace(self, owed=tuple(owed for owed in cut if owed.who and set(owed.targets) <= ids))

    @property
    def start_is_open(self) -> bool:
        return not self.start_settled and not any(model.acted or model.committed for model in self.combatants)

    def team(self, side: str) -> Team:
        return self.teams.get(side, Team())

    def score(self, side: str) -> int:
        return self.typed.scores.get(side, 0) if self.typed else self.team(side).score

    def with_team(self, side: str, team: Team) -> "Match":
        return replace(self, teams={**self.teams, side: team})


MatchPlay = Play[Match, Model]
