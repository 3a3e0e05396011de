"""Costs, limits, and squads from rosters."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.club import Member, build, said
from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.rosters import CLUB, PRICED_CATALOGUE, PRICED_ROSTER, ROSTER_JSON, as_xml, priced, read, trooper
from tests.support.screens import make_character
from tracker.engine import limits
from tracker.models.stock import on_offer, reckon
from tracker.queries.squads import as_text
from tracker.services import costs, forecasts, imports, roster, squad_imports, squads
from tracker.web.forms.club import CostsForm

THREE = ("Spartan MK VII", "Spartan Brawler", "Spartan Deadeye")


def buy(squad, position, part, *names):
    for name in names:
        squads.switch(squad, squad.read().members[position].id, part, name, [name], on=True)
    squad.refresh_from_db()


def test_a_squad_comes_to_its_models_gear_orders_and_upgrades(flashpoint):
    extras = {"orders": ["Snap Shot", "Return to Sender"], "upgrades": ["Extra d8 (single use)"]}
    squad = build(flashpoint, None, *THREE, name="Onyx", limit=200, **extras)
    squads.set_loadout(squad, squad.read().members[2].id, "Stalker Rifle")
    buy(squad, 0, "weapons", "Fragmentation Grenade")
    buy(squad, 1, "weapons", "M11 Combat Knife")
    buy(squad, 1, "items", "Overshield")
    buy(squad, 2, "weapons", "S7 Sniper Rifle")
    assert as_text("Onyx", reckon(squad)).splitlines() == [
        "Onyx: 152 of 200 points",
        "- Spartan MK VII (43): MA40 Assault Rifle, Fragmentation Grenade",
        "- Spartan Brawler (46): CQS48 Bulldog, M11 Combat Knife, Overshield",
        "- Spartan Deadeye (55): Stalker Rifle, S7 Sniper Rifle",
        "Special Orders: Snap Shot (2), Return to Sender (5)",
        "Team upgrades: Extra d8 (single use) (1)",
    ]


ORDER = {"limit": 200, "orders": ["Snap Shot"]}
FOUR_ORDERS = ["Snap Shot", "Return to Sender", "Alliance", "Reinforcements Incoming"]


@pytest.mark.parametrize(
    ("models", "squad", "bought", "broken"),
    [
        (THREE, ORDER, [(n, "weapons", "M11 Combat Knife", "Plasma Grenade") for n in range(3)], None),
        (THREE + THREE[:2], ORDER, [], "It is over the limit: 206 of 200 points."),
        (THREE[:2], ORDER, [], "Organised play asks for 3 models at 200 points, and it has 2."),
        (THREE, ORDER | {"limit": 250}, [], "Organised play asks for 4 models at 250 points, and it has 3."),
        (THREE, {"limit": 200}, [], "A squad has 1 to 3 Special Orders, and it has none."),
        (
            (*THREE, "Sangheili Mercenary"),
            ORDER | {"orders": FOUR_ORDERS},
            [],
            "A squad has 1 to 3 Special Orders, and it has 4.",
        ),
        (THREE, ORDER | {"orders": ["One Man Army"]}, [], "One Man Army is for Master Chief, and the squad has none."),
        (THREE[:1] * 3, ORDER, [], "At most 2 × Spartan MK VII with MA40 Assault Rifle, and it has 3."),
        (THREE, ORDER, [(n, "weapons", "Needler") for n in range(2)], "At most 1 × Needler, and it has 2."),
        (THREE, ORDER, [(n, "items", "Thruster") for n in range(3)], "At most 2 × Thruster, and it has 3."),
        (
            THREE,
            ORDER,
            [(0, "items", "Thruster", "Overshield", "Drop Wall")],
            "A model has 2 items at most, and Spartan MK VII has 3.",
        ),
        (
            ("Sangheili Mercenary",),
            {},
            [(0, "weapons", "Plasma Grenade", "Fragmentation Grenade")],
            "A model has 2 grenades at most, and Sangheili Mercenary has 3.",
        ),
        ((*THREE[:2], "Master Chief"), {}, [], None),
        ((*THREE, "Master Chief"), {}, [], "It is over the limit: 5 of 4 places."),
    ],
)
def test_each_broken_limit_is_named(flashpoint, models, squad, bought, broken):
    built = build(flashpoint, None, *models, **squad)
    for each in bought:
        buy(built, *each)
    assert reckon(built).broken == ((broken,) if broken else ())


def test_two_tabs_each_keep_their_change(flashpoint):
    ana = Member(flashpoint, "Ana")
    url = ana.address("squad", ana.squad.pk)
    one, two = (OpenForm.at(ana.client, url, having=words) for words in ('value="orders"', "Squad’s name"))
    one.send(on="Snap Shot")
    two.send(name="Onyx")
    ana.squad.refresh_from_db()
    assert (ana.squad.name, ana.squad.read().orders) == ("Onyx", ("Snap Shot",))
    assert "no longer on offer" in ana.press("squad", ana.squad.pk, do="orders", on="Win at once")


def test_copying_printing_and_the_limit(flashpoint, monkeypatch):
    ana, club = Member(flashpoint, "Ana"), build(flashpoint, None, "Master Chief", name="<b>Loan</b>")
    ana.press("squad", club.pk, do="copy")
    copy = ana.player.squads.first()
    assert (copy.name, copy.read()) == (club.name, club.read())
    assert all(
        words in ana.read("squad-print", copy.pk).text for words in ("<b>Loan</b>", "Tactician (3)", "Energy Sword")
    )
    monkeypatch.setattr(limits, "SQUADS", 2)
    assert "which is the most" in ana.press("squad", club.pk, do="copy")


def test_a_model_with_no_cost_is_kept_from_phones(gm, flashpoint):
    secret, ana = make_character(flashpoint, "Hunter", "template"), Member(flashpoint, "Ana")
    assert "Hunter" not in ana.read("squad-add", ana.squad.pk).text
    assert "no longer on offer" in ana.press("squad-add", ana.squad.pk, do="add", model=secret.pk, loadout="")
    form = OpenForm.at(gm, reverse("costs", args=[flashpoint.pk]), having="opened")
    form.send(**{f"points_{CostsForm.key(secret.pk, '')}": "70"})
    assert ana.press("squad-add", ana.squad.pk, do="add", model=secret.pk, loadout="") == ""
    ana.squad.refresh_from_db()
    assert reckon(ana.squad, 200).size == 110


def test_a_renamed_weapon_stays_in_squads_and_an_archived_model_is_named(flashpoint):
    squad, needler = build(flashpoint, None, "Spartan Brawler", "Spartan JFO"), flashpoint.weapons.get(name="Needler")
    squads.set_loadout(squad, squad.read().members[0].id, "Needler")
    buy(squad, 1, "weapons", "Needler")
    stats = flashpoint.game.rules.weapon_format.load(needler.stats)
    roster.save_weapon(needler, name="Pink gun", profile="", stats=stats, notes="")
    squad.refresh_from_db()
    assert [each.gear[-1] for each in reckon(squad).members] == ["Pink gun"] * 2
    roster.set_archived(flashpoint.characters.get(name="Spartan JFO"), archived=True)
    assert reckon(squad).broken == ("One of its models is no longer in the campaign, and is left out.",)


def test_an_older_campaign_takes_the_launch_costs_with_one_input(gm, flashpoint):
    def prices():
        flashpoint.refresh_from_db()
        stock, weapons = on_offer(flashpoint)
        models = [offer for model in stock.models.values() for offer in flashpoint.game.squads.loadouts(model)]
        return {(each.name, each.title): each.points for each in (*models, *weapons)}, flashpoint.read_extras()

    new, extras = prices()
    for records, document in ((flashpoint.characters, "sheet"), (flashpoint.weapons, "stats")):
        for record in records.all():
            for field in flashpoint.game.squads.cost_fields:
                getattr(record, document)["data"].pop(field, None)
            record.save()
    flashpoint.extras = None
    flashpoint.save()
    costs.set_weapon(flashpoint, "Needler", 9, 1)
    OpenForm.at(gm, reverse("costs", args=[flashpoint.pk]), reverse("squads", args=[flashpoint.pk])).send(do="launch")
    assert prices() == (new | {("Needler", ""): 9, ("Energy Dagger", ""): 2}, extras)


def test_the_odds_lab_compares_two_squads_and_the_forecast_gets_both(flashpoint, monkeypatch):
    ana, launched = Member(flashpoint, "Ana", "Master Chief"), []
    club = build(flashpoint, None, "Spartan HAZOP", name="Loan")
    url = f"{ana.address('squad-odds')}?a={ana.squad.pk}&b={club.pk}&how=close"
    analyst, sheets = flashpoint.game.analyst, {each.name: each.sheet for each in flashpoint.game.library.characters}
    sword = flashpoint.game.library.weapons_named("Energy Sword")[0].stats
    alone = analyst.appraise(
        analyst.duel(flashpoint.read_settings(), sheets["Master Chief"], sword, sheets["Spartan HAZOP"], ())
    )
    assert f"Ana’s: {alone.mean:.2f} wounds a round" in Markup(ana.client.get(url).text).text
    monkeypatch.setattr(forecasts, "launch", lambda name, rules, fight, *more: launched.append(fight))
    ana.client.post(url)
    assert [(c.side, c.stem) for c in launched[0].combatants] == [("a", "Master Chief"), ("b", "Spartan HAZOP")]


@pytest.mark.parametrize("title", ["points", "Pts", "COST"])
def test_a_spreadsheet_gives_points(title):
    sheet = f"name,speed,ranged,fight,survive,armour,health,{title}\nKat,2-3,4,4,5,2,4,44 pts\nJun,2-3,4,4,5,2,4,"
    result = read(sheet)
    assert ([each.get("points", "none") for each in result["characters"]], result["warnings"]) == ([44, "none"], [])


@pytest.mark.parametrize("form", [as_xml, json.dumps])
def test_a_catalogue_gives_costs_limits_items_and_orders(flashpoint, form):
    result = read(form(PRICED_CATALOGUE))
    assert ([each["points"] for each in result["characters"]], result["warnings"]) == ([35], [])
    imports.apply([("file", as_xml(PRICED_CATALOGUE))], flashpoint)
    flashpoint.refresh_from_db()
    stock, weapons = on_offer(flashpoint)
    (trooper,) = flashpoint.game.squads.loadouts(next(m for m in stock.models.values() if m.name.startswith("Trooper")))
    club = next(each for each in weapons if each.name == "Club")
    assert (trooper.points, trooper.most, club.points, club.most) == (35, 2, 4, 1)
    extras = {each.name: (each.kind, each.points, each.most) for each in stock.extras}
    assert [extras[name] for name in ("Charm", "Snap Shot", "Dig In")] == [
        ("item", 2, 2),
        ("order", 3, 1),
        ("order", 1, 0),
    ]


def test_a_roster_becomes_the_clubs_squad_once(flashpoint):
    for _ in range(2):
        imports.apply([("file.ros", as_xml(PRICED_ROSTER))], flashpoint)
    assert as_text("Onyx", reckon(flashpoint.squads.get(name="Onyx", player=None))).splitlines()[:4] == [
        "Onyx: 105 of 150 points",
        "- Spartan MKVII (Pulse Carbine) (50): Pulse Carbine, Needler, Overshield",
        "- Trooper (53): Club",
        "Special Orders: Snap Shot (2)",
    ]
    assert {each.name: each.most for each in flashpoint.read_extras()}["Overshield"] == 2


def test_a_roster_from_a_phone_takes_the_clubs_models_and_changes_no_record(flashpoint):
    ana, before = Member(flashpoint, "Ana"), list(flashpoint.characters.values())

    def upload(content):
        fields = {"name": "Any", "limit": 200, "roster": SimpleUploadedFile("onyx.ros", content)}
        return ana.client.post(ana.address("squad-new"), fields)

    assert said(upload(as_xml(PRICED_ROSTER))) == (
        "The club has no cost for “Trooper”. That is left out. The roster says 105 points. At the club’s costs it is 52."
    )
    (member,) = reckon(ana.player.squads.get(name="Onyx")).members
    assert (member.model.name, member.gear) == ("Spartan MK VII", ("Pulse Carbine", "Needler", "Overshield"))
    assert "is not one roster" in upload(as_xml(PRICED_CATALOGUE)).text
    assert "is damaged" in upload(as_xml(PRICED_ROSTER)[:200]).text
    assert list(flashpoint.characters.values()) == before


def test_a_catalogues_units_take_the_place_of_the_librarys_model_and_share_its_limit(flashpoint):
    def units(*rows):
        lines = (f"Spartan MKVII ({weapon}),2-3,4,4,5,2,4,{weapon},{points},2" for weapon, points in rows)
        sheet = "\n".join(["name,speed,ranged,fight,survive,armour,health,weapons,points,most", *lines])
        imports.apply([("units.csv", sheet.encode())], flashpoint)
        return [model.name for model in on_offer(flashpoint)[0].models.values() if "VII" in model.name]

    assert len(units(("MA40 Assault Rifle", 50))) == 2
    squad = build(flashpoint, None, "Spartan MK VII", "Spartan MK VII", "Spartan MKVII (MA40 Assault Rifle)", **ORDER)
    assert reckon(squad).broken == ("At most 2 × Spartan MKVII (MA40 Assault Rifle), and it has 3.",)
    assert units(("Pulse Carbine", 41)) == ["Spartan MKVII (MA40 Assault Rifle)", "Spartan MKVII (Pulse Carbine)"]
    assert [each.points for each in reckon(squad).members] == [50] * 3


def test_a_roster_without_costs_does_not_show_its_models_to_phones(flashpoint):
    plan = imports.apply([("foes.json", ROSTER_JSON.encode())], flashpoint)
    assert ("has no cost" in plan.roster.notes[-1], flashpoint.squads.exists()) == (True, False)


def test_what_a_roster_buys_without_a_profile_is_found_by_its_name_or_named(flashpoint):
    bought = [priced("M11 Combat Knife", 4), priced("Warthog", 9)]
    model = trooper(CLUB, name="Spartan JFO")
    model["selections"] = [*model.get("selections", ()), *bought]
    content = json.dumps({"roster": {"name": "Onyx", "forces": [{"selections": [model]}]}}).encode()
    squad, warnings = squad_imports.import_squad(flashpoint, None, ("onyx.json", content))
    assert (squad.read().members[0].weapons, "“Warthog”" in warnings[0]) == (("M11 Combat Knife",), True)
