"""Keeping things from the players, and revealing them."""

from typing import ClassVar, Literal, Self

from tracker.engine.command import Command
from tracker.engine.copying import replace
from tracker.engine.looking import look_around
from tracker.engine.play import AnyPlay
from tracker.engine.state import Phase
from tracker.engine.story import Event, Span, Story
from tracker.engine.visibility import PLAYERS


class Hide(Command):
    for_several: ClassVar[bool] = True
    kind: Literal["hide"] = "hide"
    who: str
    hidden: bool

    def run(self, play: AnyPlay) -> None:
        play.put(replace(play.get(self.who), hidden=self.hidden, fogged=False))
        look_around(play, quietly=True)
        play.settle_names()
        combatant = play.get(self.who)
        play.label = f"{'hiding' if self.hidden else 'revealing'} {combatant.called}"
        words = " is hidden from the players." if self.hidden else " appears."
        if combatant.fogged:
            words = " is no longer hidden, and will appear when it comes into sight."
        play.say("hidden" if self.hidden else "revealed", combatant, words, private=play.fight.phase == "preparing")


class Unmask(Command):
    kind: Literal["unmask"] = "unmask"
    who: str

    def run(self, play: AnyPlay) -> None:
        masked = play.get(self.who)
        if not masked.alias:
            play.refuse("It has no alias.")
        play.put(replace(masked, alias=""))
        play.settle_names()
        play.label = f"revealing {play.get(self.who).called}’s name"
        words = f"{PLAYERS.masked(masked).name} turns out to be "
        play.say("unmasked", words, play.get(self.who), ".", private=play.fight.phase == "preparing")


class SetSecret(Command):
    kind: Literal["set-secret"] = "set-secret"
    who: str
    what: Literal["numbers", "health"]
    on: bool

    def run(self, play: AnyPlay) -> None:
        before = play.get(self.who)
        combatant = (
            replace(before, secret_numbers=self.on)
            if self.what == "numbers"
            else replace(before, secret_health=self.on)
        )
        play.label = f"{'hiding' if self.on else 'revealing'} {combatant.called}’s {self.what}"
        words = f"’s {self.what} {'are' if self.what == 'numbers' else 'is'} now {'secret' if self.on else 'known'}."
        play.say("secret", play.put(combatant), words, private=self.on or play.fight.phase == "preparing")


class RevealRoll(Command):
    """Gives the players a roll that was made for the GM's eyes only. The server fills in its story."""

    phases: ClassVar[tuple[Phase, ...]] = ("running", "ended")
    kind: Literal["reveal-roll"] = "reveal-roll"
    line: str
    story: Story | None = None
    confided: dict[str, Story | None] = {}

    @classmethod
    def of(cls, line: str, event: Event | None) -> Self:
        return cls(line=line, story=event.withheld, confided=event.withheld_confided) if event else cls(line=line)

    def run(self, play: AnyPlay) -> None:
        def marked(story: Story) -> Story:
            return replace(story, title=(Span("Revealed: ", "accent"), *story.title))

        withheld = self.story or play.refuse("There is no such roll to reveal.")
        shown = marked(withheld)
        if self.line in play.fight.rolls_revealed:
            play.refuse("That roll has already been revealed.")
        play.fight = replace(play.fight, rolls_revealed=(*play.fight.rolls_revealed, self.line))
        play.label = f"revealing “{withheld.name}”"
        confided = {owner: story and marked(story) for owner, story in self.confided.items()}
        play.log(Event(kind="revealed-roll", story=shown, public=shown, confided=confided, facts={"line": self.line}))


COMMANDS: tuple[type[Command], ...] = (Hide, Unmask, SetSecret, RevealRoll)
