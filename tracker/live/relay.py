"""Word between server processes, over PostgreSQL's LISTEN and NOTIFY: what has changed, and whose phones are connected."""

import logging
import os
import queue
import threading
import time
from typing import Any

from django.db import connection

from tracker.live.hub import hub
from tracker.services.writing import CHANNEL, Changed

logger = logging.getLogger(__name__)

NAME = "roundkeeper-listener"
RETRY_SECONDS = 1
CHECK_SECONDS = 5
# A notification holds 8,000 bytes.
MOST_SEATS = 500


class Relay(threading.Thread):
    """`worker` is this process's place among the workers. One that replaces it takes the same place."""

    def __init__(self, worker: int) -> None:
        super().__init__(name="relay", daemon=True)
        self.worker = str(worker)
        self.roll_calls: queue.SimpleQueue[int] = queue.SimpleQueue()
        hub.on_roll_call = self.roll_calls.put

    def run(self) -> None:
        import psycopg

        while True:
            try:
                options: dict[str, Any] = connection.get_connection_params() | {
                    "application_name": NAME,
                    "tcp_user_timeout": 10_000,
                }
                with psycopg.connect(**options, autocommit=True) as link:
                    self._listen(link)
            except psycopg.Error as error:
                logger.warning("Lost PostgreSQL's notifications, and trying again: %s", str(error).partition("\n")[0])
                time.sleep(RETRY_SECONDS)

    def _listen(self, link: Any) -> None:
        def tell(*words: object) -> None:
            link.execute("SELECT pg_notify(%s, %s)", [CHANNEL, " ".join(map(str, words))])

        link.execute(f"LISTEN {CHANNEL}")
        # Anything may have happened while nobody was listening.
        hub.seats_elsewhere.clear()
        hub.changed(None)
        tell("hello", self.worker)
        self._call_the_roll()
        checked = time.monotonic()
        while True:
            for notice in link.notifies(timeout=0.1):
                self._hear(*notice.payload.split())
            while not self.roll_calls.empty():
                campaign_id = self.roll_calls.get()
                tell("seats", self.worker, campaign_id, *list(hub.seats_here.get(campaign_id, ()))[:MOST_SEATS])
            if time.monotonic() - checked > CHECK_SECONDS:
                link.execute("SELECT 1")
                checked = time.monotonic()

    def _call_the_roll(self) -> None:
        for campaign_id in list(hub.seats_here):
            self.roll_calls.put(campaign_id)

    def _hear(self, what: str = "", sender: str = "", *numbers: str) -> None:
        if what == "changed" and sender != str(os.getpid()):
            hub.changed(Changed(int(numbers[0]), numbers[1:]))
        elif what == "hello" and sender != self.worker:
            for campaign_id in hub.seats_elsewhere.pop(sender, {}):
                hub.changed(campaign_id)
            self._call_the_roll()
        elif what == "seats" and sender != self.worker:
            campaign_id, *seats = map(int, numbers)
            hub.seats_elsewhere.setdefault(sender, {})[campaign_id] = frozenset(seats)
            hub.changed(campaign_id)
