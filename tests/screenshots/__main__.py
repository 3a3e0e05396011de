"""Plays the manual's walkthroughs on a server of its own, and saves their pictures in docs/images/."""

import tempfile

import django
from playwright.sync_api import sync_playwright

django.setup()

from tests.screenshots import walkthroughs  # noqa: E402
from tests.support.browsers import launch  # noqa: E402
from tests.support.room import Room  # noqa: E402
from tests.support.server import Server  # noqa: E402

with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
    server, browser = Server(data).start(), launch(playwright)
    try:
        for walk in walkthroughs.ALL:
            room = Room(browser, server)
            walk(room)
            room.close()
            assert not room.errors, room.errors
    finally:
        server.stop()
