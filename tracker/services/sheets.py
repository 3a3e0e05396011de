"""Players making and changing their own characters, and the GM's say in that."""

from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from tracker.engine import limits
from tracker.engine.faces import COLOURS, ICONS
from tracker.engine.story import Span
from tracker.models import Campaign, Character, LogEntry, Seat, SheetChange
from tracker.models.records import searchable
from tracker.models.sheets import MADE, THE_GM, SheetValues, is_theirs_to_change, is_unapproved, waiting_changes
from tracker.services import daylog, portraits, roster, seats
from tracker.services.writing import Rejected, writing

Status = SheetChange.Status
DAY = timedelta(days=1)
GM_ONLY = "In this campaign the GM makes and changes the characters."


def make_own(
    campaign: Campaign, held: Seat | None, player: str | None, values: SheetValues, portrait: bytes | None, notes: str
) -> Seat:
    """Its maker plays it from now on. `player` is their own name, if they have given it."""
    with writing(campaign.pk):
        campaign.refresh_from_db()
        character = Character(campaign=campaign, kind=Character.Kind.PLAYER)
        if not is_theirs_to_change(character):
            raise Rejected(GM_ONLY)
        if held and held.changes.filter(key=MADE).values("character").distinct().count() >= limits.OWN_CHARACTERS:
            raise Rejected(f"One phone can make {limits.OWN_CHARACTERS} characters. Ask the GM to make this one.")
        # A phone gets a new seat by forgetting its cookie.
        if campaign.changes.filter(key=MADE, created__gt=timezone.now() - DAY).count() >= limits.MADE_BY_PLAYERS:
            raise Rejected(
                f"Players can make {limits.MADE_BY_PLAYERS} characters in a day. Ask the GM to make this one."
            )
        _require_free_name(character, values.name)
        character.archived = campaign.sheet_changes == Campaign.SheetChanges.APPROVE
        roster.save_values(character, _with_portrait(campaign, values, portrait), "")
        seat = seats.claim_seat(campaign, held, (), character=character, name=player)
        # Only now, since a claim on a character with notes waits for the GM.
        campaign.characters.filter(pk=character.pk).update(player_notes=notes)
        _note_making(character, seat)
    return seat


def _note_making(character: Character, seat: Seat) -> None:
    status = Status.WAITING if character.archived else Status.DONE
    character.changes.filter(key=MADE).update(status=Status.REPLACED)
    character.changes.create(campaign=character.campaign, who=_who(seat), seat=seat, key=MADE, status=status)
    character.campaign.stamp_evening()
    if status == Status.DONE:
        _announce(character)


def _announce(character: Character) -> None:
    words = Span(character.name, "strong"), Span(f" joins {character.campaign.game.nouns.party}.")
    daylog.say(character.campaign, LogEntry.Kind.SHEET, words)


def _who(seat: Seat) -> str:
    return seat.name or "A player"


def change_own(
    seat: Seat, character: Character, values: SheetValues | None, portrait: bytes | None, notes: str
) -> None:
    """With no `values`, only the player's notes are saved."""
    campaign = character.campaign
    with writing(campaign.pk):
        campaign.refresh_from_db()
        if not seat.characters.filter(pk=character.pk).exists():
            raise Rejected(f"This phone no longer plays {character}.")
        campaign.characters.filter(pk=character.pk).update(player_notes=notes)
        if values is None:
            return
        if not is_theirs_to_change(character):
            raise Rejected(GM_ONLY)
        _require_allowance(seat, has_portrait=portrait is not None)
        _require_free_name(character, values.name)
        values = _with_portrait(campaign, values, portrait)
        changes, is_new = SheetValues.of(character).changes_to(values, campaign), is_unapproved(character)
        if campaign.sheet_changes == Campaign.SheetChanges.APPROVE and not is_new:
            _ask_for(character, seat, changes)
        else:
            roster.save_values(character, values, _who(seat), seat)
            waiting_changes(character).filter(key__in=[each.key for each in changes]).update(status=Status.REPLACED)
            if is_new and changes:
                _note_making(character, seat)
        campaign.stamp_evening()


