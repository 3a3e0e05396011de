"""Who is listening to which campaign, and the latest fragment for each of them."""

import asyncio
import logging
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from django.core.exceptions import ObjectDoesNotExist
from django.db import close_old_connections

from tracker.live.boards import Outline, Pieces, remember
from tracker.models.topics import LOBBY
from tracker.queries.table import Table
from tracker.services.writing import Changed

logger = logging.getLogger(__name__)

# The longest that a reply lets the boards go ahead of it.
PUSH_SECONDS = 0.03
# The longest that the boards wait for a reply that goes ahead of them, and then for it to be on its way.
REPLY_SECONDS, SENDING_SECONDS = 0.05, 0.003
# The longest that the drawing pauses for the boards that are ready to be sent.
HANDING_SECONDS = 0.02
IDLE_SECONDS, PINGS_AT_ONCE = 0.01, 4


@dataclass(frozen=True)
class Feed:
    """What a view allows a stream to carry. Feeds with one `audience` are rendered once between them."""

    campaign_id: int
    audience: Hashable
    # None ends the stream: its viewer has lost access.
    render: Callable[[Table], str | None]
    seat_id: int | None = None
    # The stream ends when this user is no longer one of the campaign's GMs, or has a new password.
    gm: tuple[int, str] | None = None
    # What it is drawn again for, besides a change to the whole campaign.
    topics: Callable[[Table], frozenset[str]] = lambda table: frozenset([LOBBY])
    # Those of the table that its player is at as it connects. Its coming and going concerns no other table.
    first_topics: frozenset[str] | None = None


def _event(stamp: str, html: str) -> bytes:
    # A lone carriage return ends a line in an event stream too.
    data = html.encode().replace(b"\r", b"").replace(b"\n", b"\ndata: ")
    return b"id: %s\ndata: %s\n\n" % (stamp.encode(), data)


@dataclass(eq=False)
class Listener:
    feed: Feed
    # Of the latest board. Only that one waits to be sent, so a slow reader costs one board and no more.
    stamp: str = ""
    unsent: Pieces | None = None
    closed: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    # The stamp and outline of the last board that was sent.
    sent: tuple[str, Outline] | None = None
    # Its feed's, as of the last drawing. None until there has been one.
    topics: frozenset[str] | None = None

    def hears(self, topics: frozenset[str] | None) -> bool:
        return topics is None or self.topics is None or not topics.isdisjoint(self.topics)

    def offer(self, push: Pieces | None) -> None:
        if push is None:
            self.closed = True
        elif push.stamp == self.stamp:
            return
        else:
            self.stamp, self.unsent = push.stamp, push
        self.woken.set()

    def next_event(self, showing: str = "") -> bytes:
        """The whole board at first, unless the screen is showing it. Then what has changed, or else a ping."""
        board, before, self.unsent = self.unsent, self.sent, None
        if board:
            self.sent = board.stamp, board.outline
        if board is None or board.stamp == showing:
            return f"event: ping\ndata: {self.stamp}\n\n".encode()
        if before is None:
            return _event(board.stamp, board.since(None) + board.rest)
        return _event(board.stamp, f"<!--since {before[0]}-->{board.since(before[1])}{board.rest}")


