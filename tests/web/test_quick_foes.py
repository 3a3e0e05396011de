import json
from functools import partial
from io import BytesIO
from itertools import pairwise
from random import Random

import pytest
from django.urls import reverse

from tests.support.amending import amend, shoot
from tests.support.forms import OpenForm
from tests.support.posting import request_of
from tests.support.records import page_text, submit
from tests.support.screens import GmScreen, Phone, make_character, prepare
from tracker.analysis.forecast import Simulation
from tracker.engine.commands.flow import Reset
from tracker.engine.commands.roster import Refresh, SetSides
from tracker.engine.visibility import UNKNOWN
from tracker.models import Campaign, Character, Encounter
from tracker.rulesets import GAMES
from tracker.services import archives, campaigns, encounters, foes


@pytest.fixture(params=[key for key, game in GAMES.items() if game.grades])
def game(request):
    return GAMES[request.param]


@pytest.fixture
def skirmish(gm, beyond):
    make_character(beyond, "Vesna", weapons=["Gauss carbine"], ranged=4)
    return prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b")).start(Vesna="66")


def form_of(screen):
    return OpenForm.at(screen.client, reverse("quick-foe", args=[screen.pk]), reverse("fight-add", args=[screen.pk]))


def add(screen, **fields):
    assert form_of(screen).send(**fields).status_code == 302
    return max(screen.fight.combatants, key=lambda c: c.joined)


def test_each_grade_hits_harder_and_lasts_longer_than_the_last(game):
    analyst, settings = game.analyst, game.rules.settings_format.shape()
    usual = game.library.characters[0]
    rifle = game.library.weapons_named(usual.weapons[0])[0].stats

    def attacks_needed(attacker, weapon, target):
        return analyst.attacks_to_drop(analyst.duel(settings, attacker, weapon, target, ()))

    def quickest(grade, *, ranged):
        weapons = [w.stats for w in grade.weapons if analyst.is_ranged(w.stats) == ranged]
        return min(attacks_needed(grade.sheet, weapon, usual.sheet) for weapon in weapons)

    assert len(game.grades) == 3
    for weaker, stronger in pairwise(game.grades):
        assert quickest(stronger, ranged=True) < quickest(weaker, ranged=True)
        assert quickest(stronger, ranged=False) < quickest(weaker, ranged=False)
        assert attacks_needed(usual.sheet, rifle, stronger.sheet) > attacks_needed(usual.sheet, rifle, weaker.sheet)


def test_the_rules_page_gives_each_grade_as_our_ruling(gm, user, game):
    text = page_text(gm, "rules", campaigns.create_campaign(user, "Any", game, with_library=False).pk)
    assert [grade.name for grade in game.grades if f"Our ruling{grade.name}: " not in text] == []


def test_a_foe_joins_with_its_initiative_and_no_record_and_one_undo_takes_it_back(skirmish, app_dice):
    app_dice += [3, 4]
    records = Character.objects.count()
    foe = add(skirmish, name="Dock boss", grade="Boss")
    assert (foe.name, foe.side, foe.initiative, foe.sheet.ranged, foe.record_id) == ("Dock boss", "b", 9, 5, None)
    assert [weapon.name for weapon in foe.weapons] == ["Gauss carbine", "Boarding axe"]
    assert Character.objects.count() == records
    skirmish.exchange()
    skirmish.press("undo")
    assert [c.name for c in skirmish.fight.combatants] == ["Vesna", "Raider"]


def test_foes_with_no_name_take_the_grades_and_share_a_face_that_others_do_not(skirmish):
    first, second = (add(skirmish, name=" ", grade="Mook") for _ in range(2))
    assert (second.name, second.face) == ("Mook 2", first.face)
    for number in range(6):
        add(skirmish, name=f"Thug {number}", grade="Mook")
    game = skirmish.encounter.campaign.game
    others = [game.face_for(c.stem, c.face) for c in skirmish.fight.combatants if c.id != second.id]
    mine = [c.face for c in skirmish.fight.combatants if c.record_id is None and c.id != second.id]
    assert [sum(face.icon == o.icon or face.colour == o.colour for o in others) for face in mine] == [1] * 7


def test_the_campaigns_secrets_apply(skirmish, beyond):
    Campaign.objects.update(foes_hidden=True, foes_nameless=True, foes_hide_health=True)
    foe = add(skirmish, name="Lurker", grade="Tough")
    assert (foe.hidden, foe.alias, foe.secret_numbers, foe.secret_health) == (True, UNKNOWN, True, True)
    assert "Lurker" not in Phone(beyond).page.html


def test_a_side_is_asked_for_only_when_there_are_more_than_two(skirmish):
    assert "side" not in form_of(skirmish).values
    skirmish.do(SetSides(names=("Party", "Foes", "Police")))
    assert form_of(skirmish).values["side"] == "b"
    assert add(skirmish, grade="Mook", side="c").side == "c"


