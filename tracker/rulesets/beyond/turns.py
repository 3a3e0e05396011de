"""A Beyond turn: what is allowed, what taking an action costs, and the actions that need no dice."""

from dataclasses import replace
from typing import ClassVar, Literal

from tracker.engine.play import Command
from tracker.engine.state import Phase
from tracker.rulesets.beyond.damage import at_step, named
from tracker.rulesets.beyond.sheets import Wound
from tracker.rulesets.beyond.state import BeyondFight, BeyondPlay, Fighter


class Action(Command):
    """The one action of a turn."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    actor: str

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        """Why the rules do not allow it. The buttons and the validation both ask here."""
        if not actor.able:
            return f"{actor.called} is Down."
        if fight.current != actor.id:
            return f"It is not {actor.called}’s turn."
        if actor.action_used:
            return f"{actor.called} has already taken an action this turn."
        return None

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        raise NotImplementedError

    def run(self, play: BeyondPlay) -> None:
        before = play.get(self.actor)
        play.obey(self.objection(play.fight, before))
        self.perform(play, before)
        actor = play.put(replace(play.get(self.actor), action_used=True, reeling=False))
        if actor.wound == before.wound == Wound.STUNNED and play.fight.settings.stunned_clears:
            play.say("recovered", play.put(at_step(actor, Wound.HEALTHY)), " is no longer Stunned.")


class Aim(Action):
    kind: Literal["aim"] = "aim"

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        play.label = f"{actor.called}’s Aim"
        play.say("aimed", play.put(aiming(play.fight, actor)), " aims.")


def aiming(fight: BeyondFight, fighter: Fighter) -> Fighter:
    """The Aim lasts to the end of its next turn, so it outlives one more end of turn if this turn is its own."""
    return replace(fighter, aim=2 if fight.current == fighter.id else 1)


class TakeCover(Action):
    kind: Literal["take-cover"] = "take-cover"

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        return super().objection(fight, actor) or (f"{actor.called} is already in cover." if actor.in_cover else None)

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        play.label = f"{actor.called} taking cover"
        play.say("took-cover", play.put(replace(actor, in_cover=True)), " takes cover.")


class Recover(Action):
    kind: Literal["recover"] = "recover"

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        not_stunned = f"Recover clears Stunned, and {actor.called} is {actor.wound.label}."
        return super().objection(fight, actor) or (not_stunned if actor.wound != Wound.STUNNED else None)

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        play.label = f"{actor.called}’s recovery"
        play.put(at_step(actor, Wound.HEALTHY))
        play.say("recovered", actor, f" recovers: {actor.wound.label} → ", named(Wound.HEALTHY))
