"""What an audience may know. Everything sent to a screen is built through `Viewer`."""

from dataclasses import dataclass

from tracker.engine.copying import replace
from tracker.engine.faces import UNKNOWN_FACE
from tracker.engine.maps.fog import as_seen
from tracker.engine.naming import initials
from tracker.engine.secrecy import Secrecy, blanked
from tracker.engine.state import AnyFight, C, Combatant, F
from tracker.engine.story import Line, Span

Words = Combatant | Span | str
# The alias of one whose name is secret by the campaign's default.
UNKNOWN = "Unknown"
UNSEEN = "Someone unseen"


def alias_of(combatant: Combatant) -> str:
    """One that is still hidden has no number yet."""
    return f"{UNKNOWN} {combatant.slot}" if combatant.alias == UNKNOWN and combatant.slot else combatant.alias


@dataclass(frozen=True)
class Viewer:
    gm: bool
    # The ids of the combatants and sides that this player plays. It knows all about those.
    own: frozenset[str] = frozenset()
    # The rest is for `permissions.may`. The name is the one that its steps are stored under.
    acts: bool = False
    name: str = ""
    needs_approval: bool = False
    overrules: bool = False
    manages_gear: bool = False

    def owns(self, id: str) -> bool:
        return self.gm or id in self.own

    def sees(self, combatant: Combatant) -> bool:
        return self.owns(combatant.id) or not combatant.hidden

    def knows_numbers(self, combatant: Combatant) -> bool:
        return self.owns(combatant.id) or not combatant.secret_numbers

    def knows_health(self, combatant: Combatant) -> bool:
        return self.owns(combatant.id) or not combatant.secret_health

    def knows_all(self, *combatants: Combatant) -> bool:
        return all(self.sees(c) and self.knows_numbers(c) and self.knows_health(c) for c in combatants)

    def masked(self, combatant: C) -> C:
        """A stand-in that holds none of its secrets, so that nothing worked out from it can leak them.

        Its two `secret_` marks then mean that this audience lacks those values.
        """
        if self.gm:
            return combatant
        if self.owns(combatant.id):
            return replace(blanked(combatant, Secrecy.GM_ONLY), secret_numbers=False, secret_health=False)
        combatant = blanked(combatant.as_last_seen().for_outsiders(), Secrecy.GM_ONLY)
        if combatant.secret_health:
            combatant = combatant.without_health()
        if combatant.secret_numbers:
            combatant = combatant.without_numbers()
        if not combatant.alias:
            return combatant
        name = alias_of(combatant)
        # A badge made from the true name would spell it out. One made from the side stays.
        badge = combatant.badge if combatant.badge_is_of_side else initials(name)
        return replace(blanked(combatant, Secrecy.IDENTITY), stem=name, name=name, badge=badge, face=UNKNOWN_FACE)

    def line(self, *words: Words) -> Line:
        return tuple(
            Span(self.masked(w).called, "strong") if isinstance(w, Combatant) else Span(w) if isinstance(w, str) else w
            for w in words
        )

    def renamed(self, fight: F) -> F:
        """The whole fight under the names that this audience knows, for wording what goes on in it. It keeps its secrets."""

        def as_known(combatant: Combatant) -> Combatant:
            known = self.masked(combatant)
            name, badge = (known.name, known.badge) if self.sees(combatant) else (UNSEEN, "")
            return replace(combatant, stem=name, name=name, badge=badge)

        return fight if self.gm else replace(fight, combatants=tuple(map(as_known, fight.combatants)))

    def redact(self, fight: F) -> F:
        """The fight as if the unseen were not in it, so that no count, marker or default can depend on them."""
        if self.gm:
            return fight
        seen = [c for c in fight.combatants if self.sees(c)]
        # Counted afresh, since a gap in the order of arrival is someone unseen.
        arrival = {c.id: n for n, c in enumerate(sorted(seen, key=lambda c: c.joined), start=1)}
        return replace(
            blanked(fight, Secrecy.GM_ONLY),
            combatants=tuple(replace(self.masked(c), joined=arrival[c.id]) for c in seen),
            # Also for a game that has declared this field again and not classed it.
            offstage=(),
            current=fight.current if fight.current in arrival else None,
            map=fight.map and blanked(as_seen(fight.map), Secrecy.GM_ONLY),
        ).among_those_present()


GM = Viewer(gm=True, name="gm")
PLAYERS = Viewer(gm=False)


def insiders(fight: AnyFight, *, by_side: bool) -> dict[str, Viewer]:
    """The players who know more than the rest, by the id of the side or the character that they play."""
    secretive = [c for c in fight.everyone if c.has_secrets and (by_side or not (c.is_foe or c.kind == "template"))]
    if not by_side:
        return {c.id: Viewer(gm=False, own=frozenset([c.id])) for c in secretive}
    return {
        side: Viewer(gm=False, own=frozenset([side, *(c.id for c in fight.everyone if c.side == side)]))
        for side in dict.fromkeys(c.side for c in secretive)
    }
