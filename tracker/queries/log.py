"""The log, as one audience may read it."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from tracker.controls.parts import request_for
from tracker.engine.commands.secrets import RevealRoll
from tracker.engine.documents import Unreadable
from tracker.engine.story import Event, Outcome, Span, Story
from tracker.models import Encounter, JournalEntry
from tracker.models.encounters import events_in

RECENT_ENTRIES = 30
LOGS_KEPT = 1024


@dataclass(frozen=True)
class LogLine:
    id: str
    story: Story
    gm_only: bool = False
    # The request that gives the players a roll that was kept from them.
    reveal: str = ""
    # The entry to amend, if this is an attack that can be.
    amend: str = ""
    # Whoever plays someone in it has it, though the other players may not.
    is_confided: bool = False
    reveal_words: str = "Reveal the roll"


@dataclass(frozen=True, slots=True)
class Logged:
    """One entry's part of a log. It stays packed, since it is nearly always drawn from the cache."""

    uid: str
    turn: str
    events: bytes
    for_gm: bool
    amendable: bool = False
    # Those of the fight's `confidants` that the reader plays.
    own: frozenset[str] = frozenset()
    # The ids of its lines whose rolls have been revealed.
    revealed: tuple[str, ...] = ()
    # For its place among the lines of the day's log. It is never drawn.
    created: datetime | None = field(default=None, compare=False)

    @property
    def lines(self) -> list[LogLine]:
        try:
            events = events_in(self.events)
        except Unreadable as error:
            return [LogLine(self.uid, Story(title=(Span(str(error), "bad"),)))]
        if not self.for_gm:
            public = filter(None, (event.told_to(self.own) for event in events))
            return [LogLine(f"{self.uid}-{i}", story) for i, story in enumerate(public)]
        return [self._for_the_gm(f"{self.uid}-{i}", event) for i, event in enumerate(events)]

    def _for_the_gm(self, id: str, event: Event) -> LogLine:
        is_kept = event.public is None and id not in self.revealed
        return LogLine(
            id,
            event.story,
            gm_only=is_kept,
            reveal=request_for(RevealRoll(line=id)) if is_kept and event.withheld else "",
            amend=self.uid if self.amendable and "blows" in event.facts else "",
            is_confided=any(event.confided.values()),
        )


@dataclass(frozen=True)
class Log:
    # Newest first.
    entries: tuple[Logged, ...]
    # The last roll with a result, if it was made in this turn.
    result: Story | None
    # A roll from the day's log, until the fight has a newer line.
    aside: Story | None = None

    @property
    def newest_roll(self) -> Story | None:
        """Also one that its turn's end followed at once, until anything more is logged."""
        return self.aside or self.result or (_result_in(self.entries[0].lines) if self.entries else None)


# For each log lately read: the head that it was read at, and its entries. A head fixes all that stands before it.
_recent: OrderedDict[Hashable, tuple[int, tuple[Logged, ...]]] = OrderedDict()
_recent_lock = threading.Lock()


def recent_log(encounter: Encounter, *, for_gm: bool, own: frozenset[str] = frozenset()) -> Log:
    head, amendable = encounter.latest, for_gm and encounter.can_amend
    key = (encounter.pk, encounter.created, head.log_after, for_gm, amendable, own)
    # What is confided to someone is in an entry of the GM's log, and only reading it shows whether they have a line.
    column = "in_gm_log" if for_gm or own else "in_public_log"

    def logged(rows: Iterable[tuple[str, str, bytes | memoryview, datetime]]) -> tuple[Logged, ...]:
        every = (Logged(uid, turn, bytes(events), for_gm, amendable, own, (), at) for uid, turn, events, at in rows)
        return tuple(islice((each for each in every if not own or each.lines), RECENT_ENTRIES))

    read_at, entries = _recent.get(key, (0, ()))
    if read_at == head.parent_id:
        if getattr(head, column):
            entries = (*logged([(head.uid, head.turn, head.events, head.created)]), *entries)[:RECENT_ENTRIES]
    elif read_at != head.pk:
        standing = encounter.entries.filter(status=JournalEntry.Status.STANDS, pk__gt=head.log_after, pk__lte=head.pk)
        rows = standing.filter(**{column: True}).order_by("-pk").values_list("uid", "turn", "events", "created")
        entries = logged(rows if own else rows[:RECENT_ENTRIES])
        # An undo or an amendment in between the two reads would give the log of another head.
        if not Encounter.objects.filter(pk=encounter.pk, revision=encounter.revision).exists():
            return Log(entries, None)
    with _recent_lock:
        _recent[key] = head.pk, entries
        _recent.move_to_end(key)
        if len(_recent) > LOGS_KEPT:
            _recent.popitem(last=False)
    if for_gm and (revealed := encounter.read_fight().rolls_revealed):
        entries = tuple(replace(e, revealed=tuple(id for id in revealed if id.startswith(e.uid))) for e in entries)
    results = (_result_in(entry.lines) for entry in entries if entry.turn == head.turn)
    return Log(entries, next(filter(None, results), None))


def _result_in(lines: list[LogLine]) -> Story | None:
    """Its last roll with a result, and the opposed rolls that followed from that, such as a fall."""
    after: list[Outcome] = []
    for story in (line.story for line in reversed(lines)):
        if story.outcomes:
            return replace(story, outcomes=(*story.outcomes, *after))
        if len(story.rolls) > 1:
            after.insert(0, Outcome(story.title))
    return None
