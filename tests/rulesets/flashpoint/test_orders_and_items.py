"""Each Special Order, each item that is used, the upgrades and the carrier: with it, and without."""

import pytest

from tests.support.flashpoint import assault, at_cube, field, shot
from tests.support.table import Table
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.prompts import DicePrompt
from tracker.engine.visibility import GM
from tracker.rulesets.flashpoint.rules.carrying import Carry, SayWhere
from tracker.rulesets.flashpoint.rules.command_dice import MarkDie, RerollDie, RollExtraDie
from tracker.rulesets.flashpoint.rules.gadgets import FireThruster, Grapple, RaiseShroud, Translocate, UseSensor
from tracker.rulesets.flashpoint.rules.gear import TakeItem
from tracker.rulesets.flashpoint.rules.movement import Advance, Crouch, Respawn, Sprint
from tracker.rulesets.flashpoint.rules.mustering import Equip, NameVip, SetTeamHas
from tracker.rulesets.flashpoint.rules.orders import GiveOrder
from tracker.rulesets.flashpoint.rules.overrides import SetHealth
from tracker.rulesets.flashpoint.rules.scoring import Concede, Score, SetScenario
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.rulesets.flashpoint.rules.upgrades import EVERY_ROUND, EXTRA_D8, ONE_ROUND


def having(table, side, *names):
    for name in names:
        table.do(SetTeamHas(side=side, name=name, on=True))
    return table


def spent(table, side):
    return [die.face for die in table.fight.team(side).dice if die.spent]


def ambush(gun="", *, board=True, order="Snap Shot"):
    """A is two cubes from B, who has a gun and the order."""
    table = Table("flashpoint").add("A", armour=0, weapon={"range": None}).add("F")
    table.add("B", "b", weapon={"keywords": gun})
    if board:
        table.lay(*["........"] * 8, A=(2, 3), B=(4, 3), F=(0, 0))
    return having(table.start(), "b", *filter(None, [order]))


CHARGE = assault(how="advance")


@pytest.mark.parametrize("board", [True, False])
def test_snap_shot_comes_first_and_the_assault_goes_on(board):
    table = ambush(board=board)
    asked = table.prompt(CHARGE)
    assert (asked.owner, asked.default, asked.personal) == ("B", ("no",), True)
    table.do(CHARGE, ["gun"], 1, 0, 0)
    assert [each.label for each in table.asked[1:]] == [
        "Ranged: 3 dice at 4+",
        "Survive: 3 dice at 5+",
        "Fight: 5 dice at 4+",
    ]
    assert (table["A"].wounds, spent(table, "b")) == (1, ["Special Order"])


def test_snap_shot_has_no_friend_in_the_cube_die_and_follows_a_move_made_apart():
    table = ambush()
    table.add("C", "b").do(Move(actor="C", to=(4, 3), place=True))
    table.do(Advance(actor="A", to=(4, 3)))
    table.do(assault(how="owed"), ["gun"], 0, 0)
    assert table.asked[1].count == 3
    assert not table.fight.owed


@pytest.mark.parametrize(
    ("gun", "replies"),
    [("Rapid Fire", (["gun.blaze"], 1, 0)), ("Knockback", (["gun"], 1, 0, ["left"])), ("", (["gun"], 4, 0))],
    ids=["pinned", "pushed out", "killed"],
)
@pytest.mark.parametrize("apart", [False, True])
def test_snap_shot_can_cancel_the_assault(gun, replies, apart):
    table = ambush(gun)
    if apart:
        table.do(Advance(actor="A", to=(4, 3)))
    table.do(assault(how="owed") if apart else CHARGE, *replies)
    assert "B1 A’s Assault is cancelled." in table.log
    assert not table.fight.owed


