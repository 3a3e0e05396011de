"""Taking an action from its command, through its prompts, into the journal."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from tracker.engine.command import Command
from tracker.engine.commands.exploring import Explore
from tracker.engine.commands.flow import Begin, Cancelled, Reset
from tracker.engine.commands.reserves import BringIn, SetAbsent
from tracker.engine.commands.roster import Refresh
from tracker.engine.commands.secrets import RevealRoll
from tracker.engine.pending import PENDING, Pending
from tracker.engine.permissions import Cancel, Finish, Insist, TakeBack
from tracker.engine.play import Refused
from tracker.engine.prompts import Answer, ChoicePrompt, DicePrompt
from tracker.engine.state import CharacterSnapshot, Combatant
from tracker.engine.step import Done, Needs, step, step_with_app_dice
from tracker.models import Campaign, Encounter
from tracker.models.conditions import present_fight
from tracker.models.stock import settings_in
from tracker.services import journal
from tracker.services.actors import Actor
from tracker.services.answering import Answerers, answer_from, played_elsewhere
from tracker.services.requests import Reply, Request
from tracker.services.writing import Rejected


def filled_in(encounter: Encounter, command: Command) -> Command:
    """The rules cannot read the records or the journal, so a command that needs either carries it."""
    if isinstance(command, Reset):
        return Reset(prepared=encounter.campaign.game.rules.fight_format.dump(encounter.read_prepared_fight()))
    if isinstance(command, RevealRoll):
        return RevealRoll.of(command.line, encounter.event_at(command.line))
    fight, campaign = encounter.read_fight(), encounter.campaign
    if isinstance(command, Begin | Explore | Refresh):
        recruits = _records_of(campaign, fight.everyone)
        return command.model_copy(update={"recruits": recruits, "settings": settings_in(encounter)})
    if isinstance(command, SetAbsent | BringIn):
        named = (c for c in fight.awaited if c.kind != "template")
        return command.model_copy(update={"recruits": _records_of(campaign, named)})
    return command


def _records_of(campaign: Campaign, combatants: Iterable[Combatant]) -> tuple[CharacterSnapshot, ...]:
    characters = campaign.characters.filter(pk__in={c.record_id for c in combatants}).prefetch_related("weapons")
    return tuple(character.snapshot() for character in characters)


@dataclass(frozen=True)
class ActionRunner:
    """Acts on one fight for one person, inside the caller's transaction."""

    encounter: Encounter
    actor: Actor
    roll_die: Callable[[int], int]

    def start(self, command: Command, request_id: str, reply: Reply | None) -> None:
        whole = filled_in(self.encounter, command).model_dump(mode="json")
        shown = self.actor.dice_shown(self.encounter, command, self.encounter.read_fight()) if reply else None
        self.go_on(Pending(id=request_id, command=whole, actor=self.actor.name), reply, shown)

    def go_on(self, action: Pending, reply: Reply | None, shown: DicePrompt | None = None) -> None:
        """Runs it as far as the reply and the app's own dice take it."""
        rules, fight = self.encounter.campaign.game.rules, present_fight(self.encounter)
        command, answers = rules.parse(action.command), dict(action.answers)
        if self.actor.seat and not reply and not isinstance(unasked := step(rules, fight, command, answers), Needs):
            # A move asks nobody anything, so there is no need to look up who is at the table.
            return self._store(action, unasked)
        elsewhere = played_elsewhere(self.encounter, self.actor) if reply or self.actor.seat else frozenset()
        people = Answerers(action, fight, self.actor.viewer(fight), elsewhere)
        result = step_with_app_dice(rules, fight, command, answers, self.roll_die, people.app_answers)
        if reply and isinstance(result, Needs) and not _is_held_up(result, reply, action):
            people = self._take_reply(reply, result, people, answers, shown)
            result = step_with_app_dice(rules, fight, command, answers, self.roll_die, people.app_answers)
        return self._store(replace(people.action, answers=answers), result)

    def _take_reply(
        self, reply: Reply, needs: Needs, people: Answerers, answers: dict[str, Answer], shown: DicePrompt | None
    ) -> Answerers:
        meant = (each for each in needs.prompts if reply.prompt in ("", each.key))
        prompt = next(filter(people.sender_may_answer, meant), None)
        if prompt is None:
            raise Rejected("That roll has already been answered, or is someone else’s.")
        action, elsewhere = replace(people.action, last_by=self.actor.name), people.elsewhere
        if reply.roll == "rest":
            action = replace(action, rolling=(*action.rolling, self.actor.name))
            if people.sender.gm:
                # A GM who presses Roll for a combatant means to roll for it, and for all who are asked with it.
                elsewhere -= {each.owner for each in needs.prompts}
        else:
            # Answers are kept in the order given, for Take back.
            answers.pop(prompt.key, None)
            answers[prompt.key] = answer = answer_from(prompt, reply, self.roll_die, shown)
            if isinstance(prompt, ChoicePrompt) and prompt.is_reaction and answer.chosen != prompt.default:
                action = replace(action, reactions=(*action.reactions, prompt.key))
        return replace(people, action=action, elsewhere=elsewhere)

    def _store(self, action: Pending, result: Done[Any] | Needs | Refused) -> None:
        if isinstance(result, Refused):
            raise self.actor.rejection(self.encounter, result)
        other = self.encounter.read_pending()
        if other and self._gets_in_the_way(result, other):
            wait = "Wait for the roll in progress to finish."
            raise Rejected(wait if self.actor.seat else f"Finish or cancel {other.label} first.")
        if isinstance(result, Done):
            journal.append(self.encounter, action, result)
        else:
            self.encounter.pending = PENDING.dump(replace(action, label=result.label))

    def _gets_in_the_way(self, result: Done[Any] | Needs, other: Pending) -> bool:
        """Only one action can wait for answers. And a defender cannot escape a good roll by taking the turn."""
        if isinstance(result, Needs):
            return True
        current = self.encounter.read_fight().current
        return self.actor.seat is not None and other.command.get("actor") == current != result.state.current

    def resume(self, request: Request) -> None:
        """Answers, finishes, insists on, takes back or cancels the action in progress."""
        action, fight = self.encounter.read_pending(), self.encounter.read_fight()
        if action is None or action.id != request.action:
            raise Rejected("That action has already been finished or cancelled.")
        self.encounter.pending = None
        if request.do == "cancel":
            self.actor.require(Cancel(action), fight)
            self._log_cancelled(action)
            return
        if request.do == "insist":
            self.actor.require(Insist(action), fight)
            action = replace(action, command={**action.command, "anyway": True})
        elif request.do == "take-back":
            self.actor.require(TakeBack(action), fight)
            action = _without_last_answer(action)
        elif request.reply is None:
            self.actor.require(Finish(action), fight)
        self.go_on(action, request.reply)

    def _log_cancelled(self, action: Pending) -> None:
        if not action.app_dice_seen:
            return
        rules = self.encounter.campaign.game.rules
        forced = rules.parse({**action.command, "anyway": True})
        so_far = step(rules, self.encounter.read_fight(), forced, action.answers)
        rolls = so_far.rolls if isinstance(so_far, Needs) else ()
        self.start(Cancelled(action=action.label, rolls=rolls), action.id, None)


def _is_held_up(needs: Needs, reply: Reply, action: Pending) -> bool:
    """A reaction came before the first dice, so whoever pressed Roll has yet to be asked how they roll."""
    first = needs.prompts[0]
    return isinstance(first, ChoicePrompt) and first.is_reaction and not (action.label or reply.prompt)


def _without_last_answer(action: Pending) -> Pending:
    if action.last_typed is None:
        raise Rejected("Dice that the app has rolled cannot be taken back. Cancel the action instead.")
    answers = {key: answer for key, answer in action.answers.items() if key != action.last_typed}
    return replace(action, answers=answers, rolling=(), reactions=tuple(k for k in action.reactions if k in answers))
