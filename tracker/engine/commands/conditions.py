"""Giving and taking away named conditions."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine import limits
from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.play import AnyPlay
from tracker.engine.state import Effect, Name, Rolls, Tick, Until

MOST_VALUE = 3


class AddEffect(Command):
    internal: ClassVar[bool] = True
    for_several: ClassVar[bool] = True
    kind: Literal["add-effect"] = "add-effect"
    who: str
    id: str
    name: Name
    value: int = 0
    rolls: Rolls = "own"
    until: Until | Literal["next-turn-end"] = "removed"
    anchor: str = ""
    rounds: int = Field(default=1, ge=1, le=limits.ROUNDS)
    note: str = Field(default="", max_length=limits.LINE_LENGTH)
    tick: Tick | None = None

    def run(self, play: AnyPlay) -> None:
        holder, now = play.get(self.who), play.fight.round
        if len(holder.effects) >= limits.EFFECTS:
            play.refuse(f"A combatant holds at most {limits.EFFECTS} conditions.")
        if abs(self.value) > play.rules.most_shift:
            play.refuse(f"A condition shifts a roll by {play.rules.most_shift} at most.")
        effect = Effect(id=self.id, name=self.name, value=self.value, rolls=self.rolls, note=self.note, tick=self.tick)
        if self.until == "rounds":
            effect = replace(effect, until="rounds", anchor=play.fight.current or "", round=max(now, 1) + self.rounds)
        elif self.until != "removed":
            anchor = play.get(self.anchor)
            missed = anchor.acted or (anchor.begun and self.until != "turn-end")
            until: Until = "turn-start" if self.until == "turn-start" else "turn-end"
            effect = replace(effect, until=until, anchor=anchor.id, round=max(now + missed, 1))
        play.put(replace(holder, effects=(*holder.effects, effect)))
        play.label = f"giving {holder.called} {self.name}"
        play.say("effect", holder, f" gains {self.name}.")


class RemoveEffect(Command):
    kind: Literal["remove-effect"] = "remove-effect"
    who: str
    id: str

    def run(self, play: AnyPlay) -> None:
        holder = play.get(self.who)
        effect = next((e for e in holder.effects if e.id == self.id), None) or play.refuse("That condition has ended.")
        play.put(replace(holder, effects=tuple(e for e in holder.effects if e is not effect)))
        play.label = f"ending {holder.called}’s {effect.name}"
        play.say("effect", holder, f": {effect.name} ends.")


COMMANDS: tuple[type[Command], ...] = (AddEffect, RemoveEffect)
