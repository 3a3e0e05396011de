"""An activation: who may take one, and what it allows."""

from typing import ClassVar, Literal

from tracker.engine.command import Command, OwnCommand
from tracker.engine.copying import replace
from tracker.engine.prompts import DicePrompt, source_of
from tracker.engine.state import Phase
from tracker.engine.story import Die, Roll, Span, Story, Throw
from tracker.engine.turns.alternating import ALTERNATING
from tracker.engine.turns.rounds import end_turn, start_turn, take_back_turn
from tracker.rulesets.flashpoint.rules import command_dice
from tracker.rulesets.flashpoint.rules.keywords import abilities_of
from tracker.rulesets.flashpoint.rules.scoring import playing_sides
from tracker.rulesets.flashpoint.rules.state import ALLIANCE, ONE_MAN_ARMY, Face, Match, MatchPlay, Model

FREE, SHORT, LONG = 0, 1, 2
# Stands in a model's actions for the one Advance, Shoot or Assault die that it may use.
COMMAND_DIE = "Command Die"


class Action(OwnCommand):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    name: ClassVar[str] = ""
    # The Command Die that can pay for it, if any.
    face: ClassVar[Face | None] = None
    by_die: bool = False

    def effort(self, fight: Match, actor: Model) -> int:
        return SHORT

    def counts_as(self) -> str:
        return self.name

    def state_objection(self, actor: Model) -> str | None:
        if not actor.able:
            return f"{actor.called} is dead."
        return f"{actor.called} is Pinned, and must Stand Up first." if actor.pinned else None

    def objection(self, fight: Match, actor: Model) -> str | None:
        """Why the rules do not allow it. The buttons and the validation both ask here."""
        if fight.current != actor.id:
            return f"It is not {actor.called}’s activation."
        if any(owed.targets for owed in fight.owed):
            return "A free Assault comes first."
        return self.state_objection(actor) or (self._die_objection if self.by_die else self._budget_objection)(
            fight, actor
        )

    def _die_objection(self, fight: Match, actor: Model) -> str | None:
        if self.face is None:
            return f"No Command Die pays for {self.name}."
        if COMMAND_DIE in actor.actions and ONE_MAN_ARMY not in actor.boons:
            return f"{actor.called} has already used an Advance, Shoot or Assault die in this activation."
        return command_dice.lacks(fight, actor.side, self.face)

    def _budget_objection(self, fight: Match, actor: Model) -> str | None:
        effort = self.effort(fight, actor)
        if effort and actor.effort >= LONG:
            return f"{actor.called} has no action left."
        if self.counts_as() in actor.actions and not (effort == SHORT and ALLIANCE in actor.boons):
            return f"Two short actions must be different, and {actor.called} has used {self.counts_as()}."
        if effort and actor.effort + effort > LONG:
            return f"That is a long action, and {actor.called} has only a short one left."
        return None

    def perform(self, play: MatchPlay, actor: Model) -> None:
        raise NotImplementedError

    def run(self, play: MatchPlay) -> None:
        actor = play.get(self.actor)
        play.check_rule(self.objection(play.fight, actor))
        play.label = f"{actor.called}’s {self.name}"
        if self.by_die and self.face:
            command_dice.spend(
                play,
                actor.side,
                self.face,
                min(1, play.fight.team(actor.side).unspent(self.face)),
                on=(actor,),
            )
            actor = replace(actor, actions=(*actor.actions, COMMAND_DIE))
        else:
            actor = replace(
                actor, actions=(*actor.actions, self.counts_as()), effort=actor.effort + self.effort(play.fight, actor)
            )
        self.perform(play, play.put(replace(actor, just_moved=False)))


def exert(play: MatchPlay, model: Model) -> Model:
    """It Sprints, Shoots or Assaults."""
    for item in abilities_of(play.fight, model).lost_on_exertion:
        model = model.without_item(item)
        play.say("item", model, f" loses its {item}.")
    return play.put(model)


