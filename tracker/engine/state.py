"""The state of a fight. Each game subclasses `Combatant` and `Fight` to add its own fields.

Each field says who may know it: see `secrecy`.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, Literal, Self, TypeVar, cast

from pydantic import StringConstraints

from tracker.engine import limits
from tracker.engine.copying import replace
from tracker.engine.documents import Frozen, Json
from tracker.engine.faces import Face
from tracker.engine.maps.grids import Space
from tracker.engine.maps.terrain import Map
from tracker.engine.secrecy import GmOnly, Identity, Numbers, Public, Secrecy, blanked

Phase = Literal["preparing", "exploring", "initiative", "running", "ended"]
Kind = Literal["player", "named", "template"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_LENGTH)]
Away = Literal["", "left", "absent", "reserve"]
Until = Literal["removed", "rounds", "turn-start", "turn-end"]
# Whose rolls a condition shifts: the holder's own, or those of whoever attacks it.
Rolls = Literal["own", "against"]
SIDE_IDS = "abcd"


def is_foe(kind: str, side: str) -> bool:
    """Anyone but a player character who is not on the first side."""
    return kind != "player" and side != SIDE_IDS[0]


class WeaponSnapshot(Frozen):
    """A weapon profile as the records hold it. `stats` is the game's own document."""

    id: str
    name: Name
    profile: str = ""
    stats: Json


class CharacterSnapshot(Frozen):
    """A character as the records hold it, ready to be copied into a fight."""

    record_id: int | None = None
    record_version: int = 0
    name: Name
    kind: Kind
    sheet: Json
    condition: Json
    weapons: tuple[WeaponSnapshot, ...] = ()
    face: Face = Face()
    # By a weapon's name, the uses that have gone from it.
    used: dict[str, int] = {}


Stats = TypeVar("Stats")


@dataclass(frozen=True, kw_only=True)
class Weapon(Generic[Stats]):
    id: str
    name: str
    profile: str = ""
    stats: Stats

    @property
    def title(self) -> str:
        return f"{self.name} ({self.profile})" if self.profile else self.name


@dataclass(frozen=True)
class Side:
    id: Public[str]
    name: Public[str]


@dataclass(frozen=True, kw_only=True)
class Tick:
    """Harm or healing in each of its holder's turns. The game reads the formula."""

    edge: Public[Literal["start", "end"]]
    heals: Public[bool]
    formula: Public[str]


@dataclass(frozen=True, kw_only=True)
class Effect:
    """A named condition. It ends at its anchor's turn in `round` or later. `value` is in the game's own unit."""

    id: Public[str]
    name: Public[str]
    value: Public[int] = 0
    rolls: Public[Rolls] = "own"
    until: Public[Until] = "removed"
    anchor: Public[str] = ""
    round: Public[int] = 0
    note: Public[str] = ""
    tick: Public[Tick | None] = None


@dataclass(frozen=True, kw_only=True)
class Countdown:
    id: Public[str]
    name: Public[str]
    # It runs out as this round starts.
    due: Public[int]


@dataclass(frozen=True, kw_only=True)
class Spoil:
    """A weapon of the fallen or, with a counter's key, an award."""

    # A combatant's id. Empty for the party.
    to: str = ""
    name: str
    count: int
    counter: str = ""
    used: int = 0

    def __str__(self) -> str:
        if self.counter:
            return f"{self.count:,} {self.name}"
        return f"{self.name} × {self.count}" if self.count > 1 else self.name


