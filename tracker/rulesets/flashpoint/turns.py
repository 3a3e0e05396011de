"""An activation: who may take one, what it allows, and the actions that need no dice."""

from dataclasses import replace
from typing import ClassVar, Literal

from tracker.engine.grids import Space
from tracker.engine.orders import ALTERNATING, end_turn, start_turn, take_back_turn
from tracker.engine.play import Command
from tracker.engine.state import Phase
from tracker.rulesets.flashpoint.state import Match, MatchPlay, Model

SHORT, LONG = 1, 2


class Action(Command):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    name: ClassVar[str]
    actor: str

    def effort(self, actor: Model) -> int:
        return SHORT

    def objection(self, fight: Match, actor: Model) -> str | None:
        """Why the rules do not allow it. The buttons and the validation both ask here."""
        if not actor.able:
            return f"{actor.called} is dead."
        if fight.current != actor.id:
            return f"It is not {actor.called}’s activation."
        if actor.effort >= LONG:
            return f"{actor.called} has no action left."
        if self.name in actor.actions:
            return f"Two short actions must be different, and {actor.called} has used {self.name}."
        if actor.effort + self.effort(actor) > LONG:
            return f"That is a long action, and {actor.called} has only a short one left."
        return None

    def perform(self, play: MatchPlay, actor: Model) -> None:
        raise NotImplementedError

    def run(self, play: MatchPlay) -> None:
        actor = play.get(self.actor)
        play.obey(self.objection(play.fight, actor))
        play.label = f"{actor.called}’s {self.name}"
        spent = replace(actor, actions=(*actor.actions, self.name), effort=actor.effort + self.effort(actor))
        self.perform(play, play.put(spent))


class Advance(Action):
    name: ClassVar[str] = "Advance"
    kind: Literal["advance"] = "advance"

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.say("moved", play.put(replace(actor, crouched=False)), " advances.")


class Sprint(Action):
    name: ClassVar[str] = "Sprint"
    kind: Literal["sprint"] = "sprint"

    def effort(self, actor: Model) -> int:
        return LONG

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.say("moved", play.put(replace(actor, crouched=False)), " sprints.")


def reach(fight: Match, model: Model) -> dict[Space, int]:
    return fight.map.reach(model.at, model.sheet.sprint) if fight.map and model.at else {}


class Crouch(Action):
    name: ClassVar[str] = "Crouch"
    kind: Literal["crouch"] = "crouch"

    def objection(self, fight: Match, actor: Model) -> str | None:
        return super().objection(fight, actor) or (f"{actor.called} is already crouched." if actor.crouched else None)

    def perform(self, play: MatchPlay, actor: Model) -> None:
        play.say("crouched", play.put(replace(actor, crouched=True)), " crouches.")


class Activate(Command):
    """Picks another model in place of the one that Next turn chose."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["activate"] = "activate"
    who: str

    def objection(self, fight: Match, model: Model) -> str | None:
        current = fight.find(fight.current)
        if not model.able:
            return f"{model.called} is dead."
        if model.acted:
            return f"{model.called} has already activated this round."
        if current and not current.actions:
            opening = not any(other.acted for other in fight.combatants)
            due = model.side if opening else current.side
        else:
            due = (ALTERNATING.upcoming(fight) or model).side
        return None if model.side == due else f"{fight.side_name(due)} is to activate a model."

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if play.fight.settings.rolled_initiative:
            play.refuse("This match goes in initiative order.")
        if play.fight.current == model.id:
            play.refuse(f"{model.called} is already active.")
        play.obey(self.objection(play.fight, model))
        play.label = f"activating {model.called}"
        current = play.fight.find(play.fight.current)
        if current and current.actions:
            end_turn(play)
        take_back_turn(play)
        ALTERNATING.note_finished_sides(play)
        start_turn(play, play.put(replace(play.get(model.id), acted=False, begun=False)))
