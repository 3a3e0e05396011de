import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.support.forms import OpenForm
from tests.support.markup import Markup, form_values
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.roster import Remove
from tracker.models import Campaign, Character, Encounter, WeaponProfile
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import SHEET


def post(client, route, *args, **changes):
    url = reverse(route, args=args)
    return client.post(url, {**form_values(client.get(url)), **changes})


def text_of(client, route, *args, **query):
    return Markup(client.get(reverse(route, args=args), query).text).text


@pytest.mark.parametrize(("key", "weapons", "templates"), [("beyond", 13, 6), ("flashpoint", 38, 10)])
def test_a_campaign_can_start_with_its_library_or_without(gm, key, weapons, templates):
    post(gm, "campaign-new", name="Stocked", game=key)
    post(gm, "campaign-new", name="Bare", game=key, library=[])
    counts = [(c.weapons.count(), c.characters.count()) for c in Campaign.objects.order_by("pk")]
    assert counts == [(weapons, templates), (0, 0)]


def test_flashpoints_library_says_to_check_the_cards(gm, flashpoint):
    assert "check against your cards" in text_of(gm, "templates", flashpoint.pk)


def test_saving_any_library_record_untouched_changes_nothing(gm, flashpoint):
    def numbers():
        characters = [(c.sheet, c.version, list(c.weapons.all())) for c in Character.objects.all()]
        return characters, list(flashpoint.weapons.values_list("stats"))

    before = numbers()
    for route, records in (("character-edit", flashpoint.characters), ("weapon-edit", flashpoint.weapons)):
        for record in records.all():
            assert post(gm, route, record.pk).status_code == 302
    assert numbers() == before


