"""What a game tells the odds lab and the forecast. Every figure comes from the plan that a real roll would use."""

from abc import ABC, abstractmethod
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Generic, cast

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.play import Rules
from tracker.engine.state import AnyFight, C, CharacterSnapshot, F, Weapon, WeaponSnapshot
from tracker.engine.story import Line

# The keys of the circumstances that hold.
Situation = frozenset[str]


@dataclass(frozen=True)
class Circumstance:
    key: str
    label: str
    # Those with one group rule each other out.
    group: str = ""


@dataclass(frozen=True)
class Choice:
    """Something that the GM picks for a forecast. Each option is a circumstance, and the first is the default."""

    label: str
    options: tuple[Circumstance, ...]


@dataclass(frozen=True, kw_only=True)
class Duel(Generic[F, C]):
    fight: F
    attacker: C
    target: C
    weapon: Weapon[Any]
    situation: Situation


@dataclass(frozen=True, kw_only=True)
class Appraisal:
    # The chance of each amount of harm, from none up.
    chances: tuple[float, ...]
    labels: tuple[str, ...]
    summary: Line
    by_hand: tuple[str, ...] = ()
    # The same chances in a few groups, where there are too many to list.
    bands: tuple[tuple[str, float], ...] = ()

    @property
    def listed(self) -> tuple[tuple[str, float], ...]:
        return self.bands or tuple(zip(self.labels, self.chances, strict=True))

    @property
    def mean(self) -> float:
        return sum(harm * chance for harm, chance in enumerate(self.chances))

    @property
    def any_harm(self) -> float:
        return 1 - self.chances[0]


class OddsAnalyst(ABC, Generic[F, C]):
    """For the odds lab and the `odds` command."""

    # What harm is counted in, and what an attack that does any has done.
    unit: str
    verb: str
    circumstances: tuple[Circumstance, ...]
    # What the count of attacks to drop a target takes for granted.
    attrition: str
    # The keys of those that `own_situation` can give.
    personal: Situation = frozenset()

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @abstractmethod
    def appraise(self, duel: Duel[F, C]) -> Appraisal:
        """Circumstances that cannot apply to the weapon are ignored."""

    @abstractmethod
    def is_ranged(self, stats: Any) -> bool: ...

    @abstractmethod
    def outcomes(self, duel: Duel[F, C]) -> Iterable[tuple[float, C]]:
        """The target after one attack, with the chance of each."""

    @abstractmethod
    def state_of(self, combatant: C) -> Hashable:
        """All that can change in a fight and bears on the attacks that it makes and suffers."""

    @abstractmethod
    def add_flags(self, parser: ArgumentParser) -> None:
        """For the `odds` command."""

    @abstractmethod
    def from_flags(self, flags: Namespace) -> Duel[F, C]:
        """Raises ValueError with a message for the user."""

    def arsenal(self, attacker: C) -> Sequence[Weapon[Any]]:
        """All that it can attack with."""
        return attacker.weapons

    def own_weapon(self, sheet: Any) -> Any | None:
        """The stats of an attack that is written on the sheet itself."""
        return None

    def is_one_use(self, stats: Any) -> bool:
        return False

    def own_situation(self, attacker: C) -> Situation:
        """The circumstances that come with it, such as its wounds."""
        return frozenset()

    def rearmed(self, duel: Duel[F, C], stats: Any) -> Duel[F, C]:
        """With another weapon, from the same place. Raises ValueError if that cannot reach."""
        return replace(duel, weapon=replace(duel.weapon, stats=stats))

    def place(self, duel: Duel[F, C]) -> str:
        """What `rearmed` takes for granted about the distance."""
        return "Range is left out: every weapon is taken to reach."

    def stand_in(
        self, name: str, sheet: Any, side: str, weapons: Sequence[WeaponSnapshot] = (), settings: Any = None
    ) -> C:
        whole = self.rules.condition_format.dump(self.rules.condition_format.shape())
        snapshot = CharacterSnapshot(
            name=name, kind="named", sheet=self.rules.sheet_format.dump(sheet), condition=whole, weapons=tuple(weapons)
        )
        return cast(C, self.rules.stand_in(snapshot, side, side, settings))

    def duel(self, settings: Any, attacker: Any, weapon: Any, target: Any, situation: Iterable[str]) -> Duel[F, C]:
        """From two sheets and a weapon's stats."""
        return Duel(
            fight=cast(F, self.rules.new_fight(self.rules.settings_format.dump(settings))),
            attacker=self.stand_in("Attacker", attacker, "a", settings=settings),
            target=self.stand_in("Target", target, "b", settings=settings),
            weapon=Weapon(id="weapon", name="Weapon", stats=weapon),
            situation=frozenset(situation),
        )

    def attacks_to_drop(self, duel: Duel[F, C]) -> float:
        """The mean number of such attacks that put the target out of the fight. A target only ever gets weaker."""
        known: dict[Hashable, float] = {}

        def mean_from(target: C) -> float:
            state = self.state_of(target)
            if target.able and state not in known:
                moves = [
                    (p, after)
                    for p, after in self.outcomes(replace(duel, target=target))
                    if self.state_of(after) != state
                ]
                leaving = sum(p for p, _ in moves)
                known[state] = (
                    (1 + sum(p * mean_from(after) for p, after in moves if p)) / leaving if leaving > 1e-12 else inf
                )
            return known.get(state, 0)

        return mean_from(duel.target)


def last_side_standing(fight: AnyFight) -> str | None:
    """The usual `Analyst.winner`. Reserves count."""
    sides = {c.side for c in fight.everyone if c.able and c.is_contender and c.away in ("", "reserve")}
    return None if len(sides) > 1 else next(iter(sides), "")


class Analyst(OddsAnalyst[F, C]):
    """For the forecast too."""

    choices: tuple[Choice, ...]
    tactics: tuple[str, ...]
    left_out: str
    # The forecast's words for the two things that `losses` counts.
    loss_names: tuple[str, str]
    most_rounds: int

    @abstractmethod
    def attacks(self, fight: F, attacker: C, target: C, situation: Situation) -> Iterable[tuple[Command, float]]:
        """Each attack that the rules allow now, with its mean harm as a share of what the target has left."""

    def opening(self, fight: F) -> F:
        """The fight as the forecast plays it."""
        return fight

    def readying(self, fight: F, actor: C) -> Command | None:
        """What it has to do before it can attack."""
        return None

    def tidied(self, fight: F) -> F:
        """Between turns."""
        return fight

    @abstractmethod
    def winner(self, fight: F) -> str | None:
        """A side's id, or empty for a draw. None while the fight goes on."""

    @abstractmethod
    def losses(self, fight: F, combatant: C, winner: str | None) -> tuple[bool, bool]:
        """Whether it is down, and whether it is lost for good."""
