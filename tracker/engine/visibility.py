"""What an audience may know. Everything sent to a screen is built through `Eyes`."""

from dataclasses import dataclass, replace

from tracker.engine.naming import initials
from tracker.engine.state import C, Combatant, F
from tracker.engine.story import Line, Span

Words = Combatant | Span | str


@dataclass(frozen=True)
class Eyes:
    gm: bool

    def sees(self, combatant: Combatant) -> bool:
        return self.gm or not combatant.hidden

    def masked(self, combatant: C) -> C:
        """It under the name that this audience knows."""
        if self.gm or not combatant.alias:
            return combatant
        # A badge made from the true name would spell it out. One made from the side stays.
        badge = initials(combatant.alias) if combatant.badge == initials(combatant.name) else combatant.badge
        return replace(combatant, stem=combatant.alias, name=combatant.alias, badge=badge, alias="")

    def line(self, *words: Words) -> Line:
        return tuple(
            Span(self.masked(word).called, "strong")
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
        seen = tuple(self.masked(c) for c in fight.combatants if self.sees(c))
        current = fight.current if any(c.id == fight.current for c in seen) else None
        return replace(fight, combatants=seen, offstage=(), current=current)


GM = Eyes(gm=True)
PLAYERS = Eyes(gm=False)
