"""What an audience may know. Everything sent to a screen is built through `Eyes`."""

from dataclasses import dataclass, replace

from tracker.engine.state import Combatant, F
from tracker.engine.story import Line, Span

Words = Combatant | Span | str


@dataclass(frozen=True)
class Eyes:
    gm: bool

    def sees(self, combatant: Combatant) -> bool:
        return self.gm or not combatant.hidden

    def line(self, *words: Words) -> Line:
        return tuple(
            Span(word.called, "strong")
            if isinstance(word, Combatant)
            else Span(word)
            if isinstance(word, str)
            else word
            for word in words
        )

    def narrow(self, fight: F) -> F:
        """The fight as if the unseen were not in it, so that no count, marker or default can depend on them."""
        if self.gm:
            return fight
        seen = tuple(c for c in fight.combatants if self.sees(c))
        current = fight.current if any(c.id == fight.current for c in seen) else None
        return replace(fight, combatants=seen, current=current)


GM = Eyes(gm=True)
PLAYERS = Eyes(gm=False)