def test_a_kept_foe_is_a_template_with_its_face_and_brings_the_weapons_that_are_missing(gm, user, game):
    campaign, grade = campaigns.create_campaign(user, "Bare", game, with_library=False), game.grades[-1]
    screen = prepare(gm, campaign)
    passing = add(screen, grade=grade.name)
    assert (campaign.weapons.count(), len(passing.weapons)) == (0, len(grade.weapons))
    foe = add(screen, name="Warden", grade=grade.name, keep="on")
    add(screen, name="Jailer", grade=grade.name, keep="on")
    record = campaign.characters.get(name="Warden")
    assert (record.pk, record.kind, record.face) == (foe.record_id, "template", foe.face)
    assert record.weapons.count() == campaign.weapons.count() == len(grade.weapons)


def test_the_campaigns_own_weapon_stands_in_for_the_librarys(gm, skirmish, beyond):
    submit(gm, "weapon-edit", beyond.weapons.get(name="Snub pistol").pk, heavy="on")
    assert add(skirmish, grade="Mook").weapons[0].stats.heavy


def test_a_request_that_comes_again_adds_and_keeps_nothing_more(skirmish, beyond):
    grade = beyond.game.grades[0]
    ids = {foes.add_quick_foe(skirmish.encounter, grade, "again", name="Rat", side="b", keep=True) for _ in range(2)}
    assert ids == {skirmish["Rat"].id}
    assert (len(skirmish.fight.combatants), beyond.characters.filter(name="Rat").count()) == (3, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "raider"}, "already has “Raider”"),
        ({"name": "x" * 81}, "at most 80 characters"),
        ({"name": "\u200b"}, "cannot be seen"),
        ({"grade": "Dragon"}, "Press one of the grades"),
        ({"side": "d"}, "That side has been removed"),
    ],
)
def test_a_refusal_says_why_and_keeps_what_was_typed(skirmish, fields, message):
    fields, records = {"name": "Rat", "grade": "Mook", "keep": "on", **fields}, Character.objects.count()
    again = form_of(skirmish).refused(**fields)
    assert message in again.words
    assert (again.values["name"], again.values["keep"]) == (fields["name"], ["on"])
    assert (len(skirmish.fight.combatants), Character.objects.count()) == (2, records)


def test_a_full_fight_keeps_no_template(gm, beyond):
    again = form_of(prepare(gm, beyond, ("Raider", "b", 200))).refused(name="Rat", grade="Mook", keep="on")
    assert "at most 200" in again.words
    assert not beyond.characters.filter(name="Rat").exists()


def test_the_reply_names_the_foe_to_place_only_if_there_is_a_map(gm, skirmish):
    def event():
        form = form_of(skirmish)
        response = gm.post(form.url, form.values | {"grade": "Mook"}, headers={"HX-Request": "true"})
        return json.loads(response["HX-Trigger"])["dialog-done"]

    assert event() == {}
    submit(gm, "fight-map", skirmish.pk)
    assert event() == {"place": skirmish["Mook 2"].id}


def test_an_amendment_plays_a_foes_arrival_again(skirmish):
    shoot(skirmish, "Vesna", "Raider", "33")
    foe = add(skirmish, name="Rat", grade="Mook")
    amend(skirmish, **{"chip:cover": "on"})
    skirmish.use(skirmish.panel.entries[0], typed="1")
    assert skirmish.exchange(request_of(skirmish.panel.by_id("accept"))) is None
    assert (skirmish["Raider"].wound, skirmish["Rat"]) == (0, foe)


def test_a_game_with_no_grades_has_no_quick_foes(gm, user, brawl):
    screen = prepare(gm, campaigns.create_campaign(user, "Pub", brawl, with_library=True))
    assert "Quick foe" not in page_text(gm, "fight-add", screen.pk)
    assert gm.post(reverse("quick-foe", args=[screen.pk]), {"grade": "Mook"}).status_code == 404


def test_a_foe_with_no_record_lasts_through_all_that_is_done_with_a_fight(gm, user, game):
    campaign = campaigns.create_campaign(user, "Any", game, with_library=True)
    screen = prepare(gm, campaign, (game.library.characters[0].name, "a"))
    foe = add(screen, name="Stray", grade=game.grades[1].name)
    submit(gm, "combatant-edit", screen.pk, foe.id, name="Straggler")
    screen.do(Refresh())
    screen.start()
    screen.do(Reset())
    assert (screen["Straggler"].sheet.ranged, screen["Straggler"].face) == (foe.sheet.ranged, foe.face)
    assert GmScreen(gm, encounters.clone_encounter(screen.encounter))["Straggler"].weapons == foe.weapons
    screen.start()
    screen.pick(selected=foe.id)
    assert foe.weapons[0].name in screen.panel.text
    screen.pick(target=foe.id)
    assert screen.roll_it_all() is None
    usual = frozenset(choice.options[0].key for choice in game.analyst.choices)
    simulation = Simulation(game.analyst, screen.fight, usual, partial(Random(1).randint, 1), reserves=False)
    for _ in range(30):
        simulation.run()
    assert simulation.counts.wins["b"]
    submit(gm, "fight-end", screen.pk)
    assert "Straggler" in page_text(gm, "report", screen.pk)
    archives.export_campaign(campaign, archive := BytesIO())
    submit(gm, "campaign-import", archive=BytesIO(archive.getvalue()))
    copy = Encounter.objects.exclude(campaign=campaign).get(phase="ended")
    assert "Straggler" in page_text(gm, "report", copy.pk)
