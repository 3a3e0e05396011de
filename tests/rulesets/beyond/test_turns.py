"""Moving, the other actions, dying, and what the map does to an attack."""

import pytest

from tests.support.beyond import LONG, SHORT, chips_on, composer, duel, shot
from tests.support.table import Table
from tracker.engine.commands.mapping import Move, Paint, SetMap
from tracker.engine.maps.terrain import Map
from tracker.engine.story import plain
from tracker.engine.visibility import GM
from tracker.rulesets.beyond.rules.checks import Interact
from tracker.rulesets.beyond.rules.movement import MoveCarefully, Run, Walk, reach
from tracker.rulesets.beyond.rules.overrides import SetDown, SetWound, SetZeroG
from tracker.rulesets.beyond.rules.sheets import Settings, Wound
from tracker.rulesets.beyond.rules.turns import Aim, Assist, Stabilise

OPEN = "." * 30


def corridor(terrain=OPEN, distance=10, weapon=None, **settings):
    return duel(weapon, **settings).lay(terrain, A=(0, 0), B=(distance, 0))


def to(column, **options):
    return Move(actor="A", to=(column, 0), **options)


def test_a_move_can_be_split_around_the_action():
    table = corridor()
    table.do(to(1))
    table.do(Aim(actor="A"))
    table.do(to(3))
    assert "cannot run" in table.refusal(to(4))


def test_a_fourth_space_is_a_run_which_uses_the_action():
    table = corridor()
    assert [len(spaces) for spaces in reach(table.fight, table["A"])] == [4, 3]
    assert "even at a run" in table.refusal(to(7))
    table.do(to(4))
    table.do(to(6))
    assert "already taken an action" in table.refusal(shot())


def test_a_campaign_can_let_a_runner_act_with_noise():
    table = corridor(run_keeps_action=True)
    table.do(to(6))
    assert "Running · Noise" in chips_on(table)
    assert table.prompt(shot()).count == 3


def test_without_a_map_a_turn_still_has_one_move_or_a_run():
    table = duel()
    table.change("A", in_cover=True)
    table.do(Walk(actor="A"))
    assert not table["A"].in_cover
    assert "already moved" in table.refusal(Walk(actor="A"))
    table.do(Run(actor="A"))
    assert table["A"].action_used


def test_moving_carefully_is_the_action_and_keeps_cover():
    table = corridor()
    table.change("A", in_cover=True)
    table.do(MoveCarefully(actor="A"))
    table.do(to(3))
    assert (table["A"].in_cover, table["A"].action_used) == (True, True)


def test_an_enemy_bars_the_way_but_a_hidden_one_bars_nothing():
    table = corridor(distance=1)
    assert "cannot get there" in table.refusal(to(2))
    assert "B is in that space" in table.refusal(to(1))
    table.change("B", hidden=True)
    table.do(to(1))


def test_the_gms_hand_costs_no_movement():
    table = corridor()
    table.do(to(20, place=True))
    assert (table["A"].at, table["A"].moved) == ((20, 0), 0)


def test_a_smaller_map_takes_off_whoever_is_past_its_edge_and_walls_go_round_people():
    table = corridor()
    table.do(SetMap(map=Map(kind="square", terrain=("...",))))
    table.do(Paint(spaces=[(0, 0), (1, 0)], terrain="#"))
    assert (table["A"].at, table["B"].at, table.fight.map.terrain) == ((0, 0), None, (".#.",))


@pytest.mark.parametrize(
    ("distance", "chip"),
    [
        (1, "Point Blank · Signal"),
        (2, "Short"),
        (6, "Short"),
        (7, "Medium · Noise"),
        (13, "Long · 2 Noise"),
        (24, "Long · 2 Noise"),
    ],
)
def test_the_map_picks_the_band(distance, chip):
    assert chips_on(corridor(distance=distance)) == [chip]


def test_a_weapons_own_bands_come_before_the_campaigns():
    assert composer(corridor(distance=5, bands=(1, 2, 3, 9))).measure == "5 · Long"
    assert (
        composer(corridor(distance=5, weapon={"bands": (5, 9, 9, 9)}, bands=(1, 2, 3, 9))).measure == "5 · Point Blank"
    )


def test_people_can_overrule_range_cover_and_sight():
    table = corridor("...#" + "." * 20 + "c.", distance=25)
    assert "out of the Gun’s range" in table.refusal(shot())
    assert "A wall blocks" in table.refusal(shot(band=LONG))
    assert table.prompt(shot(band=LONG, chips={"blocked": False})).count == 5
    assert table.prompt(shot(band=SHORT, chips={"blocked": False, "cover": False})).count == 2


def test_melee_reaches_only_the_next_space():
    assert "2 spaces away" in corridor(distance=2).refusal(shot(weapon="unarmed"))
    assert corridor(distance=1).prompt(shot(weapon="unarmed")).count == 2


