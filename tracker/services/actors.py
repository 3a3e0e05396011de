"""Who is making a request of a fight."""

from dataclasses import dataclass

from tracker.engine.command import Command
from tracker.engine.permissions import Deed, Overrule, may
from tracker.engine.play import NOT_THERE, Refused
from tracker.engine.prompts import DicePrompt
from tracker.engine.state import AnyFight
from tracker.engine.step import Needs, step
from tracker.engine.visibility import GM, Viewer
from tracker.models import Encounter, Seat
from tracker.services.writing import Rejected

NOT_YOURS = "That is not yours to do. Ask the GM."


@dataclass(frozen=True)
class Actor:
    seat: Seat | None = None
    # The ids of the seats whose phones are connected.
    online: frozenset[int] = frozenset()

    @property
    def name(self) -> str:
        return self.seat.actor_name if self.seat else "gm"

    def viewer(self, fight: AnyFight) -> Viewer:
        return self.seat.viewer_of(fight) if self.seat else GM

    def require(self, deed: Deed, fight: AnyFight, refusal: str = NOT_YOURS) -> None:
        viewer = self.viewer(fight)
        if not may(viewer, deed, viewer.redact(fight)):
            raise Rejected(refusal)

    def check_command(self, encounter: Encounter, command: Command) -> Command:
        """The command as it is to be run. A player's is tried on what they can see, so a refusal gives nothing away."""
        command = command.model_copy(update={"by_player": self.seat is not None})
        if self.seat:
            self.try_out(encounter, command, encounter.read_fight())
        return command

    def try_out(self, encounter: Encounter, command: Command, fight: AnyFight) -> str:
        """What they would call it."""
        self.require(command, fight)
        rules = encounter.campaign.game.rules
        result = step(rules, self.viewer(fight).redact(fight), command, {})
        if isinstance(result, Refused):
            # They cannot tell one that has left from one that is hidden.
            reason = (
                f"That {rules.nouns.combatant} is no longer in sight." if result.reason == NOT_THERE else result.reason
            )
            raise Rejected(reason, bendable=self.rejection(encounter, result).bendable)
        return result.label

    def dice_shown(self, encounter: Encounter, command: Command, fight: AnyFight) -> DicePrompt | None:
        """The first roll, as a player's phone laid it out without the secrets."""
        if self.seat is None:
            return None
        result = step(encounter.campaign.game.rules, self.viewer(fight).redact(fight), command, {})
        first = result.prompts[0] if isinstance(result, Needs) else None
        return first if isinstance(first, DicePrompt) else None

    def rejection(self, encounter: Encounter, refused: Refused) -> Rejected:
        """The true reason can hold a secret."""
        fight = encounter.read_fight()
        reason = "The rules do not allow that as things stand." if self.seat else refused.reason
        return Rejected(reason, bendable=refused.bendable and may(self.viewer(fight), Overrule(), fight))


THE_GM = Actor()
