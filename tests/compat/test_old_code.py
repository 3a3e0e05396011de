"""Code as it was written against the first release does what it did. So this file uses the old names on purpose."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from django.urls import reverse
from tracker.engine.controls import Button, order_for
from tracker.engine.orders import BY_INITIATIVE, InitiativeOrder, initiative_prompt

from tests.support.markup import Markup
from tests.support.screens import Phone
from tests.support.server import Server
from tests.support.table import Table
from tracker.engine.play import OwnCommand, Refused, step
from tracker.engine.visibility import GM, Eyes
from tracker.rulesets import GAMES
from tracker.rulesets.beyond.rules import BeyondRules
from tracker.services import campaigns


def test_old_arguments_and_members_reach_their_successors():
    table = Table("beyond").add("Vesna").add("Sniper", "b", hidden=True).start()
    player = Eyes(gm=False, own=frozenset({"Vesna"}), acts=True)
    assert [c.id for c in player.narrow(table.fight).combatants] == ["Vesna"]
    assert (player.holds("Vesna"), player.runs("Vesna"), player.runs("Sniper")) == (True, True, False)
    assert table.game.presenter.status(fight=table.fight, combatant=table["Vesna"], eyes=GM).tracks[0].cells[0].order
    button = replace(Button(label="Go", order="one"), order="two")
    assert (button.order, button.request, button.part) == ("two", "two", "button")
    assert table.rules.order(table.fight) is BY_INITIATIVE
    assert isinstance(BY_INITIATIVE, InitiativeOrder)
    assert initiative_prompt([table["Vesna"]]).count == 2
    assert [game.rules.played_by_side for game in GAMES.values()] == [False, True, False]


def test_a_game_that_overrides_old_hooks_is_still_called():
    class Shout(OwnCommand):
        kind: str = "shout"

        def run(self, play):
            play.obey(objection="Too loud.")

    class BySide:
        played_by_side = True

    class Variant(BySide, BeyondRules):
        def enlist(self, recruit, **fields):
            return replace(super().enlist(recruit, **fields), aim=2)

    table = Table("beyond")
    table.rules = Variant()
    table.add("Vesna")
    assert (table["Vesna"].aim, table["Vesna"].badge, table.rules.players_overrule) == (2, "P1", True)
    assert step(table.rules, table.fight, Shout(actor="Vesna"), {}) == Refused("Too loud.", bendable=True)
    assert json.loads(order_for(Shout(actor="Vesna")))["command"]["kind"] == "shout"


def test_a_phone_can_still_play_by_json(gm, user):
    encounter = campaigns.create_sample(user, GAMES["flashpoint"])
    fight = encounter.read_fight()
    phone = Phone(encounter.campaign, side=fight.find(fight.current).side)

    def exchange(**body):
        return phone.client.post(reverse("seat-screen", args=[encounter.campaign_id]), body, "application/json").json()

    first = exchange()
    end_turn = Markup(first["panel"]).by_id("forward")
    request = {"id": "one", "turn": end_turn["data-turn"], **json.loads(end_turn["data-order"])}
    reply = exchange(draft=first["draft"], request=request)
    assert (reply["refusal"], reply["draft"]) == (None, {"turn": phone.encounter.read_fight().turn})
    assert reply["stamp"] != first["stamp"]
    refused = exchange(request={**request, "id": "two"})["refusal"]
    assert refused == {"reason": "The turn had already moved on, so that did nothing.", "bendable": False}


def test_released_seats_stay_with_the_fights_that_they_were_playing(tmp_path):
    server, path = Server(tmp_path), tmp_path / "roundkeeper.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((Path(__file__).parent / "format1" / "database.sql").read_text(encoding="utf-8"))
    assert server.manage("verify").returncode == 0
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT following_id FROM tracker_seat ORDER BY id").fetchall() == [(2,), (4,)]
