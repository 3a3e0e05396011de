"""Each game's own words, and the masthead."""

import re

import pytest
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.records import page_text
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import Begin, End, NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.ordering import SetInitiative
from tracker.engine.commands.roster import SetSides
from tracker.models import Campaign
from tracker.rulesets import GAMES
from tracker.services import campaigns

OF_A_CAMPAIGN = """campaign campaign-edit encounters characters templates weapons journal note-new statistics cards odds
    rules transfer seats invite encounter-new character-new template-new lobby squads squad-new squad-odds costs players
    event-new"""
OF_A_FIGHT = "fight fight-add report recap fight-history forecast encounter-delete"
# A model has a Fight number, and can fight unarmed.
FOREIGN = r"(?:(?i:party|encounter)|\bfights?\b(?! unarmed))"


def foreign_words(client, route, *args, **query):
    """In its text, and in what a screen reader or an empty field says."""
    response = client.get(reverse(route, args=args), query)
    assert response.status_code == 200, route
    page = Markup(response.text)
    labels = (e.get(name) or "" for e in page.elements for name in ("aria-label", "placeholder", "title", "data-label"))
    return re.findall(rf".{{0,30}}{FOREIGN}.{{0,30}}", " ".join([page.text, *labels]))


@pytest.mark.parametrize("query", [{}, {"q": "nobody"}, {"archived": "1"}], ids=["all", "searched", "archived"])
def test_an_empty_flashpoint_campaign_has_no_party_and_no_encounters(gm, user, query):
    campaign = campaigns.create_campaign(user, "Club", GAMES["flashpoint"], with_library=False)
    for route in OF_A_CAMPAIGN.split():
        assert foreign_words(gm, route, campaign.pk, **query) == [], route


def test_nor_has_one_that_is_played_in(gm, flashpoint):
    hero = make_character(flashpoint, "Kat")
    ended, running = (prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start() for _ in range(2))
    ended.do(End())
    player = Phone(flashpoint, side="a").client
    pages = [
        *((gm, route, flashpoint.pk) for route in OF_A_CAMPAIGN.split()),
        *((gm, route, running.pk) for route in (*OF_A_FIGHT.split(), "fight-end")),
        *((gm, route, hero.pk) for route in ("character", "character-delete")),
        *((player, route, flashpoint.pk) for route in ("seat", "seat-record", "rules", "odds")),
        (player, "seat-recap", flashpoint.pk, ended.encounter.summary.slug),
    ]
    for page in pages:
        assert foreign_words(*page) == [], page[1]
    overview = page_text(gm, "campaign", flashpoint.pk)
    assert all(words in overview for words in ("New match", "Squads in Skirmish Blue B1", "Players 1 Blue"))


def test_nor_have_its_refusals(gm, flashpoint):
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b"))
    refusals = [match.attempt(NextTurn())]
    match.start()
    first = match.fight.combatants[0].id
    refused = (Begin(), Move(actor=first, to=(1, 1)), SetInitiative(who=first, total=3))
    refusals += [match.attempt(command) for command in refused]
    match.do(End())
    refusals += [match.attempt(command) for command in (NextTurn(), SetSides(names=["A", "B", "C"]))]
    assert [refusal for refusal in refusals if "match" not in refusal or re.search(FOREIGN, refusal)] == []


def test_beyond_keeps_its_words(gm, beyond):
    overview = page_text(gm, "campaign", beyond.pk)
    assert all(words in overview for words in ("Encounters Characters Templates", "The party", "New encounter"))


def test_a_seat_reads_the_rules_with_nothing_of_the_gms(gm, beyond, flashpoint, client):
    Campaign.objects.update(notes="The twist")
    url, player = reverse("rules", args=[beyond.pk]), Phone(beyond).client
    page = Markup(player.get(url).text)
    assert beyond.game.rulebook(beyond.read_settings()).chapters[0].clauses[0].text in page.text
    assert "twist" not in page.html
    links = {e["href"] for e in page.elements if e["tag"] == "a" and not e["href"].startswith("#")}
    own = {
        reverse(route, args=[beyond.pk])
        for route in ("seat", "seat-record", "seat-gear", "seat-search", "odds", "rules")
    }
    assert links == own | {reverse("home"), reverse("help-page", args=["players"])}
    assert reverse("campaign-edit", args=[beyond.pk]) in gm.get(url).text
    assert [other.get(url).status_code for other in (client, Phone(flashpoint).client)] == [404, 404]
