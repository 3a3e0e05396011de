"""Building or removing a large campaign in many short writes, so that other tables play on between them.

Meanwhile it has no GM and no link that an address can hold, so nobody sees half of it.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from django.db.models import QuerySet

from tracker.models import (
    Campaign,
    Character,
    Check,
    Encounter,
    GameTable,
    JournalEntry,
    LogEntry,
    Note,
    Picture,
    Player,
    Receipt,
    Recovery,
    SavedMap,
    SheetChange,
    Showing,
    Squad,
    Tournament,
    User,
    WeaponProfile,
)
from tracker.models.campaigns import new_token
from tracker.services import portraits, progress
from tracker.services.scratch import Busy, scratch
from tracker.services.writing import writing

T = TypeVar("T")

BATCH_ROWS = 200
BATCH_BYTES = 2 * 1024 * 1024
# Between deletes, for writers in other processes, which find the lock free only by trying it.
PAUSE_SECONDS = 0.01
# Begins both of its tokens. No real one has a colon.
UNFINISHED = "unfinished:"
BUILDING = "building"
# In an order that leaves little to each delete's cascade, with the lookup from a row to its campaign.
_CONTENTS: tuple[tuple[Any, str], ...] = (
    (GameTable, "campaign"),
    (Tournament, "campaign"),
    (Squad, "campaign"),
    (Player, "campaign"),
    (LogEntry, "campaign"),
    (Check, "campaign"),
    (Showing, "campaign"),
    (SheetChange, "campaign"),
    (JournalEntry, "encounter__campaign"),
    (Receipt, "encounter__campaign"),
    (Encounter, "campaign"),
    (Picture, "campaign"),
    (Note, "campaign"),
    (SavedMap, "campaign"),
    (Recovery, "character__campaign"),
    (Character.weapons.through, "character__campaign"),
    (Character, "campaign"),
    (WeaponProfile, "campaign"),
)


def batches(rows: Sequence[T], size: int = 0) -> Iterator[Sequence[T]]:
    size = size or BATCH_ROWS
    return (rows[start : start + size] for start in range(0, len(rows), size))


def finished() -> QuerySet[Campaign]:
    return Campaign.objects.exclude(player_token__startswith=UNFINISHED)


def put_out_of_reach(campaign: Campaign) -> None:
    """Saves it. From here on it is gone for everyone, and the next start removes it."""
    with writing():
        campaign.player_token, campaign.display_token = UNFINISHED + new_token(), UNFINISHED + new_token()
        campaign.save()
        for rows in (campaign.memberships, campaign.invitations, campaign.seats):
            rows.all().delete()


@contextmanager
def unseen(campaign: Campaign) -> Iterator[None]:
    """Saves a new campaign, for the block to fill and then `hand_over`. If the block fails, it is removed."""
    with ExitStack() as stack:
        with writing():
            put_out_of_reach(campaign)
            stack.enter_context(scratch(BUILDING).locked(str(campaign.pk)))
        try:
            yield
        except Exception:
            remove(campaign.pk)
            raise


def hand_over(campaign: Campaign, gm: User) -> None:
    with writing():
        campaign.player_token, campaign.display_token = new_token(), new_token()
        campaign.save()
        campaign.memberships.create(user=gm)


def clear_unfinished() -> None:
    """For the start, to remove what a stop cut short. Another server may still be at work on its own."""
    progress.forget_all()
    for pk in list(Campaign.objects.filter(player_token__startswith=UNFINISHED).values_list("pk", flat=True)):
        with suppress(Busy), scratch(BUILDING).locked(str(pk)):
            if not finished().filter(pk=pk).exists():
                remove(pk)


def remove(campaign_id: int) -> None:
    # There may be thousands of portraits, and they are far smaller than maps.
    _delete(portraits.stored_in(campaign_id), portraits.BATCH)
    for model, owner in _CONTENTS:
        _delete(model.objects.filter(**{owner: campaign_id}), {Picture: 1, Encounter: 10}.get(model, BATCH_ROWS))
    with writing():
        Campaign.objects.filter(pk=campaign_id).delete()


def _delete(rows: QuerySet[Any], size: int) -> None:
    newest_first = list(rows.order_by("-pk").values_list("pk", flat=True))
    for position, batch in enumerate(batches(newest_first, size)):
        time.sleep(PAUSE_SECONDS if position else 0)
        with writing():
            rows.model.objects.filter(pk__in=batch).only("pk").delete()
