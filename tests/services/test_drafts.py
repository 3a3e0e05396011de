"""A choice stays with the actor, the target or the weapon that it was made for."""

import json

from tests.support.playing import place, shoot
from tests.support.posting import request_of
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.secrets import Hide
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules.overrides import SetLevel
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.services import maps, play


def drafted(screen):
    """What Roll would send."""
    return request_of(screen.panel.by_id("roll"))["command"]


def click(screen, name):
    screen.exchange()
    screen.use(next(each for each in screen.board.controls if each.get("data-combatant") == screen[name].id))


def overlay(screen):
    return screen.panel.by_id("map-overlay")


def on_a_board(screen, **spaces):
    maps.set_map(screen.encounter, screen.encounter.campaign.game.blank_map, "map")
    for badge, space in spaces.items():
        screen.do(Move(actor=screen[badge].id, to=space, place=True))


def test_a_targets_chips_go_with_it_and_the_shooters_own_stay(flashpoint, quiet_match):
    for screen in (quiet_match, Phone(flashpoint, side="a")):
        screen.pick(sheet="open")
        for chip in ("Clear Shot", "Target crouched", "Crouched"):
            screen.tap(chip)
        assert drafted(screen)["chips"] == {"clear-shot": True, "target-crouched": True, "crouched": True}
        screen.pick(target=quiet_match["R2"].id)
        assert drafted(screen)["chips"] == {"crouched": True}


def test_chips_go_when_the_default_target_changes_but_last_through_an_undo(skirmish):
    skirmish.tap("Surprise ·")
    skirmish.use(skirmish.panel.by_id("roll"))
    skirmish.press("undo")
    assert drafted(skirmish)["chips"] == {"surprise": True}
    skirmish.do(SetWound(who=skirmish["Raider 1"].id, wound=Wound.DOWN))
    assert (drafted(skirmish)["target"], drafted(skirmish).get("chips")) == (skirmish["Raider 2"].id, None)


def test_a_weapons_style_goes_with_it(gm, flashpoint):
    make_character(flashpoint, "Gunner", "template", ["M392 DMR", "MA40 Assault Rifle"])
    match = prepare(gm, flashpoint, ("Gunner", "a"), ("Spartan Brawler", "b")).start()
    dmr, rifle = (weapon.id for weapon in match["B1"].weapons)
    match.pick(weapon=rifle)
    match.tap("Blaze Away")
    assert drafted(match)["style"] == "blaze"
    match.pick(weapon=dmr)
    match.pick(weapon=rifle)
    assert "style" not in drafted(match)


def test_acting_out_of_turn_inherits_nothing_and_leaves_nothing(skirmish):
    skirmish.pick(career="")
    for chip in ("Surprise", "Good position"):
        skirmish.tap(chip)
    click(skirmish, "Raider 2")
    skirmish.tap("Act out of turn")
    assert drafted_anyway(skirmish).keys() == {"kind", "actor", "target", "weapon", "anyway"}
    skirmish.pick(target=skirmish["Raider 1"].id)
    skirmish.pick(target=skirmish["Vesna"].id)
    drafted_anyway(skirmish)
    skirmish.use(skirmish.panel.by_id("roll"))
    skirmish.do(
        SetWound(who=skirmish["Vesna"].id, wound=Wound.WOUNDED if skirmish["Vesna"].wound == 0 else Wound.HEALTHY)
    )
    assert (skirmish.draft.get("target"), drafted(skirmish)["target"]) == (None, skirmish["Raider 1"].id)


def test_whoever_was_shot_out_of_turn_is_not_their_allys_next_target(gm, beyond, app_dice):
    screen = prepare(gm, beyond, ("Guard", "a", 2), ("Raider", "b")).start(**{"Guard 1": "66"})
    click(screen, "Raider")
    screen.tap("Act out of turn")
    screen.pick(target=screen["Guard 2"].id)
    assert drafted_anyway(screen)["target"] == screen["Guard 2"].id
    app_dice.extend([1] * 6)
    assert screen.roll_it_all() is None
    assert (drafted(screen)["actor"], drafted(screen)["target"]) == (screen["Guard 1"].id, screen["Raider"].id)


def drafted_anyway(screen):
    screen.tap("Do it anyway")
    return drafted(screen)


