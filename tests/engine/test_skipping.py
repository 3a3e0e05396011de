"""Passing several turns at once, and rolling initiative each round."""

import pytest

from tests.support.flashpoint import field
from tests.support.table import Table
from tracker.engine.commands.conditions import AddEffect
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.ordering import Hold, SetRerolling
from tracker.engine.commands.skipping import NextRound, SkipGroup
from tracker.engine.step import step_with_app_dice
from tracker.rulesets.flashpoint.rules.scoring import SetScenario


@pytest.fixture
def table():
    table = Table("beyond").add("A").add("Guard", "b", kind="template", ids=["g1", "g2", "g3"], grouped=True).add("Z")
    return table.start(A=12, g1=8, Z=4)


def test_skipping_a_group_is_the_same_as_ending_each_of_its_turns(table):
    table.do(AddEffect(who="A", id="e", name="Marked", until="turn-end", anchor="g3"))
    table.next()
    before = table.fight
    skipped = table.do(SkipGroup(who="g1")).state
    assert (skipped.current, table["A"].effects) == ("Z", ())
    table.fight = before
    table.next(3)
    assert table.fight == skipped


def test_a_second_skip_does_nothing_more(table):
    table.next()
    table.do(SkipGroup(who="g1"))
    assert table.refusal(SkipGroup(who="g1")) == "It is not Guard 1’s turn."


def test_skipping_the_only_group_stops_at_the_next_round():
    table = Table("beyond").add("Guard", "b", kind="template", ids=["g1", "g2"], grouped=True).start()
    table.do(SkipGroup(who="g1"))
    assert (table.fight.round, table.fight.current) == (2, "g1")


def test_jumping_to_the_next_round_passes_held_turns_and_happens_once(table):
    table.do(Hold(actor="A"))
    table.do(NextRound(round=1))
    assert (table.fight.round, table.fight.current, table["A"].holding) == (2, "A", False)
    assert table.refusal(NextRound(round=1)) == "It is no longer round 1."


def test_jumping_past_the_last_round_ends_the_match():
    table = field()
    table.do(SetScenario(last_round=1))
    assert table.do(NextRound(round=1)).state.phase == "ended"


def test_initiative_is_rolled_again_each_round_by_the_app_once_for_a_group(table):
    table.do(SetRerolling(on=True))
    table.next(4)
    assert table.rules.order(table.fight).upcoming(table.fight) is None
    faces = iter([1, 1, 3, 3, 6, 6])
    done = step_with_app_dice(table.rules, table.fight, NextTurn(), {}, lambda _: next(faces), lambda p: p.automatic)
    assert [(c.id, c.initiative) for c in done.state.combatants] == [
        ("Z", 12),
        ("g1", 6),
        ("g2", 6),
        ("g3", 6),
        ("A", 2),
    ]
    table.fight = done.state
    assert [table.fight.current, *table.next(4)] == ["Z", "g1", "g2", "g3", "A"]


def test_initiative_is_kept_unless_asked_and_alternating_sides_have_none(table):
    table.do(NextRound(round=1))
    assert table["A"].initiative == 12
    assert field().refusal(SetRerolling(on=True)) == "This match does not use initiative."
