"""Django runs as WSGI in a small thread pool. This wrapper does the waiting, so that no thread ever has to.

It reads each body before the pool sees it, and it streams Server-Sent Events after a view has authorised them and
finished.
"""

import asyncio
import re
import zlib
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import parse_qsl

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse

from tracker.engine import limits
from tracker.live.hub import Feed, Listener, hub
from tracker.live.threads import Message, Receive, Send, Threads

BODY_SECONDS = 20
PING_SECONDS = 2
# A stream that has not been read for this long is dropped, and its seat counts as disconnected.
UNREAD_SECONDS = 30
THREADS = 4
SLOWEST_BYTES_A_SECOND = 50_000
LARGE_UPLOADS = 4
CHUNK_BYTES = 256 * 1024
_TAKES_FILES = (
    (re.compile(r"/encounters/\d+/map/"), limits.MAP_FILE_BYTES, "A map file"),
    (re.compile(r"/(campaigns|play)/\d+/squads/new/"), limits.ROSTER_BYTES, "A roster"),
    (re.compile(r"/campaigns/\d+/import/"), limits.ROSTER_BYTES, "Roster files"),
    (
        re.compile(r"/characters/\d+/edit/|/campaigns/\d+/(characters|templates)/new/"),
        limits.PORTRAIT_BYTES,
        "A portrait",
    ),
    (re.compile(r"/join/[\w-]+/character/|/play/\d+/characters/(new|\d+)/"), limits.PORTRAIT_BYTES, "A portrait"),
    (re.compile(r"/campaigns/\d+/journal/(new|\d+)/"), limits.PICTURE_BYTES, "A picture"),
    (re.compile(r"/campaigns/import/"), limits.ARCHIVE_BYTES, "An archive"),
)
_HAS_ID = re.compile(rb"(^|&)id=\w")
_FEED = "roundkeeper.feed"
# Raise it, here and in stream.js, when a page's scripts could not work the new markup. A page left open then reloads.
MARKUP = "6"
_RELOAD = b'id: reload\ndata: <div hx-swap-oob="beforeend:body"><meta http-equiv="refresh" content="0"></div>\n\n'


def hand_off(request: HttpRequest, feed: Feed) -> HttpResponse:
    """A view returns this to have the wrapper stream the feed."""
    request.META.get("asgi.scope", {})[_FEED] = feed
    return HttpResponse(content_type="text/event-stream")


class Application:
    def __init__(self) -> None:
        self._django = Threads(get_wsgi_application(), for_posts=THREADS)
        self._large_uploads = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        most, refusal = limit_for(scope["path"])
        headers = dict(scope["headers"])
        if b"%00" in scope["query_string"] or "\0" in scope["path"]:
            return await _refuse(send, 400, "That address has a NUL character in it.")
        size = int(headers.get(b"content-length", 0))
        if size > most:
            return await _refuse(send, 413, refusal)
        is_large = size > limits.REQUEST_BYTES or (most > limits.REQUEST_BYTES and b"transfer-encoding" in headers)
        if is_large and self._large_uploads >= LARGE_UPLOADS:
            return await _refuse(send, 503, "Several large files are being sent just now. Try again in a minute.")
        self._large_uploads += is_large
        try:
            with _spool() as body:
                await _read_body(receive, body, most)
                return await self._respond(scope, body, receive, send)
        except TimeoutError:
            return await _refuse(send, 408, "The request took too long to arrive.")
        except OverflowError:
            return await _refuse(send, 413, refusal)
        except (ConnectionError, asyncio.CancelledError):
            # Only a second Ctrl-C cancels a request, and uvicorn would print it as a fault.
            return None
        except _DiskFull as error:
            return await _refuse(send, 507, f"The server cannot store the file: {error}.")
        finally:
            self._large_uploads -= is_large

    async def _respond(self, scope: Message, body: IO[bytes], receive: Receive, send: Send) -> None:
        if scope["method"] == "POST" and scope["path"].endswith("/act/"):
            if _HAS_ID.search(fields := body.read()):
                hub.commands_running += 1
                try:
                    return await self._django.run_once(scope, fields, send)
                finally:
                    hub.commands_running -= 1
            body.seek(0)

        async def replay() -> Message:
            chunk = body.read(CHUNK_BYTES)
            return {"type": "http.request", "body": chunk, "more_body": len(chunk) == CHUNK_BYTES}

        # The response is held until Django is done, so that a reader who never reads cannot hold a thread.
        start: Message = {}
        with _spool() as content:

            async def hold(message: Message) -> None:
                start.update(message if message["type"] == "http.response.start" else {})
                content.write(message.get("body", b""))

            await self._django.run(scope, replay, hold)
            if feed := scope.get(_FEED):
                query = dict(parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True))
                accepted = dict(scope["headers"]).get(b"accept-encoding", b"")
                return await _stream(feed, query, receive, send, takes_gzip=b"gzip" in accepted)
            await send(start)
            content.seek(0)
            more = True
            while more:
                chunk = content.read(CHUNK_BYTES)
                more = len(chunk) == CHUNK_BYTES
                await send({"type": "http.response.body", "body": chunk, "more_body": more})
        return None


