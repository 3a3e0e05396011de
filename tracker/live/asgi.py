"""Django runs as WSGI in a small thread pool. This wrapper does the waiting, so that no thread ever has to.

It reads each body before the pool sees it, and it streams Server-Sent Events after a view has authorised them and
finished.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse

from tracker.engine import limits
from tracker.live.hub import Feed, Listener, hub, stamp_of

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

BODY_SECONDS = 20
PING_SECONDS = 2
THREADS = 4
_TAKES_PICTURE = re.compile(r"/encounters/\d+/map/")
_FEED = "roundkeeper.feed"


def hand_off(request: HttpRequest, feed: Feed) -> HttpResponse:
    """A view returns this to have the wrapper stream the feed."""
    request.META.get("asgi.scope", {})[_FEED] = feed
    return HttpResponse(content_type="text/event-stream")


class Application:
    def __init__(self) -> None:
        wsgi: Any = get_wsgi_application()
        self._django: Any = WSGIMiddleware(wsgi, workers=THREADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await _read_body(scope, receive)
        except TimeoutError:
            return await _refuse(send, 408, "The request took too long to arrive. Nothing was changed.")
        except OverflowError:
            return await _refuse(send, 413, "A request can be 1 MB at most, and a picture 10 MB. Nothing was changed.")
        except ConnectionError:
            return None

        async def replay() -> Message:
            return {"type": "http.request", "body": body, "more_body": False}

        # Held until Django is done, so that a reader who never reads cannot hold a thread.
        response: list[Message] = []

        async def hold(message: Message) -> None:
            response.append(message)

        await self._django(scope, replay, hold)
        if feed := scope.get(_FEED):
            return await _stream(feed, receive, send)
        for message in response:
            await send(message)
        return None


async def _read_body(scope: Message, receive: Receive) -> bytes:
    most = limits.REQUEST_BYTES + (limits.PICTURE_BYTES if _TAKES_PICTURE.fullmatch(scope["path"]) else 0)
    if int(dict(scope["headers"]).get(b"content-length", 0)) > most:
        raise OverflowError
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        body += message.get("body", b"")
        if len(body) > most:
            raise OverflowError
        if not message.get("more_body"):
            return bytes(body)


async def _refuse(send: Send, status: int, reason: str) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"text/plain")]})
    await send({"type": "http.response.body", "body": reason.encode()})


async def _stream(feed: Feed, receive: Receive, send: Send) -> None:
    headers = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    listener = hub.subscribe(feed)
    watcher = asyncio.create_task(_close_on_disconnect(listener, receive))
    sent = ""
    try:
        while not listener.closed:
            with suppress(TimeoutError):
                await asyncio.wait_for(listener.woken.wait(), PING_SECONDS)
            listener.woken.clear()
            if listener.latest and not listener.closed:
                event, sent = _event(listener.latest, is_new=listener.latest != sent), listener.latest
                await send({"type": "http.response.body", "body": event, "more_body": True})
        await send({"type": "http.response.body", "body": b""})
    finally:
        watcher.cancel()
        hub.unsubscribe(listener)


def _event(fragment: str, *, is_new: bool) -> bytes:
    if not is_new:
        return f"event: ping\ndata: {stamp_of(fragment)}\n\n".encode()
    # A lone carriage return ends a line in an event stream too.
    data = fragment.replace("\r", "").replace("\n", "\ndata: ")
    return f"id: {stamp_of(fragment)}\ndata: {data}\n\n".encode()


async def _close_on_disconnect(listener: Listener, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    listener.offer(None)
