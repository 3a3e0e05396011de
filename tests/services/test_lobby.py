"""Two phones set a match up and play it, and no third can touch it."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.support.club import Member, begin, build, said, sit
from tests.support.markup import Markup
from tests.support.screens import GmScreen, Phone, prepare, pushed_by
from tracker.engine import limits
from tracker.engine.commands.flow import Begin, End, NextTurn, Reset
from tracker.models import Campaign, GameTable, JournalEntry, Place, Squad, topics
from tracker.queries.at_table import topics_for
from tracker.queries.table import Table
from tracker.rulesets.flashpoint.rules.assault import Assault
from tracker.rulesets.flashpoint.rules.command_dice import EnterCommandDice
from tracker.rulesets.flashpoint.rules.overrides import SetHealth
from tracker.rulesets.flashpoint.rules.scoring import Concede, Score
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.services import play, squads, typed_results, writing

TYPED = "Bo wins: the organiser typed the result. Ana 2, Bo 7"


@pytest.fixture(autouse=True)
def dice(monkeypatch):
    """The first side wins each roll-off, every Command Die is a Special Order, and every later d8 is a 1."""
    d8s = []

    def roll(sides):
        if sides == 6:
            d8s.clear()
            return 6
        d8s.append(1 if d8s else 2)
        return d8s[-1]

    monkeypatch.setattr(play, "roll_die", roll)


@pytest.fixture
def ana(flashpoint):
    return Member(flashpoint, "Ana")


@pytest.fixture
def bo(flashpoint):
    return Member(flashpoint, "Bo", "Spartan Brawler")


@pytest.fixture
def cy(flashpoint):
    return Member(flashpoint, "Cy")


def shoot(phone):
    own, other = phone.encounter.read_fight().combatants
    phone.do(Shoot(actor=own.id, target=other.id, weapon=own.weapons[0].id), roll="rest")


def undoing(phone, do):
    return phone.exchange({"do": do, "entry": phone.encounter.latest.uid})


def test_the_second_ready_starts_a_match_of_their_squads(ana, bo):
    squads.switch(ana.squad, ana.squad.read().members[0].id, "items", "Overshield", ["Overshield"], on=True)
    squads.switch(ana.squad, ana.squad.read().members[0].id, "weapons", "Needler", ["Needler"], on=True)
    fight = begin(ana, bo, scenario="oddball", own_dice="1").encounter.read_fight()
    own = fight.combatants[0]
    assert (fight.phase, fight.scenario.name, [side.name for side in fight.sides]) == (
        "running",
        "Oddball",
        ["Ana", "Bo"],
    )
    assert ([w.name for w in own.weapons], own.items) == (["MA40 Assault Rifle", "Needler"], ("Overshield",))
    assert fight.team("a").dice_owed == 3
    assert (ana.side, bo.side, ana.encounter == bo.encounter) == ("a", "b", True)
    assert Campaign.objects.get().on_table is None


def test_two_players_of_one_initial_and_one_club_squad(flashpoint, ana):
    alex, shared = Member(flashpoint, "Alex"), build(flashpoint, None)
    sit(ana, alex)
    for each in (ana, alex):
        each.at_table("squad", squad=shared.pk)
        each.ready()
    assert [c.badge for c in ana.encounter.read_fight().combatants] == ["A1", "B1"]


@pytest.mark.parametrize("change", ["scenario", "limit", "their squad breaks a limit"])
def test_ready_holds_only_for_what_was_shown(flashpoint, ana, bo, change):
    sit(ana, bo)
    stale = ana.version
    ana.ready()
    if change in ("scenario", "limit"):
        bo.at_table("terms", **{change: {"scenario": "vip", "limit": 200}[change]})
    else:
        bo.at_table("squad", squad=build(flashpoint, bo.player, *["Master Chief"] * 2).pk)
        assert "At most 1 × Master Chief" in ana.read("game-table", ana.table.pk).text
    bo.ready()
    assert "has just changed" in ana.at_table("ready", version=stale)
    assert ana.table.is_setting_up
    ana.ready()
    assert ana.table.is_playing


def test_a_second_press_of_anything_does_no_more(ana, bo):
    for _ in range(2):
        ana.press("lobby", do="open")
    for _ in range(2):
        bo.at_table("join", ana.table)
    version = bo.version
    ana.ready()
    assert [bo.at_table("ready", version=version) for _ in range(2)] == ["", "That match has begun already."]
    assert (GameTable.objects.count(), Place.objects.count()) == (1, 2)
    assert "still playing at table 1" in ana.press("lobby", do="open")


def test_no_player_can_change_anothers_squad(ana, bo, flashpoint):
    club, member = build(flashpoint, None), ana.squad.read().members[0].id
    before = list(Squad.objects.values())
    posts = [{"do": "delete"}, {"do": "orders", "on": "Snap Shot"}, {"name": "Mine", "limit": 0}, {"do": "remove"}]
    posts.append({"do": "add", "model": club.read().members[0].record_id, "loadout": "MA40 Assault Rifle"})
    for squad in (ana.squad, club):
        for route, *more in (("squad",), ("squad-add",), ("squad-model", squad.read().members[0].id)):
            for fields in posts:
                bo.client.post(bo.address(route, squad.pk, *more), fields)
    bo.client.post(bo.address("squad-model", bo.squad.pk, member), {"do": "remove"})
    assert list(Squad.objects.values()) == before
    assert [bo.client.get(bo.address(r, ana.squad.pk)).status_code for r in ("squad", "squad-print")] == [404, 404]
    assert "Ana’s" not in bo.read("squad-odds").text + bo.read("squads").text
    bo.press("lobby", do="open")
    assert "Pick another" in bo.at_table("squad", squad=ana.squad.pk)


def test_another_player_cannot_read_the_squads_at_a_table(ana, bo, cy):
    table = sit(ana, bo)
    assert ["Spartan Brawler" in each.read("game-table", table.pk).text for each in (ana, cy)] == [True, False]


@pytest.mark.parametrize("state", ["setting up", "playing", "over"])
def test_no_player_can_change_anothers_table_or_result(ana, bo, cy, flashpoint, state):
    table = sit(ana, bo) if state == "setting up" else begin(ana, bo)
    if state == "over":
        bo.do(Concede(side="b"))

    def everything():
        return [list(model.objects.values()) for model in (GameTable, Place, JournalEntry)], ana.side, bo.side

    before = everything()
    fields = {"player": ana.player.pk, "squad": cy.squad.pk, "scenario": "vip", "a": 0, "b": 9}
    for do in ("join", "leave", "squad", "terms", "ready", "unready", "resume", "rematch", "remove", "start", "clear"):
        cy.at_table(do, table, **fields)
    for phone in (cy, bo):
        for more in ({"winner": "b"}, {"do": "start"}, {"do": "remove"}, {"do": "clear"}):
            phone.press("game-table", table.pk, **fields, **more)
    thief = Phone(flashpoint, side="a")
    if table.encounter:
        thief.client.post(
            reverse("join", args=[flashpoint.player_token], query={"fight": table.encounter.slug}), {"side": "a"}
        )
    for phone in (cy, thief, bo):
        assert phone.attempt(Concede(side="a"))
        assert phone.attempt(Score(side="a", points=1))
    assert everything() == before


def test_the_laptops_own_match_takes_nobody_from_a_table(gm, ana, bo, flashpoint):
    table = begin(ana, bo)
    assert gm.post(reverse("fight-show", args=[table.encounter_id])).status_code == 409
    bo.do(Concede(side="b"))
    prepare(gm, flashpoint, ("Spartan CQB", "a"), ("Spartan CQB", "b")).start()
    assert ana.encounter == bo.encounter == table.encounter


def test_a_step_with_app_dice_is_undone_only_by_agreement(ana, bo):
    begin(ana, bo)
    assert "the start" in undoing(ana, "ask-undo")
    shoot(ana)
    head = ana.encounter.head
    assert undoing(ana, "undo")
    assert undoing(bo, "agree-undo") == "Your opponent has not asked for that."
    ana.tap("Ask to undo")
    assert undoing(ana, "agree-undo")
    bo.tap("It stands")
    assert ("says that it stands" in ana.page.text, ana.encounter.head) == (True, head)
    assert undoing(bo, "agree-undo")
    undoing(ana, "ask-undo")
    assert "Ana asks to undo A1 Spartan MK VII’s shot" in bo.page.text
    stale = {"do": "agree-undo", "entry": head.uid}
    assert [bo.exchange(stale) is None for _ in range(2)] == [True, False]
    assert ana.encounter.head == head.parent


def test_a_request_to_undo_lapses_with_the_next_step(ana, bo):
    begin(ana, bo)
    shoot(ana)
    undoing(ana, "ask-undo")
    ana.do(NextTurn())
    assert "asks to undo" not in bo.page.text
    assert undoing(bo, "agree-undo")


def test_conceding_gives_a_result_that_only_both_can_take_back(ana, bo):
    table = begin(ana, bo)
    ana.tap("Yes, concede")
    assert (ana.table.is_over, ana.table.winner) == (True, "b")
    assert undoing(ana, "undo")
    undoing(ana, "ask-undo")
    undoing(bo, "agree-undo")
    table.refresh_from_db()
    assert (table.is_playing, table.winner) == (True, "")


@pytest.mark.parametrize("how", ["the winner moves on", "time passes"])
def test_a_loser_cannot_come_back_and_score(gm, ana, bo, how):
    table = begin(ana, bo, scenario="oddball")
    for _ in range(2):
        ana.do(Score(side="a", points=1))
    GmScreen(gm, table.encounter).do(End())
    bo.do(Score(side="b", points=1))
    if how == "time passes":
        JournalEntry.objects.update(created=timezone.now() - timedelta(minutes=16))
    else:
        ana.press("lobby", do="open")
    assert bo.attempt(Score(side="b", points=1))
    assert [(place.score, bo.table.winner) for place in table.places.all()] == [(2, "a"), (1, "a")]


def test_a_rematch_is_one_press_each_at_the_same_table(ana, bo):
    first = begin(ana, bo, scenario="flag")
    bo.do(Concede(side="b"))
    for _ in range(2):
        ana.at_table("rematch", first)
    assert "Ana wants a rematch" in bo.page.text
    bo.tap("Rematch")
    bo.at_table("rematch", first)
    again = ana.table
    assert (GameTable.objects.count(), again.is_playing, again.number, again.terms) == (2, True, 1, first.terms)
    assert ana.encounter == bo.encounter == again.encounter


def test_a_rematch_on_other_terms_is_shown_before_it_is_agreed(ana, bo):
    first = begin(ana, bo)
    bo.do(Concede(side="b"))
    ana.at_table("rematch", first)
    ana.at_table("terms", scenario="vip")
    ana.ready()
    assert bo.client.post(bo.address("game-table", first.pk), {"do": "rematch"}).url == bo.address(
        "game-table", bo.table.pk
    )
    assert bo.table.is_setting_up


def test_a_reaction_waits_for_the_defenders_phone_and_then_the_attacker_picks_their_dice(ana, bo):
    squads.switch(bo.squad, "", "orders", "Snap Shot", ["Snap Shot"], on=True)
    own, other = begin(ana, bo).encounter.read_fight().combatants
    ana.do(Assault(actor=own.id, target=other.id, how="advance"), roll="rest")
    assert ("Snap Shot by B1?" in bo.page.text, "may react first" in ana.page.text) == (True, True)
    assert ana.on_action("answer", chosen=["no"])
    assert bo.on_action("answer", chosen=["no"]) is None
    assert "Fight: 5 dice" in ana.page.text


def test_a_step_is_news_only_to_its_own_table(flashpoint, ana, bo, cy, monkeypatch, django_capture_on_commit_callbacks):
    di = Member(flashpoint, "Di")
    begin(ana, bo, scenario="oddball")
    begin(cy, di)
    heard = []
    monkeypatch.setattr(writing, "listeners", [heard.append])

    def reaches(act):
        heard.clear()
        with django_capture_on_commit_callbacks(execute=True):
            act()
        told = frozenset().union(*(each.topics for each in heard))
        phones = [p.player.name for p in (ana, bo, cy, di) if told & topics_for(Table(flashpoint.pk), p.seat.pk)]
        return phones, topics.SCORES in told

    assert reaches(lambda: shoot(ana)) == (["Ana", "Bo"], False)
    assert reaches(lambda: ana.do(Score(side="a", points=1))) == (["Ana", "Bo"], True)
    assert reaches(lambda: ana.do(Concede(side="a"))) == (["Ana", "Bo"], True)


def test_each_table_has_a_display_that_follows_it_and_shows_no_other(gm, flashpoint, ana, bo, cy, client):
    Campaign.objects.update(shows_join_code=True)
    one, two = (reverse("table", args=[flashpoint.table_token(number)]) for number in (1, 2))
    first = begin(ana, bo)
    cy.press("lobby", do="open")
    assert one in ana.page.html
    assert flashpoint.display_token not in ana.page.html + ana.read("game-table", first.pk).html
    assert "Spartan Brawler" in pushed_by(client, f"{one}stream/")
    waiting = client.get(f"{two}?fight={first.encounter.slug}").text
    assert ("Cy" in waiting, "Brawler" in waiting, "join-code" in waiting) == (True, False, False)
    assert [client.get(url).status_code for url in (f"{one}join-code/", one.replace("-1-", "-2-"))] == [404, 404]
    bo.do(Concede(side="b"))
    assert "Ana wins" in client.get(one).text
    for each in (ana, bo):
        each.at_table("rematch", first)
    assert "Ana wins" not in Markup(client.get(one).text).text.replace("wins the roll-off", "")
    gm.post(reverse("invite", args=[flashpoint.pk]))
    assert client.get(one).status_code == 404


def test_the_organiser_sees_every_table_starts_one_and_types_a_result(gm, flashpoint, ana, bo):
    lobby = reverse("lobby", args=[flashpoint.pk])
    url = gm.post(lobby, {"do": "open", "a": ana.player.pk, "b": bo.player.pk}).url
    assert said(gm.post(url, {"do": "start"})) == ""
    page = Markup(gm.get(lobby).text)
    assert "Ana v Bo Playing, round 1" in page.text
    assert reverse("fight", args=[ana.table.encounter_id]) in page.html
    gm.post(url, {"a": 2, "b": 7, "winner": ""})
    assert (ana.table.winner, ana.encounter.phase, ana.side) == ("b", "ended", "")
    assert all(words in ana.page.text for words in ("Ana 2 : 7 Bo", "Bo wins, as the organiser has typed"))
    assert ("A draw" in ana.page.text, ana.encounter.summary.result) == (False, TYPED)
    gm.post(url, {"a": 3, "b": 7, "winner": ""})
    gm.post(url, {"do": "clear"})
    assert (ana.table.is_playing, ana.side, bo.side) == (True, "a", "b")


@pytest.mark.parametrize("setting", [{"foes_hide_numbers": True}, {"players_may": "propose"}])
def test_a_campaign_with_secrets_or_approval_has_no_lobby(flashpoint, ana, setting):
    Campaign.objects.update(**setting)
    assert {ana.client.get(ana.address(route)).status_code for route in ("lobby", "squads", "squad-new")} == {404}
    assert "lobby" not in Client().get(reverse("join", args=[flashpoint.player_token])).text


def test_a_phone_has_a_limit_of_matches(ana, bo, monkeypatch):
    monkeypatch.setattr(limits, "MATCHES", 1)
    first = begin(ana, bo)
    bo.do(Concede(side="b"))
    assert "at most" in ana.at_table("rematch", first)
    assert "at most" in ana.press("lobby", do="open")


def test_a_reaction_that_is_taken_up_cannot_be_cancelled_or_undone_alone(ana, bo):
    squads.switch(bo.squad, "", "orders", "Snap Shot", ["Snap Shot"], on=True)
    own, other = begin(ana, bo).encounter.read_fight().combatants
    for is_taken_back in (True, False):
        ana.do(Assault(actor=own.id, target=other.id, how="advance"))
        bo.on_action("answer", chosen=[other.weapons[0].id])
        assert ana.on_action("cancel")
        if is_taken_back:
            assert (bo.on_action("take-back"), ana.on_action("cancel")) == (None, None)
    assert (bo.on_action("answer", successes="0"), ana.on_action("answer", successes="0")) == (None, None)
    assert (ana.encounter.pending, "nobody reacted" in undoing(ana, "undo")) == (None, True)


@pytest.mark.parametrize(("scenario", "points"), [("slayer", 1), ("oddball", 11)])
def test_a_player_cannot_give_themselves_the_match(ana, bo, scenario, points):
    begin(ana, bo, scenario=scenario)
    assert "one at a time" in ana.attempt(Score(side="a", points=points))


def test_a_player_cannot_score_past_the_target(ana, bo):
    begin(ana, bo, scenario="flag", target="1")
    assert [ana.attempt(Score(side="a", points=1)) for _ in range(2)] == [
        None,
        "That side has reached the target already.",
    ]


def test_a_concession_in_the_middle_of_a_roll_can_be_undone_by_agreement(ana, bo):
    begin(ana, bo, own_dice="1")
    bo.do(EnterCommandDice(side="b"))
    ana.do(Concede(side="a"))
    assert "Bo wins by concession" in bo.page.text
    assert (undoing(ana, "ask-undo"), undoing(bo, "agree-undo"), ana.table.is_playing) == (None, None, True)


def test_undoing_an_ending_drops_a_rematch_that_has_not_begun_and_is_refused_after_one(gm, ana, bo):
    first = begin(ana, bo)
    ana.do(Concede(side="a"))
    bo.at_table("rematch", first)
    undoing(ana, "ask-undo")
    undoing(bo, "agree-undo")
    assert [(table, table.is_playing) for table in GameTable.objects.all()] == [(first, True)]
    ana.do(Concede(side="a"))
    for each in (ana, bo):
        each.at_table("rematch", first)
    assert "cannot go on" in undoing(GmScreen(gm, first.encounter), "undo")


def test_undo_takes_a_typed_result_back_too(gm, ana, bo):
    table = begin(ana, bo)
    typed_results.type_result(table, {"a": 2, "b": 7}, "a")
    assert (ana.table.winner, ana.table.ending) == ("a", "typed")
    undoing(GmScreen(gm, table.encounter), "undo")
    assert (ana.table.is_playing, ana.table.ending, ana.table.places.get(side="b").score) == (True, "", 0)


def test_a_match_that_is_reset_keeps_its_tables_terms(gm, ana, bo):
    screen = GmScreen(gm, begin(ana, bo, own_dice="1").encounter)
    screen.do(Reset())
    play.roll_die(6)
    screen.do(Begin())
    assert screen.fight.settings.enter_dice


def test_ready_does_not_hold_for_the_next_opponent(ana, bo):
    sit(ana, bo)
    ana.ready()
    bo.at_table("leave")
    assert ana.table.places.get().ready_for == ""


def test_each_phone_has_its_own_side_first_and_others_can_watch(flashpoint, ana, bo, cy, client):
    begin(ana, bo)
    assert [each.page.text.index("Ana · 1") < each.page.text.index("Bo · 1") for each in (ana, bo)] == [True, False]
    display = reverse("table", args=[flashpoint.table_token(1)])
    assert display in cy.read("lobby").html
    assert display in client.get(reverse("join", args=[flashpoint.player_token])).text


def test_a_model_that_dies_in_its_own_turn_leaves_no_sheet_over_the_question(gm, ana, bo):
    table = begin(ana, bo, scenario="oddball")
    own = table.encounter.read_fight().combatants[0]
    ana.tap("Other action")
    ana.tap("Take the ball")
    ana.tap("Crouch")
    assert "sheet-up" in ana.panel.html
    GmScreen(gm, table.encounter).do(SetHealth(who=own.id, left=0))
    ana.exchange()
    assert ("Where did it go?" in ana.panel.text, "sheet-up" in ana.panel.html) == (True, False)