@pytest.mark.parametrize("lacking", ["order", "die", "footing", "free hands", "short shoot", "faction", "move"])
def test_snap_shot_is_offered_only_when_it_can_be_used(lacking):
    table = ambush("Long" if lacking == "short shoot" else "", order=lacking != "order" and "Snap Shot")
    if lacking == "die":
        table.deal("b", "Shoot")
    table.change(
        "B", pinned=lacking == "footing", stem="Sangheili Mercenary" if lacking == "faction" else "Spartan JFO"
    )
    if lacking in ("free hands", "move"):
        table.change("A" if lacking == "move" else "F", at=(4, 3))
    assert isinstance(table.prompt(assault() if lacking == "move" else CHARGE), DicePrompt)


def test_a_die_that_goes_on_surviving_a_snap_shot_is_not_there_for_the_assault():
    table = ambush()
    table.deal("a", "+1 Die")
    table.do(assault(how="advance", attack_dice=1, by_player=True), ["gun"], 1, ["1"], 1, 0)
    assert [each.count for each in table.asked[-2:]] == [4, 5]


def test_declining_a_reaction_costs_nothing():
    table = ambush()
    table.do(CHARGE, ["no"], 0)
    assert spent(table, "b") == []


GRENADE = "Frag (5), Grenade, One-Use"


@pytest.mark.parametrize(("successes", "hurt"), [(2, {"A"}), (1, {"B", "C"})])
def test_return_to_sender_takes_two_successes(successes, hurt):
    table = having(field("Implosion (5), Grenade, One-Use", board=True, armour=0), "b", "Return to Sender")
    thrown_on = [["A"], 3, 0] if successes == 2 else [3, 0, 0]
    table.do(at_cube(), 1, ["yes"], successes, *thrown_on)
    assert table.asked[2].label == "Return to Sender: 3 dice at 5+"
    assert {model.id for model in table.fight.combatants if model.wounds} == hurt
    assert spent(table, "b") == ["Special Order"]


@pytest.mark.parametrize(("gun", "order"), [(GRENADE, "Alliance"), ("Frag (5), Grenade", "Return to Sender")])
def test_only_a_hand_grenade_is_returned_and_only_with_the_order(gun, order):
    table = having(field(gun, board=True), "b", order)
    assert table.prompt(at_cube(), 1).label.startswith("Explosion")


def test_one_man_army_lifts_the_limit_of_one_die():
    for has_order in (False, True):
        table = having(field(), "a", "One Man Army")
        table.deal("a", "Special Order", "Advance", "Shoot")
        if has_order:
            table.do(GiveOrder(order="One Man Army", who="A"))
        table.do(Advance(actor="A", by_die=True))
        assert (shot(by_die=True).objection(table.fight, table["A"]) is None) == has_order
    table.next()
    assert table["A"].boons == ()


def test_one_man_army_is_master_chiefs_and_comes_as_he_activates():
    table, order = having(field(), "a", "One Man Army"), GiveOrder(order="One Man Army", who="A")
    table.change("A", stem="Spartan MK VII")
    assert table.refusal(order) == "One Man Army is for Master Chief."
    table.change("A", stem="Master Chief")
    table.do(Crouch(actor="A"))
    assert "as he activates" in table.refusal(order)


def test_alliance_repeats_a_short_action_beside_a_friend():
    table, order = having(field(board=True), "a", "Alliance"), GiveOrder(order="Alliance", who="A")
    table.do(shot(), 0)
    assert "must be different" in table.refusal(shot())
    assert "no friend" in table.refusal(order)
    table.change("F", at=(2, 4))
    table.do(order)
    table.do(shot(), 0)
    assert "no action left" in table.refusal(shot())
    assert spent(table, "a") == ["Special Order"]


def test_reinforcements_incoming_returns_a_dead_model_this_round():
    turns = {}
    for has_order in (False, True):
        table, order = (
            having(field(), "a", "Reinforcements Incoming"),
            GiveOrder(order="Reinforcements Incoming", who="A"),
        )
        assert "not a dead model" in table.refusal(order)
        table.do(Crouch(actor="A"))
        table.next()
        table.do(SetHealth(who="A", left=0))
        if has_order:
            table.do(order)
        turns[has_order] = table.next()
    assert turns == {False: ["F"], True: ["A"]}
    table.do(Respawn(actor="A"))
    assert (table["A"].able, table.fight.round) == (True, 1)


