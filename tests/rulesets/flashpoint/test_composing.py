"""Setting up an attack from a draft, and amending one that was made."""

import json

import pytest

from tests.support.flashpoint import assault, at_cube, field, shot
from tracker.controls.parts import Button, Chip, Menu, Stepper
from tracker.engine.step import Needs
from tracker.engine.visibility import GM, PLAYERS
from tracker.rulesets.flashpoint.rules.gear import PlaceMarker
from tracker.rulesets.flashpoint.rules.movement import Advance
from tracker.rulesets.flashpoint.rules.shooting import Shot

SECOND = Shot(weapon="gun1", target="C", chips={"clear-shot": True})
GRENADE = {"gun": "Grenade, Frag (3)"}
BLADE = {"range": None}
DICE = {"attack_dice": 2, "defence_dice": 1}

# How the table is set, and the attack that is made on it.
SHOTS = {
    "plain": ({}, shot()),
    "with chips": ({"board": True}, shot(chips={"clear-shot": True, "high-ground": True, "friend-in-cube@C": False})),
    "secret": ({}, shot(secret=True, by_player=True)),
    "scoped": ({"gun": "Sniper Scope"}, shot(style="scoped")),
    "blazing": ({"gun": "Rapid Fire"}, shot(style="blaze")),
    "explosive ammo": ({"gun": "Rapid Fire", "item": "Explosive Ammo"}, shot(explosive_ammo=True)),
    "by die": ({}, shot(by_die=True)),
    "Command Dice": ({}, shot(**DICE)),
    "two weapons": ({"a": "Fast Transition"}, shot(second=SECOND)),
    "two on a board": ({"a": "Fast Transition", "board": True}, shot(second=SECOND, **DICE)),
    "two by a ruling": ({}, shot(second=SECOND, by_die=True, anyway=True)),
    "cube": ({**GRENADE, "board": True}, at_cube(lobbed=True, by_die=True)),
    "empty cube above": ({**GRENADE, "board": True}, at_cube(to=(3, 3), level=1)),
    "cube without a board": (GRENADE, at_cube(to=None, in_cube=("F", "C", "B"))),
    "empty without a board": (GRENADE, at_cube(to=None)),
    "lobbed by a ruling": ({"gun": "Frag (3)"}, at_cube(to=None, in_cube=("B",), lobbed=True, anyway=True)),
    "within": (BLADE, assault(how="within", chips={"friend": True}, **DICE)),
    "within by die": (BLADE, assault(how="within", by_die=True)),
    "advance": (BLADE, assault(how="advance", weapon="unarmed")),
    "sprint": ({**BLADE, "board": True}, assault(how="sprint")),
    "moved": (BLADE, assault(how="moved")),
    "owed": ({**BLADE, "board": True}, assault(how="owed")),
}


def before(name):
    options, attack = SHOTS[name]
    table = field(**options)
    table.deal("a", "+1 Die", "+1 Die", "Shoot", "Assault")
    table.deal("b", "+1 Die")
    table.do(PlaceMarker(name="Barrier", shields=2, to=(4, 3) if table.fight.map else None))
    if name == "moved":
        table.do(Advance(actor="A"))
    if name == "owed":
        table.change("A", at=(3, 3))
        table.do(Advance(actor="A", to=(4, 3)))
    if name == "sprint":
        table.change("A", at=(2, 3))
    return table, attack


def revise(table, attack, draft):
    return table.game.presenter.revise(table.fight, attack, draft)


def parts(composer):
    return [part for each in composer.fields for part in each.parts]


def changes_offered(composer):
    for part in parts(composer):
        if isinstance(part, Stepper):
            yield json.loads(part.fewer if part.taken else part.draft)
        elif isinstance(part, Chip | Button) and part.draft:
            yield json.loads(part.draft)
        if isinstance(part, Menu):
            yield from ({part.field: option.value} for option in part.options if option.value != part.value)


@pytest.mark.parametrize("name", SHOTS)
def test_with_an_empty_draft_the_attack_is_the_one_that_was_made(name):
    table, attack = before(name)
    assert isinstance(table.attempt(attack), Needs)
    assert revise(table, attack, {}).command == attack


