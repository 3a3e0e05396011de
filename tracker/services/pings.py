"""Pointing at a space on every screen. It is no part of the fight, so Undo passes it by."""

from tracker.engine.maps.grids import Space
from tracker.models import Encounter, Seat, topics
from tracker.models.records import new_id
from tracker.services.writing import Rejected, tell_screens, writing


def ping(encounter: Encounter, space: Space, seat: Seat | None) -> None:
    """Only the latest is kept, so nobody can pile them up."""
    fight = encounter.read_fight()
    if not (fight.map and fight.map.holds(space)):
        raise Rejected("That is off the map.")
    by = "GM"
    if seat:
        viewer = seat.viewer_of(fight)
        played = [c.called for c in fight.combatants if viewer.owns(c.id) and not c.has_secrets]
        by = seat.name or (played[0] if len(played) == 1 else "A player")
    with writing(encounter.campaign_id, announce=False):
        tell_screens(encounter.campaign_id, topics.of_encounter(encounter))
        stored = {"id": new_id(), "space": space, "by": by, "is_public": encounter.is_public}
        Encounter.objects.filter(pk=encounter.pk).update(ping=stored)
