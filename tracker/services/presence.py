"""Which server processes share a PostgreSQL database, and whose phones each has. Each keeps one row fresh."""

import json
from collections.abc import Mapping

from django.utils.crypto import salted_hmac

from tracker.services.scratch import Rows
from tracker.services.writing import Rejected, this_process

# A process that has said nothing for this long has stopped.
SILENT_SECONDS = 6
# By campaign.
Seats = Mapping[int, frozenset[int]]

_rows = Rows("presence")


def _key_mark() -> str:
    return salted_hmac(__name__, "", algorithm="sha256").hexdigest()[:12]


def report(seats: Seats) -> None:
    here = {campaign: sorted(ids) for campaign, ids in seats.items() if ids}
    _rows.put(f"{_key_mark()}-{this_process()}", json.dumps(here).encode())


def _others() -> list[str]:
    ages = _rows.ages()
    _rows.delete(*(name for name, age in ages.items() if age > 10 * SILENT_SECONDS))
    return [name for name, age in ages.items() if age < SILENT_SECONDS and not name.endswith(f"-{this_process()}")]


def elsewhere() -> dict[str, dict[int, frozenset[int]]]:
    """By process."""
    rows = {name: json.loads(_rows.get(name) or "{}") for name in _others()}
    return {name: {int(campaign): frozenset(ids) for campaign, ids in row.items()} for name, row in rows.items()}


def require_one_key() -> None:
    """With two keys, a GM who had signed in at one server would be a stranger at the next."""
    if any(not name.startswith(_key_mark()) for name in _others()):
        raise Rejected(
            "Another server is using this database with another secret key. Give every server the same ROUNDKEEPER_SECRET_KEY."
        )
