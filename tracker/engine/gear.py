"""What a character, or the party, has besides a sheet: things, counters, and the uses left in its weapons."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field

from tracker.engine import limits
from tracker.engine.documents import Format, Frozen
from tracker.engine.state import Name

# How a form names a counter, or a weapon that is carried. A thing goes by its own key.
COUNTER, CARRIED = "counter:", "carried:"


class Counter(Frozen):
    """Such as credits or XP. Amounts go by the key, so a rename keeps them."""

    key: str
    name: Name


class Thing(Frozen):
    name: Name
    count: int = Field(default=1, ge=1, le=limits.AMOUNT)
    # A spare of one of the campaign's weapons, and the uses that have gone from it.
    is_weapon: bool = False
    used: int = Field(default=0, ge=0)

    @property
    def key(self) -> str:
        """Things with the same key stack."""
        return f"{f'weapon{self.used}' if self.is_weapon else 'thing'}:{self.name.casefold()}"

    def times(self, count: int) -> Self:
        return self.model_copy(update={"count": count})

    def __str__(self) -> str:
        return f"{self.name} × {self.count:,}" if self.count > 1 else self.name


class Gear(Frozen):
    things: tuple[Thing, ...] = ()
    counters: dict[str, int] = {}
    # By the name of a weapon that is carried.
    used: dict[str, int] = {}

    def find(self, key: str) -> Thing | None:
        return next((thing for thing in self.things if thing.key == key), None)

    def described(self, counters: Iterable[Counter]) -> str:
        amounts = (f"{self.counters[each.key]:,} {each.name}" for each in counters if each.key in self.counters)
        return " · ".join(filter(None, [", ".join(map(str, self.things)), *amounts]))

    def with_more(self, thing: Thing, count: int) -> Self:
        """A negative count takes some away."""
        stacks = {each.key: each for each in self.things}
        held = stacks.get(thing.key)
        stacks[thing.key] = held.times(held.count + count) if held else thing.times(count)
        return self.model_copy(update={"things": tuple(each for each in stacks.values() if each.count > 0)})

    def with_weapon_renamed(self, old: str, new: str) -> Self:
        gear = self.with_used(new, self.used[old]).with_used(old, 0) if old in self.used else self
        for spare in (each for each in self.things if each.is_weapon and each.name == old):
            gear = gear.with_more(spare, -spare.count).with_more(spare.model_copy(update={"name": new}), spare.count)
        return gear

    def with_counter(self, key: str, amount: int) -> Self:
        return self.model_copy(update={"counters": _with(self.counters, key, amount)})

    def with_used(self, weapon: str, used: int) -> Self:
        return self.model_copy(update={"used": _with(self.used, weapon, max(used, 0))})


def _with(amounts: dict[str, int], key: str, amount: int) -> dict[str, int]:
    return {name: each for name, each in (amounts | {key: amount}).items() if each}


def read_gear(document: object) -> Gear:
    return GEAR.load(document) if document else Gear()


GEAR = Format("list of gear", Gear)
COUNTERS = Format("list of counters", tuple[Counter, ...])
