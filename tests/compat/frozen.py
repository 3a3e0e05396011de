"""A server on what a release stored."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.markup import Markup
from tests.support.server import Server
from tests.support.wire import gm_of

FORMS = ["database", "archives"]


@contextmanager
def serving(release, form, folder, games):
    """Gives its GM. Archives are imported in the order of `games`, which gives the keys that the database has."""
    frozen, server = Path(__file__).parent / release, Server(folder)
    if form == "database":
        with closing(sqlite3.connect(server.data_dir / "roundkeeper.sqlite3")) as database:
            database.executescript((frozen / "database.sql").read_text(encoding="utf-8"))
    server.start()
    try:
        gm = gm_of(server)
        for game in games if form == "archives" else ():
            gm.upload("/campaigns/import/", "archive", (frozen / f"{game}.zip").read_bytes())
        yield gm
        checked = server.manage("verify")
        assert checked.returncode == 0, checked.stderr
    finally:
        server.stop()
    assert not server.errors.read_text()


def text(gm, url):
    return Markup(gm.get(url).text).text


def final_report(gm, fight):
    gm.submit(f"{fight}end/")
    return gm.get(f"{fight}report/?format=md").text