@dataclass(frozen=True, kw_only=True)
class Combatant:
    id: Public[str]
    kind: Public[Kind]
    side: Public[str]
    joined: GmOnly[int]
    record_id: Identity[int | None] = None
    record_version: GmOnly[int] = 0
    # The fields of its sheet that were changed for this fight alone. A refresh from the record leaves them be.
    edited: GmOnly[tuple[str, ...]] = ()
    # `naming` derives the next five from the stem. A number, letter or slot of 0 has not been given yet.
    stem: Identity[str]
    name: Identity[str] = ""
    badge: Identity[str] = ""
    number: Identity[int] = 0
    letter: GmOnly[int] = 0
    slot: Public[int] = 0
    face: Identity[Face] = Face()
    # The players do not see it. While it is `fogged` that is only for want of a view of it, and not by the GM's word.
    hidden: Public[bool] = False
    fogged: GmOnly[bool] = False
    # It takes no turns until its group joins. The GM is offered that when it is seen, unless the offer has been declined.
    waiting: Public[bool] = False
    waits_in: GmOnly[str] = ""
    left_waiting: GmOnly[bool] = False
    secret_numbers: Public[bool] = False
    secret_health: Public[bool] = False
    # What players call it, and what only the GM reads.
    alias: Identity[str] = ""
    note: GmOnly[str] = ""
    initiative: Public[int | None] = None
    # Those with the same group share one initiative roll.
    group: Identity[str] = ""
    # This round's turn has started, is being held, is over.
    begun: Public[bool] = False
    holding: Public[bool] = False
    acted: Public[bool] = False
    effects: Public[tuple[Effect, ...]] = ()
    at: Public[Space | None] = None
    level: Public[int] = 0
    # While offstage: why, the round that a reserve is due, and whether it has been in the running fight.
    away: Public[Away] = ""
    due: Public[int] = 0
    fought: Public[bool] = False
    # While offstage: whose turn has taken the place of its own, for the conditions that wait on that.
    followed_by: GmOnly[str] = ""
    last_weapon: Numbers[str] = ""
    last_target: Public[str] = ""
    # By a weapon's name, the uses that have gone from it: by now, and by what its record last said.
    uses_gone: Numbers[dict[str, int]] = field(default_factory=dict)
    gone_before: Numbers[dict[str, int]] = field(default_factory=dict)
    # A game's subclass narrows these two.
    sheet: Numbers[Any]
    weapons: Numbers[tuple[Weapon[Any], ...]] = ()

    @property
    def called(self) -> str:
        """How the log and the menus refer to it."""
        return self.name

    @property
    def is_marked_hidden(self) -> bool:
        return self.hidden and not self.fogged

    @property
    def has_secrets(self) -> bool:
        return self.hidden or self.secret_numbers or self.secret_health or bool(self.alias)

    @property
    def is_foe(self) -> bool:
        return is_foe(self.kind, self.side)

    @property
    def badge_is_of_side(self) -> bool:
        return False

    @property
    def used_here(self) -> dict[str, int]:
        """What this fight has added to its record's count. A refill makes that negative."""
        return {
            name: self.uses_gone.get(name, 0) - self.gone_before.get(name, 0)
            for name in self.uses_gone | self.gone_before
        }

    def with_uses(self, recorded: dict[str, int]) -> Self:
        """With what its record now says, and what it has used here on top."""
        if recorded == self.gone_before:
            return self
        used = {name: max(recorded.get(name, 0) + here, 0) for name, here in self.used_here.items()}
        return replace(self, uses_gone=recorded | used, gone_before=recorded)

    def without_numbers(self) -> Self:
        """With its sheet and weapons replaced by blanks."""
        return replace(blanked(self, Secrecy.NUMBERS), sheet=type(self.sheet)())

    def without_health(self) -> Self:
        """As if unhurt, unless it is out of the fight, which anyone can see."""
        return blanked(self, Secrecy.HEALTH) if self.able else self

    def as_last_seen(self) -> Self:
        """Without what became of it after the fight, if the players have not been told."""
        return self

    def for_outsiders(self) -> Self:
        """Without what only the GM and its own player read, however open its numbers are."""
        return self

    @property
    def able(self) -> bool:
        """Whether it is on its feet."""
        return True

    @property
    def belongs_on_map(self) -> bool:
        return True

    @property
    def is_passive(self) -> bool:
        """It never takes a turn, and has no place in the order."""
        return False

    @property
    def is_contender(self) -> bool:
        """Whether it counts toward who won, and may be preselected as a target."""
        return True

    @property
    def takes_turns(self) -> bool:
        return self.able and not (self.waiting or self.is_passive)

    @property
    def rolls_initiative(self) -> bool:
        """One who cannot act still needs a place in the order, unless it never will again."""
        return True

    @property
    def committed(self) -> bool:
        """Whether it has acted in its present turn, so that the turn can no longer be held or handed to another."""
        return False

    @property
    def initiative_bonus(self) -> int:
        return 0


