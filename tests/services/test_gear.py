import pytest
from django.urls import reverse

from tests.support.evening import carried_by, gear_of, read, seated
from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.records import submit
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import End
from tracker.models import Campaign
from tracker.rulesets.beyond.rules.blast import Blast
from tracker.rulesets.beyond.rules.overrides import SetWound


@pytest.fixture
def press(gm, beyond):
    submit(gm, "campaign-edit", beyond.pk, new_counter_0="Credits")
    beyond.refresh_from_db()

    def pressed(phone, holder, **fields):
        """The reason for a refusal, or None."""
        client, url = phone.client if phone else gm, reverse("seat-gear" if phone else "gear", args=[beyond.pk])
        ids = {
            name: "party" if each is beyond else getattr(each, "pk", each)
            for name, each in {"holder": holder, **fields}.items()
        }
        response = client.post(url, ids)
        return None if response.status_code == 302 else Markup(response.text).text

    return pressed


def credits(campaign):
    return f"counter:{campaign.read_counters()[0].key}"


def test_players_hand_things_and_counters_to_each_other(beyond, juno, kade, press):
    hers, his = seated(juno), seated(kade)
    press(None, beyond, do="add", name="Medkit", count=2)
    press(hers, juno, do="add", name="credits", count="1,200")
    press(hers, beyond, item="thing:medkit", to=juno)
    press(hers, juno, item=credits(beyond), count=200, to=kade)
    press(his, kade, item=credits(beyond), count=50, do="part")
    assert [gear_of(each) for each in (beyond, juno, kade)] == ["Medkit", "Medkit · 1,000 Credits", "150 Credits"]
    assert "Juno hands 200 Credits to Kade." in his.page.text
    assert "Kade spends" not in hers.page.text


def test_nothing_is_taken_that_is_not_there_or_not_theirs(gm, beyond, juno, kade, press):
    hers, his = seated(juno), seated(kade)
    press(None, beyond, do="add", name="Keycard")
    assert press(hers, beyond, item="thing:keycard", to=juno) is None
    assert "The party no longer has that" in press(his, beyond, item="thing:keycard", to=kade)
    assert "not yours" in press(his, juno, item="thing:keycard", to=kade)
    assert "Keycard: only 1" in press(hers, juno, item="thing:keycard", count=2, to=kade)
    assert "only watches" in press(Phone(beyond), beyond, do="add", name="Gold")
    assert "Only the GM refills" in press(hers, juno, do="refill", item="carried:Stun grenade")
    Campaign.objects.update(sheet_changes="approve")
    assert "the GM adds" in press(hers, juno, do="add", name="Credits", count=99)
    assert [gear_of(each) for each in (beyond, juno, kade)] == ["", "Keycard", ""]


def test_renaming_a_counter_keeps_its_amounts(gm, beyond, juno, press):
    press(None, juno, do="add", name="Credits", count=5)
    submit(gm, "campaign-edit", beyond.pk, **{credits(beyond).replace(":", "_"): "Scrip"})
    assert gear_of(juno) == "5 Scrip"


def test_uses_last_between_fights_go_with_the_weapon_and_come_back_with_undo(gm, beyond, juno, kade, press):
    later = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b"))
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start(Juno="66")
    fight.do(Blast(actor=fight["Juno"].id, weapon=fight["Juno"].weapons[0].id), typed="11")
    for step in (lambda: fight.do(End()), lambda: fight.press("undo"), lambda: fight.press("redo")):
        step()
        assert "Carried · 1 of 2 left" in read(gm, "gear", beyond.pk)
    assert later.start()["Juno"].uses_gone == {"Stun grenade": 1}
    later.do(End())
    press(seated(juno), juno, item="carried:Stun grenade", to=kade)
    assert (carried_by(juno), carried_by(kade)) == ([], ["Stun grenade"])
    assert "Carried · 1 of 2 left" in read(gm, "gear", beyond.pk)
    press(None, kade, item="carried:Stun grenade", do="refill")
    assert "Carried · 2 of 2 left" in read(gm, "gear", beyond.pk)


@pytest.fixture
def looted(gm, beyond, juno, kade):
    fight = prepare(gm, beyond, ("Juno", "a"), ("Kade", "a"), ("Raider", "b", 3)).start()
    for name in ("Raider 1", "Raider 2"):
        fight.do(SetWound(who=fight[name].id, wound=3))
    form = OpenForm.at(gm, reverse("fight-end", args=[fight.pk]))
    knives, pistols = (name for name in form.values if name.startswith("spoil_"))
    spoils = {knives: "party", pistols: fight["Kade"].id, "award": 101, "counter": "XP", "award_to": "shared"}
    assert form.send(outcome="The hold is ours.", **spoils).status_code == 302
    return fight


