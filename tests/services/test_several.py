"""Selecting several combatants for one wound, condition or removal."""

import pytest

from tests.support.amending import amend, shoot
from tests.support.posting import request_of
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.ordering import SetRerolling
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.several import ForEach
from tracker.engine.commands.skipping import NextRound
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.services.actors import NOT_YOURS


def select(screen, *names):
    screen.pick(several="on")
    for name in names:
        screen.pick(selected=screen[name].id, looking="on")


def wounds(screen):
    return [c.wound for c in screen.fight.combatants]


def test_one_wound_for_several_is_one_step_and_passes_over_those_who_are_down(skirmish):
    skirmish.do(SetWound(who=skirmish["Vesna"].id, wound=Wound.DOWN))
    select(skirmish, "Vesna", "Raider 1", "Raider 2")
    assert skirmish.tap("One step worse") is None
    assert wounds(skirmish) == [Wound.DOWN, Wound.STUNNED, Wound.STUNNED]
    skirmish.press("undo")
    assert wounds(skirmish) == [Wound.DOWN, Wound.HEALTHY, Wound.HEALTHY]


def test_a_second_click_takes_one_out_and_selecting_leaves_the_target(skirmish):
    select(skirmish, "Raider 2", "Vesna", "Vesna")
    panel = skirmish.panel.by_id("panel")
    assert (panel["data-selected"], panel["data-targets"]) == (skirmish["Raider 2"].id, skirmish["Raider 1"].id)
    skirmish.tap("Done")
    select(skirmish)
    assert "0 selected" in skirmish.panel.text


def test_a_wound_for_several_models(match):
    select(match, "R1", "R2")
    match.tap("Deal 1 wound")
    assert [model.wounds for model in match.fight.combatants] == [0, 1, 1]


def test_removing_several_hands_the_turn_to_one_who_stays(skirmish):
    stays = skirmish["Raider 2"].id
    select(skirmish, "Vesna", "Raider 1")
    skirmish.tap("Remove")
    assert ([c.id for c in skirmish.fight.combatants], skirmish.fight.turn) == ([stays], f"running:1:{stays}")
    assert not any(c.begun for c in skirmish.fight.offstage if c.stem == "Raider")


def test_one_condition_for_several(gm, skirmish):
    select(skirmish, "Raider 1", "Raider 2")
    address = next(e["data-dialog"] for e in skirmish.panel.having("data-dialog") if "several" in e["data-dialog"])
    gm.post(
        address,
        {
            "name": "Dazzled",
            "until": "removed",
            "rounds": 1,
            "rolls": "own",
            "value": 0,
            "anchor": skirmish["Vesna"].id,
        },
    )
    assert [[effect.name for effect in c.effects] for c in skirmish.fight.combatants] == [[], ["Dazzled"], ["Dazzled"]]


@pytest.mark.parametrize("command", [{"kind": "next-turn"}, {"kind": "set-initiative"}, {"kind": "for-each"}, {}])
def test_nothing_else_can_be_done_to_several(skirmish, command):
    refusal = skirmish.attempt(ForEach(who=[skirmish["Vesna"].id], command=command))
    assert refusal == "That cannot be done to several at once."


def test_the_turn_tools_are_the_gms(skirmish, vesna):
    for command in (ForEach.of([skirmish["Vesna"].id], Remove(who="")), NextRound(round=1), SetRerolling(on=True)):
        assert vesna.attempt(command) == NOT_YOURS


def test_a_player_who_ends_the_round_waits_for_nobodys_initiative(skirmish, vesna):
    skirmish.do(SetRerolling(on=True))
    skirmish.do(ForEach.of([skirmish["Raider 1"].id, skirmish["Raider 2"].id], Remove(who="")))
    vesna.do(NextTurn())
    assert (skirmish.fight.round, skirmish.encounter.pending) == (2, None)


def test_an_amendment_keeps_a_jump_and_the_initiative_that_was_rolled_again(skirmish):
    skirmish.do(SetRerolling(on=True))
    shoot(skirmish, "Vesna", "Raider 1", "66")
    skirmish.do(NextRound(round=1))
    order, turn = [(c.id, c.initiative) for c in skirmish.fight.combatants], skirmish.fight.turn
    amend(skirmish, **{"retyped:attack": "1 1"})
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    assert ([(c.id, c.initiative) for c in skirmish.fight.combatants], skirmish.fight.turn) == (order, turn)
    assert set(wounds(skirmish)) == {Wound.HEALTHY}
