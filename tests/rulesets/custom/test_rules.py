"""Attacks, health, turns and conditions, by rules that a GM might set."""

import pytest

from tests.support.own_games import STEPS
from tests.support.table import Table
from tracker.engine.commands.conditions import AddEffect
from tracker.engine.commands.flow import Begin, End, NextTurn, RollInitiative, Start
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.roster import Refresh
from tracker.engine.commands.secrets import SetSecret
from tracker.engine.prompts import BadAnswer
from tracker.engine.state import Tick
from tracker.engine.story import plain
from tracker.engine.visibility import PLAYERS
from tracker.rulesets.custom.rules.attack import Attack
from tracker.rulesets.custom.rules.healing import Deal, Heal
from tracker.rulesets.custom.rules.overrides import KeepTurn, MoveMeter, ShowHealth
from tracker.rulesets.custom.rules.settings import SETTINGS, Against, Meter, Stat
from tracker.rulesets.custom.rules.sheets import CONDITION
from tracker.rulesets.custom.rules.turns import GoNow

STATS = (Stat(key="guard", name="Guard", usual=15), Stat(key="hide", name="Hide"), Stat(key="might", name="Might"))
USUAL = {"stats": STATS, "against": Against(whose="target", stat="guard"), "armour": "hide", "order": "sides"}
BLOW = Attack(actor="Ash", target="Ogre", weapon="own")


def duel(attack="d20 + ⟦might:Might⟧", damage="2d6 + 3", hide=0, reach=0, **settings):
    table = Table("custom", **USUAL | settings)
    table.add("Ash", kind="player", stats={"might": 5}, attack=attack, damage=damage, range=reach, hit_points=20)
    return table.add("Ogre", "b", stats={"hide": hide}, hit_points=59).start()


def deal(table, who, amount, how="damage"):
    table.do(Deal(targets=(who,), amount=str(amount), how=how))


def outcome(story):
    return plain(story.outcomes[0].summary)


@pytest.mark.parametrize(
    ("rules", "dice", "words"),
    [
        ({}, ["9"], "Miss"),
        ({}, ["10", "34"], "Hit for 10: 59/59 → 49/59"),
        ({"hide": 4}, ["10", "34"], "Hit for 6: 59/59 → 53/59"),
        ({"hide": 12}, ["10", "34"], "Hit for 0: 59/59"),
        ({"critical": 9}, ["9", "3411"], "Critical hit for 12: 59/59 → 47/59"),
        ({"critical": 20}, ["19", 7], "Hit for 10: 59/59 → 49/59"),
        ({"critical": 20, "damage": "2d6kh1"}, ["20", "25", "31"], "Critical hit for 8: 59/59 → 51/59"),
        ({"damage": "d6 + d4 − 1"}, ["10", "6", "4"], "Hit for 9: 59/59 → 50/59"),
        ({"damage": "2d6!"}, ["10", "66", "62", "1"], "Hit for 21: 59/59 → 38/59"),
        ({"damage": "2d6!kl1"}, ["10", "65", "1"], "Hit for 5: 59/59 → 54/59"),
        ({"damage": "70"}, ["10"], "Hit for 70: 59/59 → Down"),
        ({"damage": ""}, ["10", ["8"]], "Hit for 8: 59/59 → 51/59"),
        ({"attack": ""}, ["11"], "Hit for 5: 59/59 → 54/59"),
        ({"under": True}, ["11"], "Miss"),
        ({"under": True}, ["10", "11"], "Hit for 5: 59/59 → 54/59"),
        ({"attack": "d100", "under": True, "against": Against(whose="attacker", stat="might")}, ["6"], "Miss"),
        ({"under": True, "critical": 2, "critical_is_low": True}, ["2", "1111"], "Critical hit for 7: 59/59 → 52/59"),
        ({"health": "track", "steps": STEPS}, ["10"], "Hit for 1 step: Fresh → Grazed"),
        ({"health": "track", "steps": STEPS, "points_per_step": 4}, ["10", "44"], "Hit for 2 steps: Fresh → Bloodied"),
    ],
)
def test_an_attack(rules, dice, words):
    table = duel(**rules)
    table.do(BLOW, *dice)
    assert outcome(table.story) == words


@pytest.mark.parametrize(
    ("chips", "under", "dice", "hits"),
    [
        (["advantage"], False, "3 12", True),
        (["disadvantage"], False, "3 12", False),
        (["advantage"], True, "3 12", True),
        (["advantage", "disadvantage"], False, "12", True),
    ],
)
def test_advantage_keeps_the_better(chips, under, dice, hits):
    table = duel(damage="1", under=under)
    table.do(BLOW.model_copy(update={"chips": dict.fromkeys(chips, True)}), dice)
    assert table["Ogre"].lost == hits


