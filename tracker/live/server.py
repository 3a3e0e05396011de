"""Running uvicorn."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from tracker.live import network
from tracker.live.asgi import Application
from tracker.live.hub import hub
from tracker.services import writing


class CannotListen(Exception):
    """The message is for the user."""


def listen(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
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
        await super().shutdown(sockets)


def run(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    writing.listeners.append(hub.changed)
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
        proxy_headers=False,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=0.4,  # type: ignore[arg-type]
    )
    server = _Server(config)
    server.on_ready = on_ready
    with suppress(KeyboardInterrupt):
        server.run(sockets=[listener])
