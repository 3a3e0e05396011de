"""Who is listening to which campaign, and the latest fragment for each of them."""

import asyncio
import hashlib
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from django.db import close_old_connections

from tracker.queries.table import Table

logger = logging.getLogger(__name__)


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


def stamp_of(fragment: str) -> str:
    """Tells two renderings apart by content alone, since a revision number would count hidden steps."""
    return hashlib.sha256(fragment.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Push:
    stamp: str
    event: bytes

    @classmethod
    def of(cls, fragment: str) -> "Push":
        stamp = stamp_of(fragment)
        # A lone carriage return ends a line in an event stream too.
        data = fragment.encode().replace(b"\r", b"").replace(b"\n", b"\ndata: ")
        return cls(stamp, b"id: %s\ndata: %s\n\n" % (stamp.encode(), data))


@dataclass(eq=False)
class Listener:
    feed: Feed
    stamp: str = ""
    # Only the latest waits to be sent, so a slow reader costs one fragment and no more.
    unsent: bytes = b""
    closed: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, push: Push | None) -> None:
        if push is None:
            self.closed = True
        elif push.stamp == self.stamp:
            return
        else:
            self.stamp, self.unsent = push.stamp, push.event
        self.woken.set()


class Hub:
    """Lives on the server's event loop. Only the methods that say so may be called from another thread."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listeners: dict[int, set[Listener]] = defaultdict(set)
        # The campaigns that are due a push, each with the table to draw it from.
        self._stale: dict[int, Table] = {}
        self._this_thread = threading.local()
        self._pushing: dict[int, asyncio.Task[None]] = {}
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
        self._this_thread.table = table = Table(campaign_id)
        self._loop.call_soon_threadsafe(self._refresh, campaign_id, table)

    @contextmanager
    def sharing(self, campaign_id: int) -> Iterator[Callable[[], Table]]:
        """From any thread. Gives the table as it stands: after a change made in this block, the one that its push uses."""
        self._this_thread.table = None
        try:
            yield lambda: self._this_thread.table or Table(campaign_id)
        finally:
            self._this_thread.table = None

    def seats_online(self, campaign_id: int) -> frozenset[int]:
        """From any thread."""
        workers = (self.seats_here, *list(self.seats_elsewhere.values()))
        return frozenset(seat for seats in workers for seat in seats.get(campaign_id, ()))

    def subscribe(self, feed: Feed) -> Listener:
        self._loop = asyncio.get_running_loop()
        listener = Listener(feed)
        self._listeners[feed.campaign_id].add(listener)
        self._roll_call(feed.campaign_id)
        return listener

    def unsubscribe(self, listener: Listener) -> None:
        self._listeners[listener.feed.campaign_id].discard(listener)
        self._roll_call(listener.feed.campaign_id)

    def close_all(self) -> None:
        for listeners in self._listeners.values():
            for listener in listeners:
                listener.offer(None)

    def _roll_call(self, campaign_id: int) -> None:
        listeners = self._listeners[campaign_id]
        self.seats_here[campaign_id] = frozenset(each.feed.seat_id for each in listeners if each.feed.seat_id)
        if not listeners:
            del self._listeners[campaign_id], self.seats_here[campaign_id]
        self.on_roll_call(campaign_id)
        self._refresh(campaign_id)

    def _refresh_all(self) -> None:
        for campaign_id in self._listeners:
            self._refresh(campaign_id)

    def _refresh(self, campaign_id: int, table: Table | None = None) -> None:
        if campaign_id not in self._listeners:
            return
        # Nobody has read a table before it is queued here, so the last one to arrive has every change in it.
        self._stale[campaign_id] = table or Table(campaign_id)
        if campaign_id not in self._pushing:
            self._pushing[campaign_id] = asyncio.create_task(self._push(campaign_id))

    async def _push(self, campaign_id: int) -> None:
        """Changes that arrive during a rendering are folded into one more, so the latest always wins."""
        try:
            while table := self._stale.pop(campaign_id, None):
                # Phones go first: the GM who acted has the reply to that request.
                listeners = sorted(self._listeners.get(campaign_id, ()), key=lambda each: each.feed.gm is not None)
                await asyncio.wrap_future(self._renderer.submit(self._render, table, listeners))
        finally:
            del self._pushing[campaign_id]

    def _render(self, table: Table, listeners: Iterable[Listener]) -> None:
        assert self._loop is not None
        pushes = dict[Hashable, Push | None]()
        for listener in listeners:
            feed, push = listener.feed, None
            try:
                if feed.gm is None or feed.gm in table.gms:
                    if feed.audience not in pushes:
                        fragment = table.once(feed.audience, partial(feed.render, table))
                        pushes[feed.audience] = None if fragment is None else Push.of(fragment)
                    push = pushes[feed.audience]
            except Exception:
                # Closing makes the screen say that it is not live, and try again.
                logger.exception("Could not render a live screen")
                close_old_connections()
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(listener.offer, push)


hub = Hub()
