"""How characters stand: as they come to a fight that has not begun, and in one that has."""

from collections.abc import Iterable
from contextlib import suppress

from tracker.engine.documents import Unreadable
from tracker.engine.gear import read_gear
from tracker.engine.state import AnyFight, Combatant
from tracker.models.campaigns import Campaign
from tracker.models.encounters import LIVE, Appearance, Encounter
from tracker.models.roster import Character


def present_fight(encounter: Encounter) -> AnyFight:
    """While it is being prepared, everyone in it is as their record now says, however long ago they were added."""
    fight, rules = encounter.read_fight(), encounter.campaign.game.rules
    named = {c.record_id: c for c in fight.everyone if c.kind != "template"} if fight.phase == "preparing" else {}
    records = encounter.campaign.characters.filter(pk__in=named).values_list("pk", "condition", "gear") if named else ()
    for pk, condition, gear in records:
        fight = fight.with_combatant(rules.with_condition(named[pk], condition).with_uses(read_gear(gear).used))
    return fight


def in_fights(campaign: Campaign, characters: Iterable[Character]) -> dict[int, tuple[Encounter, Combatant]]:
    """By key, those who are in a fight that is being played. Their records learn of its wounds only when it ends."""
    records, found = {character.pk: character for character in characters}, {}
    live = Appearance.objects.filter(character__in=list(records), encounter__phase__in=LIVE)
    for appearance in live.select_related("encounter__head").order_by("pk"):
        encounter, record = appearance.encounter, records[appearance.character_id]
        encounter.campaign = campaign
        with suppress(Unreadable):
            for combatant in encounter.read_fight().individuals:
                # One who has stepped out may have been hurt or healed elsewhere since.
                if combatant.record_id == record.pk and (not combatant.away or appearance.brought == record.condition):
                    found[record.pk] = encounter, combatant
    return found


def as_it_stands(campaign: Campaign, character: Character) -> tuple[AnyFight, Combatant]:
    """In the fight that it is in or, between fights, alone in an empty one."""
    if found := in_fights(campaign, [character]).get(character.pk):
        return found[0].read_fight(), found[1]
    rules = campaign.game.rules
    fight = rules.new_fight(campaign.settings)
    return fight, rules.stand_in(character.snapshot(), "alone", "a", fight.settings)
