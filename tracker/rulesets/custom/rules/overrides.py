"""Setting the state directly."""

from typing import ClassVar, Literal

from pydantic import Field

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.story import Story
from tracker.engine.visibility import Viewer
from tracker.rulesets.custom.rules.healing import change_seen
from tracker.rulesets.custom.rules.settings import MOST_NUMBER, Shown
from tracker.rulesets.custom.rules.state import CustomFight, CustomPlay

SHOWN: dict[Shown, str] = {"number": "exactly", "word": "as a word", "nothing": "not at all"}


class SetLeft(Command):
    """In hit points, or in steps."""

    for_several: ClassVar[bool] = True
    kind: Literal["set-left"] = "set-left"
    who: str
    left: int = Field(ge=0, le=MOST_NUMBER)

    def run(self, play: CustomPlay) -> None:
        before = play.get(self.who)
        after = replace(before, lost=max(before.most - self.left, 0), dead=before.dead and not self.left)
        if after == before:
            play.refuse(f"{before.called} is already {before.health.text}.")
        play.label = f"setting {before.called} to {after.health.text}"

        def story(viewer: Viewer) -> Story:
            return Story(title=viewer.line(before, " is set by the GM: ", *change_seen(viewer, before, after)))

        play.tell("set", story, about=[play.put(after)], only_if=lambda viewer: viewer.knows_health(before))


class MoveMeter(Command):
    kind: Literal["move-meter"] = "move-meter"
    who: str
    meter: str
    # By so much or, if that is 0, to `value`.
    by: int = Field(default=0, ge=-1, le=1)
    value: int = Field(default=0, title="The meter", ge=0, le=MOST_NUMBER)

    def controller(self, fight: CustomFight) -> str:
        return self.who

    def run(self, play: CustomPlay) -> None:
        holder = play.get(self.who)
        meter = next((each for each in play.fight.settings.meters if each.key == self.meter), None)
        if meter is None:
            play.refuse("The rules no longer have that meter.")
        before, most = holder.meter(meter), holder.sheet.most_of(meter)
        value = before + self.by if self.by else self.value
        if not 0 <= value <= most:
            play.refuse(f"{holder.called}’s {meter.name} goes from 0 to {most}.")
        play.label = f"setting {holder.called}’s {meter.name} to {value}"
        moved = holder.meters | {meter.key: most - value if meter.starts_full else value}
        words = f"’s {meter.name}: {before} → {value}."
        play.say("meter", play.put(replace(holder, meters=moved)), words, only_if=lambda v: v.knows_numbers(holder))


class KeepTurn(Command):
    """For one who is Down, as for a roll against death."""

    kind: Literal["keep-turn"] = "keep-turn"
    who: str
    on: bool

    def run(self, play: CustomPlay) -> None:
        creature = play.put(replace(play.get(self.who), keeps_turn=self.on))
        play.say("keeps-turn", creature, f" {'keeps its turn' if self.on else 'is passed over'} while Down.")


class ShowHealth(Command):
    kind: Literal["show-health"] = "show-health"
    who: str
    shown: Shown

    def run(self, play: CustomPlay) -> None:
        creature = play.put(play.get(self.who).showing(self.shown))
        play.say("secret", "Players see ", creature, f"’s health {SHOWN[self.shown]}.", private=True)