@pytest.mark.parametrize(("under", "die"), [(False, "8"), (True, "12")])
def test_a_modifier_above_nothing_helps_either_way(under, die):
    table = duel(damage="1", under=under)
    table.do(BLOW.model_copy(update={"modifier": 2}), die)
    assert table["Ogre"].lost == 1


def test_a_total_that_the_dice_cannot_make_is_refused():
    with pytest.raises(BadAnswer, match="The total of 2d6 is from 2 to 12"):
        duel().attempt(BLOW, "10", 13)


def test_a_step_shifts_its_holders_attacks():
    table = duel(health="track", steps=STEPS)
    deal(table, "Ash", 2)
    table.do(BLOW, "10")
    assert (outcome(table.story), table.story.notes) == ("Miss", ("Bloodied −1",))


def test_typed_amounts():
    table = duel(hide=5)
    seen = []
    for amount, how in ((7, "damage"), (7, "half"), (4, "temporary"), (6, "damage"), (99, "heal"), ("2d6", "damage")):
        deal(table, "Ogre", amount, how)
        seen.append((table["Ogre"].left, table["Ogre"].temporary))
    assert seen == [(52, 0), (49, 0), (49, 4), (47, 0), (59, 0), (47, 0)]
    assert "healed is 9,999" in table.refusal(Deal(targets=("Ogre",), amount="99999"))
    assert "without its sign" in table.refusal(Deal(targets=("Ogre",), amount="-3"))
    table.do(Deal(targets=("Ogre", "Ash"), amount="9", how="half"))
    assert (table["Ogre"].left, table["Ash"].left) == (43, 16)


def test_a_character_heals_with_real_dice_and_its_own_stat():
    table = duel()
    deal(table, "Ash", 15)
    table.do(Heal(actor="Ash", target="Ash", amount="d8 + might"), "3")
    assert (table.log[-1], outcome(table.story)) == ("Ash heals 8", "5/20 → 13/20")


def test_the_down_are_passed_over_unless_the_gm_keeps_their_turn():
    table = duel()
    deal(table, "Ogre", 59)
    assert table.next() == ["Ash"]
    table.do(KeepTurn(who="Ogre", on=True))
    assert table.next() == ["Ogre"]


def crowd(order, **settings):
    table = Table("custom", **USUAL | {"order": order} | settings)
    for might, name in enumerate(("A1", "A2", "B1", "B2")):
        table.add(name, name[0].lower(), stats={"might": might})
    table.do(Begin())
    return table


@pytest.mark.parametrize(("order", "turns"), [("sides", "A2 B1 B2 A1"), ("alternating", "B1 A2 B2 A1")])
def test_sides_in_turn(order, turns):
    table = crowd(order)
    assert table.refusal(GoNow(who="B2")) == "It is not the turn of Foes."
    assert table.next(4) == turns.split()


def test_anyone_who_has_not_acted_can_go_and_nobody_loses_a_turn():
    table = crowd("anyone")
    table.do(GoNow(who="B2"))
    assert table.next(3) == ["A1", "A2", "B1"]
    assert table.refusal(GoNow(who="B2")) == "B2 has no turn left in this round."


@pytest.mark.parametrize(("order", "first"), [("highest", "B2"), ("lowest", "A1")])
def test_initiative_with_no_dice_asks_for_none(order, first):
    table = crowd(order, initiative="⟦might:Might⟧")
    table.do(Start())
    assert table.fight.current == first


def test_cards_are_typed_afresh_each_round():
    table = crowd("typed-lowest", each_round=True)
    table.do(RollInitiative(who="B1"), ["1"])
    table.do(Start(), ["9"], ["4"], ["12"])
    assert table.order == ["B1", "A2", "A1", "B2"]
    table.next(3)
    table.do(NextTurn(), ["4"], ["3"], ["2"], ["1"])
    assert (table.fight.round, table.order) == (2, ["B2", "B1", "A2", "A1"])


def test_a_condition_deals_once_a_round_even_if_the_turn_is_handed_on_and_comes_back():
    table = crowd("anyone")
    table.do(AddEffect(who="A2", id="fire", name="Burning", tick=Tick(edge="start", heals=False, formula="2")))
    table.do(AddEffect(who="A2", id="salve", name="Mending", tick=Tick(edge="end", heals=True, formula="1")))
    table.next()
    assert table.log[-1] == "A2 takes 2 from Burning: 10/10 → 8/10"
    table.do(GoNow(who="B1"))
    assert (table.next(), table["A2"].left) == (["A2"], 8)
    table.next()
    assert table["A2"].left == 9


