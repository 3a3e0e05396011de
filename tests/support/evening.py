"""The time between fights, as the GM and the phones use it."""

from io import BytesIO

from django.urls import reverse

from tests.support.markup import Markup
from tests.support.posting import fields_for
from tests.support.records import picture
from tests.support.screens import Phone, Screen
from tracker.engine.gear import read_gear
from tracker.models import Note
from tracker.services import chronicle


class Tonight(Screen):
    def __init__(self, client, campaign):
        self.campaign = campaign
        super().__init__(client, reverse("tonight-act", args=[campaign.pk]))

    def ask(self, who="all", using="mind", number=9, **more):
        return send(self, "ask", who=getattr(who, "pk", who), using=using, number=number, **more)

    @property
    def text(self):
        self.exchange()
        return self.board.text


def send(screen, do, fields=None, **values):
    """The reason for a refusal, or None."""
    return screen.post(
        fields_for({"do": do, **(fields or {})}) | {f"with.{name}": value for name, value in values.items()}
    )


def roll_check(screen, character, typed=None, **fields):
    check = character.checks.latest("pk")
    return send(screen, "check", {"action": check.uid, **({"typed": typed} if typed else {"roll": "these"}), **fields})


def seated(character, name=""):
    return Phone(character.campaign, character=character.pk, name=name)


def write_note(campaign, title="Note", text="", **values):
    chronicle.save_note(note := Note(campaign=campaign), title=title, text=text, **values)
    return note


def with_picture(campaign, **values):
    return write_note(campaign, picture=chronicle.note_picture(BytesIO(picture())), **values)


def read(client, route, *args, **query):
    response = client.get(reverse(route, args=args, query=query))
    assert response.status_code == 200
    return Markup(response.text).text


def gear_of(holder):
    holder.refresh_from_db()
    campaign = getattr(holder, "campaign", holder)
    campaign.refresh_from_db()
    return read_gear(holder.gear).described(campaign.read_counters())


def carried_by(character):
    return sorted(character.weapons.values_list("name", flat=True))
