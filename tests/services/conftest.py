import pytest

from tests.support.evening import Tonight
from tests.support.screens import Phone, make_character, prepare
from tracker.live.hub import hub
from tracker.services import play


@pytest.fixture
def skirmish(gm, beyond):
    """Vesna, with +4, goes first. Then two raiders of Defense 9."""
    make_character(beyond, "Vesna", weapons=["Gauss carbine", "Rocket tube"], ranged=4)
    return prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b", 2)).start(Vesna="66")


@pytest.fixture
def match(gm, flashpoint):
    """B1 is active, with a rifle that re-rolls two misses."""
    return prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b", 2)).start()


@pytest.fixture
def vesna(beyond, skirmish):
    return Phone(beyond, character=skirmish["Vesna"].record_id)


@pytest.fixture
def online(monkeypatch):
    connected = set()
    monkeypatch.setattr(hub, "seats_online", lambda campaign_id: frozenset(connected))
    return connected


@pytest.fixture
def quiet_match(gm, flashpoint, monkeypatch):
    """Every Command Die is a Special Order."""
    rolls = iter([8, 1])
    with monkeypatch.context() as patch:
        patch.setattr(play, "roll_die", lambda sides: next(rolls, 6))
        return prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b", 2)).start()


@pytest.fixture
def juno(beyond):
    careers = [{"name": "Medic", "rating": 1}]
    return make_character(beyond, "Juno", weapons=["Stun grenade"], attributes={"mind": 2}, careers=careers, ranged=4)


@pytest.fixture
def kade(beyond):
    return make_character(beyond, "Kade")


@pytest.fixture
def tonight(gm, beyond):
    return Tonight(gm, beyond)
