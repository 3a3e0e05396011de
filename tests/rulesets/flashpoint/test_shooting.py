import pytest

from tests.support.table import Table
from tracker.engine.story import plain
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.movement import Advance, Crouch, Sprint
from tracker.rulesets.flashpoint.rules.shooting import Shoot

BEST_SHOT = {"clear-shot": True, "high-ground": True}


def duel(weapon="", target="", *, ap=0, shooter=None, **card):
    table = Table("flashpoint").add("A", weapon={"ap": ap, "keywords": weapon}, **shooter or {})
    return table.add("B", "b", keywords=target, **card).start()


def shot(**options):
    return Shoot(actor="A", target="B", weapon="gun", **options)


def state(model):
    return model.shields, model.wounds


def test_the_log_says_which_of_the_apps_chips_the_shooter_switched_off():
    table = duel()
    table.change("B", crouched=True)
    table.do(shot(chips={"target-crouched": False, "clear-shot": False}), "111")
    assert table.story.notes[1:] == ("Target crouched switched off",)


@pytest.mark.parametrize("shields", [1, 2])
def test_the_published_example(shields):
    table = duel(target=f"Energy Shield ({shields})")
    table.do(shot(chips=BEST_SHOT), "236781", "5", "357")
    assert [plain(roll.result) for roll in table.story.rolls] == ["4 successes", "2 successes"]
    assert table.story.outcomes[0].stages[0].value == "2"
    assert state(table["B"]) == (0, 0)


@pytest.mark.parametrize(
    ("shields", "hits", "ap", "weapon", "after"),
    [
        (1, 3, 0, "", (0, 0)),
        (1, 4, 0, "", (0, 1)),
        (2, 4, 0, "Lethal (1)", (0, 0)),
        (2, 5, 0, "Lethal (1)", (0, 2)),
        (2, 0, 1, "ESD (1)", (2, 0)),
        (2, 3, 1, "ESD (1)", (0, 1)),
        (2, 1, 3, "ESD (2), Lethal (1)", (0, 2)),
        (2, 2, 4, "Lethal (2)", (0, 0)),
        (0, 3, 0, "Lethal (1), Lethal (1)", (0, 3)),
    ],
)
def test_damage_goes_through_esd_shields_armour_and_lethal(shields, hits, ap, weapon, after):
    table = duel(weapon, f"Energy Shield ({shields})", ap=ap)
    table.do(shot(), hits + 1, 1)
    assert state(table["B"]) == after


def test_wounds_that_reach_health_kill():
    table = duel()
    table.do(shot(), 9, 0)
    assert not table["B"].able
    assert "killed" in plain(table.story.outcomes[0].summary)


def test_headshots_chain_in_both_tests():
    table = duel()
    table.do(shot(), "881", "81", "4", "811", "5")
    assert [plain(roll.result) for roll in table.story.rolls] == ["4 successes", "2 successes"]


def test_rerolls_come_first_and_can_be_headshots_whose_dice_are_not_rerolled():
    table = duel("Weight of Fire (1), Weight of Fire (1)")
    table.do(shot(), "123", "81", "1", 0)
    assert [prompt.label for prompt in table.asked[1:3]] == ["Ranged: re-roll 2 misses", "Ranged: 1 headshot die"]
    assert plain(table.story.rolls[0].result) == "1 success"


def test_optics_adds_a_die_and_makes_seven_a_headshot():
    assert duel("Optics").prompt(shot(), "7111").label == "Ranged: 1 headshot die"


def test_guarded_denies_headshot_dice():
    assert duel(target="Guarded").prompt(shot(), "888").label.startswith("Survive")


def test_the_scope_is_a_choice_and_a_long_action():
    table = duel("Sniper Scope")
    assert table.prompt(shot(), "711").label.startswith("Survive")
    assert table.prompt(shot(style="scoped"), "71111").label == "Ranged: 1 headshot die"
    table.do(Advance(actor="A"))
    assert "long action" in table.refusal(shot(style="scoped"))


def test_a_pool_never_falls_below_one_die():
    assert duel().prompt(shot(chips={"friend-in-cube": True})).count == 1


def test_crouching_adds_a_die_to_both_tests_until_the_model_moves():
    table = duel()
    table.do(Crouch(actor="A"))
    table.change("B", crouched=True)
    assert table.prompt(shot(), "4111").count == 4
    table.do(Advance(actor="A"))
    assert not table["A"].crouched


def test_an_activation_is_two_different_short_actions_or_one_long():
    table = duel()
    table.do(Advance(actor="A"))
    assert "must be different" in table.refusal(Advance(actor="A"))
    assert "long action" in table.refusal(Sprint(actor="A"))
    table.do(Crouch(actor="A"))
    assert "no action left" in table.refusal(shot())


def test_each_round_restores_one_shield_up_to_the_cards():
    table = duel(target="Energy Shield (2)")
    table.change("B", shields=0)
    seen = []
    for _ in range(3):
        table.next(2)
        seen.append(table["B"].shields)
    assert seen == [1, 2, 2]


def test_an_unknown_keyword_is_shown_to_apply_by_hand():
    table = duel("Overcharge")
    table.do(shot(), 0)
    assert "Apply by hand: Overcharge" in table.story.notes


def rocket():
    table = Table("flashpoint").add(
        "A", weapon={"ap": 2, "keywords": "Explosive, Implosion (5), Optics, Weight of Fire (2)"}
    )
    return table.add("B", "b").add("C", "b").add("Friend").start()


def test_an_explosion_is_one_roll_against_each_model_in_the_cube():
    table = rocket()
    table.change("B", crouched=True)
    fire = ShootCube(actor="A", weapon="gun", in_cube=["B", "Friend"])
    assert len(table.attempt(fire, "411", "44471").prompts) == 2
    table.do(fire, "411", "44471", "511", "555")
    assert [table[name].wounds for name in ("B", "Friend", "C")] == [3, 1, 0]


def test_a_miss_scatters_and_asks_who_is_there():
    table = rocket()
    fire = ShootCube(actor="A", weapon="gun", in_cube=["B"])
    assert "one cube right" in table.prompt(fire, "123", "4").label
    table.do(fire, "123", "4", ["C"], 2, 0)
    assert (table["B"].wounds, table["C"].wounds) == (0, 2)


def test_a_hidden_model_in_a_blast_is_left_out_of_the_players_story():
    table = rocket()
    table.change("C", hidden=True, name="Lurker", badge="R?")
    (event,) = table.do(ShootCube(actor="A", weapon="gun", in_cube=["B", "C"]), 1, 3, 1, 1).events
    assert "Lurker" in repr(event.story)
    assert "Lurker" not in repr(event.public)
    assert len(event.public.rolls) == len(event.story.rolls) - 1
