"""Running an event."""

import csv
from random import Random

import pytest
from django.urls import reverse

from tests.support.club import Member, event_of, pair, said
from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.screens import GmScreen, pushed_by
from tracker.engine import limits
from tracker.models import Entrant
from tracker.queries.club import event_standings
from tracker.rulesets.flashpoint.rules.scoring import Concede, Score
from tracker.services import players, tournaments, typed_results
from tracker.services.writing import Rejected


def names(table):
    return {place.player.name for place in table.places.all()}


def finish(tables, random=None):
    for table in (each for each in tables if each.number):
        typed_results.type_result(table, {"a": random.randint(1, 8) if random else 4, "b": 0}, "a")


def points(event):
    return {line.name: line.standing.points for line in event_standings(event)}


@pytest.mark.parametrize(("pairing", "size", "rounds"), [("swiss", 3, 3), ("swiss", 33, 5), ("round-robin", 5, 5)])
def test_a_whole_event_through_the_database(flashpoint, pairing, size, rounds):
    event, met = event_of(flashpoint, [f"P{n}" for n in range(size)], pairing), []
    for _ in range(rounds):
        tables = pair(event)
        assert [table.number for table in tables] == [*range(1, size // 2 + 1), 0]
        met += [frozenset(names(table)) for table in tables]
        finish(tables, Random(size))
    assert len(met) == len(set(met))
    assert sum(points(event).values()) == 3 * len(met)
    if pairing == "round-robin":
        with pytest.raises(Rejected, match="Everyone has met"):
            pair(event)


def test_a_round_waits_for_its_results_and_is_paired_once(gm, flashpoint):
    event = event_of(flashpoint, "ABCD")
    url = reverse("event", args=[flashpoint.pk, event.pk])
    assert [said(gm.post(url, {"do": "pair", "round": 0})) for _ in range(2)] == ["", tournaments.MOVED_ON]
    assert said(gm.post(url, {"do": "pair", "round": 1})) == "Tables 1, 2 have no result yet."
    gm.post(url, {"do": "take-back", "round": 1})
    assert not event.tables.exists()


def test_a_result_comes_from_the_match_and_can_be_corrected(gm, flashpoint, client):
    phones = {name: Member(flashpoint, name) for name in ("Ana", "=1+1", "Cy")}
    event = event_of(flashpoint, phones)
    table, bye = pair(event)
    first, second = (phones[place.player.name] for place in table.places.all())
    resting = phones[names(bye).pop()]
    news = pushed_by(first.client, first.address("news"))
    assert f"Round 1: table 1, against {second.player}." in news
    assert "you have the bye" in pushed_by(resting.client, resting.address("news"))
    assert "organiser sets" in first.at_table("terms", scenario="vip")
    first.at_table("leave")
    first.ready()
    second.ready()
    first.exchange()
    second.exchange()
    GmScreen(gm, first.encounter).do(Score(side="a", points=2))
    assert "2–0" in client.get(reverse("table", args=[flashpoint.display_token])).text
    first.do(Concede(side="a"))
    assert (points(event)[first.player.name], points(event)[second.player.name]) == (0, 3)
    assert "Rematch" not in first.page.text
    pair(event)
    gm.post(reverse("game-table", args=[flashpoint.pk, table.pk]), {"a": 5, "b": 5, "winner": ""})
    assert points(event)[second.player.name] in (1, 4)
    text = gm.get(reverse("event-csv", args=[flashpoint.pk, event.pk])).content.decode("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert [(row["round"], row["score"], row["from"]) for row in rows[:2]] == [("1", "5", "typed"), ("1", "", "bye")]
    assert ("'=1+1" in text, ",=1+1" in text) == (True, False)


def test_an_event_can_refuse_a_broken_squad(flashpoint):
    ana = Member(flashpoint, "Ana")
    pair(event_of(flashpoint, ["Ana", "Bo"], strict=True, limit=200))
    assert ana.ready().startswith("This event takes only legal squads. Organised play asks for 3 models")


def test_late_entries_drop_outs_and_pairing_by_hand(flashpoint):
    event = event_of(flashpoint, "ABCDE")
    one, two, bye = map(names, pair(event))
    player = {name: players.find_or_add(flashpoint, name) for name in "ABCDEF"}

    def round_1():
        return {frozenset(names(table)) for table in event.tables.all()}

    tournaments.enter(event, player["F"])
    tournaments.pair_by_hand(event, 1, [player["F"], player[min(bye)]])
    assert round_1() == {frozenset(one), frozenset(two), frozenset({"F", *bye})}
    tournaments.pair_by_hand(event, 1, [player[min(one)], player[min(two)]])
    assert {frozenset({min(one), min(two)}), frozenset({max(one), max(two)})} < round_1()
    assert sorted(event.tables.values_list("number", flat=True)) == [1, 2, 3]
    tournaments.drop(event, player["F"])
    assert points(event)[min(bye)] == 3
    finish(event.tables.filter(is_over=False))
    with pytest.raises(Rejected, match="has a result already"):
        tournaments.pair_by_hand(event, 1, [player[min(bye)], player[min(one)]])
    assert sorted(name for table in pair(event) for name in names(table)) == list("ABCDE")


def test_a_player_enters_and_drops_only_themselves(flashpoint):
    ana, bo = Member(flashpoint, "Ana"), Member(flashpoint, "Bo")
    event = event_of(flashpoint, ["Bo", "Cy"])
    for do in ("enter", "drop", "pair", "finish", "delete"):
        ana.press("event", event.pk, do=do, player=bo.player.pk, name="Di", round=0)
    event.refresh_from_db()
    assert (set(points(event)), event.round, event.is_finished) == ({"Bo", "Cy"}, 0, False)
    assert not Entrant.objects.filter(has_dropped=True).exists()


def test_an_event_has_a_limit(flashpoint):
    with pytest.raises(Rejected, match="at most 64 players"):
        event_of(flashpoint, range(limits.EVENT_PLAYERS + 1))


def test_the_display_has_the_clock_and_the_standings(flashpoint, client):
    event = event_of(flashpoint, "AB")
    pair(event)

    def clock():
        page = Markup(client.get(reverse("table", args=[flashpoint.display_token])).text)
        assert "Standings 1 A 0 1 B 0" in page.text
        return next((int(e["data-ends"]) > 0, int(e["data-left"])) for e in page.having("data-ends"))

    assert clock() == (False, 3600)
    tournaments.set_clock(event, 1, "start")
    assert clock()[0]
    tournaments.set_clock(event, 1, "pause")
    assert (False, 3000) < clock() < (False, 3600)


@pytest.mark.parametrize("change", ["late entry", "drop-out"])
def test_byes_do_not_decide_a_round_robin(flashpoint, change):
    event = event_of(flashpoint, "ABCDE", "round-robin")
    while event.has_another_round():
        for table in (each for each in pair(event) if each.number):
            typed_results.type_result(table, {"a": 0, "b": 0}, "")
        if event.round == 1 and change == "late entry":
            tournaments.enter(event, players.find_or_add(flashpoint, "F"))
        elif event.round == 1:
            tournaments.drop(event, table.places.first().player)
    assert {line.standing.byes for line in event_standings(event) if not line.has_dropped} == {1}


def test_whoever_a_late_entry_displaces_meets_the_bye_at_a_table_of_their_own(flashpoint):
    event, late = event_of(flashpoint, "ABCDE"), players.find_or_add(flashpoint, "F")
    one, two, _ = pair(event)
    finish([one])
    tournaments.enter(event, late)
    tournaments.pair_by_hand(event, 1, [late, two.places.first().player])
    assert sorted((table.number, table.places.count()) for table in event.tables.all()) == [(1, 2), (2, 2), (3, 2)]


def test_a_forfeit_says_so_can_be_paired_afresh_and_is_corrected_only_with_a_winner(gm, flashpoint):
    ana, bo = Member(flashpoint, "Ana"), Member(flashpoint, "Bo")
    event = event_of(flashpoint, ["Ana", "Bo"])
    for is_taken_back in (True, False):
        (table,) = pair(event)
        ana.press("event", event.pk, do="drop")
        assert "Bo wins by forfeit" in pushed_by(bo.client, bo.address("news"))
        if is_taken_back:
            tournaments.take_back_round(event, 1)
            tournaments.enter(event, ana.player)
    form = OpenForm.at(gm, reverse("game-table", args=[flashpoint.pk, table.pk]), having="Correct the result")
    assert "Say who wins it now" in form.send(**{table.places.get(player=ana.player).side: "8"}).text


def test_a_result_on_paper_is_typed_in_its_row_and_never_over_another(gm, flashpoint):
    ana, event = Member(flashpoint, "A"), event_of(flashpoint, "AB")
    (table,) = pair(event)
    form = {"do": "result", "table": table.pk, "b": "3"}
    url = reverse("event", args=[flashpoint.pk, event.pk])
    assert "’s score: " in said(gm.post(url, form | {"a": "x"}))
    assert [said(gm.post(url, form | {"a": a})) for a in (8, 1)] == ["", "Table 1 has a result already."]
    assert [place.score for place in table.places.all()] == [8, 3]
    assert f"Round 1: {table.places.first().player} wins" in pushed_by(ana.client, ana.address("news"))


def test_the_display_leaves_out_another_events_results(flashpoint, client):
    finish(pair(event_of(flashpoint, ["Old", "Older", "Oldest"])))
    pair(event_of(flashpoint, ["New", "Newer"]))
    text = Markup(client.get(reverse("table", args=[flashpoint.display_token])).text).text
    assert ("Newer" in text, "Old" in text) == (True, False)


def test_the_final_standings_stay_on_the_display_until_a_new_table_opens(flashpoint, client):
    early, late, event = Member(flashpoint, "Ana"), Member(flashpoint, "Bo"), event_of(flashpoint, "AB")
    early.press("lobby", do="open")
    finish(pair(event))
    tournaments.finish(event, 1)
    display = reverse("table", args=[flashpoint.display_token])
    assert "Final standings" in client.get(display).text
    late.press("lobby", do="open")
    assert "Final standings" not in client.get(display).text
