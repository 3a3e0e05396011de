import os
import threading
import webbrowser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.db import connection
from django.urls import reverse

from tracker.live import network, server
from tracker.live.workers import supervise
from tracker.management.base import DataCommand
from tracker.models import Encounter
from tracker.services import backups, forecasts, install, presence, staging, summaries
from tracker.services.scratch import is_shared

# Fixed, so that links and QR codes last from week to week.
DEFAULT_PORT = 8742
MOST_WORKERS = 32


class Command(DataCommand):
    help = "Start Roundkeeper, and print the GM link and the address for phones."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host",
            default="127.0.0.1" if settings.HOSTED else "0.0.0.0",
            help="the address to listen on (default: the whole network or, behind a proxy, 127.0.0.1)",
        )
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help=f"default: {DEFAULT_PORT}")
        parser.add_argument("--no-browser", action="store_true", help="do not open the browser")
        parser.add_argument("--workers", type=int, default=1, help="server processes; more than 1 needs PostgreSQL")

    def handle(self, *args: Any, host: str, port: int, no_browser: bool, workers: int, **options: Any) -> None:
        if not 1 <= workers <= MOST_WORKERS:
            raise SystemExit(f"--workers must be from 1 to {MOST_WORKERS}.")
        if workers > 1 and (connection.vendor != "postgresql" or not hasattr(os, "fork")):
            raise SystemExit("More than one worker needs PostgreSQL, named by DATABASE_URL, and Linux or macOS.")
        try:
            with server.listen(host, port) as listener, install.sole_use():
                install.migrate()
                if is_shared():
                    presence.require_one_key()
                install.collect_static()
                forecasts.forget_all()
                staging.clear_unfinished()
                summaries.catch_up(Encounter.objects.all())
                backups.start_automatic()
                announce = partial(self._announce, host, listener.getsockname()[1], no_browser)
                if workers == 1:
                    server.run(listener, announce)
                else:
                    supervise(workers, lambda place: server.run(listener, lambda: None, place), announce)
        except server.CannotListen as error:
            raise SystemExit(str(error)) from error

    def _announce(self, host: str, port: int, no_browser: bool) -> None:
        if settings.HOSTED:
            self.stdout.write(
                f"Serving {settings.PUBLIC_URL} from {host}, port {port}. “invite” makes a link for a new GM."
            )
            self.stdout.flush()
            return
        local = (
            "127.0.0.1"
            if host in ("0.0.0.0", "")
            else "[::1]"
            if host == "::"
            else f"[{host}]"
            if ":" in host
            else host
        )
        link = f"http://{local}:{port}{reverse('gm-link', args=[install.gm_key()])}"
        self.stdout.write(f"GM link: {link}")
        if addresses := network.served_addresses():
            self.stdout.write(
                f"Address for phones: http://{addresses[0].ip}:{port}/ (“Invite players” shows a QR code)"
            )
            self.stdout.write("This computer stays awake while phones are connected. Closing its lid stops the game.")
        else:
            self.stdout.write("Address for phones: none, because Roundkeeper is not listening on a network.")
        self.stdout.write(f"Data folder: {settings.DATA_DIR}\nKeep the GM link to yourself. Press Ctrl-C to stop.")
        self.stdout.flush()
        if not no_browser:
            threading.Thread(target=_open_browser, args=[link], daemon=True).start()


def _open_browser(link: str) -> None:
    # Django has set TZ to UTC, and a browser that starts now would show that time on every site.
    os.environ.pop("TZ", None)
    if settings.TZ_AT_START is not None:
        os.environ["TZ"] = settings.TZ_AT_START
    webbrowser.open(link)
