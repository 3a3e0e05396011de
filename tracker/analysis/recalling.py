"""An amendment as players can be told it: only by the lines that their own log had."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from tracker.analysis.replaying import Broken, Changed, Finding
from tracker.analysis.steps import Played
from tracker.engine.commands.flow import Recalled
from tracker.engine.story import Event, Story

# The line in the log names this many of the later steps. The history has them all.
MOST_NAMED = 30
# Kinds of log line that do not say what a step did.
NO_DEEDS = ("overruled", "spent", "revealed-roll")


def recalled(
    first: Played,
    round: int,
    attack: Played | None,
    findings: Iterable[Finding],
    revealed: Collection[str],
    own: Collection[str],
) -> Recalled:
    """By whoever plays `own`. `first` is the attack as it was, and `revealed` has the lines whose rolls were."""

    def lines(uid: str, events: Iterable[Event]) -> list[tuple[Event, Story]]:
        known = (event.revealed() if f"{uid}-{n}" in revealed else event for n, event in enumerate(events))
        return [(event, story) for event in known if event.kind not in NO_DEEDS and (story := event.told_to(own))]

    def later() -> Iterator[str]:
        for each in findings:
            if isinstance(each, Broken) and not each.kept:
                if was := lines(each.step.uid, each.step.events):
                    yield f"Dropped: {_headline(was)}"
            elif isinstance(each, Changed) and each.step:
                was, now = (lines(each.step.uid, events) for events in (each.step.events, each.events))
                if _gist(was) != _gist(now):
                    yield f"Came out differently: {_headline(now)}" if now else f"No longer so: {_headline(was)}"

    before = lines(first.uid, first.events)
    titles = (story.name for event, story in before if "blows" in event.facts)
    return Recalled(
        seen=bool(before or (attack and lines(attack.uid, attack.events))),
        known_as=next((f"“{title}”, in round {round}" for title in titles), ""),
        later=tuple(islice(later(), MOST_NAMED)),
    )


def _headline(lines: list[tuple[Event, Story]]) -> str:
    """An attack can start with a lesser line, such as its target standing up."""
    return next((story for _, story in lines if story.outcomes), lines[0][1]).name


def _gist(lines: list[tuple[Event, Story]]) -> list[object]:
    return [(story.title, [outcome.summary for outcome in story.outcomes]) for _, story in lines]