def roll_off(play: MatchPlay) -> None:
    """A d8 each, and again between those who tie for the highest."""
    tied, rolls = playing_sides(play.fight), list[Roll]()

    def ask(side: str) -> int:
        name = play.fight.side_name(side)
        prompt = DicePrompt(
            key=f"roll-off.{len(rolls)}",
            owner=side,
            label=f"{name}’s roll-off die",
            count=1,
            sides=8,
            automatic=not play.fight.settings.enter_dice,
        )
        answer = play.dice(prompt)
        rolls.append(Roll(label=name, throws=(Throw((Die(answer.faces[0], 8),)),), source=source_of(answer)))
        play.rolls[prompt.key] = rolls[-1]
        return answer.faces[0]

    while len(tied) > 1:
        faces = [ask(side) for side in tied]
        tied = [side for side, face in zip(tied, faces, strict=True) if face == max(faces)]
    play.fight = replace(play.fight, goes_next=tied[0])
    title = (Span(play.fight.side_name(tied[0]), "strong"), Span(" wins the roll-off"))
    play.tell("roll-off", lambda _: Story(title=title, rolls=tuple(rolls)))


class Activate(Command):
    """Picks another model in place of the one that Next turn chose."""

    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["activate"] = "activate"
    who: str

    def controller(self, fight: Match) -> str:
        """A player cannot end the other side's activation, but can start a round in its place."""
        model, current = fight.find(self.who), fight.find(fight.current)
        return self.who if model and current and (fight.start_is_open or model.side == current.side) else ""

    def changes_who_starts(self, fight: Match, model: Model) -> bool:
        current = fight.find(fight.current)
        return bool(current and fight.start_is_open and not current.committed and model.side != current.side)

    def objection(self, fight: Match, model: Model) -> str | None:
        current = fight.find(fight.current)
        if not model.takes_turns:
            return f"{model.called} is out of the match."
        if model.acted:
            return f"{model.called} has already activated this round."
        if current and not current.committed:
            due = model.side if fight.start_is_open else current.side
        else:
            due = (ALTERNATING.upcoming(fight) or model).side
        return None if model.side == due else f"{fight.side_name(due)} is to activate a model."

    def run(self, play: MatchPlay) -> None:
        model = play.get(self.who)
        if play.fight.settings.rolled_initiative:
            play.refuse("This match goes in initiative order.")
        if play.fight.current == model.id:
            play.refuse(f"{model.called} is already active.")
        play.check_rule(self.objection(play.fight, model))
        play.label = f"activating {model.called}"
        if self.changes_who_starts(play.fight, model):
            play.say("starts", model, " starts the round, in the other side’s place.")
        current = play.fight.find(play.fight.current)
        if current and current.committed:
            play.check_rule(play.rules.unfinished(play))
            end_turn(play)
            play.fight = replace(play.fight, goes_next="")
        take_back_turn(play)
        ALTERNATING.note_finished_sides(play)
        start_turn(play, play.put(replace(play.get(model.id), acted=False, begun=False)))


class Pass(OwnCommand):
    phases: ClassVar[tuple[Phase, ...]] = ("running",)
    kind: Literal["pass"] = "pass"

    def objection(self, fight: Match, actor: Model) -> str | None:
        if fight.settings.rolled_initiative or fight.current != actor.id or actor.committed:
            return "A side passes in place of starting an activation."
        waiting = [model.side for model in ALTERNATING.ready(fight) if not model.hidden or model is actor]
        fewer = waiting.count(actor.side) < max(map(waiting.count, waiting), default=0)
        return None if fewer else "Only a side with fewer models still to activate may pass."

    def run(self, play: MatchPlay) -> None:
        actor = play.get(self.actor)
        if play.fight.current != actor.id or actor.committed or play.fight.settings.rolled_initiative:
            play.refuse("A side passes in place of starting an activation.")
        play.check_rule(self.objection(play.fight, actor))
        play.say("passed", Span(play.fight.side_name(actor.side), "strong"), " passes.")
        play.fight = replace(play.fight, start_settled=True)
        take_back_turn(play)
        ALTERNATING.advance(play)
