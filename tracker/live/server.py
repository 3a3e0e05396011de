"""Running uvicorn."""

import asyncio
import errno
import gc
import os
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakSet

import uvicorn
from django.conf import settings
from django.db import connection
from django.urls import get_resolver

from tracker.live import awake, network
from tracker.live.asgi import Application
from tracker.live.hub import hub
from tracker.live.relay import Relay
from tracker.services import writing

# Windows' select() fails, and the server with it, past 512 sockets.
MOST_CONNECTIONS = 500 if sys.platform == "win32" else None
# How long a request that is still arriving, or a reply that is still leaving, has after Ctrl-C.
GRACE_SECONDS = 0.4


class CannotListen(Exception):
    """The message is for the user."""


class _Listener(socket.socket):
    """Hangs up on a connection that would be one too many."""

    def __init__(self, family: socket.AddressFamily) -> None:
        super().__init__(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        self._accepted: WeakSet[socket.socket] = WeakSet()

    def accept(self) -> tuple[socket.socket, Any]:
        accepted, address = super().accept()
        if MOST_CONNECTIONS:
            if sum(each.fileno() != -1 for each in self._accepted) >= MOST_CONNECTIONS:
                accepted.close()
                raise ConnectionAbortedError
            self._accepted.add(accepted)
        return accepted, address


def listen(host: str, port: int) -> socket.socket:
    listener = _Listener(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if os.name != "nt":
        # Lets a restart reuse the port at once. On Windows this option would let two servers share it.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
        listener.listen(1024)
    except OverflowError as error:
        listener.close()
        raise CannotListen(f"{port} is not a port. Use a number up to 65535.") from error
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise CannotListen(
                f"Port {port} is busy. Roundkeeper may be running already. If not, pick another with --port."
            ) from error
        raise CannotListen(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    network.bound_host = host
    return listener


class _Server(uvicorn.Server):
    on_ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open responses, and a stream never ends by itself.
        hub.close_all()
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """What Django has begun is finished all the same. A screen that gets no reply asks again after the restart."""
        for each in list(self.server_state.connections):
            each.transport.abort()


def _allow_many_connections() -> None:
    """The usual limit of 1,024 open files is some 170 tables."""
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if hard < 0 else min(hard, 65_536), hard))


def _warm_up() -> None:
    """Loads the views, and then has the collector ignore all that is loaded, which it would keep pausing to scan."""
    get_resolver().reverse("home")
    gc.collect()
    gc.freeze()
    gc.set_threshold(5_000, 5, 1000)


def run(listener: socket.socket, on_ready: Callable[[], None], worker: int = 0) -> None:
    writing.listeners.append(hub.changed)
    if connection.vendor == "postgresql":
        Relay(worker).start()
    _allow_many_connections()
    _warm_up()
    # The event loop would otherwise wait 5 ms for each turn while a thread is drawing.
    sys.setswitchinterval(0.001)
    config = uvicorn.Config(
        Application(),
        interface="asgi3",
        lifespan="off",
        ws="none",
        # Paths hold secret links.
        access_log=False,
        log_config=None,
        log_level="error",
        server_header=False,
        proxy_headers=settings.HOSTED,
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_keep_alive=60,
    )
    server = _Server(config)
    server.on_ready = on_ready
    # On Windows uvicorn would pick the proactor loop, which stops listening if a phone drops out while it connects.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with suppress(KeyboardInterrupt), awake.while_phones_play(), runner:
        runner.run(server.serve(sockets=[listener]))
