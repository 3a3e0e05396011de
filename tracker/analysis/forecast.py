"""Playing a fight out many times, by simple tactics, through the same `step` as real play."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

from tracker.analysis.analyst import Analyst, Situation
from tracker.engine.command import Command
from tracker.engine.commands.flow import Begin, NextTurn, RollInitiative, Start
from tracker.engine.commands.reserves import BringIn
from tracker.engine.copying import replace
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.step import Done, rehearse

# The key under which a run that reached the cap on rounds is counted.
STALEMATE = "stalemate"
# Standard errors in a 95% margin.
Z = 1.96
NEXT_TURN = NextTurn()


@dataclass
class Counts:
    runs: int = 0
    # By side id. A draw is under "".
    wins: dict[str, int] = field(default_factory=dict)
    down: dict[str, int] = field(default_factory=dict)
    lost: dict[str, int] = field(default_factory=dict)
    # By the round that the fight ended in.
    rounds: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Estimate:
    """A share of the runs. Its margin reaches the further end of the 95% Wilson interval, so it is never 0."""

    hits: int
    runs: int

    @property
    def share(self) -> float:
        return self.hits / self.runs

    @property
    def margin(self) -> float:
        weight = Z**2 / self.runs
        centre = (self.share + weight / 2) / (1 + weight)
        half = sqrt(weight * self.share * (1 - self.share) + weight**2 / 4) / (1 + weight)
        return abs(centre - self.share) + half


class Simulation:
    def __init__(
        self,
        analyst: Analyst[Any, Any],
        fight: AnyFight,
        situation: Situation,
        roll_die: Callable[[int], int],
        *,
        reserves: bool,
    ) -> None:
        self.analyst, self.situation, self.roll_die = analyst, situation, roll_die
        waiting = (c for c in fight.offstage if reserves and c.away == "reserve")
        present, waves = (
            tuple(replace(c, at=None, hidden=False, fogged=False) for c in group if not (c.waiting or c.is_passive))
            for group in (fight.combatants, waiting)
        )
        self.start = analyst.opening(replace(fight, map=None, combatants=present, offstage=waves))
        self.counts = Counts()
        self._best: dict[Hashable, tuple[float, Command | None]] = {}

    def run(self) -> None:
        analyst, fight = self.analyst, self.start
        unrolled = (RollInitiative(who=c.id) for c in fight.combatants if c.initiative is None)
        for command in unrolled if fight.phase == "running" else (Begin(), Start()):
            fight = self._after(fight, command)
        last_round, down = max(fight.round, 1) + analyst.most_rounds - 1, set[str]()
        while (winner := analyst.winner(fight)) is None and fight.round <= last_round:
            fight = self._turn(analyst.tidied(fight))
            down.update(c.id for c in fight.combatants if not c.able)
            if analyst.winner(fight) is None:
                before, fight = fight, self._after(fight, NEXT_TURN)
                if fight is before:
                    fight = self._bring_in(fight, min(fight.reserves(), default=0))
                if fight is before:
                    break
        losses = {c.id: analyst.losses(fight, c, winner) for c in fight.combatants}
        self._count(self.counts.wins, [STALEMATE if winner is None else winner])
        self._count(self.counts.down, down | {id for id, (is_down, _) in losses.items() if is_down})
        self._count(self.counts.lost, [id for id, (_, is_lost) in losses.items() if is_lost])
        self._count(self.counts.rounds, [min(fight.round, last_round)])
        self.counts.runs += 1

    def _count(self, counts: dict[Any, int], keys: Any) -> None:
        for key in keys:
            counts[key] = counts.get(key, 0) + 1

    def _after(self, fight: AnyFight, command: Command) -> AnyFight:
        result = rehearse(self.analyst.rules, fight, command, self.roll_die)
        return result.state if isinstance(result, Done) else fight

    def _bring_in(self, fight: AnyFight, up_to: int) -> AnyFight:
        for due in fight.reserves():
            fight = self._after(fight, BringIn(due=due)) if due <= up_to else fight
        return fight

    def _turn(self, fight: AnyFight) -> AnyFight:
        fight = self._bring_in(fight, fight.round) if fight.offstage else fight
        actor = fight.find(fight.current)
        if actor and (readying := self.analyst.readying(fight, actor)):
            fight = self.analyst.tidied(self._after(fight, readying))
            actor = fight.find(actor.id)
        attack = self._pick(fight, actor) if actor and actor.able else None
        return self._after(fight, attack) if attack else fight

    def _pick(self, fight: AnyFight, actor: Combatant) -> Command | None:
        """A tie is settled by a die, or whoever is listed first would draw all the fire."""
        state_of, options = self.analyst.state_of, []
        own = state_of(actor)
        for target in fight.combatants:
            if target.side != actor.side and target.able and target.is_contender:
                key = (actor.id, own, target.id, state_of(target))
                if key not in self._best:
                    attacks = self.analyst.attacks(fight, actor, target, self.situation)
                    self._best[key] = max(
                        ((worth, attack) for attack, worth in attacks), key=lambda pair: pair[0], default=(0, None)
                    )
                options.append(self._best[key])
        most = max((worth for worth, _ in options), default=0)
        tied = [attack for worth, attack in options if worth >= most - 1e-9]
        return tied[self.roll_die(len(tied)) - 1] if most else None
