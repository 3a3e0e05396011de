import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from tracker.rulesets import GAMES
from tracker.services import campaigns, install, play

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


@pytest.fixture
def user(db):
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
def app_dice(monkeypatch):
    """The faces that the app will roll, in order. Rolling more than these is an error."""
    faces = []
    monkeypatch.setattr(play, "roll_die", lambda sides: faces.pop(0))
    return faces


@pytest.fixture
def hosted(settings):
    settings.HOSTED, settings.PUBLIC_URL = True, "https://club.example"
