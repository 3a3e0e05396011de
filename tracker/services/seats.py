"""Players' places at a campaign."""

from collections.abc import Collection, Iterable

from tracker.models import Campaign, Character, Encounter, Seat
from tracker.models.campaigns import new_token
from tracker.services import following, request_outcomes
from tracker.services.writing import writing


def claim_seat(
    campaign: Campaign,
    existing: Seat | None,
    online: Collection[int],
    *,
    character: Character | None = None,
    side: str = "",
    fight: Encounter | None = None,
    name: str | None = None,
) -> Seat:
    """A claim waits for the GM if a connected phone holds it, or if it would reveal a secret. One on a disconnected seat
    goes through, and the GM and that seat are told.

    `fight` is the one to watch, or to play the side in. With none, that is the fight that the GM is showing.
    """
    with writing(campaign.pk):
        seat = existing or Seat(campaign=campaign)
        seat.name = seat.name if name is None else name
        seat.wanted_character, seat.wanted_side, seat.news = character, side, ""
        seat.wanted_fight = fight or (_shown(campaign) if side else None)
        if existing is None:
            seat.following = seat.wanted_fight
        seat.save()
        if _has_it_already(seat):
            assign(seat, list(seat.characters.all()), seat.side)
            return seat
        holders = seat.holders()
        if _needs_the_gm(seat, holders, online):
            return seat
        seat.took_over, seat.cleared = bool(holders), False
        _hand_over(seat, holders)
    return seat


def would_take_over(
    campaign: Campaign,
    existing: Seat | None,
    online: Collection[int],
    character: Character | None,
    side: str,
    fight: Encounter | None,
) -> Seat | None:
    """The disconnected seat that this claim would empty at once."""
    claim = Seat(pk=existing.pk if existing else None, campaign=campaign, wanted_character=character, wanted_side=side)
    claim.wanted_fight = fight or _shown(campaign)
    holders = claim.holders()
    return holders[0] if holders and not _needs_the_gm(claim, holders, online) else None


def _has_it_already(seat: Seat) -> bool:
    if seat.wanted_character:
        return seat.wanted_character in seat.characters.all()
    return bool(seat.side) and (seat.side, seat.following_id) == (seat.wanted_side, seat.wanted_fight_id)


def _needs_the_gm(seat: Seat, holders: list[Seat], online: Collection[int]) -> bool:
    # A takeover also brings the holder's other characters.
    inherited = [pk for holder in holders for pk in holder.character_ids]
    return any(holder.pk in online for holder in holders) or seat.would_read_secrets(inherited)


def _shown(campaign: Campaign) -> Encounter | None:
    shown = Campaign.objects.select_related("on_table").get(pk=campaign.pk).on_table
    return shown if shown and shown.is_public else None


def _hand_over(seat: Seat, holders: list[Seat]) -> None:
    wanted = [seat.wanted_character] if seat.wanted_character else []
    # A phone that takes over one character of a lost seat takes over the rest of it too.
    inherited = [each for holder in holders for each in holder.characters.all()] if seat.took_over else []
    for holder in holders:
        lost = seat.wanted_name if seat.wanted_side or not inherited else ", ".join(map(str, holder.characters.all()))
        holder.characters.remove(*wanted, *inherited)
        holder.side = "" if seat.wanted_side else holder.side
        holder.news = f"{seat.name or 'Another phone'} now plays {lost}."
        request_outcomes.drop(holder, holder.proposals.all())
        holder.save(update_fields=["side", "news"])
    seat.following = seat.wanted_fight
    assign(seat, [*wanted, *inherited], seat.wanted_side)


def reassign(seat: Seat, characters: list[Character], side: str, fight: Encounter | None = None) -> None:
    """By the GM's hand."""
    with writing(seat.campaign_id):
        seat.refresh_from_db()
        is_moved = fight is not None and fight.pk != seat.following_id
        if seat.is_waiting or is_moved or (seat.side, set(seat.characters.all())) != (side, set(characters)):
            seat.news = "The GM has changed your seat."
        seat.cleared = True
        assign(seat, characters, side, fight)


def assign(seat: Seat, characters: Iterable[Character], side: str, fight: Encounter | None = None) -> None:
    with writing(seat.campaign_id):
        seat.side, seat.wanted_character, seat.wanted_side, seat.wanted_fight = side, None, "", None
        seat.following = fight or seat.following or (_shown(seat.campaign) if side else None)
        request_outcomes.drop(seat, seat.proposals.exclude(encounter=seat.following_id or seat.campaign.on_table_id))
        seat.save()
        seat.characters.set(characters)
        following.follow_characters(seat)


def decide_claim(seat: Seat, *, allow: bool, claim: str | None = None) -> None:
    """Also dismisses word of a takeover, or of who can read a side's secrets. `claim` is the one that the GM was shown."""
    with writing(seat.campaign_id):
        seat.refresh_from_db()
        if claim not in (None, seat.claim):
            return
        seat.took_over = False
        if seat.is_waiting and not allow:
            seat.news = f"The GM said no to your playing {seat.wanted_name}."
        else:
            seat.cleared = True
        if allow and seat.is_waiting:
            _hand_over(seat, seat.holders())
        else:
            assign(seat, list(seat.characters.all()), seat.side)


def dismiss_news(seat: Seat) -> None:
    with writing(seat.campaign_id):
        Seat.objects.filter(pk=seat.pk).update(news="")
        request_outcomes.clear(seat)


def remove(seat: Seat) -> None:
    with writing(seat.campaign_id):
        seat.delete()


def replace_links(campaign: Campaign) -> None:
    """The old links stop working. Phones that have already joined keep their seats."""
    with writing(campaign.pk):
        campaign.player_token, campaign.display_token = new_token(), new_token()
        campaign.save(update_fields=["player_token", "display_token"])


def show_join_code(campaign: Campaign, *, shown: bool) -> None:
    """On the table display."""
    with writing(campaign.pk):
        campaign.shows_join_code = shown
        campaign.save(update_fields=["shows_join_code"])
