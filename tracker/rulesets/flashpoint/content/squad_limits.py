"""The limits on a squad. Each that is broken is named."""

from collections import Counter
from collections.abc import Iterator

from tracker.rulesets.base.squads import Fielded, Reckoning, Stock
from tracker.rulesets.flashpoint.content.costs import LEGENDS
from tracker.rulesets.flashpoint.rules.orders import ORDERS
from tracker.rulesets.flashpoint.rules.sheets import WEAPON, WeaponStats, has

CASUAL_PLACES = 4
MOST_ORDERS = 3
MOST_ITEMS = MOST_GRENADES = 2
# In organised play: from so many points, so many models.
LEAST_MODELS = {250: 4, 200: 3}


def is_grenade(stats: WeaponStats) -> bool:
    """One that is thrown by hand."""
    return has(stats.keywords, "Grenade") and has(stats.keywords, "One-Use")


def most_of(stats: WeaponStats) -> int:
    """How many of a weapon a squad may buy. 0 is no limit."""
    usual = 0 if is_grenade(stats) else 1
    return usual if stats.most is None else stats.most


def places_of(member: Fielded) -> int:
    """A Legend fills two."""
    return 2 if member.loadout.most == 1 or member.model.name in LEGENDS else 1


def broken_limits(squad: Reckoning, stock: Stock) -> Iterator[str]:
    is_casual = squad.unit == "places"
    if not squad.members:
        yield "It has no models yet."
        return
    if squad.size > squad.room:
        yield f"It is over the limit: {squad.summary}."
    least = next((models for points, models in LEAST_MODELS.items() if squad.room >= points), 0)
    if len(squad.members) < least:
        yield f"Organised play asks for {least} models at {squad.room} points, and it has {len(squad.members)}."
    if len(squad.orders) > MOST_ORDERS or not (squad.orders or is_casual):
        yield f"A squad has 1 to {MOST_ORDERS} Special Orders, and it has {len(squad.orders) or 'none'}."
    for card, name in ((ORDERS[each.name], each.name) for each in squad.orders if each.name in ORDERS):
        if not any(card.is_for(member.model.name) for member in squad.members):
            yield f"{name} is for {card.whom}, and the squad has none."
    offers = [offer for member in squad.members for offer in (member.loadout, *member.bought)]
    taken = Counter(offer.unit for offer in offers)
    for offer in {offer.unit: offer for offer in offers}.values():
        number, is_plain = taken[offer.unit], offer.most <= 1 or offer.name.endswith(")") or not offer.weapons
        name = offer.name if is_plain else f"{offer.name} with {offer.weapons[0]}"
        if 0 < offer.most < number:
            yield f"At most {offer.most} × {name}, and it has {number}."
        if offer.points is None and not is_casual:
            yield f"{offer.name} has no cost, so it counts as 0."
    for member in squad.members:
        yield from _of_a_model(member, stock)


def _of_a_model(member: Fielded, stock: Stock) -> Iterator[str]:
    name, items = member.model.name, len(member.member.items)
    if items > MOST_ITEMS:
        yield f"A model has {MOST_ITEMS} items at most, and {name} has {items}."
    carried = (stock.weapons.get(each, ()) for each in (*member.loadout.weapons, *member.member.weapons))
    grenades = sum(is_grenade(WEAPON.load(profiles[0].stats)) for profiles in carried if profiles)
    if grenades > MOST_GRENADES:
        yield f"A model has {MOST_GRENADES} grenades at most, and {name} has {grenades}."
