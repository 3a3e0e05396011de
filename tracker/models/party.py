"""Who is in the party, and whose gear a person may look into."""

from django.db.models import Q, QuerySet

from tracker.models.campaigns import Campaign
from tracker.models.roster import Character
from tracker.models.seats import Seat

# The party's gear is the campaign's own.
Holder = Campaign | Character
PARTY = "party"
# Past this, buttons for each would fill the page.
MOST_LISTED = 60


def party_of(campaign: Campaign) -> QuerySet[Character]:
    return campaign.characters.filter(kind=Character.Kind.PLAYER, archived=False)[:MOST_LISTED]


def holder_id(holder: Holder) -> str:
    return str(holder.pk) if isinstance(holder, Character) else PARTY


def holder_name(holder: Holder) -> str:
    return holder.name if isinstance(holder, Character) else holder.game.nouns.party.capitalize()


def holders_for(campaign: Campaign, seat: Seat | None) -> dict[str, Holder]:
    """By id. A player has their own characters and the party. The GM has everyone who is played or has any gear."""
    played = Q(kind=Character.Kind.PLAYER) | Q(seats__isnull=False) | Q(gear__isnull=False)
    characters = campaign.characters.filter(Q(pk__in=seat.character_ids) if seat else played, archived=False)
    listed = characters.distinct().order_by("-kind", "search_name").prefetch_related("weapons")[:MOST_LISTED]
    holders: list[Holder] = [*listed, campaign] if seat else [campaign, *listed]
    return {holder_id(each): each for each in holders}


def takers_for(campaign: Campaign, seat: Seat | None) -> dict[str, Holder]:
    """Those whom they can hand something to."""
    return {holder_id(each): each for each in party_of(campaign)} | holders_for(campaign, seat)
