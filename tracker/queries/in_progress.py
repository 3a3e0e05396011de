"""The half-finished action, as one screen may see it."""

import json
from dataclasses import dataclass

from tracker.engine.copying import replace
from tracker.engine.pending import Pending
from tracker.engine.permissions import Cancel, GiveAnswer, Insist, TakeBack, may
from tracker.engine.play import Refused
from tracker.engine.prompts import ChoicePrompt, DicePrompt, NumberPrompt, Prompt
from tracker.engine.state import AnyFight
from tracker.engine.step import Needs, step
from tracker.engine.story import Roll
from tracker.engine.visibility import GM, Viewer
from tracker.models import Encounter, Seat


@dataclass(frozen=True)
class Question:
    """A prompt, with the request that its answer is sent along with."""

    id: str
    prompt: Prompt
    request: str

    @property
    def is_for_dice(self) -> bool:
        return isinstance(self.prompt, DicePrompt)

    @property
    def is_for_a_number(self) -> bool:
        return isinstance(self.prompt, NumberPrompt)


@dataclass(frozen=True, kw_only=True)
class InProgress:
    label: str
    rolls: tuple[Roll, ...]
    questions: tuple[Question, ...]
    refused: Refused | None
    # It needs answers, but none from this screen.
    waiting: bool
    # By the request's `do`.
    requests: dict[str, str]
    # Whether this screen began it, and the ids of those whose answers it needs.
    is_own: bool = True
    asks: tuple[str, ...] = ()
    asks_a_reaction: bool = False


def in_progress(encounter: Encounter, seat: Seat | None) -> InProgress | None:
    """A player is shown only their own action, or one that is asking them something."""
    pending = encounter.read_pending()
    # One that the fight ended on is kept, for if the ending is undone.
    if pending is None or encounter.phase == "ended":
        return None
    rules, fight = encounter.campaign.game.rules, encounter.read_fight()
    command = rules.parse(pending.command)
    viewer = seat.viewer_of(fight) if seat else GM
    result = step(rules, viewer.renamed(fight), command, pending.answers)
    needs = result if isinstance(result, Needs) else Needs((), "", ())
    label, rolls = pending.label, needs.rolls
    prompts = tuple(prompt for prompt in needs.prompts if may(viewer, GiveAnswer(pending, prompt), fight))
    refused = result if isinstance(result, Refused) else None
    deeds = {"cancel": Cancel(pending), "insist": Insist(pending)}
    if pending.last_typed:
        deeds["take-back"] = TakeBack(pending)
    possible = [do for do, deed in deeds.items() if may(viewer, deed, fight)]
    if seat:
        if not prompts and pending.actor != seat.actor_name:
            return None
        prompts = tuple(_as_known(prompt, pending, fight, viewer) for prompt in prompts)
        # The stored label has true names in it.
        label = "Your action" if isinstance(result, Refused) else result.label
        actor = fight.find(pending.command.get("actor"))
        if prompts and (command.secret or (actor and not viewer.sees(actor))):
            asked = fight.find(prompts[0].owner)
            label = f"{asked.called} is attacked" if asked else "You are attacked"
        rolls = () if command.secret else tuple(roll for roll in rolls if _is_known(roll, fight, viewer))
        ids = (pending.command.get("actor"), pending.command.get("target"), *(each.owner for each in needs.prompts))
        if not viewer.knows_all(*filter(None, map(fight.find, ids))):
            # A modifier can name the other's secret, as "Target wounded" does.
            rolls = tuple(replace(roll, detail="") for roll in rolls)
        refused = refused and Refused("", bendable=refused.bendable and "insist" in possible)
    requests = {do.replace("-", "_"): json.dumps({"do": do, "action": pending.id}) for do in ("answer", *possible)}
    return InProgress(
        label=label,
        rolls=rolls,
        questions=tuple(Question(f"{pending.id}-{prompt.key}", prompt, requests["answer"]) for prompt in prompts),
        refused=refused,
        waiting=bool(needs.prompts) and not prompts,
        requests=requests,
        is_own=pending.actor == viewer.name,
        asks=tuple(prompt.owner for prompt in needs.prompts),
        asks_a_reaction=any(isinstance(prompt, ChoicePrompt) and prompt.is_reaction for prompt in needs.prompts),
    )


def _is_known(roll: Roll, fight: AnyFight, viewer: Viewer) -> bool:
    roller = fight.find(roll.by)
    return roller is None or viewer.knows_all(roller)


def _as_known(prompt: Prompt, pending: Pending, fight: AnyFight, viewer: Viewer) -> Prompt:
    """Options that are combatants lose the unseen. Dice that are asked for again say why."""
    if not isinstance(prompt, ChoicePrompt):
        if (earlier := pending.answers.get(prompt.key)) is None:
            return prompt
        now = f"It is now {prompt.countable_as}" if earlier.counted_for and prompt.countable_as else prompt.label
        return replace(prompt, label=f"The pool has changed. {now}")
    unseen = {c.id for c in fight.combatants if not viewer.sees(c)}
    return replace(prompt, options=tuple(option for option in prompt.options if option.value not in unseen))
