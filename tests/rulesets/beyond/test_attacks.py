import icepool
import pytest

from tests.support.beyond import LONG, MEDIUM, POINT_BLANK, SHORT, chips_on, composer, duel, shot
from tests.support.table import Table
from tracker.engine.commands.flow import End
from tracker.engine.story import plain
from tracker.engine.visibility import GM
from tracker.rulesets.beyond.rules.damage import step_causes
from tracker.rulesets.beyond.rules.dice import Pool
from tracker.rulesets.beyond.rules.odds import kept_totals, step_chances
from tracker.rulesets.beyond.rules.overrides import SetWound, SetZeroG
from tracker.rulesets.beyond.rules.sheets import Settings, Wound
from tracker.rulesets.beyond.rules.turns import Aim, Recover, TakeCover


@pytest.mark.parametrize(
    ("band", "attacker", "target", "heavy", "dice", "kept", "total", "result"),
    [
        (SHORT, {}, {}, False, "23", [2, 3], 9, Wound.STUNNED),
        (SHORT, {}, {}, False, "13", [1, 3], 8, Wound.HEALTHY),
        (POINT_BLANK, {}, {}, False, "154", [5, 4], 13, Wound.WOUNDED),
        (MEDIUM, {"aim": 1}, {}, False, "61", [6, 1], 11, Wound.STUNNED),
        (LONG, {}, {}, False, "6621", [2, 1], 7, Wound.HEALTHY),
        (LONG, {"wound": Wound.WOUNDED}, {"in_cover": True}, False, "655433", [3, 3], 10, Wound.STUNNED),
        (SHORT, {}, {}, True, "64", [6, 4], 14, Wound.DOWN),
    ],
)
def test_worked_cases(band, attacker, target, heavy, dice, kept, total, result):
    table = duel({"heavy": heavy})
    table.change("A", **attacker)
    table.change("B", **target)
    table.do(shot(band=band), dice)
    (roll,) = table.story.rolls
    assert [die.face for die in roll.throws[0].dice if die.look == "kept"] == kept
    assert plain(roll.result) == f"+ 4 = {total} vs 9"
    assert table["B"].wound == result


@pytest.mark.parametrize(
    ("bonus", "defense", "shift", "heavy", "expected"),
    [
        (0, 8, 0, False, [0.583333333, 0.388888889, 0.027777778, 0]),
        (3, 9, 1, False, [0.106481481, 0.537037037, 0.356481481, 0]),
        (3, 9, -1, False, [0.523148148, 0.425925926, 0.050925926, 0]),
        (4, 9, -2, False, [0.521604938, 0.438271605, 0.040123457, 0]),
        (4, 10, 2, True, [0.040123457, 0, 0.438271605, 0.521604938]),
        (5, 9, -1, False, [0.199074074, 0.606481481, 0.194444444, 0]),
    ],
)
def test_the_odds_on_screen_match_the_reference_figures(bonus, defense, shift, heavy, expected):
    table = (
        Table("beyond", defense_base=defense).add("A", weapon={"heavy": heavy}, ranged=bonus).add("B", "b").start(A=9)
    )
    draft = {"band": str({2: POINT_BLANK, 1: POINT_BLANK, 0: SHORT, -1: MEDIUM, -2: LONG}[shift])}
    draft |= {"chip:surprise": "on"} if shift == 2 else {}
    odds = table.game.presenter.actions(table.fight, table["A"], draft, GM).composer.odds
    assert [chance.probability for chance in odds.chances] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("shift", range(-7, 6))
def test_kept_totals_agree_with_icepool(shift):
    oracle = (icepool.d6.highest if shift > 0 else icepool.d6.lowest)(2 + abs(shift), 2)
    assert kept_totals(Pool(shift)) == pytest.approx({total: float(oracle.probability(total)) for total in oracle})


def test_settings_can_switch_the_extra_steps_off():
    plain_hits = Settings(strong_margin=0, heavy_adds_step=False)
    assert step_chances(Pool(0), lambda total: len(step_causes(total - 2, plain_hits, heavy=True)))[1] == pytest.approx(
        1
    )


def test_the_odds_bar_names_results_from_the_targets_present_step():
    table = duel()
    table.change("B", wound=Wound.WOUNDED)
    assert [chance.label for chance in composer(table).odds.possible] == ["Miss", "Down"]


def test_signal_and_noise_cancel_and_the_log_says_so():
    table = duel()
    table.do(shot(band=MEDIUM, chips={"surprise": True}), "33")
    assert "1 Signal and 1 Noise cancel" in table.story.notes


def test_a_campaign_can_cap_the_extra_dice():
    assert duel(one_extra_die=True).prompt(shot(band=LONG)).count == 3


def test_melee_uses_melee_and_neither_range_nor_aim():
    table = duel(sheet={"melee": 5})
    table.change("A", aim=1)
    table.do(shot(weapon="unarmed", band=LONG), "12")
    assert plain(table.story.rolls[0].result) == "+ 6 = 9 vs 9"
    assert table["A"].aim == 1