def test_the_ending_hands_out_the_spoils_and_undo_takes_them_back(beyond, juno, kade, looted):
    def held():
        return [*map(gear_of, (beyond, juno, kade)), carried_by(kade)]

    handed_out = ["Combat knife × 2 · 1 XP", "50 XP", "Snub pistol · 50 XP", ["Snub pistol"]]
    assert held() == handed_out
    assert looted.exchange() is None
    assert looted.press("undo") is None
    assert held() == ["", "", "", []]
    assert looted.press("redo") is None
    assert held() == handed_out


def test_the_ending_stands_while_its_spoils_are_elsewhere(gm, beyond, juno, looted):
    url, knife = reverse("gear", args=[beyond.pk]), "weapon0:combat knife"
    gm.post(url, {"holder": "party", "item": knife, "to": juno.pk})
    looted.exchange()
    assert looted.press("undo").endswith("handed back. The party has too few. Combat knife: only 1.")
    assert gear_of(juno) == "50 XP"
    gm.post(url, {"holder": juno.pk, "item": "carried:Combat knife", "to": "party"})
    assert looted.press("undo") is None


def test_a_fuller_spare_can_be_swapped_in_once_the_fight_is_over(gm, beyond, juno, press):
    press(None, juno, do="add", name="stun grenade")
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start(Juno="66")
    fight.do(Blast(actor=fight["Juno"].id, weapon=fight["Juno"].weapons[0].id), typed="11")
    assert "is in use in" in press(None, juno, do="swap", item="weapon0:stun grenade")
    fight.do(End())
    press(None, juno, do="swap", item="weapon0:stun grenade")
    assert all(each in read(gm, "gear", beyond.pk) for each in ("Carried · 2 of 2", "Spare · 1 of 2"))


def test_neither_approving_nor_putting_back_copies_a_weapon_that_was_handed_over(
    gm, beyond, juno, kade, press, tonight
):
    Campaign.objects.update(sheet_changes="approve")
    phone = seated(juno)
    submit(phone.client, "seat-character", beyond.pk, juno.pk, weapons=["Stun grenade", "Combat knife"])
    press(phone, juno, item="carried:Stun grenade", to=kade)
    gm.post(reverse("character-history", args=[juno.pk]), {"change": juno.changes.latest("pk").pk})
    press(None, juno, do="add", name="Gauss carbine")
    tonight.tap("Approve")
    assert (carried_by(juno), carried_by(kade)) == (["Combat knife", "Gauss carbine"], ["Stun grenade"])


def test_uses_and_spares_outlast_a_rename_and_a_refill_holds_the_ending(gm, beyond, juno, kade, press):
    press(None, beyond, do="add", name="Stun grenade")
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start(Juno="66")
    assert "is in use in" in press(None, juno, item="carried:Stun grenade", to=kade)
    fight.do(Blast(actor=fight["Juno"].id, weapon=fight["Juno"].weapons[0].id), typed="11")
    fight.do(End())
    submit(gm, "weapon-edit", juno.weapons.get().pk, name="Flashbang")
    assert all(
        each in read(gm, "gear", beyond.pk) for each in ("Flashbang Carried · 1 of 2", "Flashbang Spare · 2 of 2")
    )
    submit(gm, "weapon-edit", juno.weapons.get().pk, name="Stun grenade")
    press(None, juno, do="refill", item="carried:Stun grenade")
    assert "refilled or swapped since" in fight.press("undo")


def test_a_player_is_not_told_whom_the_gm_hands_their_things_to(beyond, juno, press):
    voss, phone = make_character(beyond, "Voss", "named"), seated(juno)
    seated(make_character(beyond, "Bo")).seat.characters.set([voss])
    press(None, juno, do="add", name="Keycard")
    press(None, juno, item="thing:keycard", to=voss)
    press(None, voss, item="thing:keycard", to=juno)
    assert "Juno gets Keycard. Juno parts with Keycard." in phone.page.text
    assert "Voss" not in phone.page.text


def test_the_dead_get_no_share(gm, beyond, juno, kade):
    fight = prepare(gm, beyond, ("Juno", "a"), ("Kade", "a"), ("Raider", "b")).start()
    fight.do(SetWound(who=fight["Kade"].id, wound=3))
    fate = {f"fate_{fight['Kade'].id}": "dead"}
    submit(gm, "fight-end", fight.pk, award=100, counter="XP", award_to="shared", **fate)
    assert (gear_of(juno), gear_of(kade)) == ("100 XP", "")
