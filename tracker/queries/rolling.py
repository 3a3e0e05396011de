"""The roll in progress, as the whole room may see it."""

from dataclasses import dataclass, replace

from tracker.engine.prompts import Answer, DicePrompt
from tracker.engine.step import Needs, step
from tracker.engine.story import Roll
from tracker.engine.visibility import PLAYERS
from tracker.models import Encounter


@dataclass(frozen=True, kw_only=True)
class RollInView:
    label: str
    rolls: tuple[Roll, ...] = ()
    awaited: DicePrompt | None = None


def roll_in_view(encounter: Encounter) -> RollInView | None:
    """The action in progress, for the whole room. It shows dice only for an attack between those with no secret."""
    pending = encounter.read_pending()
    if encounter.phase != "running":
        return None
    if pending is None:
        return _being_typed(encounter)
    rules, fight = encounter.campaign.game.rules, encounter.read_fight()
    command = rules.parse(pending.command)
    actor, target = (fight.find(pending.command.get(role)) for role in ("actor", "target"))
    if command.secret or actor is None or actor.hidden or (target and target.hidden):
        return None
    needs = step(rules, PLAYERS.renamed(fight), command, pending.answers)
    if not isinstance(needs, Needs):
        return None
    # A blast can catch anyone, and so whether it shows dice must not hang on whom it has caught.
    ids = (actor.id, target.id if target else "", *(roll.by for roll in needs.rolls), *(p.owner for p in needs.prompts))
    if not (target and PLAYERS.knows_all(*filter(None, map(fight.find, ids)))):
        return RollInView(label=needs.label)
    awaited = next((prompt for prompt in needs.prompts if isinstance(prompt, DicePrompt)), None)
    return RollInView(label=needs.label, rolls=needs.rolls, awaited=awaited)


def _being_typed(encounter: Encounter) -> RollInView | None:
    """Laid out on the fight as players know it, so the pool is the one that a phone would be shown."""
    typing = encounter.typing
    if not typing or typing["revision"] != encounter.revision:
        return None
    rules, fight = encounter.campaign.game.rules, PLAYERS.redact(encounter.read_fight())
    command = rules.parse(typing["command"])
    actor, target = (fight.find(typing["command"].get(role)) for role in ("actor", "target"))
    needs = step(rules, fight, command, {})
    if command.secret or command.anyway or actor is None or not isinstance(needs, Needs):
        return None
    prompt = needs.prompts[0]
    if not (isinstance(prompt, DicePrompt) and target and PLAYERS.knows_all(actor) and PLAYERS.knows_health(target)):
        return RollInView(label=needs.label)
    faces = tuple(face for face in typing["faces"] if face in prompt.faces)[: prompt.count]
    return RollInView(label=needs.label, awaited=replace(prompt, kept=Answer(faces=faces)))
