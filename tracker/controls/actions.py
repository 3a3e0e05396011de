"""What a combatant can do now, and the action that is being set up."""

from dataclasses import dataclass

from tracker.controls.parts import Button, Chip, Field, Menu, Part, Tag
from tracker.engine.command import Command
from tracker.engine.maps.grids import Space
from tracker.engine.story import Line, Odds


@dataclass(frozen=True, kw_only=True)
class Composer:
    """An action being set up. Without a `command`, the summary says what is missing."""

    fields: tuple[Field, ...] = ()
    summary: Line = ()
    odds: Odds | None = None
    command: Command | None = None
    targets: tuple[str, ...] = ()
    by_hand: tuple[str, ...] = ()
    verb: str = "Roll"
    # Written on the map's line to the target.
    measure: str = ""
    # Chips for how it is done, as opposed to its dice.
    options: tuple[Chip, ...] = ()
    # For an action aimed at a space: a tap on the map then picks one instead of moving.
    picks_space: bool = False
    space: Space | None = None
    # The spaces that it covers, if more than that one.
    area: tuple[Space, ...] = ()

    @property
    def subjects(self) -> dict[str, str]:
        """What it is about as it stands, defaults included: each menu's value by its field, and the space."""
        menus = {part.field: part.value for field in self.fields for part in field.parts if isinstance(part, Menu)}
        return menus | ({"space": str(self.space), "target": f"{self.space}{self.targets}"} if self.space else {})

    @property
    def has_folded(self) -> bool:
        return any(field.folded for field in self.fields)


@dataclass(frozen=True, kw_only=True)
class Actions:
    budget: tuple[Tag, ...] = ()
    buttons: tuple[Part, ...] = ()
    composer: Composer | None = None
    # The spaces that a move can reach, and then those that only a run can.
    reach: tuple[tuple[Space, ...], ...] = ()
    # A tap on a token moves into its space, rather than picking it.
    is_moving: bool = False
    # The action that a phone's first button opens.
    usual_attack: str = "attack"

    @property
    def any_open(self) -> bool:
        return any(isinstance(part, Button) and not part.why_not for part in self.buttons)

    @property
    def may_attack(self) -> bool:
        """A game lists its attack first."""
        return self.composer is not None or any(isinstance(b, Button) and not b.why_not for b in self.buttons[:1])

    @property
    def first_step(self) -> str:
        return self.composer.verb if self.composer and self.composer.verb != Composer.verb else "Attack"

    @property
    def folded_buttons(self) -> tuple[Part, ...]:
        return tuple(part for part in self.buttons if isinstance(part, Button) and part.folded)

    @property
    def usual_buttons(self) -> tuple[Part, ...]:
        return tuple(part for part in self.buttons if isinstance(part, Button) and not part.folded)

    @property
    def menus(self) -> tuple[Part, ...]:
        return tuple(part for part in self.buttons if not isinstance(part, Button))

    @property
    def has_folded(self) -> bool:
        return bool(self.folded_buttons or (self.composer and self.composer.has_folded))


@dataclass(frozen=True)
class Tap:
    """A request that waits for a tap on the map, which fills in its `to`."""

    request: str
    hint: str
    # The id of the combatant that it moves, if it moves one.
    mover: str = ""
