"""Running the steps that followed an attack again, each in the turn that it was played in."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from tracker.analysis.objections import new_ruling, off_the_map, other_deed
from tracker.analysis.steps import Asking, Played, Step, run_again
from tracker.engine.command import Command
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.secrets import RevealRoll
from tracker.engine.copying import replace
from tracker.engine.pending import Pending
from tracker.engine.play import Refused, Rules
from tracker.engine.prompts import Answer, Answers
from tracker.engine.state import AnyFight, Combatant
from tracker.engine.story import Event, plain

T = TypeVar("T")
# Everyone else's turns hang on it, so no rule may hold it up.
END_OF_TURN = NextTurn(anyway=True)


@dataclass(frozen=True)
class Broken:
    step: Played
    refused: Refused
    kept: bool


@dataclass(frozen=True)
class Changed:
    """A step that stands, with another result."""

    becomes: str
    was: str
    # For a roll: the step as it was first played, and what it logs now.
    step: Played | None = None
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Missed:
    """A turn, or a free action, that somebody would now have had."""

    words: str


@dataclass(frozen=True)
class Returned(Missed):
    """Someone who has now fallen, and whom the end of their turn brings back."""


@dataclass(frozen=True)
class OutOfOrder:
    """A turn that keeps its place, where the order would now give another."""

    words: str


Finding = Broken | Changed | Missed | OutOfOrder


@dataclass
class _Bookmark:
    """The start of a step, and what that step then read of the GM's rulings and extra dice."""

    position: int
    state: AnyFight
    findings: int
    made: int
    kept: dict[str, bool] = field(default_factory=dict)
    extra: dict[str, Answer | None] = field(default_factory=dict)


def _withheld_in(step: Step) -> list[Event]:
    return [event for event in step.events if event.withheld]


def start_of(before: AnyFight, attack: Step | None) -> tuple[AnyFight, list[Event]]:
    """All that the later steps can know of the attack."""
    return (attack.state, _withheld_in(attack)) if attack else (before, [])


class _Unanswered(Exception):
    """Abandons a step until the GM has answered."""


