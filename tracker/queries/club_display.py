"""The display for a club night: pairings, the round's clock, live scores and standings."""

from dataclasses import dataclass

from tracker.models import GameTable
from tracker.queries.club import RoundClock, StandingLine, TableLine, event_standings, events_of, tonights
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class ClubBoard:
    title: str
    stage: str = ""
    clock: RoundClock | None = None
    tables: tuple[TableLine, ...] = ()
    standings: tuple[StandingLine, ...] = ()


def club_board(table: Table) -> ClubBoard | None:
    """For the campaign's display, unless a match that the GM shows is newer than the event's round."""
    if table.campaign.game.squads is None:
        return None
    event, shown = next(iter(events_of(table)), None), table.shown
    if shown and shown.is_live and not (event and event.moved > shown.began()):
        return None
    lines = tuple(tonights(table))
    is_past = event and event.is_finished and any(line.state != "over" and line.created > event.moved for line in lines)
    if event is None or is_past:
        return ClubBoard(title=table.campaign.name, stage="Tonight’s tables", tables=lines) if lines else None

    def is_shown(line: TableLine) -> bool:
        return line.event_id == event.pk or line.state not in ("over", "bye")

    stage = f"Round {event.round}" if event.round else "Entries are open"
    return ClubBoard(
        title=event.name,
        stage="Final standings" if event.is_finished else stage,
        clock=RoundClock.of(event),
        tables=() if event.is_finished else tuple(filter(is_shown, lines)),
        standings=tuple(event_standings(event)),
    )


def table_at(table: Table, number: int) -> GameTable | None:
    """The latest one of that number."""
    return table.once(("number", number), lambda: table.campaign.tables.filter(number=number).order_by("-pk").first())


def waiting_board(table: Table, number: int) -> ClubBoard:
    """For a table's own display, until it has a match."""
    lines = tuple(line for line in tonights(table) if line.number == number)[-1:]
    if not lines:
        return ClubBoard(title=f"Table {number}", stage="Free")
    stage = f"{lines[0].event}, round {lines[0].round}" if lines[0].event else lines[0].scenario
    return ClubBoard(title=f"Table {number}", stage=stage, clock=lines[0].clock, tables=lines)
