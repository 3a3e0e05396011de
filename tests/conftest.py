import gc
import shutil

import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from tests.support import own_games, small_game
from tracker.rulesets import GAMES
from tracker.services import campaigns, install, play
from tracker.web.forms.games import FORMS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Otherwise the collector walks every module and test again and again.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


@pytest.fixture
def brawl(monkeypatch):
    """The small game, added as any other would be."""
    monkeypatch.setitem(GAMES, "brawl", small_game.GAME)
    monkeypatch.setitem(FORMS, "brawl", small_game.FORMS)
    return small_game.GAME


@pytest.fixture(params=[*GAMES, "brawl"])
def any_game(request, brawl):
    return GAMES[request.param]


@pytest.fixture(params=[*GAMES, "brawl", *own_games.OTHERS])
def each_game(request, brawl):
    """With your own game by each of several sets of rules."""
    return own_games.OTHERS.get(request.param) or GAMES[request.param]


def pytest_collection_modifyitems(items):
    """Your own game is played under several sets of rules, and the second seed for each will do."""

    def is_repeat(item):
        given = getattr(item, "callspec", None) and item.callspec.params
        return given and given.get("seed") == 0 and given.get("each_game", "beyond") not in ("beyond", "flashpoint")

    items[:] = [item for item in items if not is_repeat(item)]


@pytest.fixture
def user(db, settings):
    # Keys start again with each test, so an earlier test's forecast would pass for this one's.
    shutil.rmtree(settings.DATA_DIR / "forecasts", ignore_errors=True)
    return install.laptop_gm()


@pytest.fixture
def gm(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def beyond(user):
    return campaigns.create_campaign(user, "Drift", GAMES["beyond"], with_library=True)


@pytest.fixture
def flashpoint(user):
    return campaigns.create_campaign(user, "Club", GAMES["flashpoint"], with_library=True)


@pytest.fixture
def custom(user):
    return campaigns.create_campaign(user, "Marsh", GAMES["custom"], with_library=True)


@pytest.fixture
def app_dice(monkeypatch):
    """The faces that the app will roll, in order. Rolling more than these is an error."""
    faces = []
    monkeypatch.setattr(play, "roll_die", lambda sides: faces.pop(0))
    return faces


@pytest.fixture
def hosted(settings):
    settings.HOSTED, settings.PUBLIC_URL = True, "https://club.example"
