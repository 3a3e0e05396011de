"""Labelled modifiers. The chips on screen, the odds and the roll all read the same list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tracker.engine.copying import replace


@dataclass(frozen=True)
class Modifier:
    """`value` is in the game's own unit. One that is switched off is kept, so that it can be offered as a chip."""

    key: str
    label: str
    value: int
    on: bool = True
    # Part of the roll's definition, and so not for people to switch.
    fixed: bool = False
    # The app had it on, and someone switched it off.
    is_waived: bool = False


def overruled(modifiers: Iterable[Modifier], chips: Mapping[str, bool]) -> tuple[Modifier, ...]:
    def switched(modifier: Modifier, on: bool) -> Modifier:
        return replace(modifier, on=on, is_waived=(modifier.on or modifier.is_waived) and not on)

    return tuple(switched(m, chips[m.key]) if m.key in chips and not m.fixed else m for m in modifiers)


def waivers(modifiers: Iterable[Modifier]) -> list[str]:
    """For the log, so that the table can see what was left out of a roll."""
    return [f"{modifier.label} switched off" for modifier in modifiers if modifier.is_waived]


def net(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.value for modifier in modifiers if modifier.on)