@pytest.mark.parametrize("name", SHOTS)
def test_every_control_changes_the_attack_and_none_changes_how_it_was_paid_for(name):
    table, attack = before(name)
    composer = revise(table, attack, {})
    assert composer.options == ()
    assert not [part for part in parts(composer) if getattr(part, "request", "")]
    fixed = {"kind", "actor", "how", "by_die", "anyway", "secret", "by_player"}
    changes = list(changes_offered(composer))
    assert changes
    for change in changes:
        amended = revise(table, attack, change).command
        # B and C stand in the cube that one of these is aimed at.
        same_cube = name == "cube" and change.get("target") in ("B", "C")
        assert (amended == attack) == same_cube, change
        assert amended.model_dump(include=fixed) == attack.model_dump(include=fixed)


@pytest.mark.parametrize("name", ["Command Dice", "within"])
def test_the_dice_that_were_spent_can_be_changed_and_the_defenders_do_not_pass_to_another_target(name):
    table, attack = before(name)
    for draft, dice in [
        ({"target": "B"}, (2, 1)),
        ({"target": "C"}, (2, 0)),
        ({"target": "F"}, (2, 0)),
        ({"target": "C", "defence_dice": "1"}, (2, 1)),
        ({"attack_dice": "1", "defence_dice": "0"}, (1, 0)),
    ]:
        amended = revise(table, attack, draft).command
        assert (amended.attack_dice, amended.defence_dice) == dice, draft


@pytest.mark.parametrize("name", SHOTS)
def test_a_draft_cannot_change_what_amending_keeps_and_a_senseless_pick_changes_nothing(name):
    table, attack = before(name)
    draft = {"attack_dice": "many", "how": "Advance in", "weapon": "gone", "target": "nobody"}
    for flag in ("on", "off"):
        assert revise(table, attack, {**draft, "by_die": flag, "pair": flag}).command == attack


def test_only_weapons_that_are_aimed_the_same_way_are_offered_or_taken():
    table = field(**GRENADE, board=True)
    for attack, other in ((at_cube(), "gun1"), (shot().model_copy(update={"weapon": "gun1"}), "gun")):
        composer = revise(table, attack, {"weapon": other})
        (menu,) = (part for part in parts(composer) if isinstance(part, Menu) and part.field == "weapon")
        assert ([option.value for option in menu.options], composer.command) == ([attack.weapon], attack)


def test_an_attack_turned_on_the_dead_is_left_for_the_rules_to_refuse():
    table = field()
    table.change("C", wounds=table["C"].sheet.health)
    assert table.refusal(revise(table, shot(), {"target": "C"}).command) == "R2 C is dead."


def test_a_style_is_also_switched_by_its_own_name_and_blazing_away_leaves_the_ammo():
    table = field("Rapid Fire, Sniper Scope", item="Explosive Ammo")
    made = shot(style="scoped", explosive_ammo=True)
    assert revise(table, made, {"scoped": "off"}).command == shot(explosive_ammo=True)
    assert revise(table, made, {"blaze": "on"}).command == shot(style="blaze")
    assert revise(table, made, {"blaze": "off"}).command == made
    paired = shot(second=Shot(weapon="gun", target="C"))
    amended = revise(table, paired, {"2:blaze": "on"}).command
    assert (amended.style, amended.second.style) == ("shot", "blaze")


@pytest.mark.parametrize("action", ["attack", "assault"])
@pytest.mark.parametrize(("viewer", "spent"), [(GM, 1), (PLAYERS, 0)])
def test_only_the_gm_spends_the_defenders_dice_whatever_the_draft_says(action, viewer, spent):
    table, _ = before("plain")
    draft = {"action": action, "attack_dice": "1", "defence_dice": "1", "not_yours": "defence_dice" if spent else ""}
    composer = table.game.presenter.actions(table.fight, table["A"], draft, viewer).composer
    assert (composer.command.attack_dice, composer.command.defence_dice) == (1, spent)
    assert sum("defence_dice" in chip.draft for chip in composer.options) == spent
