"""How a game looks on screen."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, Literal

from tracker.controls.actions import Actions, Composer, Tap
from tracker.controls.draft import Draft, DraftFields
from tracker.controls.parts import Button, Field, Part
from tracker.controls.sheets import SheetLayout
from tracker.controls.status import Gauge, Result, Status
from tracker.engine.command import Command
from tracker.engine.commands.conditions import MOST_VALUE
from tracker.engine.documents import Frozen
from tracker.engine.maps.grids import Space
from tracker.engine.state import C, CharacterSnapshot, Effect, F
from tracker.engine.story import Span, Story, signed
from tracker.engine.visibility import Viewer


class Presenter(ABC, Generic[F, C]):
    """Turns state into screen parts. It is handed a fight that `Viewer.redact` has already cut down."""

    draft_type: type[Draft] = Draft

    # How `gauge` is drawn: a cell for each step, or “12/20” beside a bar.
    health_as: Literal["track", "number"] = "track"
    # What the GM's card has a switch to keep secret. A game leaves out any that its `overrides` cover.
    secrets: tuple[Literal["numbers", "health"], ...] = ("numbers", "health")

    @abstractmethod
    def gauge(self, combatant: C) -> Gauge: ...

    @abstractmethod
    def actions(self, fight: F, actor: C, draft: DraftFields, viewer: Viewer) -> Actions: ...

    def status(self, fight: F, combatant: C, viewer: Viewer) -> Status:
        gauge = self.gauge(combatant)
        return Status(tracks=(gauge.as_track() if self.health_as == "track" else gauge.as_number(),))

    def headline(self, fight: F, combatant: C) -> str:
        """The numbers that matter most, on one line."""
        return self.describe_sheet(combatant.sheet, fight.settings)

    def sheet(self, fight: F, combatant: C) -> tuple[Field, ...]:
        weapons = ", ".join(weapon.title for weapon in combatant.weapons)
        return (Field("Weapons", (Span(weapons),)),) if weapons else ()

    def sheet_layout(self, fight: F, combatant: C) -> SheetLayout:
        """Its card. A game that leaves this out gets its `headline` and its `sheet` as lines."""
        numbers = Field("Numbers", (Span(self.headline(fight, combatant)),))
        return SheetLayout(traits=(numbers, *self.sheet(fight, combatant)))

    def overrides(self, fight: F, combatant: C) -> tuple[Field, ...]:
        """The GM's controls for setting its state directly."""
        return ()

    def corrections(self, fight: F, combatant: C) -> tuple[Field, ...]:
        """Those that its own player has."""
        return ()

    def wounds_for_several(self) -> dict[str, Command]:
        """By label, with an empty `who`. Each has to be `for_several`."""
        return {}

    def controls_for_several(self, fight: F, ids: tuple[str, ...]) -> tuple[Field, ...]:
        """Any that `wounds_for_several` cannot give."""
        return ()

    def revise(self, fight: F, attack: Command, draft: DraftFields) -> Composer:
        """An attack that has been made, laid out to be changed. With an empty draft it is the same attack.

        A game that leaves this out has no Amend.
        """
        raise NotImplementedError

    def shift_name(self, value: int) -> str:
        """What a condition worth this much does to a roll."""
        return signed(value)

    def shifts(self, settings: Any) -> tuple[int, ...]:
        """Those on offer for a condition or a check, best first."""
        return tuple(range(MOST_VALUE, -MOST_VALUE - 1, -1))

    def example(self, settings: Any, cast: Sequence[CharacterSnapshot]) -> Story | None:
        """An attack by these settings, between two of the campaign's characters, for the settings page."""
        return None

    def result(self, fight: F) -> Result:
        """Who has won, if the fight goes no further. Every page and table that gives a result asks here.

        `fight` is as it stood before any aftermath.
        """
        if fight.is_only_explored:
            return Result(text="Explored, with no fight", winner="", scores={})
        fighters = [c for c in (*fight.combatants, *fight.departed) if c.is_contender and not c.waiting]
        members = {s.id: [c for c in fighters if c.side == s.id] for s in fight.sides}
        standing = {side: sum(c.able and not c.away for c in group) for side, group in members.items() if group}
        left = [side for side, number in standing.items() if number]
        counts = ", ".join(f"{fight.side_name(s)} {number} of {len(members[s])}" for s, number in standing.items())
        if gone := sum(c.able for c in fight.departed):
            counts += f". {gone} left early"
        winner = left[0] if len(left) == 1 else ""
        headline = f"Won by {fight.side_name(winner)}" if winner else "Undecided"
        return Result(text=f"{headline}. Standing: {counts or 'nobody'}", winner=winner, scores={})

    def questions(self, fight: F) -> tuple[Field, ...]:
        """What the GM is asked to decide. Play goes on meanwhile."""
        return ()

    def free_actions(self, fight: F) -> tuple[tuple[C, str], ...]:
        """Each combatant that is owed one, with the words for it. Its player is told, and so is whoever has the turn."""
        return ()

    def interrupter(self, fight: F) -> C | None:
        """Someone with an action to take before the current turn goes on."""
        return None

    def rolls_owed(self, fight: F) -> tuple[Command, ...]:
        """Commands that only wait for their dice, apart from initiative."""
        return ()

    def tap(self, fight: F, draft: DraftFields) -> Tap | None:
        return None

    def markers(self, fight: F) -> tuple[tuple[Space, str], ...]:
        """Things that lie on the map."""
        return ()

    def belongings(self, fight: F, combatant: C) -> tuple[Field, ...]:
        """Controls for what its own player may change about it."""
        return ()

    def side_fields(self, fight: F, side: str, viewer: Viewer) -> tuple[Field, ...]:
        return ()

    def scores(self, fight: F) -> dict[str, int]:
        """By side id, in a game that keeps score."""
        return {}

    def brief(self, fight: F) -> str:
        """How this fight is won, for the players."""
        return ""

    def verdict(self, fight: F) -> str:
        return "Exploring is over" if fight.is_only_explored else "The fight is over"

    def row_button(self, fight: F, combatant: C, viewer: Viewer) -> Button | None:
        return None

    def situation(self, fight: F, viewer: Viewer) -> tuple[Part, ...]:
        """What stands beside the round on every screen."""
        return ()

    def fight_controls(self, fight: F, draft: DraftFields) -> tuple[Field, ...]:
        """The GM's switches for the encounter as a whole."""
        return ()

    def stats(self, sheet: Any, settings: Any) -> dict[str, int]:
        """The numbers that a formula can name."""
        return {_worded(name): value for name, value in sheet if type(value) is int}

    def sheet_label(self, path: tuple[str, ...], settings: Any) -> str:
        """What a sheet's history calls a field, or one key of a field that is a dict."""
        return _worded(path[-1])

    def sheet_text(self, text: str, settings: Any) -> str:
        """A sheet's stored text, as people typed it."""
        return text

    def saved_conditions(self, settings: Any) -> dict[str, Effect]:
        """The campaign's own, by the words on their buttons."""
        return {}

    def describe_sheet(self, sheet: Any, settings: Any) -> str:
        return _listed(sheet)

    def describe_imported_weapon(self, stats: Any, settings: Any) -> str:
        """With whatever matters only between fights, such as its cost."""
        return self.describe_weapon(stats, settings)

    def describe_weapon(self, stats: Any, settings: Any) -> str:
        return _listed(stats)

    def describe_condition(self, condition: Any) -> Span | None:
        return None

    def fit_to_fight(self, condition: Any) -> bool:
        return True


def _worded(field: str) -> str:
    return field.replace("_", " ").capitalize()


def _listed(document: Frozen) -> str:
    return " · ".join(f"{_worded(name)} {value}" for name, value in document)
