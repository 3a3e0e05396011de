"""Faces as they are drawn: each can be, no two are alike, and none gives a secret away."""

import re
from dataclasses import replace

import pytest

from tests.support.table import Table
from tracker.engine.faces import COLOURS, ICONS, UNKNOWN_FACE, Face
from tracker.engine.visibility import GM, PLAYERS
from tracker.paths import ASSETS
from tracker.queries.faces import tokens_of

CAT, DOG = Face("cat", "lime"), Face("dog", "plum", "face-0123456789ab")


def test_every_icon_is_in_the_sprite_and_every_colour_in_the_styles():
    sprite = (ASSETS / "static/vendor/lucide/icons.svg").read_text(encoding="utf-8")
    styles = (ASSETS / "static/css/faces.css").read_text(encoding="utf-8")
    assert {*ICONS, UNKNOWN_FACE.icon} <= set(re.findall(r'<symbol id="([\w-]+)"', sprite))
    assert set(COLOURS) == set(re.findall(r"\.tint-(\w+) {", styles))


def test_a_librarys_faces_can_all_be_picked(game):
    assert all(face.icon in ICONS and face.colour in COLOURS for face in game.library.faces.values())


def with_all(table, ids, **changes):
    for id in ids:
        table.fight = table.fight.with_combatant(replace(table[id], **changes))


def tokens(table, viewer):
    return tokens_of(table.game, viewer.redact(table.fight))


@pytest.mark.parametrize("face", [CAT, DOG], ids=["icon", "portrait"])
@pytest.mark.parametrize("viewer", [GM, PLAYERS], ids=["gm", "players"])
def test_no_two_look_alike(game, viewer, face):
    table = Table(game.rules.key)
    table.add("Raider", "b", kind="template", ids=["r1", "r2"]).add("Guard", "b", kind="template", ids=["g1", "g2"])
    for name in ("Raider", "Guard"):
        table.add(name, "b", kind="template", ids=[f"{name} hidden", f"{name} hidden too"], hidden=True)
    table.add("Vesna").add("Vera").add("Verity").add("Bo").add("Masked", "b").add("Veiled", "b")
    with_all(table, [c.id for c in table.fight.combatants], face=face)
    with_all(table, ["Masked", "Veiled"], alias="Stranger")
    looks = [
        (each.side, each.portrait or (each.icon, each.colour), each.mark) for each in tokens(table, viewer).values()
    ]
    assert len(set(looks)) == len(looks) == (14 if viewer.gm else 10)


def test_players_tokens_owe_nothing_to_the_hidden_or_to_what_an_alias_covers(game):
    def cast(name, face, lurkers):
        table = Table(game.rules.key).add("Hero")
        for lurker in lurkers:
            table.add(lurker, "b", kind="template", hidden=True, ids=[f"hidden {lurker}"])
        table.add("Raider", "b", kind="template").add(name, "b", ids=["masked"])
        with_all(table, [c.id for c in table.fight.combatants], face=CAT)
        with_all(table, ["masked"], face=face, alias="Stranger")
        return table

    plain, secret = cast("Ranger", CAT, []), cast("Assassin", DOG, ["Raider", "Rat"])
    assert tokens(plain, PLAYERS) == tokens(secret, PLAYERS)
    assert tokens(secret, PLAYERS)["masked"].icon == UNKNOWN_FACE.icon
    assert tokens(secret, GM)["masked"].portrait == f"face/{DOG.portrait}/"
