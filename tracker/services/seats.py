"""Players' places at a campaign."""

from tracker.models import Campaign, Character, Seat
from tracker.models.campaigns import new_token
from tracker.services.writing import writing


def claim_seat(
    campaign: Campaign, existing: Seat | None, *, character: Character | None = None, side: str = ""
) -> Seat:
    with writing(campaign.pk):
        seat = existing or Seat(campaign=campaign)
        seat.side = side
        seat.save()
        seat.characters.set([character] if character else [])
    return seat


def replace_links(campaign: Campaign) -> None:
    """The old links stop working. Phones that have already joined keep their seats."""
    with writing(campaign.pk):
        campaign.player_token, campaign.display_token = new_token(), new_token()
        campaign.save(update_fields=["player_token", "display_token"])
