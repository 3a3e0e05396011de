"""Players' places at a campaign."""

from collections.abc import Collection, Iterable

from tracker.models import Campaign, Character, Seat
from tracker.models.campaigns import new_token
from tracker.services.writing import writing


def claim_seat(
    campaign: Campaign,
    existing: Seat | None,
    online: Collection[int],
    *,
    character: Character | None = None,
    side: str = "",
) -> Seat:
    """A claim on what a connected phone holds waits for the GM. One on a disconnected seat goes through, and the GM is told."""
    with writing(campaign.pk):
        seat = existing or Seat(campaign=campaign)
        seat.wanted_character, seat.wanted_side, seat.took_over = character, side, False
        seat.save()
        holders = _holders(seat)
        if any(holder.pk in online for holder in holders):
            return seat
        seat.took_over = bool(holders)
        _hand_over(seat, holders)
    return seat


def _holders(seat: Seat) -> list[Seat]:
    others = seat.campaign.seats.exclude(pk=seat.pk)
    if seat.wanted_character:
        return list(others.filter(characters=seat.wanted_character))
    return list(others.filter(side=seat.wanted_side)) if seat.wanted_side else []


def _hand_over(seat: Seat, holders: list[Seat]) -> None:
    wanted = [seat.wanted_character] if seat.wanted_character else []
    # A phone that takes over one character of a lost seat takes over the rest of it too.
    inherited = [each for holder in holders for each in holder.characters.all()] if seat.took_over else []
    for holder in holders:
        holder.characters.remove(*wanted, *inherited)
        if seat.wanted_side:
            Seat.objects.filter(pk=holder.pk).update(side="")
    assign(seat, [*wanted, *inherited], seat.wanted_side)


def assign(seat: Seat, characters: Iterable[Character], side: str) -> None:
    with writing(seat.campaign_id):
        seat.side, seat.wanted_character, seat.wanted_side = side, None, ""
        seat.save()
        seat.characters.set(characters)


def decide_claim(seat: Seat, *, allow: bool) -> None:
    """Also dismisses the word of a takeover."""
    with writing(seat.campaign_id):
        seat.refresh_from_db()
        seat.took_over = False
        if allow and seat.is_waiting:
            _hand_over(seat, _holders(seat))
        else:
            assign(seat, list(seat.characters.all()), seat.side)


def remove(seat: Seat) -> None:
    with writing(seat.campaign_id):
        seat.delete()


def replace_links(campaign: Campaign) -> None:
    """The old links stop working. Phones that have already joined keep their seats."""
    with writing(campaign.pk):
        campaign.player_token, campaign.display_token = new_token(), new_token()
        campaign.save(update_fields=["player_token", "display_token"])