class _DiskFull(Exception):
    pass


def limit_for(path: str) -> tuple[int, str]:
    """The most bytes that a request to this path can have, and the words for one that has more."""
    for pattern, most, what in _TAKES_FILES:
        if pattern.fullmatch(path):
            return most + limits.REQUEST_BYTES, f"{what} can be {most // 2**20} MB at most."
    return limits.REQUEST_BYTES, f"A request can be {limits.REQUEST_BYTES // 2**20} MB at most."


def _spool() -> IO[bytes]:
    """In the data folder, since the system's temporary folder is often memory."""
    return SpooledTemporaryFile(limits.REQUEST_BYTES, dir=str(settings.DATA_DIR))


async def _read_body(receive: Receive, body: IO[bytes], most: int) -> None:
    began = asyncio.get_running_loop().time()
    async with asyncio.timeout(BODY_SECONDS) as deadline:
        while True:
            message = await receive()
            if message["type"] == "http.disconnect":
                raise ConnectionError
            try:
                body.write(message.get("body", b""))
            except OSError as error:
                raise _DiskFull(error.strerror) from error
            if body.tell() > most:
                raise OverflowError
            if not message.get("more_body"):
                body.seek(0)
                return
            deadline.reschedule(began + BODY_SECONDS + body.tell() / SLOWEST_BYTES_A_SECOND)


async def _refuse(send: Send, status: int, reason: str) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"text/plain")]})
    await send({"type": "http.response.body", "body": f"{reason} Nothing was changed.".encode()})


async def _stream(feed: Feed, query: dict[str, str], receive: Receive, send: Send, *, takes_gzip: bool) -> None:
    headers = [(b"content-type", b"text/event-stream"), (b"cache-control", b"no-store"), (b"x-accel-buffering", b"no")]
    # A window of 2 KB holds the last push, and takes some 16 KB for each screen where the usual one takes 260.
    packer = zlib.compressobj(6, wbits=16 + 11, memLevel=2) if takes_gzip else None
    headers += [(b"content-encoding", b"gzip")] if packer else []

    async def write(event: bytes, *, more: bool = True) -> None:
        if packer:
            event = packer.compress(event) + packer.flush(zlib.Z_SYNC_FLUSH if more else zlib.Z_FINISH)
        await send({"type": "http.response.body", "body": event, "more_body": more})

    await send({"type": "http.response.start", "status": 200, "headers": headers})
    showing = query.get("showing", "")
    if "showing" in query and query.get("markup") != MARKUP:
        await write(_RELOAD)
    listener = hub.subscribe(feed)
    watcher = asyncio.create_task(_close_on_disconnect(listener, receive))
    loop = asyncio.get_running_loop()
    try:
        while not listener.closed:
            # Rounded, so that pings go in batches and interrupt the threads less often.
            due = round(loop.time() + PING_SECONDS, 1)
            alarm = loop.call_at(due, hub.wake_when_idle, listener, due + PING_SECONDS / 2)
            await listener.woken.wait()
            alarm.cancel()
            listener.woken.clear()
            if listener.stamp and not listener.closed:
                event, showing = listener.next_event(showing), ""
                async with asyncio.timeout(UNREAD_SECONDS):
                    await write(event)
                del event
        await write(b"", more=False)
    except TimeoutError:
        return
    finally:
        watcher.cancel()
        hub.unsubscribe(listener)


async def _close_on_disconnect(listener: Listener, receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    listener.offer(None)
