"""Turn orders.

Both go by each combatant's `acted` mark and the current id, never by a list position, so that adding, removing or
moving someone cannot give or take a turn.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from tracker.engine.play import Play
from tracker.engine.prompts import DicePrompt, source_of
from tracker.engine.state import Combatant, Fight
from tracker.engine.story import Die, Roll, Span, Story, Throw, added

AnyPlay = Play[Any, Any]


class TurnOrder(ABC):
    # Whether everyone rolls initiative before the first round.
    rolled: bool

    @abstractmethod
    def upcoming(self, fight: Fight[Any]) -> Combatant | None:
        """Whose turn follows this one."""

    @abstractmethod
    def hand_on(self, play: AnyPlay) -> None:
        """Give the turn, which nobody has, to whoever is next. Someone must be able to take it."""

    def takes_turns(self, combatant: Combatant) -> bool:
        return combatant.able and (combatant.initiative is not None or not self.rolled)

    def advance(self, play: AnyPlay) -> None:
        end_turn(play)
        if any(self.takes_turns(c) for c in play.combatants):
            self.hand_on(play)


def start_round(play: AnyPlay) -> None:
    number = play.fight.round + 1
    for combatant in (*play.combatants, *play.fight.departed):
        if combatant.acted:
            play.put(replace(combatant, acted=False))
    play.fight = replace(play.fight, round=number, finished=())
    play.tell("round", lambda _: Story(title=(Span(f"Round {number}"),), heading=True), facts={"round": number})
    play.rules.round_started(play)


def start_turn(play: AnyPlay, combatant: Combatant) -> None:
    play.fight = replace(play.fight, current=combatant.id, side_up=combatant.side)
    play.rules.turn_started(play, play.get(combatant.id))


def end_turn(play: AnyPlay) -> None:
    current = play.fight.find(play.fight.current)
    if current:
        play.rules.turn_ended(play, play.put(replace(current, acted=True)))
    play.fight = replace(play.fight, current=None)


class InitiativeOrder(TurnOrder):
    """2d6 plus a bonus, highest first."""

    rolled = True

    def upcoming(self, fight: Fight[Any]) -> Combatant | None:
        able: list[Combatant] = [c for c in fight.combatants if self.takes_turns(c)]
        waiting = [c for c in able if not c.acted and c.id != fight.current]
        return next(iter(waiting or able), None)

    def hand_on(self, play: AnyPlay) -> None:
        while play.fight.current is None:
            due = next((c for c in play.combatants if not c.acted and c.initiative is not None), None)
            if due is None or play.fight.round == 0:
                start_round(play)
                continue
            start_turn(play, due)
            if not self.takes_turns(due):
                end_turn(play)

    def roll(self, play: AnyPlay, combatants: list[Combatant]) -> None:
        answers = play.together(combatants, lambda c: play.dice(initiative_prompt(c)))
        for combatant, answer in zip(combatants, answers, strict=True):
            total = sum(answer.faces) + combatant.initiative_bonus
            self.place(play, replace(combatant, initiative=total))
            roll = Roll(
                label="Initiative",
                throws=(Throw(tuple(Die(face, 6) for face in answer.faces)),),
                result=(Span(f"{added(combatant.initiative_bonus)} = "), Span(str(total), "strong")),
                source=source_of(answer),
            )
            _tell_initiative(play, combatant, roll)

    def place(self, play: AnyPlay, combatant: Combatant) -> None:
        """Slot it in by its initiative, leaving the others' order alone."""
        others = [c for c in play.combatants if c.id != combatant.id]
        position = next((i for i, other in enumerate(others) if _rank(other) < _rank(combatant)), len(others))
        arriving = play.get(combatant.id).initiative is None
        if arriving and any(other.id == play.fight.current for other in others[position:]):
            # Its place in this round has gone by.
            combatant = replace(combatant, acted=True)
        play.fight = replace(play.fight, combatants=(*others[:position], combatant, *others[position:]))


def initiative_prompt(combatant: Combatant) -> DicePrompt:
    label = f"{combatant.called}’s initiative"
    return DicePrompt(key=f"initiative.{combatant.id}", owner=combatant.id, label=label, count=2, sides=6)


def _tell_initiative(play: AnyPlay, combatant: Combatant, roll: Roll) -> None:
    play.tell(
        "initiative",
        lambda eyes: Story(title=eyes.line(combatant, " rolls initiative"), rolls=(roll,)),
        about=[combatant],
    )


def _rank(combatant: Combatant) -> tuple[bool, int, int, bool, int]:
    rolled = combatant.initiative is not None
    return rolled, combatant.initiative or 0, combatant.initiative_bonus, combatant.kind == "player", -combatant.joined


class AlternatingOrder(TurnOrder):
    """Sides take turns, one combatant each. A new round starts with the side that finished first."""

    rolled = False

    def upcoming(self, fight: Fight[Any]) -> Combatant | None:
        waiting = [c for c in self.ready(fight) if c.id != fight.current]
        if waiting:
            return _first_by_side(waiting, _sides_after(fight, fight.side_up))
        able = [c for c in fight.combatants if self.takes_turns(c)]
        return _first_by_side(able, _sides_from(fight, self._next_leader(fight)))

    def hand_on(self, play: AnyPlay) -> None:
        following = self.upcoming(play.fight)
        assert following is not None
        if play.fight.round == 0 or not self.ready(play.fight):
            start_round(play)
        else:
            self.note_finished_sides(play)
        start_turn(play, following)

    def note_finished_sides(self, play: AnyPlay) -> None:
        spent = {c.side for c in play.combatants} - {c.side for c in self.ready(play.fight)}
        done = [side for side in _sides_from(play.fight, play.fight.side_up) if side in spent]
        play.fight = replace(play.fight, finished=tuple(dict.fromkeys((*play.fight.finished, *done))))

    def ready(self, fight: Fight[Any]) -> list[Combatant]:
        return [c for c in fight.combatants if self.takes_turns(c) and not c.acted]

    def _next_leader(self, fight: Fight[Any]) -> str:
        return fight.finished[0] if fight.finished else fight.side_up


def _sides_from(fight: Fight[Any], first: str) -> list[str]:
    ids = [side.id for side in fight.sides]
    start = ids.index(first) if first in ids else 0
    return ids[start:] + ids[:start]


def _sides_after(fight: Fight[Any], last: str) -> list[str]:
    ids = _sides_from(fight, last)
    return ids[1:] + ids[:1] if last else ids


def _first_by_side(combatants: list[Combatant], sides: list[str]) -> Combatant | None:
    return min(combatants, key=lambda c: sides.index(c.side), default=None)


BY_INITIATIVE = InitiativeOrder()
ALTERNATING = AlternatingOrder()
