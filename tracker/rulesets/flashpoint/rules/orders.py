"""The five Special Orders: whom each is for, and the three that a side gives. `reactions.py` has the other two."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.state import Phase
from tracker.engine.story import Span
from tracker.rulesets.flashpoint.rules.command_dice import lacks, spend
from tracker.rulesets.flashpoint.rules.cubes import range_between
from tracker.rulesets.flashpoint.rules.state import ALLIANCE, ONE_MAN_ARMY, Match, MatchPlay, Model
from tracker.rulesets.flashpoint.rules.turns import LONG

SNAP_SHOT, RETURN_TO_SENDER, REINFORCEMENTS = "Snap Shot", "Return to Sender", "Reinforcements Incoming"
SPARTANS = ("spartan", "master chief")
BANISHED = ("banished", "sangheili", "jiralhanae", "unggoy", "kig-yar", "atriox")


@dataclass(frozen=True)
class OrderCard:
    whom: str
    # A model with one of these in its name can use it.
    words: tuple[str, ...]
    effect: str

    def is_for(self, model_name: str) -> bool:
        """A model whose name tells of no faction can use any."""
        name = model_name.casefold()
        return any(word in name for word in self.words) or not any(word in name for word in SPARTANS + BANISHED)


ORDERS = {
    SNAP_SHOT: OrderCard(
        "a Spartan",
        SPARTANS,
        "As an enemy moves in to assault, shoot it first with a short Shoot, without Clear Shot, High Ground or the "
        "friend-in-cube dice. Pinning it or pushing it out cancels the Assault. Not if Pinned or already engaged.",
    ),
    RETURN_TO_SENDER: OrderCard(
        "a Spartan",
        SPARTANS,
        "When a hand grenade lands in the model’s cube, 2 successes on 3 Survive dice let it throw the grenade on.",
    ),
    ONE_MAN_ARMY: OrderCard(
        "Master Chief",
        ("master chief",),
        "Declared as he activates. He may use any number of Advance, Shoot and Assault dice.",
    ),
    ALLIANCE: OrderCard(
        "a Banished model",
        BANISHED,
        "With a friend in the same or a neighbouring cube, the model may repeat a short action.",
    ),
    REINFORCEMENTS: OrderCard(
        "a Sangheili Mercenary", ("sangheili",), "A dead one loses its activated mark, and so returns this round."
    ),
}


def can_use(match: Match, model: Model, order: str) -> bool:
    """Whether its side has the order and the die, and the order is for such a model."""
    team = match.team(model.side)
    return order in team.orders and team.unspent("Special Order") > 0 and ORDERS[order].is_for(model.stem)


def give(play: MatchPlay, model: Model, order: str) -> None:
    spend(play, model.side, "Special Order", on=(model,))
    play.say("order", model, " uses ", Span(order, "accent"), ".")


class GiveOrder(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["give-order"] = "give-order"
    order: Literal["One Man Army", "Alliance", "Reinforcements Incoming"]
    who: str

    def controller(self, fight: Match) -> str:
        return self.who

    def objection(self, fight: Match, model: Model) -> str | None:
        if self.order not in fight.team(model.side).orders:
            return f"{fight.side_name(model.side)} does not have {self.order}."
        if not ORDERS[self.order].is_for(model.stem):
            return f"{self.order} is for {ORDERS[self.order].whom}."
        return lacks(fight, model.side, "Special Order") or self._timing_objection(fight, model)

    def _timing_objection(self, fight: Match, model: Model) -> str | None:
        if self.order == REINFORCEMENTS:
            is_waiting = model.acted and not (model.able or model.out)
            return None if is_waiting else f"{model.called} is not a dead model that has activated."
        if fight.current != model.id:
            return f"It is not {model.called}’s activation."
        if self.order in model.boons:
            return f"{model.called} has {self.order} already."
        if self.order == ONE_MAN_ARMY:
            return "One Man Army is declared as he activates." if model.committed else None
        if model.effort >= LONG:
            return f"{model.called} has no action left."
        friends = (m for m in fight.combatants if m.side == model.side and m.able and m.id != model.id)
        # Without a board, people judge who is near.
        is_near = model.able and any((range_between(model, friend) or 0) <= 1 for friend in friends)
        return None if is_near else f"{model.called} has no friend in the same or a neighbouring cube."

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        play.check_rule(self.objection(play.fight, model))
        play.label = f"{model.called}’s {self.order}"
        give(play, model, self.order)
        if self.order != REINFORCEMENTS:
            play.put(replace(model, boons=(*model.boons, self.order)))
            return
        play.put(replace(model, acted=False, begun=False))
        finished = (side for side in play.fight.finished if side != model.side or side == play.fight.claimed_start)
        play.fight = replace(play.fight, finished=tuple(finished))


def open_orders(match: Match, side: str) -> list[tuple[GiveOrder, Model]]:
    """Each that the side could give now, with the model that it would be for."""
    held = [order for order in (ONE_MAN_ARMY, ALLIANCE, REINFORCEMENTS) if order in match.team(side).orders]
    pairs = (
        (GiveOrder.model_validate({"order": order, "who": model.id}), model)
        for order in held
        for model in match.combatants
        if model.side == side
    )
    return [(order, model) for order, model in pairs if not order.objection(match, model)]
