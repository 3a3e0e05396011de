"""A command with the answers given so far. It is stored, so a half-rolled attack survives a restart."""

from dataclasses import dataclass, field

from tracker.engine.documents import Format, Json
from tracker.engine.prompts import Answer


@dataclass(frozen=True, kw_only=True)
class Pending:
    # The request that began it. An answer names this, so that it cannot land on a later action's prompt.
    id: str
    command: Json
    # In the order given.
    answers: dict[str, Answer] = field(default_factory=dict)
    label: str = ""
    # Who began it, and who answered last.
    actor: str = "gm"
    last_by: str = ""
    # Those who told the app to roll the rest. It goes on doing so for them after each choice.
    rolling: tuple[str, ...] = ()
    # The keys of the answers that the GM approved it with. Its player cannot withdraw those.
    approved: tuple[str, ...] = ()
    # The GM changed it after it was done.
    amended: bool = False
    # The keys of the answers with which an opponent took up a reaction.
    reactions: tuple[str, ...] = ()

    @property
    def app_dice_seen(self) -> bool:
        return any(any(answer.by_app) for answer in self.answers.values())

    @property
    def binds_its_actor(self) -> bool:
        """Otherwise a player could throw away a bad roll, or an opponent's good one."""
        return self.app_dice_seen or bool(self.reactions)

    @property
    def last_typed(self) -> str | None:
        """The key of the last answer, if it can be taken back: dice that the app rolled cannot."""
        key = next(reversed(self.answers), None)
        return None if key is None or any(self.answers[key].by_app) else key


PENDING = Format("action", Pending)