C = TypeVar("C", bound=Combatant)
# Covariant, so that any game's fight passes for an `AnyFight` and shared code is still checked field by field.
C_co = TypeVar("C_co", bound=Combatant, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Fight(Generic[C_co]):
    sides: Public[tuple[Side, ...]]
    settings: Public[Any]
    phase: Public[Phase] = "preparing"
    round: Public[int] = 0
    current: Public[str | None] = None
    # With rolled initiative, this is also the turn order.
    combatants: Public[tuple[C_co, ...]] = ()
    # Reserves, the absent, and those who have left.
    offstage: GmOnly[tuple[C_co, ...]] = ()
    map: Public[Map | None] = None
    # It began with exploring, and so may end without a blow.
    was_explored: Public[bool] = False
    # The conditions that this turn's start ended, by holder, in case the turn goes to someone else after all.
    just_ended: GmOnly[tuple[tuple[str, Effect], ...]] = ()
    # With alternating sides: who moved last, and the sides in the order that they ran out of combatants this round.
    side_up: Public[str] = ""
    finished: Public[tuple[str, ...]] = ()
    # With rolled initiative: it is rolled again as each round starts.
    rerolls_initiative: Public[bool] = False
    # A side that has the next turn whoever moved last.
    goes_next: Public[str] = ""
    # Those whose record was changed during the fight, and which the ending is to leave as it is.
    records_kept: GmOnly[tuple[str, ...]] = ()
    # The foes whose fate the ending is to tell the players.
    fates_shared: GmOnly[tuple[str, ...]] = ()
    # The sides and characters whose players have lines in the log that the rest lack.
    confidants: GmOnly[tuple[str, ...]] = ()
    # The log's lines whose rolls were kept for the GM's eyes, and have since been revealed.
    rolls_revealed: GmOnly[tuple[str, ...]] = ()
    countdowns: Public[tuple[Countdown, ...]] = ()
    secret_countdowns: GmOnly[tuple[Countdown, ...]] = ()
    # What the ending hands out.
    spoils: GmOnly[tuple[Spoil, ...]] = ()

    def find(self, combatant_id: str | None) -> C_co | None:
        for combatant in self.combatants:
            if combatant.id == combatant_id:
                return combatant
        return None

    def side_name(self, side_id: str) -> str:
        return next(side.name for side in self.sides if side.id == side_id)

    def with_combatant(self, changed: Combatant) -> Self:
        ours = cast(C_co, changed)
        for position, c in enumerate(group := self.combatants):
            if c.id == changed.id:
                return replace(self, combatants=(*group[:position], ours, *group[position + 1 :]))
        return replace(self, offstage=tuple(ours if c.id == changed.id else c for c in self.offstage))

    @property
    def is_only_explored(self) -> bool:
        return self.was_explored and not self.round

    @property
    def everyone(self) -> tuple[C_co, ...]:
        return self.combatants + self.offstage

    @property
    def individuals(self) -> list[C_co]:
        """Everyone with a record of their own who has been in the fight."""
        return [c for c in self.everyone if c.kind != "template" and (c.fought or not c.away)]

    @property
    def departed(self) -> list[C_co]:
        """Those who have been in the running fight, and are no longer."""
        return [c for c in self.offstage if c.fought]

    @property
    def awaited(self) -> list[C_co]:
        """Reserves and the absent. Each keeps its place on the map, to enter there."""
        return [c for c in self.offstage if c.away != "left"]

    def among_those_present(self) -> Self:
        """Without whatever else in it refers to a combatant that is not there."""
        return self

    def reserves(self) -> dict[int, list[C_co]]:
        """By the round that they are due, earliest first."""
        waves: dict[int, list[C_co]] = {}
        for combatant in sorted(self.offstage, key=lambda c: c.due):
            if combatant.away == "reserve":
                waves.setdefault(combatant.due, []).append(combatant)
        return waves

    def waiting_groups(self) -> dict[str, list[C_co]]:
        groups: dict[str, list[C_co]] = {}
        for combatant in sorted((c for c in self.combatants if c.waiting), key=lambda c: c.joined):
            groups.setdefault(combatant.waits_in, []).append(combatant)
        return groups

    def rounds_left(self, countdown: Countdown) -> int:
        return max(countdown.due - max(self.round, 1), 0)

    def group_of(self, member: Combatant) -> list[C_co]:
        return [c for c in self.combatants if c.id == member.id or (member.group and c.group == member.group)]

    def distance(self, a: Combatant, b: Combatant) -> int | None:
        """In spaces, if both are on the map."""
        return self.map.grid.distance(a.at, b.at) if self.map and a.at and b.at else None

    @property
    def turn(self) -> str:
        """Names this turn without counting turns, since a count would give hidden ones away."""
        return f"{self.phase}:{self.round}:{self.current or ''}"


AnyFight = Fight[Combatant]
F = TypeVar("F", bound=AnyFight)
F_co = TypeVar("F_co", bound=AnyFight, covariant=True)
