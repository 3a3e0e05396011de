import secrets

import pytest

from tests.support.hosting import ADMIN_URL
from tests.support.server import Server


@pytest.fixture
def server(tmp_path):
    running = Server(tmp_path / "my data").start()
    yield running
    running.stop()


@pytest.fixture
def admin():
    import psycopg

    with psycopg.connect(ADMIN_URL, autocommit=True) as link:
        yield link


@pytest.fixture
def database(admin):
    admin.execute(f"CREATE DATABASE {(name := f'club_{secrets.token_hex(4)}')}")
    yield name
    admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
