"""How fights and records touch: copies, refreshes and what an ending leaves behind."""

from django.urls import reverse

from tests.screens import Phone, form_values, prepare
from tests.services.test_play import attack
from tracker.engine.commands.flow import Begin, End
from tracker.engine.commands.roster import Refresh, Remove
from tracker.rulesets.beyond.overrides import SetWound
from tracker.rulesets.beyond.sheets import CONDITION, Wound


def submit(client, route, *args, **changes):
    url = reverse(route, args=args)
    response = client.post(url, {**form_values(client.get(url)), **changes})
    assert response.status_code == 302, response.text


def recorded_wound(campaign, name="Vesna"):
    return CONDITION.load(campaign.characters.get(name=name).condition).wound


def end_wounded(screen):
    screen.do(SetWound(who=screen["Vesna"].id, wound=Wound.WOUNDED))
    screen.do(End())


def test_wounding_one_of_five_guards_changes_that_row_alone_on_every_screen(gm, beyond):
    screen, phone = prepare(gm, beyond, ("Guard", "b", 5)).start(), Phone(beyond)
    screen.do(SetWound(who=screen["Guard 3"].id, wound=Wound.WOUNDED))
    for markup in (screen.board, phone.page):
        tracks = [e["aria-label"] for e in markup.elements if "track" in e.get("class", "")]
        assert [track.removeprefix("Wound Track: ") for track in tracks] == ["Healthy"] * 2 + ["Wounded"] + [
            "Healthy"
        ] * 2


def test_disarming_and_editing_one_raider_leaves_the_others_whole_and_can_be_undone(gm, beyond, skirmish):
    before = skirmish.fight
    submit(gm, "combatant-edit", skirmish.pk, skirmish["Raider 1"].id, keep=[], defense=5)
    assert (skirmish["Raider 1"].weapons, skirmish["Raider 1"].sheet.defense) == ((), 5)
    assert (len(skirmish["Raider 2"].weapons), skirmish["Raider 2"].sheet.defense) == (2, 1)
    assert beyond.characters.get(name="Raider").weapons.count() == 2
    skirmish.exchange()
    skirmish.press("undo")
    assert skirmish.fight == before


def test_editing_a_weapon_offers_an_undoable_refresh_and_leaves_the_log_alone(gm, beyond, skirmish):
    skirmish.do(attack(skirmish), typed="33")
    assert "Refresh the fight" not in skirmish.board.text
    submit(gm, "weapon-edit", beyond.weapons.get(name="Gauss carbine").pk, name="Rail carbine")
    skirmish.exchange()
    assert "Refresh the fight" in skirmish.board.text
    skirmish.do(Refresh())
    assert "Rail carbine" in [weapon.name for weapon in skirmish["Vesna"].weapons]
    assert "Gauss carbine" in skirmish.board.text
    assert "Refresh the fight" not in skirmish.board.text
    skirmish.press("undo")
    assert "Gauss carbine" in [weapon.name for weapon in skirmish["Vesna"].weapons]


def test_a_fight_keeps_its_own_settings_until_it_is_refreshed(gm, beyond, skirmish):
    submit(gm, "campaign-edit", beyond.pk, defense_base=0)
    assert skirmish.fight.settings.defense_base == 8
    skirmish.do(Refresh())
    assert skirmish.fight.settings.defense_base == 0


def test_a_wound_lasts_into_a_fight_that_was_prepared_earlier(gm, beyond, skirmish):
    later = prepare(gm, beyond, ("Vesna", "a"))
    end_wounded(skirmish)
    assert later.start()["Vesna"].wound == Wound.WOUNDED


def test_a_character_who_left_early_keeps_its_wound(beyond, skirmish):
    skirmish.do(SetWound(who=skirmish["Vesna"].id, wound=Wound.WOUNDED))
    skirmish.do(Remove(who=skirmish["Vesna"].id))
    skirmish.do(End())
    assert recorded_wound(beyond) == Wound.WOUNDED


def test_a_templates_copy_leaves_no_wound_on_the_template(beyond, skirmish):
    skirmish.do(SetWound(who=skirmish["Raider 1"].id, wound=Wound.WOUNDED))
    skirmish.do(End())
    assert recorded_wound(beyond, "Raider") == Wound.HEALTHY


def test_undoing_the_ending_restores_the_record_and_redo_writes_it_again(beyond, skirmish):
    end_wounded(skirmish)
    skirmish.press("undo")
    assert recorded_wound(beyond) == Wound.HEALTHY
    skirmish.press("redo")
    assert recorded_wound(beyond) == Wound.WOUNDED


def test_the_ending_cannot_be_undone_after_another_fight(gm, beyond, skirmish):
    end_wounded(skirmish)
    prepare(gm, beyond, ("Vesna", "a"), name="Rematch").start()
    assert skirmish.press("undo") == "The ending cannot be undone: Vesna has fought in “Rematch” since."


def test_the_ending_cannot_be_undone_after_a_recovery(gm, beyond, skirmish):
    end_wounded(skirmish)
    submit(gm, "character-edit", skirmish["Vesna"].record_id, wound="healthy")
    assert "Vesna has recovered" in skirmish.press("undo")


def test_a_form_opened_before_the_ending_does_not_heal_the_wound(gm, beyond, skirmish):
    url = reverse("character-edit", args=[skirmish["Vesna"].record_id])
    stale = form_values(gm.get(url))
    end_wounded(skirmish)
    gm.post(url, {**stale, "melee": 3})
    assert recorded_wound(beyond) == Wound.WOUNDED


def test_a_named_character_is_in_one_running_fight_at_a_time(gm, beyond, skirmish):
    assert prepare(gm, beyond, ("Vesna", "a")).attempt(Begin()) == "Vesna is still in “Skirmish”. End that fight first."
