"""Which portraits players may see."""

import zlib
from collections.abc import Iterator

from tracker.engine.visibility import PLAYERS
from tracker.models import Campaign, Character, Encounter, Seat
from tracker.queries.table import Table


def is_shown(campaign: Campaign, uid: str, seat: Seat | None = None) -> bool:
    """To that seat, or with none to those who only watch."""
    wearers = campaign.characters.filter(portrait=uid)
    if wearers.filter(kind=Character.Kind.PLAYER).exists() or (seat and wearers.filter(seats=seat).exists()):
        return True
    if seat and campaign.changes.filter(character__seats=seat, seat=seat, key="face", after__portrait=uid).exists():
        # It waits for the GM's approval.
        return True
    followed = Table(campaign.pk).followed_by(seat) if seat else None
    for encounter in _public_fights_with(campaign, uid):
        fight = encounter.read_fight()
        # Its side means nothing in another fight.
        viewer = seat.viewer_of(fight) if seat and encounter == followed else PLAYERS
        # A recap also has those who left.
        if any(viewer.sees(c) and viewer.masked(c).face.portrait == uid for c in (*fight.combatants, *fight.departed)):
            return True
    return False


def _public_fights_with(campaign: Campaign, uid: str) -> Iterator[Encounter]:
    """Latest first. Searching a state's text is far quicker than reading it, and a campaign has hundreds."""
    for encounter in campaign.encounters.select_related("head").order_by("-played").iterator(20):
        if encounter.is_public and uid.encode() in zlib.decompress(encounter.latest.state):
            yield encounter
