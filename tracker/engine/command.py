"""What a person can ask of a fight."""

from typing import Any, ClassVar, Self

from tracker.engine.documents import Frozen
from tracker.engine.state import Phase


class Command(Frozen):
    """Something that a person asks for. A subclass fixes `kind` and implements `run`."""

    phases: ClassVar[tuple[Phase, ...]] = ("preparing", "exploring", "initiative", "running")
    # Carries data from the records, so it is built by the server and never taken from a browser as it stands.
    internal: ClassVar[bool] = False
    # It changes its `who`, asks for nothing, and refuses before it changes anything. So `ForEach` may repeat it.
    for_several: ClassVar[bool] = False

    kind: str
    anyway: bool = False
    # Its rolls are for the GM's eyes only.
    secret: bool = False
    # Set by the server.
    by_player: bool = False

    def controller(self, fight: Any) -> str:
        """The id of the combatant or side whose player may give this command. Empty means the GM alone.

        Only `permissions.may` decides anything by this.
        """
        return ""

    def without_waivers(self) -> Self:
        """With whatever the app applies by itself put back, so that the GM can be shown what a player changed."""
        chips = getattr(self, "chips", None)
        return self.model_copy(update={"chips": {key: on for key, on in chips.items() if on}}) if chips else self

    def as_failed(self) -> Self:
        """For a preview, which rolls all ones. A game in which that can succeed says here that it does not."""
        return self

    def run(self, play: Any) -> None:
        raise NotImplementedError


class OwnCommand(Command):
    """One that the actor's player may give."""

    actor: str

    def controller(self, fight: Any) -> str:
        return self.actor
