import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.audit import auditing
from tests.support.browsers import HOW_TO_GET_ONE, find_browser, launch
from tests.support.room import Room
from tests.support.server import Server

expect.set_options(timeout=15_000)


# Playwright keeps an event loop running, under which Django refuses database calls, so it stops with this package.
@pytest.fixture(scope="package")
def browser():
    if find_browser() is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(HOW_TO_GET_ONE)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("data")).start()
    yield running
    running.stop()


@pytest.fixture
def room(browser, server):
    server.errors.write_text("")
    opened = Room(browser, server)
    yield opened
    opened.close()
    assert opened.errors == []
    assert server.errors.read_text() == ""


@pytest.fixture
def audit():
    with auditing() as check:
        yield check