def test_spent_aim_leaves_the_chip_the_odds_and_the_dice_together():
    table = duel()
    unaimed = composer(table).odds
    table.do(Aim(actor="A"))
    table.next(2)
    assert "Aiming · Signal" in chips_on(table)
    assert composer(table).odds != unaimed
    table.do(shot(), "111")
    assert "Aiming · Signal" not in chips_on(table)
    assert composer(table).odds == unaimed
    assert table.prompt(shot(anyway=True)).count == 2


def test_unspent_aim_ends_with_the_next_turn():
    table = duel()
    table.do(Aim(actor="A"))
    table.next(4)
    assert table.prompt(shot()).count == 2


@pytest.mark.parametrize("stunned", ["before its turn", "after its turn"])
def test_stunned_is_noise_on_exactly_the_next_action(stunned):
    table = duel()
    if stunned == "after its turn":
        table.next()
        table.do(shot("B", "A"), "11")
        table.next()
    table.do(shot(), "33")
    table.next()
    table.do(shot("B", "A"), "111")
    table.next(2)
    assert table.prompt(shot("B", "A")).count == 2
    assert table["B"].wound == Wound.STUNNED


def test_a_campaign_can_let_stunned_clear_with_the_action():
    table = duel(stunned_clears=True)
    table.do(SetWound(who="A", wound=Wound.STUNNED))
    table.do(TakeCover(actor="A"))
    assert table["A"].wound == Wound.HEALTHY


def test_wounded_replaces_stunneds_noise_and_stays():
    table = duel()
    table.do(SetWound(who="A", wound=Wound.STUNNED))
    table.do(SetWound(who="A", wound=Wound.WOUNDED))
    table.do(shot(), "111")
    table.next(2)
    assert table.prompt(shot()).count == 3


def test_recover_clears_stunned_but_not_wounded():
    table = duel()
    table.do(SetWound(who="A", wound=Wound.WOUNDED))
    assert "Recover clears Stunned" in table.refusal(Recover(actor="A"))
    table.do(SetWound(who="A", wound=Wound.STUNNED))
    table.do(Recover(actor="A"))
    assert table["A"].wound == Wound.HEALTHY


def test_cover_is_noise_and_its_chip_can_be_switched_off():
    table = duel()
    table.do(TakeCover(actor="A"))
    table.next()
    assert table.prompt(shot("B", "A")).count == 3
    table.do(shot("B", "A", chips={"cover": False, "surprise": False}), "11")
    assert table.story.notes[1:] == ("Short range", "Good cover switched off")


@pytest.mark.parametrize(
    ("sheet", "dice"), [({}, 3), ({"zero_g_trained": True}, 2), ({"careers": [{"name": "spacer", "rating": 0}]}, 2)]
)
def test_zero_g_is_noise_without_experience(sheet, dice):
    table = duel(sheet=sheet)
    table.do(SetZeroG(on=True))
    assert table.prompt(shot()).count == dice


def test_the_gm_can_adjust_defense_and_set_the_steps():
    table = duel()
    table.do(shot(adjustment=-3, steps=3), "11")
    assert table["B"].wound == Wound.DOWN


def test_a_second_action_is_refused_until_the_gm_insists_which_is_logged():
    table = duel()
    table.do(Aim(actor="A"))
    assert table.refusal(TakeCover(actor="A")) == "A has already taken an action this turn."
    table.do(TakeCover(actor="A", anyway=True))
    assert table.log[-2:] == ["Done anyway: A has already taken an action this turn.", "A takes cover."]


def test_a_hidden_attacker_shows_players_only_the_wound():
    table = duel()
    table.change("A", hidden=True)
    assert [plain(event.public.title) for event in table.do(shot(), "33").events if event.public] == [
        "B is hit: Healthy → Stunned"
    ]


@pytest.mark.parametrize(("fate", "wound", "dead"), [("wounded", Wound.WOUNDED, False), ("dead", Wound.DOWN, True)])
def test_the_ending_clears_stunned_and_asks_about_each_down(fate, wound, dead):
    table = duel()
    table.do(SetWound(who="A", wound=Wound.STUNNED))
    table.do(SetWound(who="B", wound=Wound.DOWN))
    table.do(End(), [fate])
    assert (table["A"].wound, table["B"].wound, table["B"].dead) == (Wound.HEALTHY, wound, dead)


@pytest.mark.parametrize(
    ("dice", "steps", "result"), [("23", None, Wound.DOWN), ("13", None, Wound.HEALTHY), ("23", 1, Wound.STUNNED)]
)
def test_a_mook_goes_down_on_any_hit_unless_the_gm_says_otherwise(dice, steps, result):
    table = duel()
    table.change("B", sheet=table["B"].sheet.model_copy(update={"mook": True}))
    table.do(shot(steps=steps), dice)
    assert table["B"].wound == result
    assert [chance.label for chance in table.story.odds.possible] == ["Miss", "Stunned" if steps else "Down"]
