"""Who is listening to which campaign, and the latest fragment for each of them."""

import asyncio
import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from django.db import close_old_connections

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Feed:
    """What a view allows a stream to carry. Feeds with one `audience` are rendered once between them."""

    campaign_id: int
    audience: Hashable
    # None ends the stream: its viewer has lost access.
    render: Callable[[], str | None]
    seat_id: int | None = None


def stamp_of(fragment: str) -> str:
    """Tells two renderings apart by content alone, since a revision number would count hidden steps."""
    return hashlib.blake2b(fragment.encode(), digest_size=8).hexdigest()


@dataclass(eq=False)
class Listener:
    feed: Feed
    latest: str = ""
    closed: bool = False
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, fragment: str | None) -> None:
        if fragment is None:
            self.closed = True
        elif fragment == self.latest:
            return
        else:
            self.latest = fragment
        self.woken.set()


class Hub:
    """Lives on the server's event loop. Only `changed` and `seats_online` may be called from other threads."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._listeners: dict[int, set[Listener]] = defaultdict(set)
        self._seats: dict[int, frozenset[int]] = {}
        self._stale: set[int] = set()
        self._pushing: dict[int, asyncio.Task[None]] = {}
        self._renderer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="render")

    def changed(self, campaign_id: int) -> None:
        if self._loop and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._refresh, campaign_id)

    def seats_online(self, campaign_id: int) -> frozenset[int]:
        return self._seats.get(campaign_id, frozenset())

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
        self._seats[campaign_id] = frozenset(each.feed.seat_id for each in listeners if each.feed.seat_id)
        if not listeners:
            del self._listeners[campaign_id], self._seats[campaign_id]
        self._refresh(campaign_id)

    def _refresh(self, campaign_id: int) -> None:
        if campaign_id not in self._listeners:
            return
        self._stale.add(campaign_id)
        if campaign_id not in self._pushing:
            self._pushing[campaign_id] = asyncio.create_task(self._push(campaign_id))

    async def _push(self, campaign_id: int) -> None:
        """Changes that arrive during a rendering are folded into one more, so the latest always wins."""
        try:
            while campaign_id in self._stale:
                self._stale.discard(campaign_id)
                audiences = defaultdict(list)
                for listener in self._listeners.get(campaign_id, ()):
                    audiences[listener.feed.audience].append(listener)
                # Phones go first: the GM who acted has the reply to that request.
                for listeners in sorted(audiences.values(), key=lambda group: group[0].feed.seat_id is None):
                    fragment = await asyncio.wrap_future(self._renderer.submit(_render, listeners[0].feed))
                    for listener in listeners:
                        listener.offer(fragment)
        finally:
            del self._pushing[campaign_id]


def _render(feed: Feed) -> str | None:
    try:
        return feed.render()
    except Exception:
        # Closing makes the screen say that it is not live, and try again.
        logger.exception("Could not render a live screen")
        close_old_connections()
        return None


hub = Hub()
