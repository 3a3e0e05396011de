"""How far a long job has come, for whichever server process answers the page that asks."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from django.db import connections

from tracker.services.scratch import Rows, is_shared, scratch

# Is given the share that is done, from 0 to 1.
Tell = Callable[[float], None]
KIND = "progress"
# A job that has said nothing for this long went with its server.
SILENT_SECONDS = 600


def untold(share: float) -> None:
    pass


@contextmanager
def telling(job: str) -> Iterator[Tell]:
    with ExitStack() as stack:
        # The job itself is in a transaction, whose writes nobody else would see.
        link = is_shared() and stack.enter_context(closing(connections.create_connection("default")))
        store, told = Rows(KIND, link) if link else scratch(KIND), b""

        def tell(share: float) -> None:
            nonlocal told
            if (figure := b"%.2f" % share) != told:
                store.put(job, told := figure)

        tell(0)
        stack.callback(store.delete, job)
        yield tell


def share_done(job: str) -> float | None:
    """None if it is not running."""
    figure = scratch(KIND).get(job)
    return None if figure is None else float(figure or 0)


def forget_all() -> None:
    """Apart from those that another server may be working on."""
    scratch(KIND).forget(SILENT_SECONDS if is_shared() else 0)
