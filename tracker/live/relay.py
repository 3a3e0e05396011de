"""Word between server processes, over PostgreSQL's LISTEN and NOTIFY: what has changed, and whose phones are connected."""

import logging
import threading
import time
from typing import Any

from django.db import Error, connection

from tracker.live.hub import hub
from tracker.services import presence
from tracker.services.install import LISTENER
from tracker.services.writing import CHANNEL, Changed, this_process

logger = logging.getLogger(__name__)

NAME = LISTENER
RETRY_SECONDS = 1
# How often a process says that it is there, and looks for those that no longer do.
CHECK_SECONDS = 2
# Of one campaign, in one process.
MOST_SEATS = 500


class Relay(threading.Thread):
    """`worker` is this process's place among its server's workers."""

    def __init__(self, worker: int) -> None:
        super().__init__(name=f"relay-{worker}", daemon=True)
        self.roll_call = threading.Event()
        hub.on_roll_call = lambda campaign_id: self.roll_call.set()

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
            except (psycopg.Error, Error) as error:
                logger.warning("Lost PostgreSQL's notifications, and trying again: %s", str(error).partition("\n")[0])
                connection.close()
                time.sleep(RETRY_SECONDS)

    def _listen(self, link: Any) -> None:
        link.execute(f"LISTEN {CHANNEL}")
        # Anything may have happened while nobody was listening.
        hub.changed(None)
        self.roll_call.set()
        checked, has_heard = time.monotonic(), True
        while True:
            is_due, is_news = time.monotonic() - checked > CHECK_SECONDS, self.roll_call.is_set()
            if is_due or is_news:
                self.roll_call.clear()
                presence.report({pk: frozenset(list(seats)[:MOST_SEATS]) for pk, seats in dict(hub.seats_here).items()})
                # Also when there is nothing to say, since only a write shows that the link is dead.
                link.execute(
                    "SELECT pg_notify(%s, %s)", [CHANNEL, f"{'seats' if is_news else 'here'} {this_process()}"]
                )
            if is_due or has_heard:
                self._read_the_roll()
            checked, has_heard = time.monotonic() if is_due else checked, False
            for notice in link.notifies(timeout=0.1):
                what, sender, *words = notice.payload.split()
                has_heard |= what == "seats" and sender != this_process()
                if what == "changed" and sender != this_process():
                    hub.changed(Changed(int(words[0]), words[1:]))

    def _read_the_roll(self) -> None:
        before, hub.seats_elsewhere = hub.seats_elsewhere, presence.elsewhere()
        was, now = ({pair for row in rows.values() for pair in row.items()} for rows in (before, hub.seats_elsewhere))
        for campaign_id in {campaign_id for campaign_id, _ in was ^ now}:
            hub.changed(campaign_id)
