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


def overruled(modifiers: Iterable[Modifier], chips: Mapping[str, bool]) -> tuple[Modifier, ...]:
    return tuple(replace(m, on=chips[m.key]) if m.key in chips and not m.fixed else m for m in modifiers)


def net(modifiers: Iterable[Modifier]) -> int:
    return sum(modifier.value for modifier in modifiers if modifier.on)