class Replayer(Generic[T]):
    """Goes one step at a time and holds only the latest fight. Of each later step that it makes, `made` has what `pack` gives.

    `steps` begin with the attack as it was, and `attack` is what takes its place: nothing, if it is struck out.
    """

    def __init__(
        self,
        rules: Rules,
        before: AnyFight,
        steps: Sequence[Played],
        attack: Step | None,
        pack: Callable[[Step], T],
    ) -> None:
        self.rules, self.steps, self.position = rules, steps, 1
        self.state = attack.state if attack else before
        self.start = start_of(before, attack)
        self.findings: list[Finding] = []
        self.asking: Asking | None = None
        self.made: list[T] = []
        self._pack = pack
        self._keep: Collection[str] = ()
        self._extra: Answers = {}
        self._bookmark = _Bookmark(1, self.state, 0, 0)
        self._bookmarks: list[_Bookmark] = []
        # For each turn of the first playing, the last step that left it open.
        self._turns_played = {each.turn: position for position, each in enumerate(steps)}
        self._withheld: dict[str, list[Event]] = {}
        if attack:
            self._withheld[attack.uid] = _withheld_in(attack)

    @property
    def finished(self) -> bool:
        return self.asking is not None or self.position == len(self.steps)

    def decide(self, keep: Collection[str], extra: Answers) -> None:
        """Takes the GM's rulings and extra dice, and goes back only as far as the first step that they alter."""
        self._keep, self._extra = keep, extra
        for number, mark in enumerate(self._bookmarks):
            same_rulings = all((uid in keep) == kept for uid, kept in mark.kept.items())
            if not (same_rulings and all(extra.get(key) == answer for key, answer in mark.extra.items())):
                self.position, self.state, self.asking = mark.position, mark.state, None
                del self.findings[mark.findings :], self.made[mark.made :], self._bookmarks[number:]
                return

    def finish(self) -> None:
        while not self.finished:
            self.advance()

    def advance(self) -> None:
        self._bookmark = _Bookmark(self.position, self.state, len(self.findings), len(self.made))
        self._withheld.pop(self._first.uid, None)
        try:
            self._repeat(self.rules.parse(self._first.action.command))
            self._catch_up()
            self.position += 1
        except _Unanswered:
            pass
        if self._bookmark.kept or self._bookmark.extra:
            self._bookmarks.append(self._bookmark)

    @property
    def _first(self) -> Played:
        """The step in hand, as it was first played."""
        return self.steps[self.position]

    def _found(self) -> AnyFight:
        """The fight as that step found it."""
        return self.steps[self.position - 1].state

    def _repeat(self, command: Command) -> None:
        first, found_turn = self._first, self.steps[self.position - 1].turn
        if isinstance(command, NextTurn):
            # The end of a turn that nobody has now is nothing to lose.
            if self.state.turn == found_turn:
                self._end_turn(command)
            return
        command = self._as_meant(command)
        result = self._try(first.uid, first.action, command)
        if self.state.turn == found_turn != first.turn and self._leaves_the_turn_open(result):
            self._insert(END_OF_TURN)
            result = self._try(first.uid, first.action, command)
        if isinstance(result, Refused) and found_turn != first.turn == self.state.turn and not first.gist.kinds:
            # All that it did was to pass the turn to someone who has it already.
            return
        if refused := self._objection(command, result):
            result = self._try(first.uid, first.action, command.model_copy(update={"anyway": True}))
            refused = result if isinstance(result, Refused) else refused
            kept = refused.bendable and self._bookmark.kept.setdefault(first.uid, first.uid in self._keep)
            self.findings.append(Broken(first, refused, kept))
            if not kept:
                return
        assert not isinstance(result, Refused)
        self._note_change(self._take(result), command)

    def _end_turn(self, command: NextTurn) -> None:
        result, owed = self._try(self._first.uid, self._first.action, command), ""
        if isinstance(result, Refused):
            # Something is owed in this turn now, which was not then.
            owed, result = (
                result.reason,
                self._try(self._first.uid, replace(self._first.action, actor="gm"), END_OF_TURN),
            )
        if isinstance(result, Refused):
            self.findings.append(Broken(self._first, result, kept=False))
            return
        holder = self.state.find(self.state.current)
        ended = self._take(result)
        now = ended.state.find(holder.id) if holder and not holder.able else None
        if now and now.able and ended.gist.first_line != self._first.gist.first_line:
            where = " It has no place on the map until you give it one." if ended.state.map and not now.at else ""
            self.findings.append(Returned(ended.gist.first_line + where))
        elif owed:
            self.findings.append(Missed(owed))

    def _as_meant(self, command: Command) -> Command:
        """For the commands whose meaning lies partly outside them."""
        if isinstance(command, RevealRoll):
            return self._revealed(command)
        if isinstance(command, Move) and self.state.current == command.actor:
            by_the_gm = self.state.turn != self.steps[self.position - 1].turn and self._found().current != command.actor
            return command.model_copy(update={"place": True}) if by_the_gm else command
        return command

    def _revealed(self, reveal: RevealRoll) -> RevealRoll:
        """The roll as it now reads, if it is among those run again."""
        uid, _, line = reveal.line.partition("-")
        first = next((each for each in self.steps if each.uid == uid), None)
        if first is None:
            return reveal
        lines = [str(number) for number, event in enumerate(first.events) if event.withheld]
        return RevealRoll.of(reveal.line, dict(zip(lines, self._withheld.get(uid, ()), strict=False)).get(line))

    def _leaves_the_turn_open(self, result: Step | Asking | Refused) -> bool:
        """Picking the next to go ends a turn only if something was done in it, and now perhaps nothing was."""
        if isinstance(result, Asking) or (isinstance(result, Step) and result.state.round > self.state.round):
            return False
        now = (result.state if isinstance(result, Step) else self.state).find(self.state.current)
        if now is None or (now.begun and isinstance(result, Step)):
            return False
        then = self._first.state.find(now.id)
        return then is not None and then.acted

    def _objection(self, command: Command, result: Step | Asking | Refused) -> Refused | None:
        if isinstance(result, Refused):
            return result
        first, reason = self._first, None
        if command.anyway and (isinstance(result, Asking) or any(e.kind == "overruled" for e in result.events)):
            reason = new_ruling(self.rules, self._found(), command, self.state, command, first.action.answers)
        if reason is None and isinstance(result, Step):
            reason = other_deed(first, self._found, self.state, result, command)
        reason = reason or off_the_map(self._found, self.state, command)
        return Refused(reason, bendable=True) if reason else None

    def _note_change(self, again: Step, command: Command) -> None:
        was, now = self._first.gist, again.gist
        if was.outcomes != now.outcomes:
            becomes = f"{again.label}: {now.outcomes or 'no effect'}"
            self.findings.append(Changed(becomes, was.outcomes or "no effect", self._first, again.events))
        elif hasattr(command, "who") and was.first_line != now.first_line and was.kinds == now.kinds == {"set"}:
            # What the GM set by hand can wipe out the amendment.
            self.findings.append(Changed(now.first_line, was.first_line.rpartition(": ")[2]))
        if (gone := was.kinds - now.kinds) and any(answer.chosen for answer in self._first.action.answers.values()):
            # A choice that is no longer offered, such as a die that has been spent by now, is not asked for again.
            lost = " ".join(plain(event.story.title) for event in self._first.events if event.kind in gone)
            self.findings.append(Changed(f"{again.label} no longer has this: {lost}", ""))

    def _catch_up(self) -> None:
        """Brings the turn to where the step left it, as far as whoever had it there can still take it."""
        while (now := self.state).phase == "running" and now.turn != self._first.turn:
            goal = self._first.state
            holder, then = now.find(now.current), goal.find(now.current)
            if now.round > goal.round or (now.round == goal.round and holder and self._stops_at(holder, goal)):
                return
            if not self._insert(END_OF_TURN):
                return
            had_it = now.turn in self._turns_played and ((then and then.takes_turns) or (holder and holder.committed))
            if holder and holder.takes_turns and not had_it:
                self.findings.append(Missed(f"{holder.called} would have had a turn in round {now.round}."))

    def _stops_at(self, holder: Combatant, goal: AnyFight) -> bool:
        """Whether this turn is not to be ended yet. It then waits, or gives way to the one that is due."""
        order, due, then = self.rules.order(self.state), self.state.find(goal.current), goal.find(holder.id)
        is_over = then is not None and then.acted
        if due is None or not order.takes_turns(due):
            return not is_over
        # Its place in the round has gone by, as it can while it is away or Down, so no Next turn would come to it.
        is_passed_over = due.acted
        comes_later = self._turns_played.get(self.state.turn, 0) > self.position
        will_have_it = comes_later or (then is not None and order.takes_turns(then))
        is_to_come = will_have_it and not is_over and holder.takes_turns
        is_a_free_pick = not (order.rolled or is_over or is_passed_over or holder.committed) and due.side == holder.side
        if not (is_passed_over or is_to_come or is_a_free_pick):
            return False
        command = self.rules.activation(self.state, due.id).model_copy(update={"anyway": not is_a_free_pick})
        if self._insert(command) and not is_a_free_pick:
            self.findings.append(OutOfOrder(f"{due.called} goes before {holder.called} in round {goal.round}."))
        return True

    def _insert(self, command: Command) -> bool:
        """A step of the GM's that the first playing had no need of. Its id is the same each time, for its extra dice."""
        uid = hashlib.blake2b(f"{self._first.uid} {self.state.turn} {command.kind}".encode(), digest_size=6).hexdigest()
        result = self._try(uid, Pending(id=uid, command={}), command)
        if not isinstance(result, Refused):
            self._take(result)
        return not isinstance(result, Refused)

    def _try(self, uid: str, action: Pending, command: Command) -> Step | Asking | Refused:
        result = run_again(self.rules, self.state, uid, action, command, lambda key: None)
        if isinstance(result, Asking):
            if result.prompt.key in (dealt := self._dice_of_the_next_round()):
                action = replace(action, answers={**action.answers, **dealt})
            result = run_again(self.rules, self.state, uid, action, command, self._read_extra)
        if command is END_OF_TURN and isinstance(result, Step):
            # Nobody made that ruling. The preview says what it passes over.
            events = tuple(event for event in result.events if event.kind != "overruled")
            return replace(result, done=replace(result.done, events=events))
        return result

    def _dice_of_the_next_round(self) -> Answers:
        """What is rolled as a round starts belongs to that round, though another step may start it now."""
        next_round = replace(self.state, round=self.state.round + 1, current=None).turn
        starter = next((each for each in self.steps[1:] if each.turn.startswith(next_round)), None)
        return starter.action.answers if starter else {}

    def _read_extra(self, key: str) -> Answer | None:
        return self._bookmark.extra.setdefault(key, self._extra.get(key))

    def _take(self, result: Step | Asking) -> Step:
        if isinstance(result, Asking):
            self.asking = result
            raise _Unanswered
        if withheld := _withheld_in(result):
            self._withheld[result.uid] = withheld
        self.state = result.state
        self.made.append(self._pack(result))
        return result
