"""What phones and the table display show."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils import timezone

from tracker.controls.draft import DraftFields
from tracker.engine.copying import replace
from tracker.engine.nouns import Nouns
from tracker.engine.visibility import PLAYERS
from tracker.models import Encounter, Seat
from tracker.models.evening import EVENING
from tracker.queries import seat_notices
from tracker.queries.at_table import AtTable, at_table, calls, of_undoing
from tracker.queries.board import Board, Card, card_of, known_to
from tracker.queries.daylog import NO_LOG, with_the_day
from tracker.queries.evening import CheckCard, Handout, check_cards, handouts
from tracker.queries.log import Log
from tracker.queries.notices import Choice, Notice
from tracker.queries.own_sheets import OwnSheet, own_sheets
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
    # The fight's, with the day's lines among its own.
    log: Log = NO_LOG
    checks: tuple[CheckCard, ...] = ()
    handouts: tuple[Handout, ...] = ()
    # For a seat in a role-playing game, in place of `own`.
    sheets: tuple[OwnSheet, ...] = ()
    role_playing: bool = False
    takes_part: bool = False
    # For a seat, whose routes take it.
    campaign_id: int = 0
    # The last fight, if there was one, is no longer the news.
    has_moved_on: bool = False
    at_table: AtTable | None = None
    # For a seat, the way to it is offered between matches.
    has_lobby: bool = False

    @property
    def is_between_fights(self) -> bool:
        return self.board is None or self.board.phase == "ended"

    @property
    def turn(self) -> str:
        return self.board.turn if self.board else ""


def displayed(table: Table, opened: int | None) -> Encounter | None:
    """A display stays on the fight that it opened, and on its result, until the GM shows one that began after it ended."""
    if opened is None:
        return table.shown
    encounter, shown = table.encounter(opened), table.shown
    if encounter.table_number:
        shown = None
    if encounter.phase == "ended" and shown and shown != encounter and shown.began() > encounter.latest.created:
        return shown
    return encounter if encounter.is_public else None


def player_screen(
    table: Table, seat: Seat | None, opened: int | None = None, online: Collection[int] = ()
) -> PlayerScreen:
    """`opened` is the fight that a table display's link names, if it names one. `online` has the connected seats."""
    campaign, encounter = table.campaign, displayed(table, opened) if opened else table.followed_by(seat)
    screen, role_playing = _of_the_fight(table, seat, encounter, online), campaign.game.rules.role_playing
    of_the_fight = screen.board.log if screen.board else NO_LOG
    log, shown = with_the_day(of_the_fight, campaign, encounter, seat), handouts(table, seat)
    checks = check_cards(table, seat) if seat else ()
    live = encounter.read_fight() if encounter and encounter.is_live else None
    sheets = own_sheets(table, seat, live, screen.own) if seat and role_playing else ()
    is_eventful = bool(shown or checks or log.entries[:1] != of_the_fight.entries[:1])
    is_old = bool(sheets) and (encounter is None or encounter.latest.created < timezone.now() - EVENING)
    return replace(
        screen,
        log=log,
        checks=checks,
        handouts=shown,
        sheets=sheets,
        role_playing=role_playing,
        takes_part=seat is not None and seat.takes_part(campaign),
        campaign_id=campaign.pk if seat else 0,
        at_table=at_table(table, seat, encounter) if seat and encounter else None,
        has_lobby=seat is not None and campaign.has_lobby,
        has_moved_on=role_playing and screen.is_between_fights and (is_eventful or is_old),
    )


def _of_the_fight(
    table: Table, seat: Seat | None, encounter: Encounter | None, online: Collection[int]
) -> PlayerScreen:
    campaign = table.campaign
    is_taken_up = encounter is not None and encounter.is_live
    has_other_fights = seat is not None and not is_taken_up and bool(table.live)
    notices = (*seat_notices.of_the_seat(table, seat), *calls(table, seat)) if seat else ()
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
        notices += tuple(seat_notices.of_the_left_out(campaign.game, encounter.read_fight(), viewer, seat))
    if seat and panel:
        notices += (
            *seat_notices.of_requests(table, encounter, seat),
            *of_undoing(seat, encounter),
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
    place = "table" if screen.role_playing and screen.is_between_fights else table.campaign.game.nouns.fight
    back = Choice(f"To the {place}", "seat", (table.campaign_id,))
    called_back = (
        *([screen.banner] if screen.banner.alert else []),
        *(Notice(text=f"Your roll: {each.what}", alert=f"check:{each.uid}") for each in screen.checks[:1]),
        *(Notice(text=f"On show: {each.title}", alert=f"handout:{each.uid}") for each in screen.handouts[:1]),
    )
    return tuple(
        replace(notice, choices=tuple(choice for choice in notice.choices if choice.route) or (back,))
        for notice in (*called_back, *screen.notices)
    )
