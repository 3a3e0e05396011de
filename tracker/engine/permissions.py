"""Whether someone may do a thing. Every button that is offered and every request that arrives asks `may`."""

from dataclasses import dataclass

from tracker.engine.command import Command
from tracker.engine.commands.roster import PickUp
from tracker.engine.pending import Pending
from tracker.engine.prompts import ChoicePrompt, Prompt
from tracker.engine.state import AnyFight
from tracker.engine.visibility import Viewer


@dataclass(frozen=True)
class ActFor:
    """Have the controls of a combatant or a side."""

    id: str


@dataclass(frozen=True)
class ManageGear:
    who: str


class Overrule:
    """Do it anyway."""


class RunTheFight:
    """Redo, amend, and decide on players' requests."""


@dataclass(frozen=True)
class OnAction:
    action: Pending


@dataclass(frozen=True)
class GiveAnswer(OnAction):
    prompt: Prompt


class Finish(OnAction):
    """Complete an action that needs no more answers."""


class Insist(OnAction):
    """Overrule what has come to stand in an action's way."""


class TakeBack(OnAction):
    """Withdraw its last answer."""


class Cancel(OnAction):
    pass


@dataclass(frozen=True)
class Undo(OnAction):
    # The step brought a foe into sight. Otherwise a player could look round each corner for nothing.
    showed_a_foe: bool = False
    # It left a result that is the opponent’s too.
    settled_a_table: bool = False


Deed = Command | ActFor | ManageGear | Overrule | RunTheFight | OnAction


def may(viewer: Viewer, deed: Deed, fight: AnyFight) -> bool:
    """`fight` is as the viewer sees it. Whether the rules then allow the deed is another question."""
    if viewer.gm:
        return True
    if not viewer.acts:
        return False
    match deed:
        case Command(secret=True):
            return False
        case Command(anyway=True) if not viewer.overrules:
            return False
        case PickUp(who=who) | ManageGear(who=who):
            # The list of weapons may hold some that a GM is keeping back, and a form cannot wait for approval.
            return viewer.manages_gear and not viewer.needs_approval and viewer.owns(who)
        case Command():
            return viewer.owns(deed.controller(fight))
        case ActFor(id):
            return viewer.owns(id)
        case Overrule():
            return viewer.overrules
        case GiveAnswer(action, prompt):
            # In their own action, a player also reports plain facts about anyone in sight, such as who shares a space.
            is_fact = isinstance(prompt, ChoicePrompt) and not prompt.personal
            owner = fight.find(prompt.owner)
            in_sight = owner is not None and viewer.sees(owner)
            return viewer.owns(prompt.owner) or (action.actor == viewer.name and is_fact and in_sight)
        case Finish(action):
            return action.actor == viewer.name
        case Insist(action):
            return action.actor == viewer.name and viewer.overrules
        case TakeBack(action):
            return action.last_by == viewer.name and action.last_typed not in action.approved
        case Cancel(action):
            return action.actor == viewer.name and not action.binds_its_actor and not action.approved
        case Undo(action, showed_a_foe, settled_a_table):
            has_told = action.binds_its_actor or showed_a_foe or settled_a_table
            return action.actor == viewer.name and not (has_told or viewer.needs_approval)
    return False