def test_an_order_needs_the_order_and_the_die():
    table, order = field(), GiveOrder(order="Alliance", who="A")
    assert table.refusal(order) == "Blue does not have Alliance."
    having(table, "a", "Alliance").deal("a", "Shoot")
    assert "0 “Special Order” dice" in table.refusal(order)


@pytest.mark.parametrize("use", [Grapple, FireThruster, RaiseShroud, UseSensor, Translocate])
def test_an_item_has_to_be_carried_and_is_used_up(use):
    table = field(item=use.name)
    if use is Translocate:
        table.do(Advance(actor="A"))
    assert use.name in [
        button.label for button in table.game.presenter.actions(table.fight, table["A"], {}, GM).usual_buttons
    ]
    table.do(use(actor="A"), *[["own"]] * (use is RaiseShroud))
    assert table["A"].items == ()
    assert "does not carry" in table.refusal(use(actor="A", anyway=True))


def test_grappleshot_is_a_free_advance_of_one_cube():
    table = field(board=True, item="Grappleshot")
    assert "1 cube" in table.refusal(Grapple(actor="A", to=(3, 3)))
    table.do(Grapple(actor="A", to=(2, 3)))
    table.do(Sprint(actor="A", to=(2, 0)))


@pytest.mark.parametrize(("move", "to"), [(Advance, (1, 6)), (Sprint, (1, 7))])
def test_a_thruster_adds_a_cube_to_one_move(move, to):
    table = field(board=True, item="Thruster")
    assert "cannot get there" in table.refusal(move(actor="A", to=to))
    table.do(FireThruster(actor="A"))
    table.do(move(actor="A", to=to))
    assert table["A"].boons == ()


def test_a_shroud_screen_blocks_sight_for_the_round():
    table = field(board=True, item="Shroud Screen", range=6)
    table.do(RaiseShroud(actor="A"), ["right"])
    assert "Shroud Screen" in table.refusal(shot())
    table.change("C", at=(3, 1))
    assert table.prompt(Shoot(actor="A", target="C", weapon="gun")), "Touching its corner is no matter."
    table.next(4)
    assert (table.fight.round, table.fight.markers) == (2, ())


def test_a_shroud_screen_stops_a_rocket_and_not_a_lobbed_grenade():
    table = field(GRENADE, board=True, item="Shroud Screen")
    table.do(RaiseShroud(actor="A"), ["right"])
    assert "Shroud Screen" in table.refusal(at_cube())
    assert table.prompt(at_cube(lobbed=True))


def test_without_a_board_a_shroud_screen_knows_its_own_cube_and_reminds_of_the_rest():
    table = field(item="Shroud Screen")
    table.do(RaiseShroud(actor="A"), ["own"])
    assert "Shroud Screen" in table.refusal(shot())
    table.do(Advance(actor="A"))
    table.do(shot(), 0)
    assert "Apply by hand: Shroud Screen" in table.story.notes


def test_a_threat_sensor_shoots_without_sight_until_the_round_ends():
    table = field(board=True, item="Shroud Screen")
    table.do(TakeItem(who="A", item="threat sensor"))
    table.do(RaiseShroud(actor="A"), ["right"])
    table.do(UseSensor(actor="A"))
    table.do(shot(), 0)
    table.next()
    assert table["A"].boons == ("Threat Sensor",)
    table.next(3)
    assert table["A"].boons == ()


def test_a_translocator_goes_back_with_no_free_assault():
    table = field(board=True, item="Quantum Translocator", advance=3)
    assert "has not moved" in table.refusal(Translocate(actor="A"))
    table.do(assault(how="advance", weapon="unarmed"), 0)
    table.do(Translocate(actor="A"))
    assert (table["A"].at, table.fight.owed) == ((1, 3), ())


