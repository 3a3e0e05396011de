"""What every turn order does.

Each goes by the combatants' `acted` marks and the current id, never by a list position, so that adding, removing or
moving someone cannot give or take a turn.
"""

from abc import ABC, abstractmethod

from tracker.engine.play import AnyPlay
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.turns.rounds import end_turn


class TurnOrder(ABC):
    # Whether everyone rolls initiative before the first round.
    rolled: bool

    @abstractmethod
    def upcoming(self, fight: AnyFight) -> Combatant | None:
        """Whose turn follows this one."""

    @abstractmethod
    def hand_on(self, play: AnyPlay) -> None:
        """Give the turn, which nobody has, to whoever is next. Someone must be able to take it."""

    def takes_turns(self, combatant: Combatant) -> bool:
        return combatant.takes_turns and (combatant.initiative is not None or not self.rolled)

    def lists_by_side(self, fight: AnyFight) -> bool:
        return not self.rolled or fight.phase in ("preparing", "exploring")

    def advance(self, play: AnyPlay) -> None:
        end_turn(play)
        if any(self.takes_turns(c) for c in play.combatants):
            self.hand_on(play)
