"""What a fight's ending does to gear: the uses that went from weapons, and the spoils. And the undoing of that."""

from tracker.engine import limits
from tracker.engine.gear import COUNTERS, Counter, Thing
from tracker.engine.state import AnyFight, Spoil
from tracker.models import Campaign, Encounter
from tracker.services.gear import Pack
from tracker.services.writing import Rejected


def hand_out(encounter: Encounter, fight: AnyFight) -> None:
    for to, pack in _packs(encounter, fight).items():
        _count_uses(pack, fight, to, 1)
        for spoil in (each for each in fight.spoils if each.to == to):
            pack.add(_counter(pack.campaign, spoil) if spoil.counter else _weapon(spoil), spoil.count)
            pack.take_up(spoil.name)
        if pack.character and (armed := sorted(pack.carried - pack.carried_before)):
            encounter.appearances.filter(character=pack.character).update(armed=armed)
        pack.save(f"The end of “{encounter}”")


def take_back(encounter: Encounter, fight: AnyFight) -> None:
    """`fight` is as it ended."""
    armed = dict(encounter.appearances.values_list("character", "armed"))
    for to, pack in _packs(encounter, fight).items():
        try:
            for name in (armed.get(pack.holder.pk) or ()) if pack.character else ():
                pack.put_down(name)
            for spoil in (each for each in fight.spoils if each.to == to):
                pack.add(Counter(key=spoil.counter, name=spoil.name) if spoil.counter else _weapon(spoil), -spoil.count)
        except Rejected as lacking:
            raise Rejected(f"The ending cannot be undone until the spoils are handed back. {lacking}") from lacking
        _count_uses(pack, fight, to, -1)
        pack.save(f"Undoing the end of “{encounter}”")
    encounter.appearances.update(armed=None)


def _packs(encounter: Encounter, fight: AnyFight) -> dict[str, Pack]:
    """By a combatant's id, or an empty one for the party: those that the ending changes."""
    takers = {spoil.to for spoil in fight.spoils}
    changed = {c.record_id: c.id for c in fight.individuals if c.id in takers or any(c.used_here.values())}
    if takers - {"", *changed.values()}:
        raise Rejected("Spoils can go only to the party, or to a character with a record.")
    if not (takers or changed):
        return {}
    campaign = Campaign.objects.get(pk=encounter.campaign_id)
    packs = {changed[each.pk]: Pack(each) for each in campaign.characters.filter(pk__in=changed)}
    return packs | ({"": Pack(campaign)} if "" in takers else {})


def _count_uses(pack: Pack, fight: AnyFight, combatant_id: str, sign: int) -> None:
    for combatant in (c for c in fight.individuals if c.id == combatant_id):
        for name, here in combatant.used_here.items():
            used = pack.gear.used.get(name, 0) + sign * here
            if used < 0 and sign < 0:
                raise Rejected(f"The ending cannot be undone: {pack.name}’s {name} has been refilled or swapped since.")
            pack.gear = pack.gear.with_used(name, used)


def _weapon(spoil: Spoil) -> Thing:
    return Thing(name=spoil.name[: limits.NAME_LENGTH], is_weapon=True, used=spoil.used)


def _counter(campaign: Campaign, spoil: Spoil) -> Counter:
    """An award can name a new one."""
    counter, counters = Counter(key=spoil.counter, name=spoil.name[: limits.NAME_LENGTH]), campaign.read_counters()
    if all(each.key != counter.key for each in counters):
        if len(counters) >= limits.COUNTERS:
            raise Rejected(f"A campaign has {limits.COUNTERS} counters at most. Award one of those.")
        campaign.counters = COUNTERS.dump((*counters, counter))
        campaign.save(update_fields=["counters"])
    return counter
