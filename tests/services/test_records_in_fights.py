"""How fights and records touch: copies, refreshes and what an ending leaves behind."""

import re

import pytest
from django.urls import reverse

from tests.support.markup import form_values
from tests.support.playing import attack
from tests.support.posting import request_of
from tests.support.records import recorded_wound, submit
from tests.support.screens import Phone, prepare
from tracker.engine.commands.flow import Begin, End, Reset
from tracker.engine.commands.roster import Refresh, Remove
from tracker.engine.commands.secrets import Unmask
from tracker.models import Appearance
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.rules.turns import Aim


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


def test_a_refresh_keeps_what_was_edited_for_this_fight(gm, beyond, skirmish):
    submit(gm, "combatant-edit", skirmish.pk, skirmish["Raider 1"].id, keep=[], defense=5)
    submit(gm, "character-edit", skirmish["Raider 1"].record_id, melee=4, defense=2)
    skirmish.do(Refresh())
    raiders = [skirmish["Raider 1"], skirmish["Raider 2"]]
    assert [(c.sheet.melee, c.sheet.defense, len(c.weapons)) for c in raiders] == [(4, 5, 0), (4, 2, 2)]


@pytest.mark.parametrize("ended", [False, True])
def test_a_reset_rehearsal_leaves_the_party_and_the_record_as_they_were(gm, beyond, skirmish, ended):
    skirmish.do(attack(skirmish), typed="66")
    skirmish.do(SetWound(who=skirmish["Vesna"].id, wound=Wound.WOUNDED))
    if ended:
        skirmish.do(End())
    skirmish.do(Reset())
    assert (skirmish.fight.phase, {c.wound for c in skirmish.fight.combatants}) == ("preparing", {Wound.HEALTHY})
    assert recorded_wound(beyond) == Wound.HEALTHY
    assert not Appearance.objects.exists()
    skirmish.start()
    assert "shoots" not in skirmish.board.text + Phone(beyond).page.text


def test_a_reset_can_be_undone_with_its_log(skirmish):
    skirmish.do(attack(skirmish), typed="66")
    before = skirmish.fight
    skirmish.do(Reset())
    skirmish.press("undo")
    assert skirmish.fight == before
    assert "Vesna shoots" in skirmish.board.text


def test_a_clone_is_the_encounter_as_it_was_prepared(gm, beyond, skirmish):
    skirmish.do(attack(skirmish), typed="66")
    gm.post(reverse("encounter-duplicate", args=[skirmish.pk]))
    clone = beyond.encounters.get(name="Skirmish (copy)").read_fight()
    assert (clone.phase, [(c.name, c.wound, c.initiative) for c in clone.combatants]) == (
        "preparing",
        [(name, Wound.HEALTHY, None) for name in ("Vesna", "Raider 1", "Raider 2")],
    )
    assert skirmish.fight.phase == "running"


def test_players_get_the_alias_and_never_the_name_or_the_notes(gm, beyond):
    screen, phone = prepare(gm, beyond, ("Raider captain", "b"), ("Guard", "a")), Phone(beyond)
    captain = screen["Raider captain"].id
    submit(gm, "combatant-edit", screen.pk, captain, alias="Masked figure", note="Flees at once")
    submit(gm, "encounter-edit", screen.pk, notes="The hold is rigged")
    screen.start(**{"Raider captain": "66"}).do(Aim(actor=captain))
    screen.pick(target=captain)
    assert "Flees at once" in screen.panel.text
    assert "The hold is rigged" in screen.board.text
    assert "Masked figure aims." in phone.page.text
    assert not re.search(r"captain|>Ra<|Flees|rigged", phone.page.html + phone.pushed)
    screen.do(Unmask(who=captain))
    assert "Masked figure turns out to be Raider captain." in phone.page.text


def test_undoing_a_mistyped_roll_keeps_its_chips(skirmish):
    skirmish.pick(band="3")
    order = request_of(skirmish.panel.by_id("roll"))
    skirmish.exchange({**order, "turn": skirmish.fight.turn, "reply": {"typed": "1111"}})
    skirmish.press("undo")
    assert "4d6, keep worst two" in skirmish.panel.text
