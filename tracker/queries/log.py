"""The log, as one audience may read it."""

from dataclasses import dataclass

from tracker.engine.commands.secrets import RevealRoll
from tracker.engine.controls import order_for
from tracker.engine.documents import Unreadable
from tracker.engine.story import Span, Story
from tracker.engine.visibility import Eyes
from tracker.models import Encounter, JournalEntry
from tracker.models.encounters import events_in

RECENT_LINES = 40


@dataclass(frozen=True)
class LogLine:
    id: str
    story: Story
    gm_only: bool = False
    # The order that gives the players a roll that was kept from them.
    reveal: str = ""
    # The entry to amend, if this is an attack that can be.
    amend: str = ""


@dataclass(frozen=True)
class Log:
    # Newest first.
    lines: tuple[LogLine, ...]
    # The last roll with a result, if it was made in this turn.
    result: Story | None


def lines_of(uid: str, packed_events: bytes | memoryview, eyes: Eyes, *, amendable: bool = False) -> list[LogLine]:
    try:
        events = events_in(bytes(packed_events))
    except Unreadable as error:
        return [LogLine(uid, Story(title=(Span(str(error), "bad"),)))]
    if eyes.gm:
        return [
            LogLine(
                f"{uid}-{i}",
                event.story,
                event.public is None,
                order_for(RevealRoll(line=f"{uid}-{i}")) if event.withheld else "",
                uid if amendable and "blows" in event.facts else "",
            )
            for i, event in enumerate(events)
        ]
    public = [event.public for event in events if event.public]
    return [LogLine(f"{uid}-{i}", story) for i, story in enumerate(public)]


def recent_log(encounter: Encounter, eyes: Eyes) -> Log:
    standing = encounter.entries.filter(status=JournalEntry.Status.STANDS, pk__gt=encounter.latest.log_after)
    entries = standing.filter(in_gm_log=True) if eyes.gm else standing.filter(in_public_log=True)
    lines: list[LogLine] = []
    result = None
    for uid, turn, events in entries.order_by("-pk").values_list("uid", "turn", "events")[:RECENT_LINES]:
        newest_first = lines_of(uid, events, eyes, amendable=encounter.phase == "running")[::-1]
        lines += newest_first
        if result is None and turn == encounter.latest.turn:
            result = next((line.story for line in newest_first if line.story.outcomes), None)
    return Log(tuple(lines[:RECENT_LINES]), result)