def test_a_career_is_chosen_by_roll_and_is_the_default_next_time():
    table = duel(sheet={"careers": [{"name": "Marine", "rating": 2}, {"name": "Cook", "rating": 0}]})
    assert "Marine 2" in plain(composer(table).summary)
    table.do(shot(career="Cook"), "11")
    assert plain(table.story.rolls[0].result).startswith("+ 3")
    assert "Cook 0" in plain(composer(table).summary)


def test_edges_and_drawbacks_are_chips_that_start_off():
    table = duel(sheet={"edges": [{"text": "Keen", "shift": 1}], "drawbacks": [{"text": "Shaky", "shift": -1}]})
    assert table.prompt(shot()).count == 2
    table.do(shot(chips={"trait-Shaky": True}), "166")
    assert "Shaky: Noise" in table.story.notes


def test_a_check_uses_the_campaigns_attribute_name_and_zero_g():
    table = duel(attributes=[{"key": "reflex", "name": "Agility"}])
    table.do(SetZeroG(on=True))
    table.do(Interact(actor="A", text="cuts the hatch", number=9, attribute="reflex"), "346")
    (roll,) = table.story.rolls
    assert (plain(roll.result), roll.detail) == ("+ 2 = 9 vs 9", "3d6, keep worst two + Agility 1 + Marine 1")
    assert plain(table.story.outcomes[0].summary) == "Success"


def test_interact_without_a_number_is_a_logged_line():
    table = duel()
    table.do(Interact(actor="A", text="pulls the lever"))
    assert (table.log[-1], table["A"].action_used) == ("A interacts: pulls the lever", True)


def squad(**settings):
    table = Table("beyond", **settings).add("A").add("P", kind="player", weapon={}).add("B", "b")
    return table.start(A=12, P=7)


def test_assist_is_a_signal_on_the_allys_next_action_only():
    table = squad()
    table.do(Assist(actor="A", target="P"))
    table.next()
    table.do(shot("P"), "111")
    table.next(3)
    assert table.prompt(shot("P")).count == 2


def test_a_down_player_character_is_dying_and_the_gm_is_asked_at_zero():
    table = squad()
    table.do(SetWound(who="P", wound=Wound.DOWN))
    asked = []
    for _ in range(4):
        table.next(2)
        asked.append((table["P"].clock, bool(table.game.presenter.questions(table.fight))))
    assert asked == [(2, False), (1, False), (0, True), (0, True)]
    assert not table["P"].dead
    table.do(SetDown(who="P", down="dead"))
    assert (table["P"].dead, table.game.presenter.questions(table.fight)) == (True, ())


@pytest.mark.parametrize(
    ("who", "clock", "tag"), [("B", 3, "Incapacitated"), ("P", 0, "Incapacitated"), ("P", 5, "Dying · 5 rounds")]
)
def test_the_kind_of_down_follows_the_character_and_the_setting(who, clock, tag):
    table = squad(dying_clock=clock)
    table.do(SetWound(who=who, wound=Wound.DOWN))
    assert [each.text for each in table.game.presenter.status(table.fight, table[who], GM).tags] == [tag]


def test_stabilise_needs_the_next_space_and_stops_the_clock():
    table = squad().lay(OPEN, A=(0, 0), P=(3, 0))
    table.do(SetWound(who="P", wound=Wound.DOWN))
    assert "not next to A" in table.refusal(Stabilise(actor="A", target="P"))
    table.do(to(2))
    table.do(Stabilise(actor="A", target="P"))
    table.next(10)
    assert (table["P"].down, table.game.presenter.questions(table.fight)) == ("unconscious", ())


CHANGED = {
    "attributes": [{"key": "body", "name": "Brawn"}],
    "one_extra_die": True,
    "defense_base": 0,
    "strong_margin": 2,
    "heavy_adds_step": False,
    "stunned_clears": True,
    "run_keeps_action": True,
    "dying_clock": 5,
    "zero_g_careers": ["Marine"],
    "bands": (2, 4, 8, 16),
    "blast_cover": 1,
    "chips": [{"name": "Smoke", "shift": -1}],
    "conditions": [{"name": "Dazzled", "shift": -1}],
}


@pytest.mark.parametrize("setting", Settings.model_fields)
def test_every_setting_shows_on_the_rules_page_as_our_ruling(setting):
    def clauses(**changed):
        return {c for chapter in duel().game.rulebook(Settings(**changed)).chapters for c in chapter.clauses}

    standing = "house" if setting in ("chips", "conditions") else "setting"
    assert standing in {clause.standing for clause in clauses(**{setting: CHANGED[setting]}) - clauses()}


NOT_OF_A_PLAIN_ATTACK = {"stunned_clears", "run_keeps_action", "dying_clock", "blast_cover", "chips", "conditions"}


@pytest.mark.parametrize("setting", sorted(set(CHANGED) - NOT_OF_A_PLAIN_ATTACK))
def test_every_setting_that_bears_on_an_attack_changes_its_odds(setting):
    def odds(**changed):
        table = corridor(distance=10, weapon={"heavy": True}, **changed)
        table.do(SetZeroG(on=True))
        return composer(table).odds

    assert odds(**{setting: CHANGED[setting]}) != odds()