def test_a_click_on_an_ally_opens_its_card_and_shooting_it_has_to_be_confirmed(gm, beyond):
    screen = prepare(gm, beyond, ("Guard", "a", 2), ("Raider", "b", 2)).start(**{"Guard 1": "66"})
    screen.pick(target=screen["Raider 2"].id)
    click(screen, "Guard 2")
    assert "Guard 2 Healthy Condition" in screen.panel.text
    assert drafted(screen)["target"] == screen["Raider 2"].id
    screen.tap("Assist")
    assert drafted(screen)["target"] == screen["Guard 2"].id
    screen.tap("Attack")
    assert drafted(screen)["target"] == screen["Raider 2"].id

    screen.pick(target=screen["Guard 2"].id)
    assert "That would hit your own side: Guard 2." in screen.panel.text
    assert not screen.panel.entries
    screen.tap("Attack a friend")
    assert drafted(screen)["target"] == screen["Guard 2"].id


def test_an_evading_model_does_not_take_the_level_that_the_shooter_picked(gm, flashpoint):
    make_character(flashpoint, "Dodger", "template", keywords=read_keywords("Evade"))
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Dodger", "b")).start()
    on_a_board(match, B1=(0, 0), R1=(2, 0))
    gun = next(w.id for w in match["B1"].weapons if w.stats.range)
    match.do(Shoot(actor=match["B1"].id, target=match["R1"].id, weapon=gun), successes="0")
    match.pick(level="2")
    assert overlay(match)["data-level"] == "2"
    match.tap("Advance R1")
    assert json.loads(overlay(match)["data-fills"])["command"]["kind"] == "free-advance"
    assert not overlay(match)["data-level"]


def test_shoot_is_lit_only_when_a_tap_would_aim_and_a_cube_is_aimed_at_the_level_of_those_in_it(gm, flashpoint):
    make_character(flashpoint, "Grenadier", "template", ["Cindershot"])
    match = prepare(gm, flashpoint, ("Grenadier", "a"), ("Spartan Brawler", "b")).start()
    on_a_board(match, B1=(0, 0), R1=(2, 0))
    match.do(SetLevel(who=match["R1"].id, level=2))

    def shoot_is_lit():
        return next(each for each in match.panel.elements if each.get("data-key") == "A")["aria-pressed"] == "true"

    assert shoot_is_lit() == ("data-picking" in overlay(match))
    match.pick(action="attack")
    assert shoot_is_lit()
    assert "data-picking" in overlay(match)
    match.pick(space="2,0", target="")
    assert drafted(match)["level"] == 2
    match.pick(cube_level="1")
    match.pick(space="1,1", target="")
    assert "level" not in drafted(match)


def test_an_amendment_does_not_carry_a_targets_chips_to_another(quiet_match):
    quiet_match.do(
        shoot(quiet_match).model_copy(update={"chips": {"clear-shot": True, "crouched": True}}), successes="0"
    )

    def lit():
        return sum(
            each.get("aria-pressed") == "true" and "pick.chip:" in each["hx-vals"]
            for each in quiet_match.panel.controls
        )

    quiet_match.pick(amend=quiet_match.encounter.latest.uid)
    quiet_match.tap("Target crouched")
    assert lit() == 3
    quiet_match.pick(target=quiet_match["R2"].id)
    assert lit() == 1


def test_an_offered_target_stays_once_a_chip_is_picked_for_it(flashpoint, quiet_match):
    first, second = quiet_match["R1"].id, quiet_match["R2"].id
    quiet_match.do(Hide(who=first, hidden=True))
    blue = Phone(flashpoint, side="a")
    blue.pick(sheet="open")
    blue.tap("Clear Shot")
    quiet_match.do(Hide(who=first, hidden=False))
    blue.exchange()
    assert (drafted(blue)["target"], drafted(blue)["chips"]) == (second, {"clear-shot": True})


def test_the_offered_target_is_one_on_the_map(skirmish):
    place(skirmish, Vesna=(0, 0), Raider_2=(4, 0))
    skirmish.exchange()
    assert drafted(skirmish)["target"] == skirmish["Raider 2"].id


def test_command_dice_are_stepped_up_and_down_within_what_the_side_holds(gm, flashpoint, monkeypatch):
    # Blue wins the roll-off, and every Command Die is a “+1 Die”.
    roll_off = [1, 8]
    monkeypatch.setattr(play, "roll_die", lambda sides: roll_off.pop() if sides == 8 else 2)
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b")).start()
    spent = []
    for words in (*["Spend"] * 4, *["Take back"] * 4):
        match.use(next(each for each in match.panel.controls if each.get("aria-label") == f"{words} +1 Die for Blue"))
        spent.append(drafted(match).get("attack_dice", 0))
        assert f"+1 Die for Blue {spent[-1]} of 3" in match.panel.text
    assert spent == [1, 2, 3, 3, 2, 1, 0, 0]