@pytest.mark.parametrize(
    ("campaign", "field", "bad", "message"),
    [
        ("beyond", "careers", "Marine", "needs a name and a rating"),
        ("beyond", "melee", "lots", "is not a whole number"),
        ("beyond", "notes", "x" * 20_001, "Notes hold 20,000 characters"),
        ("flashpoint", "ranged", "9+", "not a number to roll"),
        ("flashpoint", "keywords", "Energy Shield", "needs a number"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_value_gets_a_message_at_its_field_and_the_rest_is_kept(request, gm, campaign, field, bad, message):
    response = post(gm, "character-new", request.getfixturevalue(campaign).pk, name="Zoë", **{field: bad})
    page = Markup(response.text)
    assert message in page.text
    assert [element["name"] for element in page.having("aria-invalid")] == [field]
    assert form_values(response)["name"] == "Zoë"
    assert not Character.objects.filter(name="Zoë").exists()


def test_renaming_an_attribute_keeps_every_sheets_value(gm, beyond):
    vesna = make_character(beyond, "Vesna", attributes={"reflex": 3})
    post(gm, "campaign-edit", beyond.pk, attribute_reflex="Agility", new_attribute_0="Luck")
    response = gm.get(reverse("character-edit", args=[vesna.pk]))
    assert {"Agility", "Luck"} <= set(Markup(response.text).text.replace("*", " ").split())
    assert form_values(response)["attribute_reflex"] == "3"


def test_search_ignores_case_accents_and_the_kind_of_apostrophe(gm, beyond):
    for name in ("K’tar", "Zoë", "李"):
        make_character(beyond, name)
    for search, found in (("k'TAR", "K’tar"), ("zoe", "Zoë"), ("李", "李")):
        text = text_of(gm, "characters", beyond.pk, q=search)
        assert [name for name in ("K’tar", "Zoë", "李") if name in text] == [found]


def test_a_name_is_shown_as_the_text_it_is(gm, beyond):
    make_character(beyond, "<b>Bo</b>")
    assert "<b>Bo</b>" in text_of(gm, "campaign", beyond.pk)


def test_a_duplicate_is_independent_and_clearly_named(gm, beyond):
    raider = beyond.characters.get(name="Raider")
    for _ in range(2):
        gm.post(reverse("character-duplicate", args=[raider.pk]))
    copy = beyond.characters.get(name="Raider (copy 2)")
    assert list(copy.weapons.all()) == list(raider.weapons.all())
    post(gm, "character-edit", copy.pk, melee=9)
    assert SHEET.load(beyond.characters.get(name="Raider").sheet).melee == 1


def test_a_duplicated_campaign_has_its_own_weapons_and_links(gm, beyond):
    gm.post(reverse("campaign-duplicate", args=[beyond.pk]))
    copy = Campaign.objects.get(name="Drift (copy)")
    assert {weapon.campaign for weapon in copy.characters.get(name="Raider").weapons.all()} == {copy}
    assert (beyond.weapons.count(), copy.weapons.count()) == (13, 13)
    assert copy.player_token != beyond.player_token


def test_an_archived_record_leaves_the_list_and_can_come_back(gm, beyond):
    url = reverse("weapon-archive", args=[beyond.weapons.get(name="Scattergun").pk])
    gm.post(url, follow=True)
    assert "Scattergun" not in text_of(gm, "weapons", beyond.pk)
    assert "Scattergun" in text_of(gm, "weapons", beyond.pk, archived=1)
    gm.post(url, {"restore": 1}, follow=True)
    assert "Scattergun" in text_of(gm, "weapons", beyond.pk)


def test_two_weapons_cannot_share_a_name_and_a_profile(gm, beyond):
    assert "already a weapon called Scattergun" in post(gm, "weapon-new", beyond.pk, name="Scattergun").text


def test_one_unreadable_record_does_not_break_its_list(gm, beyond):
    beyond.characters.filter(name="Guard").update(sheet={"schema": 99, "data": {}})
    text = text_of(gm, "templates", beyond.pk)
    assert "saved by a newer Roundkeeper" in text
    assert "Raider captain" in text
    assert gm.get(reverse("character-edit", args=[beyond.characters.get(name="Guard").pk])).status_code == 409


def test_a_longer_list_takes_no_more_queries(gm, beyond):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for route in ("campaign", "characters", "encounter-new"):
                gm.get(reverse(route, args=[beyond.pk]))
        return len(captured)

    make_character(beyond, "First", weapons=["Scattergun"])
    few = queries()
    for number in range(20):
        make_character(beyond, f"Extra {number}", weapons=["Scattergun"])
    assert queries() == few


def test_the_encounter_form_brings_the_party_and_numbered_copies(gm, beyond):
    make_character(beyond, "Vesna")
    raider, sniper = (beyond.characters.get(name=name).pk for name in ("Raider", "Sniper"))
    post(gm, "encounter-new", beyond.pk, **{f"count_{raider}_b": 6, f"count_{sniper}_b": 1, f"hidden_{sniper}": "on"})
    combatants = Encounter.objects.get().read_fight().combatants
    assert [(c.name, c.side, c.hidden) for c in combatants] == [
        ("Vesna", "a", False),
        *((f"Raider {n}", "b", False) for n in range(1, 7)),
        ("Sniper", "b", True),
    ]


def test_too_many_combatants_makes_no_encounter_and_keeps_the_form(gm, beyond):
    raider = beyond.characters.get(name="Raider").pk
    response = post(gm, "encounter-new", beyond.pk, **{f"count_{raider}_a": 150, f"count_{raider}_b": 150})
    assert "at most 200 combatants" in response.text
    assert form_values(response)[f"count_{raider}_a"] == "150"
    assert not Encounter.objects.exists()


def test_the_rules_page_follows_the_settings_and_labels_our_rulings(gm, beyond):
    post(gm, "campaign-edit", beyond.pk, strong_margin=6)
    assert "Our ruling ⚙Beating Defense by 6 or more" in text_of(gm, "rules", beyond.pk)


def pistol(gm, campaign, **stats):
    assert post(gm, "weapon-new", campaign.pk, name="Pistol", **stats).status_code == 302
    return campaign.weapons.latest("pk")


def test_an_archived_weapon_is_no_part_of_a_new_one_of_its_name(gm, beyond):
    heavy = pistol(gm, beyond, heavy="on")
    veteran = make_character(beyond, "Veteran", weapons=["Pistol"])
    gm.post(reverse("weapon-archive", args=[heavy.pk]))
    plain = pistol(gm, beyond)
    post(gm, "character-new", beyond.pk, name="Recruit", weapons=["Pistol"])
    post(gm, "character-edit", veteran.pk, melee=2)
    assert post(gm, "weapon-edit", heavy.pk, notes="Retired").status_code == 302
    assert [[c.name for c in weapon.carriers.all()] for weapon in (heavy, plain)] == [["Veteran"], ["Recruit"]]
    for name, is_heavy in (("Recruit", False), ("Veteran", True)):
        assert ("24 · heavy" in text_of(gm, "odds", beyond.pk, attacker=name)) == is_heavy
    assert "Pistol (archived)" in text_of(gm, "character-edit", veteran.pk)
    post(gm, "character-edit", veteran.pk, renew="on")
    assert list(veteran.weapons.all()) == [plain]
    restoring = gm.post(reverse("weapon-archive", args=[heavy.pk]), {"restore": 1}, follow=True)
    assert "another weapon called Pistol" in restoring.text


def test_dropping_an_attribute_asks_what_its_weapons_are_to_use(gm, beyond):
    settings, gun = (
        OpenForm.at(gm, reverse("campaign-edit", args=[beyond.pk])),
        beyond.weapons.get(name="Gauss carbine"),
    )
    vesna = make_character(beyond, "Vesna", weapons=["Gauss carbine"])
    asked = settings.refused(attribute_reflex="", new_attribute_0="Aim")
    assert "Reflex is still in use" in asked.words
    assert "Gauss carbine" in asked.words
    asked.send(in_place_of_reflex="new_attribute_0")
    assert "Gauss carbine Aim ·" in text_of(gm, "weapons", beyond.pk, q=gun.name)
    assert Character.objects.get(pk=vesna.pk).version > vesna.version


def test_a_long_armoury_is_searched_and_not_listed(gm, beyond):
    stats = beyond.weapons.first().stats
    beyond.weapons.bulk_create(
        WeaponProfile(campaign=beyond, name=f"Gun {n:03}", search_name=f"gun {n:03}", stats=stats) for n in range(300)
    )
    vesna = make_character(beyond, "Vesna", weapons=["Gun 299"])
    screen = prepare(gm, beyond, ("Vesna", "a"))
    dialogs = [(route, screen.pk, screen["Vesna"].id) for route in ("combatant-edit", "pick-up")]
    for route in (("character-edit", vesna.pk), *dialogs):
        assert text_of(gm, *route).count("Gun ") <= 101
        assert "Gun 250" in text_of(gm, *route, find="gun 25")
    found = gm.get(reverse("character-edit", args=[vesna.pk]), {"find": "scatter", "weapons": ["Gun 299", "Gun 200"]})
    assert form_values(found)["weapons"] == ["Gun 200", "Gun 299"]
    post(gm, "character-edit", vesna.pk, weapons=["Gun 299", "Gun 200"])
    post(gm, *dialogs[1], weapon="Gun 250")
    assert (vesna.weapons.count(), len(screen["Vesna"].weapons)) == (2, 2)


def test_the_record_shows_a_character_as_the_running_fight_has_them(gm, beyond):
    vesna, spy = make_character(beyond, "Vesna"), make_character(beyond, "Spy", "named")
    Campaign.objects.update(foes_hide_health=True)
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Spy", "b"), ("Raider", "b")).start()
    phone = Phone(beyond, character=vesna.pk)
    screen.do(SetWound(who=screen["Vesna"].id, wound=3))
    screen.do(SetWound(who=screen["Spy"].id, wound=2))
    for text in (text_of(phone.client, "seat-record", beyond.pk), text_of(gm, "character", vesna.pk)):
        assert "Vesna Down" in text
        assert "Dying · 3 rounds" in text
    assert "Vesna Down" in text_of(gm, "campaign", beyond.pk)
    # Out of the fight, it is nobody's to play, and its health is a secret again.
    phone.seat.characters.add(spy)
    screen.do(Remove(who=screen["Spy"].id))
    assert "Spy Initiative" in text_of(phone.client, "seat-record", beyond.pk)
    assert "Spy Wounded" in text_of(gm, "characters", beyond.pk)


def test_the_dead_are_offered_no_rest_or_treatment(gm, beyond):
    vesna = make_character(beyond, "Vesna")
    post(gm, "character-edit", vesna.pk, wound="dead")
    assert "Rest or treatment" not in text_of(gm, "character", vesna.pk)
    assert (
        "past rest or treatment"
        in post(gm, "character", vesna.pk, wound="healthy", kind="rest", date="2020-02-02").text
    )
