"""What the table display shows besides the board."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tracker.controls.parts import Field
from tracker.engine.visibility import PLAYERS
from tracker.models import Campaign
from tracker.models.party import party_of
from tracker.queries.board import Board, OrderRow
from tracker.queries.club import RoundClock
from tracker.queries.club_display import ClubBoard, club_board, table_at, waiting_board
from tracker.queries.faces import Token
from tracker.queries.notices import Notice
from tracker.queries.players import PlayerScreen, displayed, player_screen
from tracker.queries.record_faces import RecordFaces
from tracker.queries.rolling import RollInView, roll_in_view
from tracker.queries.table import Table

# More rows than this cannot be read from across a room.
MOST_ROWS = 24


@dataclass(frozen=True, kw_only=True)
class Display:
    screen: PlayerScreen
    rows: tuple[OrderRow, ...] = ()
    # By side id, to stand under its score.
    side_fields: dict[str, tuple[Field, ...]] = field(default_factory=dict)
    left_out: int = 0
    upcoming: str = ""
    rolling: RollInView | None = None
    # What follows the QR code's address, or None while the GM has it switched off.
    join_query: str | None = None
    # It closes in on whoever acts, rather than showing all that is explored.
    follows: bool = False
    # Between fights, in place of the rows. Each token's badge is its name.
    party: tuple[Token, ...] = ()
    # On a club night, in place of all the rest.
    club: ClubBoard | None = None
    # For a match of an event.
    clock: RoundClock | None = None


def _instead(table: Table, board: ClubBoard, join_query: str | None = None) -> Display:
    idle = PlayerScreen(campaign=table.campaign.name, board=None, banner=Notice(text=board.title))
    return Display(screen=idle, club=board, join_query=join_query)


def display_at(table: Table, number: int) -> Display:
    """A table's own. Its link is given to players, so it never has the code to join by."""
    latest = table_at(table, number)
    if latest is None or latest.encounter_id is None:
        return _instead(table, waiting_board(table, number))
    return replace(display_of(table, latest.encounter_id), join_query=None, clock=RoundClock.of(latest.tournament))


def display_of(table: Table, opened: int | None) -> Display:
    screen, encounter = player_screen(table, None, opened), displayed(table, opened)
    join_query = (
        (f"?fight={screen.fight}" if opened and screen.fight else "") if table.campaign.shows_join_code else None
    )
    if opened is None and not screen.handouts and (board := club_board(table)):
        return _instead(table, board, join_query)
    if screen.has_moved_on:
        return Display(screen=screen, join_query=join_query, party=tuple(_party(table.campaign)))
    if screen.board is None or encounter is None:
        return Display(screen=screen, join_query=join_query)
    rows, fight = rows_in_view(screen.board), table.view(encounter, PLAYERS).fight
    presenter = table.campaign.game.presenter
    return Display(
        screen=screen,
        # The sides have their headings and dice beside the score.
        rows=tuple(replace(row, heading="", side_fields=()) for row in rows),
        side_fields={side.id: presenter.side_fields(fight, side.id, PLAYERS) for side in screen.board.scores},
        left_out=len(screen.board.rows) - len(rows),
        upcoming=next((c.called for row in rows if row.next and (c := fight.find(row.id))), ""),
        follows=table.campaign.display_follows,
        rolling=roll_in_view(encounter),
        join_query=join_query,
    )


def _party(campaign: Campaign) -> Iterator[Token]:
    for each in party_of(campaign)[: MOST_ROWS // 2]:
        token = RecordFaces(campaign).of_record(each.name, each.kind, each.face)
        yield replace(token, portrait=each.portrait and f"face/{each.portrait}/")


def rows_in_view(board: Board) -> list[OrderRow]:
    """Now, Next, and those who follow each of them."""
    rows = board.rows
    anchors = [position for position, row in enumerate(rows) if row.current or row.next] or [0]
    nearest = sorted(range(len(rows)), key=lambda position: min((position - each) % len(rows) for each in anchors))
    return [rows[position] for position in sorted(nearest[:MOST_ROWS])]
