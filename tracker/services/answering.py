"""Who answers a prompt: the app, the person who is asking, or someone else."""

from collections.abc import Callable
from dataclasses import dataclass

from tracker.engine.pending import Pending
from tracker.engine.permissions import GiveAnswer, may
from tracker.engine.prompts import Answer, BadAnswer, ChoicePrompt, DicePrompt, NumberPrompt, Prompt
from tracker.engine.state import AnyFight
from tracker.engine.visibility import GM, Viewer
from tracker.models import Campaign, Encounter
from tracker.models.seats import seats_at
from tracker.services.actors import Actor
from tracker.services.requests import Reply
from tracker.services.writing import Rejected


@dataclass(frozen=True)
class Answerers:
    """The people at one action, as the request that is being carried out finds them."""

    action: Pending
    fight: AnyFight
    # Whoever sent the request.
    sender: Viewer
    # The combatants and sides that are played from someone else's phone.
    elsewhere: frozenset[str]

    def sender_may_answer(self, prompt: Prompt) -> bool:
        return may(self.sender, GiveAnswer(self.action, prompt), self.fight)

    def app_answers(self, prompt: Prompt) -> bool:
        """Otherwise the prompt waits for a person."""
        is_dice = isinstance(prompt, DicePrompt)
        if isinstance(prompt, DicePrompt) and prompt.automatic:
            return True
        if isinstance(prompt, NumberPrompt):
            return False
        if self._would_give_away(prompt.owner):
            return True
        is_for_the_gm = isinstance(prompt, ChoicePrompt) and prompt.personal and not prompt.owner
        if is_for_the_gm or prompt.owner in self.elsewhere:
            return False
        if self.sender.owns(prompt.owner):
            # Their own, if they have said “roll the rest”. The GM's own are all that no phone plays.
            return is_dice and self.sender.name in self.action.rolling
        if self.action.actor == GM.name:
            return False
        # A player's action, and a prompt for someone with no phone. Nobody may be at the laptop, so nobody waits on it.
        return is_dice or not self.sender_may_answer(prompt)

    def _would_give_away(self, owner: str) -> bool:
        """A player who had to wait on a hidden enemy's roll would know that it was there."""
        asked, actor = self.fight.find(owner), self.fight.find(self.action.command.get("actor"))
        return bool(self.action.actor != GM.name and asked and actor and asked.hidden and asked.side != actor.side)


def played_elsewhere(encounter: Encounter, actor: Actor) -> frozenset[str]:
    """A player waits on every other seat at this fight. The GM waits only on phones that are connected."""
    if encounter.campaign.players_may == Campaign.PlayersMay.WATCH or not (actor.seat or actor.online):
        return frozenset()
    fight, ids = encounter.read_fight(), set[str]()
    for seat in seats_at(encounter.campaign, encounter.pk if encounter.table_number else None).values():
        is_waited_on = seat != actor.seat if actor.seat else seat.pk in actor.online
        if is_waited_on and seat.follows(encounter):
            ids |= seat.viewer_of(fight).own
    return frozenset(ids - actor.viewer(fight).own)


def answer_from(
    prompt: Prompt, reply: Reply, roll_die: Callable[[int], int], shown: DicePrompt | None = None
) -> Answer:
    """Real dice are held to the pool that was `shown`. If a secret makes the true one larger, the rules ask for the rest."""
    try:
        if isinstance(prompt, ChoicePrompt):
            return prompt.picked(prompt.default if reply.chosen is None else reply.chosen)
        if reply.roll:
            return prompt.rolled(roll_die)
        if shown and shown.key == prompt.key:
            prompt = shown
        if reply.successes is not None:
            return prompt.counted(reply.successes)
        return prompt.typed(reply.typed or "")
    except BadAnswer as error:
        raise Rejected(str(error)) from error
