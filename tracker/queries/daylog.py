"""The day's log as one audience may read it, and its place in a fight's."""

import json
from collections.abc import Iterable
from datetime import timedelta
from functools import lru_cache
from heapq import merge
from itertools import islice, takewhile

from django.db.models import Q, QuerySet
from django.utils import timezone

from tracker.engine.copying import replace
from tracker.engine.story import Event, Story
from tracker.models import Campaign, Encounter, LogEntry, Seat
from tracker.models.evening import EVENING, OWN, addressed_to
from tracker.queries.log import RECENT_ENTRIES, Log, Logged, LogLine

NO_LOG = Log((), None)
AT_ONCE = timedelta(minutes=1)


class DayLogged(Logged):
    __slots__ = ()

    def _for_the_gm(self, id: str, event: Event) -> LogLine:
        return LogLine(
            id,
            event.story,
            gm_only=event.public is None,
            is_confided=bool(event.confided),
            reveal=json.dumps({"do": "reveal-line", "action": self.uid}) if event.withheld else "",
            reveal_words="Reveal the number" if event.public else "Reveal the roll",
        )


def entries_for(campaign: Campaign, seat: Seat | None, *, for_gm: bool) -> QuerySet[LogEntry]:
    """With no seat and not for the GM, those that anyone may read."""
    known = Q(is_public=True) | (addressed_to(seat) if seat else Q())
    return campaign.log.all() if for_gm else campaign.log.filter(known)


def as_logged(entries: Iterable[LogEntry], seat: Seat | None, *, for_gm: bool) -> tuple[Logged, ...]:
    def own(entry: LogEntry) -> frozenset[str]:
        is_own = seat is not None and (entry.seat_id == seat.pk or entry.character_id in seat.character_ids)
        return frozenset([OWN] * is_own)

    return tuple(
        DayLogged(each.uid, "", bytes(each.events), for_gm, own=own(each), created=each.created) for each in entries
    )


# One for each open screen. With fewer than that, none would ever be found again.
@lru_cache(maxsize=8192)
def _newest(
    campaign_id: int, stamp: str, encounter_id: int | None, seat_id: int | None, played: frozenset[int], for_gm: bool
) -> tuple[Logged, ...]:
    seat = Seat(pk=seat_id) if seat_id else None
    if seat:
        seat.character_ids = set(played)
    entries = entries_for(Campaign(pk=campaign_id), seat, for_gm=for_gm)
    here = entries.filter(Q(encounter=None) | Q(encounter=encounter_id)).order_by("-pk")
    return as_logged(here[:RECENT_ENTRIES], seat, for_gm=for_gm)


def with_the_day(
    log: Log, campaign: Campaign, encounter: Encounter | None, seat: Seat | None = None, *, for_gm: bool = False
) -> Log:
    """That fight's log, with this evening's other lines among its own."""
    reader = (seat.pk, frozenset(seat.character_ids)) if seat else (None, frozenset[int]())
    newest = _newest(campaign.pk, campaign.evening, encounter and encounter.pk, *reader, for_gm)
    since = timezone.now() - EVENING
    lines = [each for each in newest if each.created and each.created > since]
    if not lines:
        return log
    entries = tuple(
        islice(merge(lines, log.entries, key=lambda each: each.created or since, reverse=True), RECENT_ENTRIES)
    )
    # In a fight, an old one would pass for that fight's own.
    is_old = encounter and encounter.is_live and (lines[0].created or since) < timezone.now() - 2 * AT_ONCE
    return replace(log, entries=entries, aside=None if is_old else _last_roll(entries))


def _last_roll(entries: tuple[Logged, ...]) -> Story | None:
    """If it is newer than the fight's last line. Of several at once, as when all are asked, a player gets their own."""
    entries = tuple(each for each in entries if not isinstance(each, DayLogged) or each.lines[0].story.rolls)
    newest = (entries[0].created if entries else None) or timezone.now()
    together = takewhile(
        lambda e: isinstance(e, DayLogged) and (e.created or newest) > newest - AT_ONCE,
        entries,
    )
    first = min(together, key=lambda each: not each.own, default=None)
    return first.lines[0].story if first else None
