"""The turn orders on offer, and what may be done in a turn."""

from dataclasses import dataclass
from typing import ClassVar, Literal, cast

from tracker.engine.command import Command, OwnCommand
from tracker.engine.copying import replace
from tracker.engine.play import AnyPlay
from tracker.engine.prompts import NumberPrompt, Prompt
from tracker.engine.state import AnyFight, Combatant, Phase
from tracker.engine.story import Roll, Span
from tracker.engine.throwing import Throwing
from tracker.engine.turns.alternating import ALTERNATING, AlternatingOrder
from tracker.engine.turns.initiative import InitiativeOrder, label_for
from tracker.engine.turns.order import TurnOrder
from tracker.engine.turns.rounds import end_turn, start_turn, take_back_turn
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, Settings
from tracker.rulesets.custom.rules.state import Creature, CustomFight, CustomPlay


@dataclass(frozen=True, kw_only=True)
class FormulaOrder(InitiativeOrder):
    dice: int = 0
    sides: int = 0
    settings: Settings

    def _throwing(self, group: list[Combatant], *, by_app: bool = False) -> Throwing:
        formula, id = self.settings.formula(self.settings.initiative), group[0].id
        return Throwing(formula=formula, owner=id, key=f"initiative.{id}", label=label_for(group), automatic=by_app)

    def prompt(self, group: list[Combatant]) -> Prompt | None:
        return next(iter(self._throwing(group).prompts), None)

    def throw(self, play: AnyPlay, group: list[Combatant], *, by_app: bool) -> tuple[int, Roll]:
        throwing, bonus = self._throwing(group, by_app=by_app), self.bonus(group[0])
        thrown = throwing.throw(play)
        return thrown.of_dice + bonus, thrown.roll("Initiative", bonus, str(throwing.formula))

    def bonus(self, combatant: Combatant) -> int:
        return self.settings.formula(self.settings.initiative).bonus(combatant.sheet.values(self.settings))


@dataclass(frozen=True, kw_only=True)
class TypedOrder(InitiativeOrder):
    """For cards, or dice that the app does not know."""

    dice: int = 0
    sides: int = 0

    def prompt(self, group: list[Combatant]) -> NumberPrompt:
        id = group[0].id
        return NumberPrompt(
            owner=id, key=f"initiative.{id}", label=label_for(group), least=-MOST_NUMBER, most=MOST_NUMBER
        )

    def throw(self, play: AnyPlay, group: list[Combatant], *, by_app: bool) -> tuple[int, Roll]:
        total = play.number(self.prompt(group))
        return total, Roll(label="Initiative", result=(Span(str(total), "strong"),))


class WholeSides(AlternatingOrder):
    """All of the first side, then all of the next."""

    def upcoming(self, fight: AnyFight) -> Combatant | None:
        waiting = [c for c in self.ready(fight) if c.id != fight.current]
        return min(waiting or filter(self.takes_turns, fight.combatants), key=lambda c: c.side, default=None)


WHOLE_SIDES = WholeSides()


def order_for(settings: Settings) -> TurnOrder:
    match settings.order:
        case "highest" | "lowest":
            return FormulaOrder(settings=settings, lowest_first=settings.order == "lowest")
        case "typed-highest" | "typed-lowest":
            return TypedOrder(lowest_first=settings.order == "typed-lowest")
        case "alternating":
            return ALTERNATING
        case "sides" | "anyone":
            return WHOLE_SIDES


class TurnCommand(OwnCommand):
    """Something done in one's own turn. People count how many a turn allows."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)

    def objection(self, fight: CustomFight, actor: Creature) -> str | None:
        if not actor.able:
            return f"{actor.called} is Down."
        return None if fight.current == actor.id else f"It is not {actor.called}’s turn."

    def perform(self, play: CustomPlay, actor: Creature) -> None:
        raise NotImplementedError

    def run(self, play: CustomPlay) -> None:
        actor = play.get(self.actor)
        play.check_rule(self.objection(play.fight, actor))
        self.perform(play, actor)


class GoNow(Command):
    """Where there is no initiative, it takes the turn in place of whoever the order offered."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["go-now"] = "go-now"
    who: str

    def controller(self, fight: CustomFight) -> str:
        """A player cannot take a turn that someone has started on."""
        current = fight.find(fight.current)
        return self.who if current and not _has_started(current) else ""

    def objection(self, fight: CustomFight, creature: Creature) -> str | None:
        if creature.acted or not creature.takes_turns:
            return f"{creature.called} has no turn left in this round."
        current, order = fight.find(fight.current), order_for(fight.settings)
        due = current if current and not _has_started(current) else order.upcoming(fight)
        is_due = fight.settings.order == "anyone" or due is None or due.side == creature.side
        return None if is_due else f"It is not the turn of {fight.side_name(creature.side)}."

    def run(self, play: CustomPlay) -> None:
        creature, current = play.get(self.who), play.fight.find(play.fight.current)
        if order_for(play.fight.settings).rolled:
            play.refuse("This fight goes by initiative.")
        if creature is current:
            play.refuse(f"It is {creature.called}’s turn already.")
        play.check_rule(self.objection(play.fight, creature))
        play.label = f"giving {creature.called} the turn"
        if current and _has_started(current):
            end_turn(play)
            cast(AlternatingOrder, order_for(play.fight.settings)).note_finished_sides(play)
        else:
            take_back_turn(play)
        start_turn(play, play.put(replace(play.get(self.who), acted=False)))


def _has_started(creature: Creature) -> bool:
    return creature.has_acted or creature.moved > 0
