"""Every form that writes acts once, and erases nothing that was saved after it was opened.

A new route needs one line here: in `FORMS` if a form posts to it, and otherwise a word in one of the lists below that.
"""

import re
from dataclasses import dataclass, field, replace
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.support.club import Member, event_of, pair
from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.screens import Phone, make_character, prepare
from tests.support.server import ROOT
from tracker.models import Campaign
from tracker.models.sheets import SheetValues
from tracker.rulesets.beyond.rules.sheets import CONDITION, Condition, Wound
from tracker.services import accounts, archives, backups, campaigns, forecasts, maps, roster, rules_files, typed_results
from tracker.web.forms.club import CostsForm
from tracker.web.urls import urlpatterns

PASSWORD = "a long enough phrase"


@dataclass
class Does:
    """A form that makes or does something, and holds no stored value to go stale."""

    # What is typed or pressed. A function is given the world.
    typed: dict = field(default_factory=dict)
    # The route whose page has the form, if not its own, and some text that tells it from others there.
    on: str = ""
    having: str = ""
    # Which of the world's records the address names, and who posts.
    of: str = ""
    by: str = "gm"


@dataclass
class Edits(Does):
    """A form that shows what is stored. `typed` changes one field, `rival` that same one, and `other` another."""

    rival: dict = field(default_factory=dict)
    other: dict = field(default_factory=dict)


