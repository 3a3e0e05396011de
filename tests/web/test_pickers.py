from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.support.forms import OpenForm
from tests.support.markup import Markup, form_values
from tests.support.records import page_text, submit
from tests.support.screens import prepare
from tracker.models import Character, Encounter, WeaponProfile
from tracker.web.forms.fights import MOST_LISTED


def test_a_row_of_the_lineup_has_its_face_numbers_and_weapons(gm, beyond):
    beyond.characters.filter(name="Guard").update(portrait="abc")
    page = Markup(gm.get(reverse("encounter-new", args=[beyond.pk])).text)
    assert "Raider Initiative 0 · Melee 1 · Ranged 1 · Defense 9 Combat knife, Snub pistol" in page.text
    assert "#skull" in page.html
    assert reverse("campaign-face", args=[beyond.pk, "abc"]) in [each["src"] for each in page.having("src")]


def test_picks_from_beyond_the_end_of_a_long_list_are_added_and_survive_a_refusal(gm, beyond):
    raider = beyond.characters.get(name="Raider")
    numbers = {"campaign": beyond, "kind": "template", "sheet": raider.sheet, "condition": raider.condition}
    Character.objects.bulk_create(Character(name=f"A{n}", search_name=f"a{n}", **numbers) for n in range(MOST_LISTED))
    url, count = reverse("encounter-new", args=[beyond.pk]), f"count_{raider.pk}_b"
    form = OpenForm.at(gm, url)
    assert count not in form.values
    assert count in form_values(gm.get(url, {"q": "raid"}))
    form.refused(name="", **{count: "2"}).send(name="Ambush")
    assert [c.name for c in Encounter.objects.get().read_fight().combatants] == ["Raider 1", "Raider 2"]


def test_flashpoint_prepares_and_ends_a_match(gm, flashpoint):
    response = gm.get(reverse("encounter-new", args=[flashpoint.pk]))
    assert ("<h1>New match</h1>" in response.text, form_values(response)["name"]) == (True, "Match 1")
    assert "End the match?" in page_text(gm, "fight-end", prepare(gm, flashpoint, ("Spartan CQB", "a")).start().pk)


def test_a_weapon_is_offered_once_with_the_numbers_of_each_profile(gm, flashpoint):
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"))
    for route in ("pick-up", "combatant-edit"):
        text = page_text(gm, route, match.pk, match["B1"].id)
        assert "Spike Rifle close combat: Close combat · AP 1 · Lethal (1) ranged: Range 3 · AP 0" in text
        assert text.count("Spike Rifle") == 1


def test_a_search_keeps_the_weapon_that_was_to_be_given_and_says_when_nothing_matches(gm, beyond):
    screen = prepare(gm, beyond, ("Raider", "b"))
    url = reverse("combatant-edit", args=[screen.pk, screen["Raider"].id])
    response = gm.get(url, {"find": "zzz", "give": "Scattergun"})
    assert form_values(response)["give"] == ["Scattergun"]
    assert "No weapon has that in its name" in response.text


def test_a_weapons_name_is_shown_as_text_and_one_that_has_gone_is_refused(gm, beyond):
    submit(gm, "weapon-new", beyond.pk, name="<b>Gun</b>", profile="<i>")
    screen = prepare(gm, beyond, ("Raider", "b"))
    form = OpenForm.at(gm, reverse("pick-up", args=[screen.pk, screen["Raider"].id]))
    assert "<b>Gun</b> <i>: Reflex" in Markup(form.text).text
    beyond.weapons.filter(name="Scattergun").update(archived=True)
    assert "Scattergun is no longer on offer" in form.refused(weapon="Scattergun").words


def test_five_thousand_weapons_take_no_more_queries_and_a_small_page(gm, beyond):
    screen = prepare(gm, beyond, ("Raider", "b"))
    url = reverse("pick-up", args=[screen.pk, screen["Raider"].id])

    def opened():
        with CaptureQueriesContext(connection) as queries:
            size = len(gm.get(url, headers={"HX-Request": "true"}).content)
        return len(queries), size

    few, stats = opened()[0], beyond.weapons.first().stats
    beyond.weapons.bulk_create(
        WeaponProfile(campaign=beyond, name=f"Gun {n}", search_name=f"gun {n}", stats=stats) for n in range(5000)
    )
    queries, size = opened()
    assert queries <= few + 1
    assert size < 15_000
