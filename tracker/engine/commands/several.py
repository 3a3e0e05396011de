"""One change to several combatants, as one step."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.documents import Json
from tracker.engine.play import AnyPlay, Refusal


class ForEach(Command):
    """Anyone whom it cannot apply to, such as one who is already Down, is passed over."""

    kind: Literal["for-each"] = "for-each"
    who: tuple[str, ...] = Field(min_length=1, max_length=limits.COMBATANTS)
    command: Json

    @classmethod
    def of(cls, who: Sequence[str], command: Command) -> Self:
        fields = command.model_dump(mode="json", exclude={"who"}, exclude_defaults=True)
        return cls(who=tuple(who), command={"kind": command.kind, **fields})

    def run(self, play: AnyPlay) -> None:
        refusals, labels = [], []
        # Last comes whoever has the turn, so that its going hands the turn to someone who stays.
        for id in sorted(dict.fromkeys(self.who), key=lambda id: id == play.fight.current):
            try:
                self._for(play, id).run(play)
                labels.append(play.label)
            except Refusal as refusal:
                refusals.append(refusal)
        if not labels:
            raise refusals[0]
        play.label = labels[0] + (f", and likewise {len(labels) - 1} more" if len(labels) > 1 else "")

    def _for(self, play: AnyPlay, id: str) -> Command:
        try:
            command = play.rules.parse({**self.command, "who": id})
        except ValueError:
            command = None
        if command is None or not command.for_several:
            play.refuse("That cannot be done to several at once.")
        return command


COMMANDS: tuple[type[Command], ...] = (ForEach,)
