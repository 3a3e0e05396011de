"""A name is one player from week to week."""

from io import BytesIO

import pytest
from django.urls import reverse

from tests.support.club import Member, begin, event_of, pair, said
from tests.support.markup import Markup
from tests.support.screens import prepare
from tracker.engine.commands.flow import End
from tracker.engine.commands.roster import SetSides
from tracker.models import Player
from tracker.queries import chronicle
from tracker.queries.club import event_standings
from tracker.queries.squads import listed_squads
from tracker.rulesets.flashpoint.rules.scoring import Concede, Score
from tracker.services import archives, deleting, players, roster, typed_results, verify
from tracker.services.writing import Rejected


def standings(campaign):
    return [(row["name"], row["wins"], row["losses"]) for row in chronicle.standings(campaign)]


def by_side_names(gm, campaign, winner, loser):
    match = prepare(gm, campaign, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    for command in (SetSides(names=[winner, loser]), Score(side="a", points=1), End()):
        match.do(command)


def beats(winner, loser):
    begin(winner, loser)
    loser.do(Concede(side="b"))


def test_a_phone_gives_its_name_once(flashpoint):
    ana = Member(flashpoint, "Ana")
    ana.press("lobby", name="Someone else")
    assert ana.client.get(reverse("join", args=[flashpoint.player_token])).url == ana.address("lobby")
    assert "You are Ana" in Markup(ana.client.get(reverse("seat", args=[flashpoint.pk]), follow=True).text).text
    assert Player.objects.count() == 1


def test_standings_by_side_name_carry_over_and_survive_a_rename(gm, flashpoint):
    by_side_names(gm, flashpoint, "ZOE", "Old Bo")
    zoe, bo = Member(flashpoint, "Zoë"), Member(flashpoint, "Bo")
    beats(zoe, bo)
    assert standings(flashpoint) == [("Zoë", 2, 0), ("Bo", 0, 1), ("Old Bo", 0, 1)]
    gm.post(reverse("player", args=[flashpoint.pk, zoe.player.pk]), {"name": "Zed"})
    gm.post(reverse("player", args=[flashpoint.pk, bo.player.pk]), {"do": "results", "side": "Old Bo"})
    assert standings(flashpoint) == [("Zed", 2, 0), ("Bo", 0, 2)]
    assert "Record: 2 won" in zoe.read("lobby").text
    with pytest.raises(Rejected, match="merge the two"):
        players.rename(bo.player, "zoe")


def test_a_name_that_a_phone_has_moves_only_by_the_organisers_word(gm, flashpoint):
    ana, bo = Member(flashpoint, "Ana"), Member(flashpoint, "Bo")
    table = begin(ana, bo)
    new = Member(flashpoint, "ana")
    assert (new.player, new.client.get(new.address("squad", ana.squad.pk)).status_code) == (None, 404)
    assert "organiser has been asked" in new.read("lobby").text
    assert "says that it is Ana" in gm.get(reverse("fight", args=[table.encounter_id])).text
    url = reverse("player-move", args=[flashpoint.pk, new.seat.pk])
    gm.post(f"{url}?player={bo.player.pk}&allow=1")
    assert new.side == ""
    gm.post(f"{url}?player={ana.player.pk}&allow=1")
    assert (new.side, new.encounter, ana.side) == ("a", table.encounter, "")
    assert ana.client.get(ana.address("squad", ana.squad.pk)).status_code == 404
    assert "Ana is now on another phone" in ana.page.text


def test_the_organiser_frees_a_name_for_a_new_phone(gm, flashpoint):
    ana = Member(flashpoint, "Ana")
    gm.post(reverse("player", args=[flashpoint.pk, ana.player.pk]), {"do": "release"})
    assert Member(flashpoint, "Ana").player == ana.player


def test_merging_brings_squads_results_entries_and_the_phone(gm, flashpoint):
    ana, twin, bo = (Member(flashpoint, name) for name in ("Ana", "Ana K", "Bo"))
    beats(ana, bo)
    beats(twin, bo)
    event = event_of(flashpoint, ["Ana", "Ana K"])
    url = reverse("player", args=[flashpoint.pk, ana.player.pk])
    assert "played each other" in said(gm.post(url, {"do": "merge", "other": bo.player.pk}))
    gm.post(url, {"do": "merge", "other": twin.player.pk})
    assert standings(flashpoint) == [("Ana", 2, 0), ("Bo", 0, 2)]
    assert (ana.player.squads.count(), event.entrants.count()) == (2, 1)
    assert "You are Ana " in twin.read("lobby").text


def test_a_club_goes_through_an_archive_whole(user, flashpoint):
    ana, bo = Member(flashpoint, "Ana", "Master Chief"), Member(flashpoint, "Bo")
    beats(ana, bo)
    event = event_of(flashpoint, ["Ana", "Bo", "Cy"])
    typed_results.type_result(pair(event)[0], {"a": 3, "b": 1}, "a")
    archives.export_campaign(flashpoint, first := BytesIO())
    copy = archives.import_campaign(first, user)

    def contents(campaign):
        ranked = [(each.name, each.standing.merit) for each in event_standings(campaign.tournaments.get())]
        squads = listed_squads(campaign, campaign.squads.order_by("pk"))
        models = [(str(each.squad.player), [m.model.name for m in each.reckoning.members]) for each in squads]
        return standings(campaign), ranked, models, campaign.read_extras()

    assert contents(copy) == contents(flashpoint)
    assert list(verify.problems_in(copy)) == []


def test_deleting_leaves_nothing_dangling(flashpoint, monkeypatch):
    monkeypatch.setattr(deleting, "makes_backups", lambda: False)
    ana, bo = Member(flashpoint, "Ana"), Member(flashpoint, "Bo")
    assert "in the squad" in deleting.obstacle(flashpoint.characters.get(name="Spartan MK VII"))
    beats(ana, bo)
    roster.set_archived(match := ana.table.encounter, archived=True)
    assert standings(flashpoint) == []
    deleting.delete(match)
    assert list(verify.problems_in(flashpoint)) == []
    pair(event_of(flashpoint, ["Ana", "Bo"]))
    roster.set_archived(flashpoint, archived=True)
    deleting.delete(flashpoint)
    assert not Player.objects.exists()


def test_spaces_do_not_make_a_second_player(flashpoint):
    Member(flashpoint, "Ana B")
    assert Member(flashpoint, "Ana  B").player is None