NEEDLER = CostsForm.key("Needler")
POINTS = f"points_{NEEDLER}"
RENAMED = {"typed": {"name": "Mine"}, "rival": {"name": "Theirs"}, "other": {"notes": "Two\r\nlines"}}
FORMS = {
    "try": Does(on="home"),
    "sign-in": Does({"username": "gm", "password": PASSWORD}, by="stranger"),
    "account": Does({"do": "invite"}, having="sign-out"),
    "invitation": Does({"username": "ada", "password1": PASSWORD, "password2": PASSWORD}, by="stranger"),
    "gms": Does({"do": "invite"}),
    "campaign-new": Does({"name": "Another", "library": []}),
    "campaign-edit": Edits({"name": "Mine"}, rival={"name": "Theirs"}, other={"one_extra_die": ["on"]}),
    "rules-file": Does({"rules": lambda world: BytesIO(world.rules)}, on="campaign-edit", of="custom"),
    "character-roll": Does({"formula": "2d6"}, on="character", of="ogre"),
    "campaign-duplicate": Does(on="home"),
    "campaign-archive": Does(on="home"),
    "campaign-delete": Does({"delete": 1}, of="old_campaign"),
    "campaign-import": Does({"archive": lambda world: world.archive()}),
    "transfer": Does({"pasted": "name,melee\nBo,2"}),
    "invite": Does(),
    "character-new": Does({"name": "Bo"}),
    "template-new": Does({"name": "Thug"}),
    "character": Does(),
    "character-edit": Edits({"melee": "4"}, rival={"melee": "5"}, other={"notes": "Two\r\nlines", "wound": "down"}),
    "character-duplicate": Does(on="characters"),
    "character-archive": Does(on="characters"),
    "character-delete": Does({"delete": 1}, of="spare_character"),
    "weapon-new": Does({"name": "Sling"}),
    "weapon-edit": Edits(**RENAMED),
    "weapon-duplicate": Does(on="weapons"),
    "weapon-archive": Does(on="weapons"),
    "weapon-delete": Does({"delete": 1}),
    "note-new": Does({"text": "Landfall"}),
    "note-edit": Edits({"text": "Mine"}, rival={"text": "Theirs"}, other={"date": "2020-02-02"}),
    "encounter-new": Does(),
    "encounter-edit": Edits(**RENAMED),
    "encounter-duplicate": Does(on="fight"),
    "encounter-archive": Does(on="encounters", of="prepared"),
    "encounter-delete": Does({"delete": 1}, of="prepared"),
    "fight-add": Does({"side_{world.spare_character.pk}": "a"}),
    "fight-sides": Edits({"a": "Mine"}, rival={"a": "Theirs"}, other={"c": "Third"}),
    "fight-map": Edits({"columns": "7"}, rival={"columns": "8"}, other={"kind": "square"}),
    "map-keep": Does({"name": "Deck two"}, of="mapped"),
    "map-edit": Edits({"name": "Mine"}, rival={"name": "Theirs"}, other={"name": "Deck"}),
    "map-delete": Does({"delete": 1}),
    "map-play": Does(on="maps"),
    "fight-end": Does(),
    "combatant-edit": Edits({"alias": "Mine"}, rival={"alias": "Theirs"}, other={"ranged": "6", "note": "Lies"}),
    "effect-new": Does({"name": "Dazzled"}),
    "effect-several-new": Does({"name": "Dazzled"}),
    "join-code-switch": Does(on="invite"),
    "quick-foe": Does({"grade": "Mook", "name": "Rat", "keep": "on"}),
    "pick-up": Does(),
    "forecast": Does(),
    "join": Does({"watch": 1}, by="stranger"),
    "seat-change": Does({"watch": 1, "name": "Ana"}, by="phone", of="match"),
    "seat-pick-up": Does(by="phone", of="match"),
    "countdown-new": Does({"name": "The hold vents"}),
    "make-character": Does({"name": "Bo"}, by="stranger"),
    "seat-character-new": Does({"name": "Bo"}, by="player"),
    "seat-character": Edits({"melee": "4"}, rival={"melee": "5"}, other={"player_notes": "Two\r\nlines"}, by="player"),
    "character-history": Does({"change": lambda world: world.characters.changes.first().pk}),
    "note": Does({"do": "all"}),
    "previously": Does(),
    "gear": Does({"name": "Rope", "do": "add"}),
    "seat-gear": Does({"name": "Rope", "do": "add"}, by="player"),
    "lobby": Does(
        {"do": "open", "a": lambda w: w.ana.player.pk, "b": lambda w: w.bo.pk}, having="Open a table", of="match"
    ),
    "seat-lobby": Does({"name": "Di"}, by="phone", of="match"),
    "game-table": Edits({"a": "5"}, rival={"a": "6"}, other={"b": "1"}, having="Save the result", of="match"),
    "seat-game-table": Does({"own_dice": "1"}, having='name="own_dice"', by="member", of="match"),
    "costs": Edits({POINTS: "9"}, rival={POINTS: "8"}, other={f"most_{NEEDLER}": "3"}, having="Points", of="match"),
    "players": Does({"name": "Di"}, of="match"),
    "player": Edits({"name": "Mine"}, rival={"name": "Theirs"}, other={"name": "Ana"}, of="match"),
    "event-new": Does({"name": "Cup"}, of="match"),
    "event-edit": Edits({"name": "Mine"}, rival={"name": "Theirs"}, other={"scenario": "vip"}, of="match"),
    "event": Does({"do": "start"}, of="match"),
    "seat-event": Does({"do": "drop"}, by="member", of="match"),
    **{
        prefix + route: replace(case, by=by, of="match")
        for prefix, by in (("", "gm"), ("seat-", "member"))
        for route, case in {
            "squad-new": Does(),
            "squad": Edits({"name": "Mine"}, rival={"name": "Theirs"}, other={"limit": "150"}, having="Squad’s name"),
            "squad-add": Does({"loadout": "Energy Sword"}),
            "squad-model": Does({"on": "Thruster"}, having='value="items"'),
            "squad-odds": Does(),
        }.items()
    },
    "seats": Edits(
        {"side": lambda world: f"b {world.match_slug}"},
        rival={"side": ""},
        other={"side": ""},
        of="match",
    ),
}
# Each request carries an id for its `Receipt`, and the turn or the step that it relies on.
LIVE = "fight-act fight-screen seat-act seat-screen tonight-act"
# One press with no form, which leaves things the same however often it comes.
SETTLING = "fight-show seat-decide seat-dismiss gm-link fight-typing seat-typing"
SETTLING += " fight-ping seat-ping display-follows explore-on character-decide handout-down seat-put-away player-move"
ONLY_READ = """home health campaign maps rules characters templates weapons encounters journal statistics cards odds
    backup campaign-example campaign-export characters-csv weapons-csv statistics-csv
    fight fight-stream fight-history fight-terrain fight-picture report recap
    as-player as-player-stream as-player-terrain as-player-picture table table-stream table-terrain table-picture
    seat seat-stream seat-terrain seat-picture seat-record seat-recap seat-news campaign-news
    help help-page manifest join-code tablet seat-card as-player-card
    campaign-face as-player-face fight-face seat-face table-face
    tonight tonight-stream search whole-record seat-search seat-whole-record seat-previously seat-note
    note-picture seat-note-picture table-note-picture as-player-note-picture
    squads seat-squads squad-print seat-squad-print event-csv"""
