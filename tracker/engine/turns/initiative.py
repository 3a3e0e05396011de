"""Turns in the order of a roll."""

from collections.abc import Iterable
from dataclasses import dataclass

from tracker.engine.copying import replace
from tracker.engine.play import AnyPlay
from tracker.engine.prompts import DicePrompt, Prompt, source_of
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.story import Die, Roll, Span, Story, Throw, added
from tracker.engine.turns.order import TurnOrder
from tracker.engine.turns.rounds import end_turn, head_count, start_round, start_turn
from tracker.engine.visibility import Viewer


@dataclass(frozen=True, kw_only=True)
class InitiativeOrder(TurnOrder):
    """So many dice plus the combatant's `initiative_bonus`."""

    dice: int
    sides: int
    lowest_first: bool = False

    rolled = True

    def _queue(self, fight: AnyFight) -> list[Combatant]:
        """Those still to go this round. An interrupted turn comes first, and held ones get their last chance last."""
        waiting = [c for c in fight.combatants if not c.acted and c.initiative is not None and c.id != fight.current]
        return sorted(waiting, key=lambda c: (c.holding, not c.begun))

    def upcoming(self, fight: AnyFight) -> Combatant | None:
        next_round = () if fight.rerolls_initiative else fight.combatants
        return next((c for c in (*self._queue(fight), *next_round) if self.takes_turns(c)), None)

    def hand_on(self, play: AnyPlay) -> None:
        while play.fight.current is None and play.fight.phase == "running":
            queue = self._queue(play.fight)
            if not queue or play.fight.round == 0:
                start_round(play)
                self._roll_again(play)
                continue
            start_turn(play, queue[0])
            if not self.takes_turns(queue[0]):
                end_turn(play)

    def _roll_again(self, play: AnyPlay) -> None:
        if play.fight.rerolls_initiative and play.fight.round > 1 and play.fight.phase == "running":
            for combatant in play.combatants:
                play.put(replace(combatant, initiative=None))
            # By arrival, so that a group's roll has the same key whatever the last order was.
            play.fight = replace(play.fight, combatants=tuple(sorted(play.combatants, key=lambda c: c.joined)))
            self.roll(play, unrolled(play.combatants), by_app=True)

    def roll(self, play: AnyPlay, combatants: list[Combatant], *, by_app: bool = False) -> None:
        groups = {c.group or c.id: play.fight.group_of(c) for c in combatants}.values()
        rolling = []
        for group in groups:
            total = next((member.initiative for member in group if member.initiative is not None), None)
            if total is None:
                rolling.append(group)
            for latecomer in (member for member in group if member.initiative is None and total is not None):
                self.place(play, replace(latecomer, initiative=total))
        thrown = play.together(rolling, lambda group: self.throw(play, group, by_app=by_app))
        for group, (total, roll) in zip(rolling, thrown, strict=True):
            for member in group:
                self.place(play, replace(member, initiative=total))
            _tell_initiative(play, group, roll)

    def throw(self, play: AnyPlay, group: list[Combatant], *, by_app: bool) -> tuple[int, Roll]:
        """One group's total, and how it came about."""
        answer, bonus = play.dice(replace(self._dice_for(group), automatic=by_app)), self.bonus(group[0])
        total = sum(answer.faces) + bonus
        return total, Roll(
            label="Initiative",
            throws=(Throw(tuple(Die(face, self.sides) for face in answer.faces)),),
            result=(Span(f"{added(bonus)} = "), Span(str(total), "strong")),
            source=source_of(answer),
        )

    def bonus(self, combatant: Combatant) -> int:
        """It also settles ties."""
        return combatant.initiative_bonus

    def place(self, play: AnyPlay, combatant: Combatant) -> None:
        """Slot it in behind its group, or by its initiative, leaving the others' order alone."""
        others = [c for c in play.combatants if c.id != combatant.id]
        fellows = [
            i
            for i, c in enumerate(others)
            if c.group and (c.group, c.initiative) == (combatant.group, combatant.initiative)
        ]
        outranked = (i for i, other in enumerate(others) if self._rank(other) < self._rank(combatant))
        position = fellows[-1] + 1 if fellows else next(outranked, len(others))
        while 0 < position < len(others) and not fellows and others[position - 1].group == others[position].group != "":
            position += 1
        arriving = play.get(combatant.id).initiative is None and combatant.initiative is not None
        if arriving and any(other.id == play.fight.current for other in others[position:]):
            # Its place in this round has gone by.
            combatant = replace(combatant, acted=True)
        play.fight = replace(play.fight, combatants=(*others[:position], combatant, *others[position:]))

    def sort(self, play: AnyPlay) -> None:
        """By the totals that everyone has, after the order has been turned round."""
        play.fight = replace(play.fight, combatants=tuple(sorted(play.combatants, key=self._rank, reverse=True)))

    def prompt(self, group: list[Combatant]) -> Prompt | None:
        """The first thing that `throw` asks, if it asks anything."""
        return self._dice_for(group)

    def _dice_for(self, group: list[Combatant]) -> DicePrompt:
        first = group[0]
        return DicePrompt(
            key=f"initiative.{first.id}", owner=first.id, label=label_for(group), count=self.dice, sides=self.sides
        )

    def _rank(self, c: Combatant) -> tuple[bool, int, int, bool, int]:
        sign = -1 if self.lowest_first else 1
        return (
            c.initiative is not None,
            sign * (c.initiative or 0),
            sign * self.bonus(c),
            c.kind == "player",
            -c.joined,
        )


def label_for(group: list[Combatant]) -> str:
    return f"{group[0].called}’s initiative" if len(group) == 1 else f"Initiative for {head_count(group)}"


def unrolled(combatants: Iterable[Combatant]) -> list[Combatant]:
    return [c for c in combatants if c.initiative is None and c.rolls_initiative and not (c.waiting or c.is_passive)]


def initiative_of(play: AnyPlay) -> InitiativeOrder:
    """For a command that makes sense only with rolled initiative."""
    order = play.rules.order(play.fight)
    if not isinstance(order, InitiativeOrder):
        play.refuse(f"This {play.rules.nouns.fight} does not use initiative.")
    return order


def _tell_initiative(play: AnyPlay, group: list[Combatant], roll: Roll) -> None:
    def story(viewer: Viewer) -> Story:
        first, *rest = filter(viewer.sees, group)
        words = f" and {len(rest)} more roll initiative" if rest else " rolls initiative"
        if not roll.source:
            words = words.replace("rolls", "has").replace("roll", "have")
        return Story(title=viewer.line(first, words), rolls=(roll,))

    def may_know(viewer: Viewer) -> bool:
        seen = list(filter(viewer.sees, group))
        return bool(seen) and all(map(viewer.knows_numbers, seen))

    play.tell("initiative", story, only_if=may_know)
