"""The live screens as a browser would use them, over Django's test client."""

import re
from urllib.parse import urlencode

from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.posting import Reply, control_saying, fields_for
from tracker.engine.commands.flow import Begin, NextTurn, RollInitiative, Start
from tracker.models import Character, Encounter
from tracker.queries.table import Table
from tracker.rulesets.flashpoint.rules.turns import Activate
from tracker.services import encounters, roster
from tracker.services.encounters import Pick


class Screen:
    """A screen that can act."""

    def __init__(self, client, url):
        self.client, self.url, self.panel = client, url, Markup("")
        self.exchange()

    @property
    def included(self):
        """What every post includes. Only that form is parsed, since parsing is most of a random game's time."""
        form = re.search(r'<form id="draft".*?</form>', self.panel.html)
        return Markup(form[0]).fields_in("draft") if form else {}

    @property
    def draft(self):
        fields = self.included.items()
        return {name.removeprefix("draft."): value for name, value in fields if name.startswith("draft.")}

    def post(self, fields):
        """The reason for a refusal, or None."""
        body = urlencode(self.included | fields, doseq=True)
        response = self.client.post(self.url, body, "application/x-www-form-urlencoded", headers={"HX-Request": "true"})
        assert response.status_code == 200, response.content
        self.reply = Reply(response.text, response.headers)
        self.board, self.panel = self.reply.board, self.reply.panel
        return self.reply.refusal

    def use(self, control, **fields):
        """Posts what the control's attributes say, with what has been typed or ticked in it."""
        includes = next(
            (each["hx-include:inherited"] for each in control.ancestors if "hx-include:inherited" in each), ""
        )
        included = {k: v for id in re.findall(r"#([\w-]+)", includes) for k, v in self.panel.fields_in(id).items()}
        return self.post(included | control.vals | fields)

    def exchange(self, request=None):
        return self.post(fields_for(request))

    def pick(self, **fields):
        self.exchange()
        self.post({f"pick.{name}": value for name, value in fields.items()})

    def tap(self, words):
        """Presses the button of the board or the panel whose label starts so."""
        self.exchange()
        control = control_saying(Markup(self.board.html + self.panel.html), words)
        if control["hx-post"] == "act/":
            return self.use(control)
        assert self.client.post(control["hx-post"]).status_code == 204
        return self.exchange()

    def has(self, id):
        return any(element.get("id") == id for element in self.panel.elements)

    def roll_it_all(self):
        """Presses Enter until the action is done."""
        while True:
            button = next(each for each in self.panel.elements if each.get("data-key") == "Enter")
            refusal = self.use(next(each for each in (button, *button.ancestors) if "hx-post" in each))
            if refusal or not self.encounter.pending:
                return refusal

    def attempt(self, command, turn=None, **reply):
        return self.exchange({"command": command.model_dump(mode="json"), "turn": turn, "reply": reply or None})

    def do(self, command, **reply):
        refusal = self.attempt(command, **reply)
        assert refusal is None, refusal

    def on_action(self, do, **reply):
        return self.exchange({"do": do, "action": self.encounter.read_pending().id, "reply": reply or None})


class GmScreen(Screen):
    def __init__(self, client, encounter):
        self.pk = encounter.pk
        super().__init__(client, reverse("fight-act", args=[self.pk]))

    @property
    def encounter(self):
        return Encounter.objects.get(pk=self.pk)

    @property
    def fight(self):
        return self.encounter.read_fight()

    def __getitem__(self, name):
        return next(c for c in self.fight.combatants if name in (c.name, c.badge))

    def press(self, id):
        return self.use(Markup(re.search(rf'<button id="{id}"[^>]*>', self.board.html)[0]).by_id(id))

    def next(self):
        self.do(NextTurn())

    def start(self, **dice):
        self.do(Begin())
        if self.fight.phase == "initiative":
            for combatant in self.fight.combatants:
                if prompt := self.encounter.campaign.game.rules.order(self.fight).prompt([combatant]):
                    self.do(RollInitiative(who=combatant.id), typed=dice.get(combatant.name, "1 " * prompt.count))
            self.do(Start())
        elif self.fight.current != self.fight.combatants[0].id and self.encounter.campaign.game_key == "flashpoint":
            # Whoever won the roll-off, the first model goes first.
            self.do(Activate(who=self.fight.combatants[0].id))
        return self


class Phone(Screen):
    def __init__(self, campaign, fight=None, **choice):
        self.client, self.campaign = Client(), campaign
        response = self.client.post(
            reverse("join", args=[campaign.player_token], query={"fight": fight.slug} if fight else {}),
            choice or {"watch": "1"},
        )
        assert response.status_code == 302
        self.seat = campaign.seats.latest("pk")
        super().__init__(self.client, reverse("seat-act", args=[campaign.pk]))

    @property
    def encounter(self):
        return Table(self.campaign.pk).followed_by(self.campaign.seats.get(pk=self.seat.pk))

    @property
    def page(self):
        return Markup(self.client.get(reverse("seat", args=[self.campaign.pk])).text)

    @property
    def pushed(self):
        return pushed_by(self.client, reverse("seat-stream", args=[self.campaign.pk]))

    @property
    def alert(self):
        return self.page.by_id("banner")["data-alert"]


def pushed_by(client, url):
    """What the stream at this address would carry now."""
    scope = {}
    assert client.get(url, **{"asgi.scope": scope}).status_code == 200
    (feed,) = scope.values()
    return feed.render(Table(feed.campaign_id))


def make_character(campaign, name, kind="player", weapons=(), **sheet):
    sheet = campaign.game.rules.sheet_format.shape(**sheet)
    fresh = Character(campaign=campaign)
    return roster.save_character(fresh, name=name, kind=kind, sheet=sheet, condition=None, weapons=weapons, notes="")


def prepare(client, campaign, *picks, name="Skirmish"):
    """Each pick is a character's name, a side, and perhaps copies and hidden."""
    campaign.refresh_from_db()
    chosen = [Pick(campaign.characters.get(name=character), *rest) for character, *rest in picks]
    return GmScreen(client, encounters.create_encounter(campaign, name, chosen))


def normalised(text):
    """Random ids, hashes of them, database keys and the CSRF token are all that may differ."""
    text = re.sub(r"\b\w{64}\b|\b[0-9a-f]{16}\b|(?<![0-9a-f])(?:[0-9a-f]{12})+|/table/[\w-]+", "id", text)
    return re.sub(r"(/play/|/odds/|/campaigns/|/characters/|\bw)\d+", r"\1", text)
