"""What phones and the table display show."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from tracker.controls.draft import DraftFields
from tracker.engine.nouns import Nouns
from tracker.engine.visibility import PLAYERS
from tracker.models import Encounter, Seat
from tracker.queries import seat_notices
from tracker.queries.board import Board, Card, card_of, known_to
from tracker.queries.notices import Choice, Notice
from tracker.queries.panel import SeatPanel, seat_panel
from tracker.queries.table import Table


@dataclass(frozen=True, kw_only=True)
class PlayerScreen:
    campaign: str
    board: Board | None
    banner: Notice
    notices: tuple[Notice, ...] = ()
    own: tuple[Card, ...] = ()
    # Shown in full above the order: the one character, or the model whose turn it is.
    featured: Card | None = None
    panel: SeatPanel | None = None
    # The slug of the fight that it shows.
    fight: str = ""
    # Its own fight is over, or has not begun, and another is being played.
    has_other_fights: bool = False
    nouns: Nouns = Nouns()

    @property
    def turn(self) -> str:
        return self.board.turn if self.board else ""


def displayed(table: Table, opened: int | None) -> Encounter | None:
    """A display stays on the fight that it opened, and on its result, until the GM shows one that began after it ended."""
    if opened is None:
        return table.shown
    encounter, shown = table.encounter(opened), table.shown
    if encounter.phase == "ended" and shown and shown != encounter and shown.began() > encounter.latest.created:
        return shown
    return encounter if encounter.is_public else None


def player_screen(
    table: Table, seat: Seat | None, opened: int | None = None, online: Collection[int] = ()
) -> PlayerScreen:
    """`opened` is the fight that a table display's link names, if it names one. `online` has the connected seats."""
    campaign, encounter = table.campaign, displayed(table, opened) if opened else table.followed_by(seat)
    has_other_fights = seat is not None and not (encounter and encounter.is_live) and bool(table.live)
    notices = tuple(seat_notices.of_the_seat(table, seat)) if seat else ()
    if encounter is None:
        banner = Notice(
            text="Waiting for the GM", detail=f"The {campaign.game.nouns.fight} will appear here when it starts."
        )
        return PlayerScreen(
            campaign=campaign.name,
            board=None,
            banner=banner,
            notices=notices,
            has_other_fights=has_other_fights,
            nouns=campaign.game.nouns,
        )

    viewer = seat.viewer_of(encounter.read_fight()) if seat else PLAYERS
    view = table.view(encounter, viewer)
    board, fight = known_to(viewer, encounter, view), view.fight
    own = tuple(
        card_of(campaign.game, fight, c, viewer, view.tokens[c.id]) for c in fight.combatants if viewer.owns(c.id)
    )
    acting = next((card for card in own if card.id == fight.current), None)
    panel = drafted_panel(table, seat, {}) if seat else None
    if seat and encounter.is_live:
        notices += tuple(seat_notices.of_the_absent(campaign.game, encounter.read_fight(), viewer))
    if seat and panel:
        notices += (
            *seat_notices.of_requests(table, encounter, seat),
            *seat_notices.of_waiting(table, encounter, fight, viewer, panel, online),
        )
    return PlayerScreen(
        campaign=campaign.name,
        board=board,
        banner=seat_notices.headline(campaign.game, fight, board, viewer, panel),
        notices=notices,
        panel=panel,
        fight=encounter.slug,
        has_other_fights=has_other_fights,
        nouns=campaign.game.nouns,
        own=own,
        featured=acting or (own[0] if len(own) == 1 else None),
    )


def drafted_panel(table: Table, seat: Seat, draft: DraftFields, picked: Collection[str] = ()) -> SeatPanel | None:
    encounter = table.followed_by(seat)
    viewer = seat.viewer_of(encounter.read_fight()) if encounter else PLAYERS
    if encounter is None or not viewer.acts:
        return None
    asked = [each.command for each in table.proposals(encounter) if each.seat_id == seat.pk and each.is_queued]
    return seat_panel(encounter, seat, table.view(encounter, viewer), draft, picked, asked)


def notices_elsewhere(table: Table, screen: PlayerScreen) -> tuple[Notice, ...]:
    """For a player who is on any other page: the banner too, if it calls them back."""
    back = Choice(f"To the {table.campaign.game.nouns.fight}", "seat", (table.campaign_id,))
    calls = (screen.banner,) if screen.banner.alert else ()
    return tuple(
        replace(notice, choices=tuple(choice for choice in notice.choices if choice.route) or (back,))
        for notice in (*calls, *screen.notices)
    )