def _ask_for(character: Character, seat: Seat, changes: list[SheetChange]) -> None:
    """These take the place of all that was waiting, since the form showed the sheet as that would leave it."""
    asked = {each.key: each for each in changes}
    for earlier in waiting_changes(character):
        if earlier.key in asked and asked[earlier.key].after == earlier.after:
            del asked[earlier.key]
        else:
            character.changes.filter(pk=earlier.pk).update(status=Status.REPLACED)
    for change in asked.values():
        change.character, change.who, change.seat, change.status = character, _who(seat), seat, Status.WAITING
        change.save()


def _require_allowance(seat: Seat, *, has_portrait: bool) -> None:
    lately = seat.changes.filter(created__gt=timezone.now() - DAY)
    if lately.count() >= limits.SHEET_CHANGES:
        raise Rejected(f"One phone can change {limits.SHEET_CHANGES} values in a day. Ask the GM to make this change.")
    if has_portrait and lately.filter(key="face").count() >= limits.PORTRAITS:
        raise Rejected(f"One phone can change a face {limits.PORTRAITS} times in a day. Try again tomorrow.")


def _require_free_name(character: Character, name: str) -> None:
    """Among player characters alone, since the name of any other may be a secret."""
    party = character.campaign.characters.filter(kind=Character.Kind.PLAYER, archived=False)
    if name != character.name and party.filter(search_name=searchable(name)).exclude(pk=character.pk or 0).exists():
        raise Rejected(f"There is a player character called {name} already. Pick another name.")


def _with_portrait(campaign: Campaign, values: SheetValues, portrait: bytes | None) -> SheetValues:
    if portrait is None:
        return values
    return replace(values, face=replace(values.face, portrait=portraits.store(campaign, portrait)))


def decide(character: Character, *, allow: bool, up_to: int) -> None:
    """On what was waiting when the GM's page was drawn. Anything that was asked for since goes on waiting."""
    with writing(character.campaign_id):
        character.refresh_from_db()
        changes = list(waiting_changes(character).filter(pk__lte=up_to))
        if not changes:
            return
        is_new = any(each.key == MADE for each in changes)
        if allow and is_new:
            roster.set_archived(character, archived=False)
            _announce(character)
        elif allow:
            _set(character, changes, f"{changes[0].who}, approved by the GM")
        # What was approved is in the history once, as it was carried out.
        status = Status.DECLINED if not allow else Status.DONE if is_new else Status.REPLACED
        character.changes.filter(pk__in=[each.pk for each in changes]).update(status=status)
        what = character.name if is_new else "; ".join(map(str, changes))
        again = " Change it under Edit to ask again." if is_new and not allow else ""
        _tell(character, f"the GM {'approved' if allow else 'said no to'} {what}.{again}")
        character.campaign.stamp_evening()


def put_back(change: SheetChange, by: str = THE_GM) -> None:
    """Gives its value what it had before. That is a change like any other."""
    character = change.character
    with writing(character.campaign_id):
        character.refresh_from_db()
        if not change.can_be_put_back:
            raise Rejected("That line has nothing to put back.")
        if not _set(character, [change], by, backwards=True):
            raise Rejected(f"{change.label} has been put back already.")
        _tell(character, f"the GM put {change.label} back to {change.was}.")


def _set(character: Character, changes: list[SheetChange], by: str, *, backwards: bool = False) -> bool:
    """Says whether anything changed. A value may be years old, or have come in an archive."""
    old = SheetValues.of(character)
    unusable = Rejected("That value no longer fits the sheet. Change it under Edit instead.")
    try:
        values = old.with_changes(changes, backwards=backwards)
    except ValueError as error:
        raise unusable from error
    face, worn = values.face, portraits.stored_in(character.campaign_id)
    is_known = face.icon in ("", *ICONS) and face.colour in ("", *COLOURS)
    if not (values.name.strip() and is_known and (face.portrait == "" or worn.filter(uid=face.portrait).exists())):
        raise unusable
    if gone := values.weapons.difference(character.campaign.weapons.values_list("name", flat=True)):
        raise Rejected(f"The campaign no longer has a weapon called {min(gone)}. Change the sheet under Edit instead.")
    roster.save_values(character, values, by)
    return values != old


def _tell(character: Character, words: str) -> None:
    for seat in character.seats.all():
        earlier = "" if seat.news.startswith(Seat.OF_A_SHEET) else seat.news
        seat.news = f"{earlier} {Seat.OF_A_SHEET} {words}".strip()
        seat.save(update_fields=["news"])
