"""The page of gear: what each holder has, and what its reader can do with that."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from zlib import crc32

from tracker.engine.documents import Unreadable
from tracker.engine.gear import CARRIED, COUNTER, read_gear
from tracker.models import Campaign, Character, Seat
from tracker.models.conditions import in_fights
from tracker.models.party import Holder, holder_name, holders_for, takers_for
from tracker.queries.faces import Token
from tracker.queries.record_faces import RecordFaces


@dataclass(frozen=True, kw_only=True)
class Item:
    key: str
    name: str
    count: int
    icon: str
    detail: str = ""
    # The words for parting with it.
    verb: str
    is_counter: bool = False
    may_refill: bool = False
    may_swap: bool = False

    @property
    def id(self) -> str:
        return f"{crc32(self.key.encode()):x}"


@dataclass(frozen=True, kw_only=True)
class Holding:
    id: str
    name: str
    token: Token | None
    items: list[Item]
    # The id and the name of each.
    takers: list[tuple[str, str]]


def holdings(campaign: Campaign, seat: Seat | None) -> list[Holding]:
    """With no seat, for the GM."""
    holders, faces = holders_for(campaign, seat), RecordFaces(campaign, for_seat=seat is not None)
    party = campaign.game.nouns.party
    takers = [
        (id, each.name if isinstance(each, Character) else party) for id, each in takers_for(campaign, seat).items()
    ]
    fighting = in_fights(campaign, [each for each in holders.values() if isinstance(each, Character)])
    used = {str(pk): combatant.used_here for pk, (_, combatant) in fighting.items()}
    return [
        Holding(
            id=id,
            name=holder_name(holder),
            token=faces.of_record(holder.name, holder.kind, holder.face) if isinstance(holder, Character) else None,
            items=list(_items(campaign, holder, used.get(id, {}))),
            takers=[taker for taker in takers if taker[0] != id],
        )
        for id, holder in holders.items()
    ]


def _items(campaign: Campaign, holder: Holder, used_here: dict[str, int]) -> Iterator[Item]:
    gear = read_gear(holder.gear)
    carried = list(dict.fromkeys(each.name for each in holder.weapons.all())) if isinstance(holder, Character) else []
    uses = _uses(campaign, [*carried, *(each.name for each in gear.things if each.is_weapon)])

    def weapon(key: str, name: str, count: int, used: int, state: str) -> Item:
        left = f" · {max(uses[name] - used, 0)} of {uses[name]} left" if uses.get(name) else ""
        return Item(
            key=key,
            name=name,
            count=count,
            icon="crosshair",
            detail=state + left,
            verb="Drop",
            may_refill=bool(left and used),
        )

    for counter in campaign.read_counters():
        count = gear.counters.get(counter.key, 0)
        yield Item(key=COUNTER + counter.key, name=counter.name, count=count, icon="gem", verb="Spend", is_counter=True)
    for name in carried:
        yield weapon(CARRIED + name, name, 1, max(gear.used.get(name, 0) + used_here.get(name, 0), 0), "Carried")
    for thing in gear.things:
        if thing.is_weapon:
            spare = weapon(thing.key, thing.name, thing.count, thing.used, "Spare")
            yield replace(spare, may_swap=thing.name in carried and thing.used < gear.used.get(thing.name, 0))
        else:
            yield Item(key=thing.key, name=thing.name, count=thing.count, icon="package", verb="Use up")


def _uses(campaign: Campaign, names: list[str]) -> dict[str, int]:
    rules, uses = campaign.game.rules, dict[str, int]()
    for name, stats in campaign.weapons.filter(name__in=names).values_list("name", "stats"):
        with suppress(Unreadable):
            uses[name] = max(uses.get(name, 0), rules.uses_of(rules.weapon_format.load(stats)))
    return uses