class Hub:
    """Lives on the server's event loop. Only the methods that say so may be called from another thread."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listeners: dict[int, set[Listener]] = defaultdict(set)
        # The campaigns that are due a push, each with the table to draw it from and the topics of its changes.
        self._stale: dict[int, tuple[Table, frozenset[str] | None]] = {}
        self._this_thread = threading.local()
        self._pushing: dict[int, asyncio.Task[None]] = {}
        self._to_ping: deque[tuple[Listener, float]] = deque()
        self.commands_running = 0
        self._renderer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="render")
        # By campaign: the seats that are connected to this process, and by worker, those connected to the others.
        self.seats_here: dict[int, frozenset[int]] = {}
        self.seats_elsewhere: dict[str, dict[int, frozenset[int]]] = {}
        self.on_roll_call: Callable[[int], None] = lambda campaign_id: None

    def changed(self, campaign_id: int | None) -> None:
        """From any thread. None means that any campaign may have."""
        if self._loop is None or self._loop.is_closed():
            return
        if campaign_id is None:
            self._loop.call_soon_threadsafe(self._refresh_all)
            return
        topics = campaign_id.topics if isinstance(campaign_id, Changed) else None
        self._this_thread.table = table = Table(int(campaign_id))
        table.answered = getattr(self._this_thread, "answered", None)
        self._loop.call_soon_threadsafe(self._refresh, table.campaign_id, table, topics)

    @contextmanager
    def sharing(self, campaign_id: int, *, reply_first: bool = False) -> Iterator[Callable[[], Table]]:
        """From any thread. Gives the table as it stands: after a change made in this block, the one that its push uses.

        With `reply_first`, that push waits for the end of the block.
        """
        answered = threading.Event()
        self._this_thread.table, self._this_thread.answered = None, answered if reply_first else None
        try:
            yield lambda: self._this_thread.table or Table(campaign_id)
        finally:
            self._this_thread.table = self._this_thread.answered = None
            answered.set()

    def wait_for_push(self, table: Table) -> None:
        """From any thread. Drawing a panel meanwhile would only slow the boards down, the sender's own among them."""
        if table.campaign_id in self._listeners and table is self._this_thread.table and not table.answered:
            table.pushed.wait(PUSH_SECONDS)

    def seats_online(self, campaign_id: int) -> frozenset[int]:
        """From any thread."""
        workers = (self.seats_here, *list(self.seats_elsewhere.values()))
        return frozenset(seat for seats in workers for seat in seats.get(campaign_id, ()))

    def subscribe(self, feed: Feed) -> Listener:
        self._loop = asyncio.get_running_loop()
        listener = Listener(feed)
        self._listeners[feed.campaign_id].add(listener)
        self._roll_call(feed.campaign_id, feed.first_topics)
        return listener

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners[listener.feed.campaign_id].discard(listener)
        # Its player may have gone on to another table since.
        topics = listener.feed.first_topics and listener.topics
        self._roll_call(listener.feed.campaign_id, topics and topics - {LOBBY})

    def wake_when_idle(self, listener: Listener, latest: float) -> None:
        """For a ping. In a large club there are hundreds a second, and each would hold up a board."""
        self._to_ping.append((listener, latest))
        if len(self._to_ping) == 1:
            self._ping_next()

    def _ping_next(self) -> None:
        loop, (_, latest) = asyncio.get_running_loop(), self._to_ping[0]
        if (self._pushing or self.commands_running) and loop.time() < latest:
            loop.call_later(IDLE_SECONDS, self._ping_next)
            return
        for _ in range(min(PINGS_AT_ONCE, len(self._to_ping))):
            self._to_ping.popleft()[0].woken.set()
        if self._to_ping:
            loop.call_soon(self._ping_next)

    def close_all(self) -> None:
        for listeners in self._listeners.values():
            for listener in listeners:
                listener.offer(None)

    def _roll_call(self, campaign_id: int, topics: frozenset[str] | None) -> None:
        listeners = self._listeners[campaign_id]
        self.seats_here[campaign_id] = frozenset(each.feed.seat_id for each in listeners if each.feed.seat_id)
        if not listeners:
            del self._listeners[campaign_id], self.seats_here[campaign_id]
        self.on_roll_call(campaign_id)
        self._refresh(campaign_id, topics=topics)

    def _refresh_all(self) -> None:
        for campaign_id in self._listeners:
            self._refresh(campaign_id)

    def _refresh(self, campaign_id: int, table: Table | None = None, topics: frozenset[str] | None = None) -> None:
        if campaign_id not in self._listeners:
            return
        # Nobody has read a table before it is queued here, so the last one to arrive has every change in it.
        _, earlier = self._stale.get(campaign_id, (None, frozenset[str]()))
        both = None if topics is None or earlier is None else topics | earlier
        self._stale[campaign_id] = table or Table(campaign_id), both
        if campaign_id not in self._pushing:
            self._pushing[campaign_id] = asyncio.create_task(self._push(campaign_id))

    async def _push(self, campaign_id: int) -> None:
        """Changes that arrive during a rendering are folded into one more, so the latest always wins."""
        try:
            while campaign_id in self._stale:
                table, topics = self._stale.pop(campaign_id)
                concerned = (each for each in self._listeners.get(campaign_id, ()) if each.hears(topics))
                # The GM is the one who is watching for it. A player who acted has had their reply.
                listeners = sorted(concerned, key=lambda each: each.feed.gm is None)
                await asyncio.wrap_future(self._renderer.submit(self._render, table, listeners))
                asyncio.get_running_loop().call_soon(table.pushed.set)
        finally:
            del self._pushing[campaign_id]

    def _render(self, table: Table, listeners: Iterable[Listener]) -> None:
        assert self._loop is not None
        if table.answered and table.answered.wait(REPLY_SECONDS):
            time.sleep(SENDING_SECONDS)
        pushes = dict[Hashable, Pieces | None]()
        for listener in listeners:
            feed, push = listener.feed, None
            try:
                if feed.gm is None or feed.gm in table.gms:
                    if feed.audience not in pushes:
                        fragment = table.once(feed.audience, partial(feed.render, table))
                        pushes[feed.audience] = None if fragment is None else Pieces.of(fragment)
                    if push := pushes[feed.audience]:
                        listener.topics = feed.topics(table)
                        # So that the reply to this screen's next request need not be the whole board.
                        remember(feed.audience, push)
            except ObjectDoesNotExist:
                # Its fight or campaign has been deleted. The screen reloads, and is told.
                pass
            except Exception:
                # Closing makes the screen say that it is not live, and try again.
                logger.exception("Could not render a live screen")
                close_old_connections()
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(listener.offer, push)
            if feed.gm:
                self._pause_while_sending()
        self._pause_while_sending()

    def _pause_while_sending(self) -> None:
        """Otherwise the loop would have to wrest the interpreter from the next drawing, once for each write."""
        if self._loop and not self._loop.is_closed():
            sent = threading.Event()
            # The streams that have been offered a board write it in the loop's next pass.
            self._loop.call_soon_threadsafe(self._loop.call_soon, sent.set)
            sent.wait(HANDING_SECONDS)


hub = Hub()
