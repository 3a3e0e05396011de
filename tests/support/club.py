"""A club's players on their phones, over Django's test client."""

from django.contrib.messages import get_messages
from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.screens import Phone, Screen
from tracker.models import GameTable, Tournament
from tracker.models.stock import on_offer
from tracker.rulesets.base.squads import SquadList, Terms
from tracker.services import players, squads, tournaments


def build(campaign, player, *models, name="Squad", limit=0, **extras):
    """Each model is a name, with its first loadout."""
    squad, (stock, _) = squads.create(campaign, player, name, SquadList(limit=limit, **extras)), on_offer(campaign)
    for model in models or ["Spartan MK VII"]:
        record = campaign.characters.get(name=model)
        squads.add_member(squad, stock, record.pk, campaign.game.squads.loadouts(record.snapshot())[0].title)
    squad.refresh_from_db()
    return squad


def said(response):
    """The messages that a post left for the next page."""
    words = " ".join(map(str, get_messages(response.wsgi_request)))
    response.client.cookies.pop("messages", None)
    return words


class Member(Phone):
    """A player who has entered the lobby, and has a squad of one model."""

    def __init__(self, campaign, name, *models):
        self.client, self.campaign = Client(), campaign
        self.client.post(reverse("join", args=[campaign.player_token]), {"lobby": "1", "name": name})
        self.seat = campaign.seats.latest("pk")
        self.player = self.seat.player
        self.squad = self.player and build(campaign, self.player, *models, name=f"{name}’s")
        Screen.__init__(self, self.client, reverse("seat-act", args=[campaign.pk]))

    def address(self, route, *arguments):
        return reverse(f"seat-{route}", args=[self.campaign.pk, *arguments])

    def read(self, route, *arguments):
        return Markup(self.client.get(self.address(route, *arguments), follow=True).text)

    def press(self, route, *arguments, **fields):
        """What they are told, if anything."""
        response = self.client.post(self.address(route, *arguments), fields)
        assert response.status_code < 400
        return said(response)

    @property
    def table(self):
        return GameTable.objects.filter(places__player=self.player).latest("pk")

    def at_table(self, do, table=None, **fields):
        return self.press("game-table", (table or self.table).pk, do=do, **fields)

    @property
    def version(self):
        return next(e["value"] for e in self.read("game-table", self.table.pk).having("name") if e["name"] == "version")

    def ready(self):
        return self.at_table("ready", version=self.version)

    @property
    def side(self):
        return self.campaign.seats.get(pk=self.seat.pk).side


def sit(first, second):
    first.press("lobby", do="open")
    second.at_table("join", first.table)
    return first.table


def begin(first, second, **terms):
    sit(first, second)
    for name, value in terms.items():
        first.at_table("terms", **{name: value})
    assert (first.ready(), second.ready()) == ("", "")
    for each in (first, second):
        each.exchange()
    return first.table


def event_of(campaign, entrants, pairing="swiss", *, strict=False, limit=0):
    """`entrants` are players or names."""
    event, fields = Tournament(campaign=campaign), {"name": "League", "minutes": 60, "pairing": pairing}
    tournaments.save(event, Terms(scenario="slayer", limit=limit), refuses_broken_squads=strict, **fields)
    for each in entrants:
        tournaments.enter(event, players.find_or_add(campaign, str(each)))
    return event


def pair(event):
    """The next round's tables."""
    event.refresh_from_db()
    tournaments.pair_next_round(event, event.round)
    event.refresh_from_db()
    return list(event.tables.filter(round=event.round).order_by("pk"))
