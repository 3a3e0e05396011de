import threading
import webbrowser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser
from django.urls import reverse

from tracker.live import network, server
from tracker.management.base import DataCommand
from tracker.services import backups, forecasts, install

# Fixed, so that links and QR codes last from week to week.
DEFAULT_PORT = 8742


class Command(DataCommand):
    help = "Start Roundkeeper, and print the GM link and the address for phones."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: the whole network)")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help=f"default: {DEFAULT_PORT}")
        parser.add_argument("--no-browser", action="store_true", help="do not open the browser")

    def handle(self, *args: Any, host: str, port: int, no_browser: bool, **options: Any) -> None:
        try:
            with server.listen(host, port) as listener, install.sole_use():
                install.migrate()
                install.collect_static()
                forecasts.forget_all()
                backups.start_automatic()
                server.run(listener, lambda: self._announce(host, listener.getsockname()[1], no_browser))
        except server.CannotListen as error:
            raise SystemExit(str(error)) from error

    def _announce(self, host: str, port: int, no_browser: bool) -> None:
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
        else:
            self.stdout.write("Address for phones: none, because Roundkeeper is not listening on a network.")
        self.stdout.write(f"Data folder: {settings.DATA_DIR}\nKeep the GM link to yourself. Press Ctrl-C to stop.")
        self.stdout.flush()
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