PATTERNS = {pattern.name: pattern.pattern for pattern in urlpatterns}


@pytest.fixture
def world(gm, user, beyond, flashpoint, custom, hosted, monkeypatch):
    started = []
    monkeypatch.setattr(backups, "back_up", lambda target: None)
    monkeypatch.setattr(forecasts, "start", lambda *args: started.append(args))
    user.set_password(PASSWORD)
    user.save()
    gm.force_login(user)
    vesna = make_character(beyond, "Vesna")
    roster.save_values(vesna, SheetValues.of(vesna).with_values({"sheet.ranged": 1}), "The GM")
    beyond.characters.filter(pk=vesna.pk).update(condition=CONDITION.dump(Condition(wound=Wound.WOUNDED)))
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b")).start()
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    old = campaigns.create_campaign(user, "Old", beyond.game, with_library=False)
    roster.set_archived(old, archived=True)
    archives.export_campaign(old, archive := BytesIO())
    maps.set_map((mapped := prepare(gm, beyond)).encounter, beyond.game.blank_map, "map")
    monkeypatch.setattr(forecasts, "launch", lambda *args: started.append(args))
    ana, event = Member(flashpoint, "Ana"), event_of(flashpoint, ["Ana", "Bo", "Cy", "Ed"])
    finished, waiting = sorted(pair(event), key=lambda table: table == ana.table)
    typed_results.type_result(finished, {"a": 1, "b": 0}, "a")
    return SimpleNamespace(
        ana=ana,
        member=ana.client,
        bo=flashpoint.players.get(name="Bo"),
        club={"event_id": event.pk, "squad_id": ana.squad.pk, "player_id": ana.player.pk},
        tables={"campaigns": finished.pk, "play": waiting.pk},
        custom=custom,
        ogre=custom.characters.get(name="Bridge ogre"),
        rules=rules_files.written(
            campaigns.create_campaign(user, "Dice", custom.game, with_library=False, start="2d6")
        ),
        mapped=mapped,
        kept=maps.keep(beyond, "Deck", beyond.game.blank_map),
        gm=gm,
        stranger=Client(),
        phone=Phone(flashpoint, side="a").client,
        player=Phone(beyond, character=vesna.pk).client,
        campaign=beyond,
        characters=vesna,
        weapons=beyond.weapons.filter(carriers=None).first(),
        encounters=screen,
        prepared=prepare(gm, beyond),
        spare_character=make_character(beyond, "Spare", "named"),
        old_campaign=old,
        match=flashpoint,
        match_slug=match.encounter.slug,
        who={"encounters": screen["Vesna"].id, "play": match["B1"].id},
        tokens={"invitation": accounts.invite().split("/")[-2], "join": beyond.player_token},
        note=beyond.journal.create(shared=True),
        archive=lambda: BytesIO(archive.getvalue()),
        started=started,
    )


def address(world, route, of=""):
    first = str(PATTERNS[route]).split("/")[0]
    values = {
        "pk": getattr(world, of or first, world.campaign).pk,
        "who": world.who.get(first),
        "token": world.tokens.get(first),
        "note_id": world.note.pk,
        "map_id": world.kept.pk,
        "game": "beyond",
        "character_id": world.characters.pk,
        "table_id": world.tables.get(first),
        **world.club,
    }
    if route.endswith("squad-model"):
        values["who"] = world.ana.squad.read().members[0].id
    return reverse(route, kwargs={name: values[name] for name in PATTERNS[route].converters})


