"""The table's own words for a keyword that the app does not know."""

import pytest
from django.urls import reverse

from tests.support.flashpoint import shot
from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.table import Table
from tracker.rulesets.flashpoint.screen.cards import layout


def save(gm, campaign, text):
    form = OpenForm.at(gm, reverse("campaign-edit", args=[campaign.pk]), having="reminders")
    return form.send(**{next(name for name in form.values if name.endswith("reminders")): text})


def test_a_reminder_is_on_the_rules_page_the_card_and_the_attack(gm, flashpoint):
    save(gm, flashpoint, "dazzle:  Lose n dice.\r\n\r\nBrave: Never runs")
    assert "dazzle, applied by hand: Lose n dice." in Markup(gm.get(reverse("rules", args=[flashpoint.pk])).text).text
    flashpoint.refresh_from_db()
    table = Table("flashpoint", reminders=flashpoint.read_settings().reminders)
    table.add("A", weapon={"keywords": "Dazzle (2), Odd"}).add("B", "b").start()
    assert "Lose n dice." in repr(layout(table.fight, table["A"]))
    plan = shot().plan(table.fight, table["A"], table["B"], table["A"].weapons[0])
    assert plan.by_hand == ["Dazzle (2) (Lose n dice)", "Odd"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("Dazzle", "needs a keyword, a colon"), ("evade: Runs", "applies Evade itself"), ("A: " + "x" * 201, "too long")],
)
def test_a_bad_reminder_is_named(gm, flashpoint, text, message):
    assert message in save(gm, flashpoint, text).text
