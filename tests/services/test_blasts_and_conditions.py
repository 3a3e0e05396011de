import re

from django.urls import reverse

from tests.support.evening import seated
from tests.support.forms import OpenForm
from tests.support.records import submit
from tests.support.screens import prepare
from tracker.rulesets.beyond.rules.blast import Blast
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.screen.draft import CAUGHT


def test_a_saved_condition_takes_one_press(gm, beyond, skirmish):
    submit(gm, "campaign-edit", beyond.pk, conditions="Dazzled (Noise)\nMarked (2 Signal to attackers)")
    form = OpenForm.at(gm, reverse("effect-new", args=[skirmish.pk, skirmish["Raider 1"].id]))
    assert form.send(saved="Marked (2 Signal to attackers)").status_code == 302
    assert [(each.name, each.value, each.rolls) for each in skirmish["Raider 1"].effects] == [("Marked", 2, "against")]


def test_a_condition_is_not_shown_once_its_fight_is_over(gm, skirmish):
    def order():
        skirmish.exchange()
        return re.search(r"<ol.*?</ol>", skirmish.board.html, re.DOTALL)[0]

    submit(gm, "effect-new", skirmish.pk, skirmish["Vesna"].id, name="Burning")
    assert "Burning" in order()
    submit(gm, "fight-end", skirmish.pk)
    assert "Burning" not in order()


def test_amending_a_players_blast_starts_from_whom_the_gm_ticked(gm, beyond, juno):
    fight, phone = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b", 3)).start(Juno="66"), seated(juno)
    one, two, _ = (fight[f"Raider {number}"].id for number in (1, 2, 3))
    phone.do(Blast(actor=fight["Juno"].id, weapon=fight["Juno"].weapons[0].id), typed="22")
    assert fight.on_action("answer", chosen=[one, two]) is None
    fight.pick(amend=fight.encounter.latest.uid)
    fight.pick(**{CAUGHT + two: "off"})
    assert fight.tap("Accept") is None
    assert [fight[f"Raider {number}"].wound for number in (1, 2, 3)] == [Wound.STUNNED, Wound.HEALTHY, Wound.HEALTHY]