def opened(world, route):
    case = FORMS[route]
    page = case.on and address(world, case.on, case.of if case.of in ("custom", "ogre") else "")
    return OpenForm.at(getattr(world, case.by), address(world, route, case.of), page, case.having)


def filled(world, typed):
    return {name.format(world=world): value(world) if callable(value) else value for name, value in typed.items()}


def everything(world):
    rows = {model: list(model.objects.order_by("pk").values()) for model in apps.get_models(include_auto_created=True)}
    return rows, list(world.started)


def each(routes, check):
    """They share one world, which takes far longer to make than any of them to run."""
    known = {*FORMS, *f"{LIVE} {SETTLING} {ONLY_READ}".split()}
    assert set(PATTERNS) == known, "Say at the top of this file what the new route does."
    for route in routes:
        with transaction.atomic():
            try:
                check(route)
            except AssertionError as failure:
                raise AssertionError(f"{route}: {failure}") from failure
            transaction.set_rollback(True)


def test_a_second_post_does_nothing_more_and_gets_the_first_answer(world):
    def check(route):
        world.stranger = Client()
        form, before = opened(world, route), everything(world)
        assert form.values.get("once"), "Its form needs {% once %}."
        first = form.send(**filled(world, FORMS[route].typed))
        after = everything(world)
        # A preview writes nothing, but each has a ticket of its own.
        assert after != before or route == "transfer"
        second = form.send(**filled(world, FORMS[route].typed))
        assert everything(world) == after
        assert first.status_code < 400
        assert len({(each.status_code, each.get("Location"), each.text) for each in (first, second)}) == 1

    each(FORMS, check)


def test_a_stale_form_is_merged_and_a_clash_is_asked_about(world):
    def shows(route, changes):
        return filled(world, changes).items() <= opened(world, route).values.items()

    def check(route):
        case, untouched, stale = FORMS[route], opened(world, route), opened(world, route)
        if not isinstance(case, Edits):
            starts_blank = route.endswith("-new") or route in ("character", "make-character", "seat-lobby")
            assert starts_blank or "opened" not in stale.values, "It shows what is stored, so list it as `Edits`."
            return
        assert "opened" in stale.values, "Its form needs {% once forms %}."
        typed = filled(world, case.typed)
        with transaction.atomic():
            opened(world, route).send(**case.other)
            untouched.send()
            assert shows(route, case.other)
            if case.other.keys().isdisjoint(typed):
                untouched.send(**typed)
                assert shows(route, case.other | typed)
            transaction.set_rollback(True)
        opened(world, route).send(**case.rival)
        before = everything(world)
        asked = stale.refused(**typed).refused()
        assert everything(world) == before
        assert typed.items() <= asked.values.items()
        mine, theirs = (e for e in Markup(asked.text).having("name") if e["name"].startswith("keep."))
        for answer, standing in ((theirs, case.rival), (mine, case.typed)):
            asked.send(**{answer["name"]: answer["value"]})
            assert shows(route, standing)

    each(FORMS, check)


def test_a_post_with_neither_field_is_taken_as_it_was_in_the_first_release(world):
    def check(route):
        world.stranger = Client()
        form, before = opened(world, route), everything(world)
        form.values = {name: value for name, value in form.values.items() if name not in ("once", "opened")}
        assert form.send(**filled(world, FORMS[route].typed)).status_code < 400
        assert everything(world) != before or route == "transfer"

    each(FORMS, check)


def test_confirming_an_import_twice_reports_no_failure(gm, beyond):
    url = reverse("transfer", args=[beyond.pk])
    form = OpenForm.within(gm, OpenForm.at(gm, url).send(pasted="name,melee\nBo,2"), url, "fingerprint")
    assert form.send().url == form.send().url
    assert Campaign.objects.get().characters.filter(name="Bo").count() == 1


def test_no_template_has_a_form_that_posts_without_an_id():
    for path in (ROOT / "templates").rglob("*.*"):
        text = path.read_text(encoding="utf-8")
        tokens, ids = re.findall(r"{% csrf_token|csrfmiddlewaretoken", text), re.findall(r'{% once|name="once"', text)
        assert len(tokens) <= len(ids), f"{path.name} needs {{% once %}} beside each {{% csrf_token %}}."