def test_a_meter_lasts_or_is_reset_and_the_fallen_get_up():
    meters = (
        Meter(key="ammo", name="Ammo", most=2),
        Meter(key="fear", name="Fear", most=9, starts_full=False, lasts=True),
    )
    table = duel(meters=meters)
    table.do(MoveMeter(who="Ash", meter="fear", value=4))
    table.do(MoveMeter(who="Ash", meter="ammo", by=-1))
    assert table.log[-2:] == ["Ash’s Fear: 0 → 4.", "Ash’s Ammo: 2 → 1."]
    assert table.refusal(MoveMeter(who="Ash", meter="ammo", value=3)) == "Ash’s Ammo goes from 0 to 2."
    deal(table, "Ash", 30)
    table.do(End(), ["up"])
    lasting = CONDITION.load(table.rules.lasting_condition(table["Ash"]))
    assert (lasting.lost, lasting.meters) == (19, {"fear": 4})


def test_range_and_moving_go_by_the_campaigns_spaces():
    table = duel(reach=2, move=3, space="5 ft").lay("........", Ash=(0, 0), Ogre=(6, 0))
    assert table.refusal(BLOW) == "Ogre is 30 ft away, and this attack reaches 10 ft."
    assert table.refusal(Move(actor="Ash", to=(4, 0))) == "Ash cannot get there this turn."
    table.do(Move(actor="Ash", to=(3, 0)))
    assert table.log[-1] == "Ash moves 15 ft."


@pytest.mark.parametrize(
    ("shown", "words"),
    [("number", "Hit for 30: 59/59 → 29/59"), ("word", "Hit: Badly hurt"), ("nothing", "Hit")],
)
def test_what_players_learn_of_a_foes_health(shown, words):
    table = duel(damage="30", foes_health=shown)
    table.do(SetSecret(who="Ogre", what="numbers", on=True))
    table.do(BLOW, "10")
    assert outcome(table.events[-1].public) == words


def test_a_word_is_all_that_players_get_of_hit_points():
    def seen(amount):
        table = duel()
        deal(table, "Ogre", amount)
        return PLAYERS.redact(table.fight), table.public_log

    assert seen(1) == seen(29)
    assert seen(30)[0].find("Ogre").looks == "Badly hurt"


def refresh(table, **changes):
    table.do(Refresh(settings=SETTINGS.dump(table.fight.settings.model_copy(update=changes))))


def test_a_running_fight_takes_a_change_from_hit_points_to_a_track():
    table = duel()
    deal(table, "Ash", 20)
    deal(table, "Ogre", 58)
    refresh(table, health="track", steps=STEPS)
    assert [(c.health.text, c.able) for c in table.fight.combatants] == [("Reeling", False), ("Bloodied", True)]


def test_changing_to_a_track_and_straight_back_gives_the_old_hit_points():
    table = duel()
    deal(table, "Ash", 3)
    deal(table, "Ogre", 12)
    refresh(table, health="track", steps=STEPS)
    deal(table, "Ash", 1)
    refresh(table, health="points")
    assert [c.health.text for c in table.fight.combatants] == ["6/20", "47/59"]
    assert "Health is now hit points. Everyone keeps the same share of theirs." in table.log


def test_a_running_fight_takes_a_new_order_and_a_dropped_stat():
    table = crowd("highest", initiative="⟦might:Might⟧")
    table.do(Start())
    refresh(table, order="lowest", stats=STATS[:2])
    assert table.next(4) == ["A1", "A2", "B1", "A1"]


def test_a_change_of_what_players_see_leaves_what_the_gm_set_by_hand():
    table = crowd("sides")
    table.do(ShowHealth(who="B1", shown="nothing"))
    refresh(table, foes_health="number")
    assert [c.shown for c in table.fight.combatants] == ["number", "number", "nothing", "number"]


@pytest.mark.parametrize(("each", "steps"), [(0, 1), (3, 2), (10, 0)])
def test_on_a_track_a_condition_deals_as_a_hit_does(each, steps):
    table = duel(health="track", steps=STEPS, points_per_step=each)
    table.do(AddEffect(who="Ogre", id="fire", name="Burning", tick=Tick(edge="start", heals=False, formula="6")))
    table.next()
    assert table["Ogre"].lost == steps


def test_nobody_can_call_a_critical_in_a_game_that_has_none():
    assert duel(attack="").refusal(BLOW.model_copy(update={"judged": "critical"})) == "This game has no criticals."


def test_the_log_says_that_a_conditions_chip_was_switched_off():
    table = duel()
    table.do(AddEffect(who="Ash", id="sick", name="Poisoned", value=-2))
    (chip,) = table["Ash"].modifiers
    table.do(BLOW.model_copy(update={"chips": {chip.key: False}}), "1")
    assert table.story.notes == ("Poisoned switched off",)
