"""One reading of a campaign's table. Every screen that is drawn for one change shares it, and so its queries."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from tracker.controls.status import Status
from tracker.engine.state import AnyFight
from tracker.engine.visibility import Viewer
from tracker.models import Campaign, Encounter, Proposal, Seat, in_play
from tracker.models.conditions import present_fight
from tracker.models.encounters import LIVE
from tracker.models.seats import seats_at
from tracker.queries.faces import Token
from tracker.queries.log import Log, recent_log
from tracker.queries.maps import MapView, Ping, map_of

T = TypeVar("T")

# One for all tables: threads that shared the interpreter would all finish late.
_drawing = threading.RLock()


@dataclass
class FightView:
    """A fight as it is known to everyone who is in on the same secrets."""

    fight: AnyFight
    map: MapView | None
    log: Log
    statuses: dict[str, Status] = field(default_factory=dict)
    tokens: dict[str, Token] = field(default_factory=dict)
    # By the controls that are on each, which is all that differs between those who know the same.
    boards: dict[Hashable, Any] = field(default_factory=dict)


class Table:
    def __init__(self, campaign_id: int) -> None:
        self.campaign_id = campaign_id
        self._views: dict[tuple[int, frozenset[str] | None], FightView] = {}
        # Set once every screen has been handed its board.
        self.pushed = threading.Event()
        # If whoever made the change is to be answered before that, it is set once their reply is drawn.
        self.answered: threading.Event | None = None
        self._drawn: dict[Hashable, Any] = {}

    def once(self, what: Hashable, draw: Callable[[], T]) -> T:
        """The thread that made a change and the one that pushes it both draw from this table, and take turns."""
        with _drawing:
            if what not in self._drawn:
                self._drawn[what] = draw()
            drawn: T = self._drawn[what]
            return drawn

    @cached_property
    def campaign(self) -> Campaign:
        return in_play.campaign_with_the_shown(self.campaign_id)

    def encounter(self, pk: int) -> Encounter:
        if self.campaign.on_table and self.campaign.on_table_id == pk:
            return self.campaign.on_table
        return self.once(("encounter", pk), lambda: self.campaign.encounters.select_related("head").get(pk=pk))

    @property
    def shown(self) -> Encounter | None:
        """The fight that the GM is showing."""
        encounter = self.campaign.on_table
        return encounter if encounter and encounter.is_public else None

    @cached_property
    def live(self) -> list[Encounter]:
        """Every fight that is being played, oldest first, apart from those at the lobby's tables."""
        fights = self.campaign.encounters.filter(phase__in=LIVE, table_number=0)
        return list(fights.select_related("head").order_by("pk"))

    def followed_by(self, seat: Seat | None) -> Encounter | None:
        if seat is None or seat.following_id is None:
            return self.shown
        encounter = self.encounter(seat.following_id)
        if encounter.is_public:
            return encounter
        # Its side means nothing in another fight, so it waits for its own to start again.
        return None if seat.side else self.shown

    @cached_property
    def seats(self) -> dict[int, Seat]:
        return seats_at(self.campaign)

    def proposals(self, encounter: Encounter) -> list[Proposal]:
        """Those of the seats that are at this fight, oldest first."""

        def read() -> list[Proposal]:
            here = {pk for pk, seat in self.seats.items() if seat.follows(encounter)}
            return [each for each in encounter.proposals.exclude(status=Proposal.Status.FILED) if each.seat_id in here]

        return self.once(("proposals", encounter.pk), read) if self.campaign.needs_approval else []

    @cached_property
    def gms(self) -> set[tuple[int, str]]:
        """The `credentials` of each."""
        return in_play.gms_credentials(self.campaign_id)

    def view(self, encounter: Encounter, viewer: Viewer) -> FightView:
        whole = present_fight(encounter)
        confided = viewer.own.intersection(whole.confidants)
        secretive = (c.id for c in whole.combatants if c.id in viewer.own and c.has_secrets)
        key = (encounter.pk, None if viewer.gm else confided.union(secretive))
        if key not in self._views:
            fight = viewer.redact(whole)
            board, ping = map_of(self.campaign.game, fight, for_gm=viewer.gm), encounter.ping
            if board and ping and (viewer.gm or ping["is_public"]):
                board = replace(board, ping=Ping(id=ping["id"], space=tuple(ping["space"]), by=ping["by"]))
            self._views[key] = FightView(fight, board, recent_log(encounter, for_gm=viewer.gm, own=confided))
        return self._views[key]