def bought(*upgrades, items=()):
    table = Table("flashpoint").add("A", weapon={}).add("B", "b")
    table.do(Equip(side="a", items={"A": items}, upgrades=upgrades))
    return table.start()


def test_bought_items_come_back_on_respawning_and_pick_ups_do_not():
    table = bought(items=["Active Camouflage"])
    table.do(TakeItem(who="A", item="Overshield"))
    table.do(shot(), 0)
    table.do(SetHealth(who="A", left=0))
    table.next(2)
    table.do(Respawn(actor="A"))
    assert table["A"].items == ("Camouflage",)


def test_an_extra_command_die_every_round():
    table = bought(EVERY_ROUND)
    table.next(2)
    assert [len(table.fight.team(side).dice) for side in "ab"] == [3, 2]


def test_an_extra_command_die_in_one_round():
    table = bought(ONE_ROUND)
    assert "no extra" in table.refusal(RollExtraDie(side="b"))
    table.do(RollExtraDie(side="a"))
    assert len(table.fight.team("a").dice) == 3
    table.next(2)
    assert len(table.fight.team("a").dice) == 2
    assert "no extra" in table.refusal(RollExtraDie(side="a"))


def test_an_extra_d8_stays_until_it_is_spent():
    table = bought(EXTRA_D8)
    assert "not re-rolled" in table.refusal(RerollDie(side="a", position=0, anyway=True))
    for is_spent in (True, False):
        table.do(MarkDie(side="a", position=0, spent=is_spent))
    table.next(2)
    table.do(shot(attack_dice=1), 0)
    assert table.asked[0].count == 4
    table.next(2)
    assert table.fight.team("a").unspent("+1 Die") == 0


def tags(table, who):
    return [tag.text for tag in table.game.presenter.status(table.fight, table[who], GM).tags]


def test_the_ball_has_one_carrier_and_the_table_is_asked_where_it_went():
    table = field(board=True)
    assert "Nothing is carried" in table.refusal(Carry(who="A"))
    table.do(SetScenario(key="oddball"))
    table.do(Carry(who="C"))
    table.do(Carry(who="B"))
    assert (tags(table, "B"), tags(table, "C")) == (["Has the ball"], [])
    assert table.game.presenter.markers(table.fight) == (((4, 3), "Ball"),)
    assert "has the ball" in table.refusal(Carry(who="A"))
    table.do(shot(), 9, 0)
    assert any(line.endswith("drops the ball.") for line in table.log)
    assert [question.owner for question in table.game.presenter.questions(table.fight)] == ["B"]
    table.do(SayWhere(who="B", went="F"))
    assert (tags(table, "F"), table.game.presenter.questions(table.fight)) == (["Has the ball"], ())
    assert "already" in table.refusal(SayWhere(who="B", went="ground"))


def test_each_side_carries_a_flag_until_it_captures():
    table = field()
    table.do(SetScenario(key="flag"))
    for who in "AB":
        table.do(Carry(who=who))
    table.do(Score(side="a", points=1))
    assert [table[who].carrying for who in "AB"] == ["", "Flag"]
    table.do(SetScenario(key="slayer"))
    assert table["B"].carrying == ""


def test_whoever_concedes_loses_whatever_the_score():
    table = field()
    table.do(SetScenario(key="oddball"))
    table.do(Score(side="a", points=5))
    table.do(Concede(side="a"))
    result = table.game.presenter.result(table.fight)
    assert (result.winner, result.text) == ("b", "Red wins: Blue conceded. Blue 5, Red 0")
    assert "is over" in table.refusal(Score(side="a", points=9, by_player=True))


def test_a_side_names_its_vip_before_it_acts():
    table = field()
    table.do(SetScenario(key="vip"))
    for who in "AF":
        table.do(NameVip(who=who))
    assert [table[who].vip for who in "AF"] == [False, True]
    table.do(NextTurn())
    assert "before its first action" in table.refusal(NameVip(who="A"))
