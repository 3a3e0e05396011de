"""A Beyond turn: what is allowed, what taking an action costs, and the actions that need no dice."""

from typing import ClassVar, Literal

from tracker.engine.command import OwnCommand
from tracker.engine.copying import replace
from tracker.engine.state import Phase
from tracker.rulesets.beyond.rules.damage import at_step, named
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.rules.state import BeyondFight, BeyondPlay, Fighter


class TurnCommand(OwnCommand):
    """Something done in one's own turn."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        """Why the rules do not allow it. The buttons and the validation both ask here."""
        if not actor.able:
            return f"{actor.called} is {actor.word_for(Wound.DOWN)}."
        return None if fight.current == actor.id else f"It is not {actor.called}’s turn."

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        raise NotImplementedError

    def run(self, play: BeyondPlay) -> None:
        actor = play.get(self.actor)
        play.check_rule(self.objection(play.fight, actor))
        self.perform(play, actor)


class Action(TurnCommand):
    """The one action of a turn."""

    def objection(self, fight: BeyondFight, actor: Fighter) -> str | None:
        used = f"{actor.called} has already taken an action this turn." if actor.action_used else None
        return super().objection(fight, actor) or used

    def run(self, play: BeyondPlay) -> None:
        super().run(play)
        spend_action(play, self.actor)


def spend_action(play: BeyondPlay, actor_id: str) -> None:
    actor = play.put(replace(play.get(actor_id), action_used=True, reeling=False, assisted=False))
    if actor.wound == Wound.STUNNED and play.fight.settings.stunned_clears:
        play.say_of_health("recovered", play.put(at_step(actor, Wound.HEALTHY)), " is no longer Stunned.")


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
        not_stunned = f"Recover clears Stunned, and {actor.called} is {actor.word_for(actor.wound)}."
        return super().objection(fight, actor) or (not_stunned if actor.wound != Wound.STUNNED else None)

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        play.label = f"{actor.called}’s recovery"
        play.put(at_step(actor, Wound.HEALTHY))
        play.say_of_health("recovered", actor, f" recovers: {actor.wound.label} → ", named(Wound.HEALTHY))


class Assist(Action):
    kind: Literal["assist"] = "assist"
    target: str

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        ally = play.get(self.target)
        if ally.id == actor.id or not ally.able or ally.is_passive:
            play.refuse("Pick an ally who can still act.")
        play.check_rule(f"{ally.called} is not on {actor.called}’s side." if ally.side != actor.side else None)
        play.say("assisted", actor, " assists ", play.put(replace(ally, assisted=True)), ".")


class Stabilise(Action):
    kind: Literal["stabilise"] = "stabilise"
    target: str

    def perform(self, play: BeyondPlay, actor: Fighter) -> None:
        patient = play.get(self.target)
        if not patient.dying:
            play.refuse(f"{patient.called} is not dying.")
        play.check_rule(out_of_touch(play.fight, actor, patient))
        play.say("stabilised", actor, " stabilises ", play.put(replace(patient, down="unconscious", clock=0)), ".")


def out_of_touch(fight: BeyondFight, actor: Fighter, other: Fighter) -> str | None:
    distance = fight.distance(actor, other) or 0
    if distance > 1:
        return f"{other.called} is {distance} spaces away, not next to {actor.called}."
    board = fight.map
    if board and (board.walls or board.doors) and actor.at and other.at and other.at not in board.reach(actor.at, 1):
        return f"A wall, a door or a window is between {actor.called} and {other.called}."
    return None
