from random import Random

import pytest
from django.urls import reverse

import tracker.engine.step
from tests.support import playing
from tests.support.amending import amend, attacks, shoot
from tests.support.monkey import play_one
from tests.support.posting import request_of
from tests.support.screens import GmScreen, Phone, make_character, prepare
from tracker.engine.commands.flow import End, NextTurn
from tracker.engine.commands.mapping import Move, SetMap
from tracker.engine.commands.ordering import Hold, StepIn
from tracker.engine.commands.reserves import SetAbsent
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.secrets import Hide, RevealRoll, SetSecret
from tracker.engine.story import plain
from tracker.models import states
from tracker.models.history import History
from tracker.queries.amending import RETYPED
from tracker.queries.reports import report_page
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.flashpoint.rules.assault import Assault
from tracker.rulesets.flashpoint.rules.overrides import SetState
from tracker.rulesets.flashpoint.rules.scoring import SetScenario
from tracker.rulesets.flashpoint.rules.shooting import Shoot
from tracker.services import campaigns, maps, play, verify, writing


def answer(screen, **reply):
    (entry,) = screen.panel.entries
    return screen.use(entry, **reply)


def accept(screen):
    return screen.exchange(request_of(screen.panel.by_id("accept")))


def wounds(screen):
    return [combatant.wound for combatant in screen.fight.combatants]


@pytest.fixture
def played(skirmish):
    """Vesna stuns Raider 1. It misses her, with its Noise die, and Raider 2 then stuns her."""
    shoot(skirmish, "Vesna", "Raider 1", "33")
    skirmish.next()
    shoot(skirmish, "Raider 1", "Vesna", "461")
    skirmish.next()
    shoot(skirmish, "Raider 2", "Vesna", "44")
    return skirmish


def test_cover_added_after_the_roll_keeps_the_dice_asks_for_one_and_is_logged(gm, played):
    before = played.fight
    amend(played, **{"chip:cover": "on"})
    assert [entry["data-count"] for entry in played.panel.entries] == ["1"]
    assert answer(played, typed="1") is None
    assert played.fight == before
    # Unstunned, Raider 1 has no Noise die, so its pool loses the 1 and it hits hard.
    assert "Raider 1 Stunned Healthy" in played.panel.text
    assert accept(played) is None
    assert (wounds(played), played.draft) == ([Wound.DOWN, Wound.HEALTHY, Wound.HEALTHY], {"turn": before.turn})
    assert "Amended: Vesna’s attack on Raider 1 in round 1" in played.board.text
    assert "3 3 1" in " ".join(
        die["aria-label"][0] for die in played.board.elements if "die d6" in die.get("class", "")
    )
    assert gm.get(reverse("fight-history", args=[played.pk])).text.count("Before an amendment") == 5

    amended = played.fight
    for button, expected in (("undo", before), ("redo", amended), ("undo", before)):
        assert (played.press(button), played.fight, list(verify.problems())) == (None, expected, [])
    assert played.press("undo") is None
    assert wounds(played) == [Wound.HEALTHY, Wound.STUNNED, Wound.HEALTHY]


def test_reports_follow_an_attack_that_is_given_another_target_or_struck_out(played):
    amend(played, 2, strike="on")
    accept(played)
    amend(played, target=played["Raider 2"].id)
    accept(played)
    played.do(End())
    parts = report_page(played.encounter, for_gm=True).report.parts
    assert [(part.attacks, part.taken) for part in parts] == [(1, 2), (1, 0), (0, 1)]


@pytest.mark.parametrize("keep", ["off", "on"])
def test_a_later_step_by_someone_now_down_is_dropped_or_kept_and_the_turns_stay_in_step(beyond, played, keep):
    its_shot, rocket = attacks(played)[1], played["Vesna"].weapons[1].id
    amend(played, weapon=rocket, **{"retyped:attack": "6 6", f"keep:{its_shot}": keep})
    assert "Raider 1’s attack on Vesna Raider 1 is Down." in played.panel.text
    accept(played)
    assert (wounds(played), played.fight.current) == ([Wound.STUNNED, Wound.DOWN, Wound.HEALTHY], played["Raider 2"].id)
    assert ("Raider 1 shoots Vesna" in played.board.text) == (keep == "on")
    assert ("Dropped: Raider 1 shoots Vesna" in Phone(beyond).page.text) == (keep == "off")


def test_someone_no_longer_down_misses_a_turn_and_the_rest_holds(skirmish):
    shoot(skirmish, "Vesna", "Raider 1", "66", steps=3)
    skirmish.next()
    shoot(skirmish, "Raider 2", "Vesna", "44")
    amend(skirmish, strike="on")
    assert "Raider 1 would have had a turn in round 1." in skirmish.panel.text
    accept(skirmish)
    assert (wounds(skirmish), skirmish.fight.current) == ([Wound.STUNNED, 0, 0], skirmish["Raider 2"].id)
    assert "Raider 1 would have had a turn in round 1." in skirmish.board.text
    assert "would have had" not in Phone(skirmish.encounter.campaign).page.text


def test_a_later_pool_that_grows_is_asked_for_and_app_dice_are_never_rolled_twice(skirmish, app_dice):
    shoot(skirmish, "Vesna", "Raider 1", "11")
    skirmish.next()
    shoot(skirmish, "Raider 1", "Vesna", "44")
    amend(skirmish, **{"retyped:attack": "33"})
    assert "A later step needs more: Raider 1’s attack on Vesna" in skirmish.panel.text
    app_dice.append(1)
    answer(skirmish, roll="rest")
    skirmish.pick(amend="")
    amend(skirmish, **{"retyped:attack": "34"})
    assert "Miss (was Healthy → Stunned)" in skirmish.panel.text


def test_a_bad_die_and_an_overtaken_preview_are_refused(played):
    amend(played, **{"retyped:attack": "39"})
    assert "A d6 has no “9”" in played.panel.text
    played.pick(**{"retyped:attack": "34"})
    stale = request_of(played.panel.by_id("accept"))
    played.do(SetWound(who=played["Raider 2"].id, wound=Wound.DOWN))
    assert "Check the preview again" in played.exchange(stale)
    assert accept(played) is None
    assert played["Raider 2"].wound == Wound.DOWN


def test_a_count_is_kept_for_its_own_pool_and_asked_again_for_another(match):
    gun = next(weapon for weapon in match["B1"].weapons if weapon.stats.range)
    match.do(Shoot(actor=match["B1"].id, target=match["R1"].id, weapon=gun.id), successes="2")
    match.on_action("answer", successes="1")
    amend(match, **{"chip:clear-shot": "on"})
    assert [entry["data-count"] for entry in match.panel.entries] == ["5"]
    answer(match, successes="6")
    accept(match)
    assert (match["R1"].shields, match["R1"].wounds) == (0, 1)


def test_players_cannot_amend_and_hear_nothing_of_an_attack_that_they_never_saw(beyond, skirmish):
    phone = Phone(beyond, character=skirmish["Vesna"].record_id)
    skirmish.do(Hide(who=skirmish["Raider 1"].id, hidden=True))
    shoot(skirmish, "Raider 1", "Vesna", "11", anyway=True)
    seen = phone.pushed
    amend(skirmish, **{"retyped:attack": "12"})
    assert "not yours" in phone.exchange(request_of(skirmish.panel.by_id("accept")))
    accept(skirmish)
    assert phone.pushed == seen


@pytest.mark.parametrize("seed", range(2))
def test_amending_with_no_change_gives_the_same_fight_and_log(gm, user, game, seed, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr("tracker.services.play.roll_die", lambda sides: random.randint(1, sides))
    screen, amended = GmScreen(gm, campaigns.create_sample(user, game)), 0

    def log():
        events = (
            event for step in screen.encounter.journal_steps() for event in step.events if event.kind != "amended"
        )
        return [(plain(e.story.title), e.story.rolls, e.story.outcomes, e.public is None) for e in events]

    for number in range(1, 181):
        play_one(screen, random)
        if number % 30 == 0 and attacks(screen):
            screen.pick(amend="")
            before = screen.fight, log()
            screen.pick(amend=random.choice(attacks(screen)[:3]))
            assert "Only the log changes" in screen.panel.text
            assert (accept(screen), screen.fight, log()) == (None, *before)
            amended += 1
    assert amended >= 3
    assert list(verify.problems()) == []


@pytest.fixture
def squad(gm, beyond):
    """A, B and C, then Raider 1, who is Wounded, and Raider 2. A has just downed Raider 1."""
    for name in "ABC":
        make_character(beyond, name, weapons=["Gauss carbine"], ranged=4)
    screen = prepare(gm, beyond, ("A", "a"), ("B", "a"), ("C", "a"), ("Raider", "b", 2)).start(A="66", B="55", C="44")
    screen.do(SetWound(who=screen["Raider 1"].id, wound=Wound.WOUNDED))
    shoot(screen, "A", "Raider 1", "33")
    return screen


@pytest.mark.parametrize("how", ["hold", "step in", "absent"])
def test_others_keep_their_attacks_and_turns_whatever_passed_the_turn(squad, how):
    squad.next()
    squad.do(SetAbsent(who=squad["B"].id, absent=True) if how == "absent" else Hold(actor=squad["B"].id))
    shoot(squad, "C", "Raider 2", "33")
    if how == "step in":
        squad.do(StepIn(actor=squad["B"].id))
        squad.do(SetAbsent(who=squad["B"].id, absent=True))
    else:
        squad.do(SetAbsent(who=squad["C"].id, absent=True))
    shoot(squad, "Raider 2", "A", "661")
    turn, hurt = squad.fight.turn, (squad["A"].wound, squad["Raider 2"].wound)
    amend(squad, **{"retyped:attack": "11"})
    assert "No longer holds" not in squad.panel.text
    assert "Raider 1 would have had a turn in round 1." in squad.panel.text
    accept(squad)
    assert (squad.fight.turn, (squad["A"].wound, squad["Raider 2"].wound)) == (turn, hurt)


def test_the_move_and_the_overruled_shot_of_someone_now_down_are_listed_and_dropped(beyond, skirmish):
    play.run(skirmish.encounter, SetMap(map=beyond.game.blank_map), "map")
    for column, combatant in enumerate(skirmish.fight.combatants):
        skirmish.do(Move(actor=combatant.id, to=(2 * column, 0), place=True))
    shoot(skirmish, "Vesna", "Raider 1", "11", band=1)
    skirmish.next()
    skirmish.do(Move(actor=skirmish["Raider 1"].id, to=(2, 1)))
    skirmish.next()
    shoot(skirmish, "Raider 1", "Vesna", "66", band=1, anyway=True)
    amend(skirmish, steps="3", **{"retyped:attack": "66"})
    assert "Raider 1’s move Raider 1 has fallen by then." in skirmish.panel.text
    assert "Raider 1’s attack on Vesna Raider 1 is Down." in skirmish.panel.text
    accept(skirmish)
    assert (skirmish["Raider 1"].at, skirmish["Vesna"].wound) == ((2, 0), Wound.HEALTHY)
    assert "moved by the GM" not in skirmish.board.text


def test_a_ruling_on_the_attack_itself_does_not_stretch_to_another_rule(squad):
    shoot(squad, "C", "Raider 2", "11", anyway=True)
    amend(squad, 1, target=squad["Raider 1"].id)
    assert ("Raider 1 is already Down." in squad.panel.text, squad.has("accept")) == (True, False)
    squad.pick(anyway="on")
    assert accept(squad) is None


def test_dice_are_retyped_for_the_pool_as_it_now_is(skirmish):
    shoot(skirmish, "Vesna", "Raider 1", "1122", band=3)
    amend(skirmish, band="2")
    assert skirmish.panel.by_id("box-retyped:attack")["value"] == "1 1 2"
    skirmish.pick(**{"retyped:attack": "44"})
    assert "This roll takes 3 dice, and you entered 2." in skirmish.panel.text
    skirmish.pick(**{"retyped:attack": "334"})
    assert (accept(skirmish), skirmish["Raider 1"].wound) == (None, Wound.STUNNED)


def test_cancel_takes_back_a_die_that_was_typed_for_a_grown_pool(played):
    amend(played, **{"chip:cover": "on"})
    answer(played, typed="1")
    played.use(next(each for each in played.panel.controls if each.get("data-key") == "Escape"))
    assert not played.has("amending")
    amend(played, **{"chip:cover": "on"})
    assert [entry["data-count"] for entry in played.panel.entries] == ["1"]


@pytest.mark.parametrize("keep", ["off", "on"])
def test_the_removal_of_a_foe_that_is_no_longer_down_is_listed(squad, keep):
    squad.do(Remove(who=squad["Raider 1"].id))
    amend(squad, **{"retyped:attack": "11", f"keep:{squad.encounter.latest.uid}": keep})
    assert "removing Raider 1 Raider 1 had fallen, and is now still standing." in squad.panel.text
    accept(squad)
    assert ("Raider 1" in [c.name for c in squad.fight.combatants]) == (keep == "off")


def test_a_wound_set_by_hand_over_the_amended_one_is_pointed_out(played):
    played.do(SetWound(who=played["Raider 1"].id, wound=Wound.DOWN))
    amend(played, strike="on")
    assert "Raider 1 is set by the GM: Healthy → Down (was Stunned → Down)" in played.panel.text


def test_a_secret_roll_that_is_struck_out_is_no_longer_revealed(beyond, skirmish):
    shoot(skirmish, "Vesna", "Raider 1", "11", secret=True)
    skirmish.do(RevealRoll(line=f"{skirmish.encounter.latest.uid}-0"))
    amend(skirmish, strike="on")
    accept(skirmish)
    assert "Revealed:" not in Phone(beyond).pushed


def test_the_summary_counts_a_die_that_the_defender_spent_at_a_prompt(gm, flashpoint, monkeypatch):
    # Blue wins the roll-off, and every Command Die is a “+1 Die”.
    roll_off = [1, 8]
    monkeypatch.setattr(play, "roll_die", lambda sides: roll_off.pop() if sides == 8 else 2)
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b", 2)).start()
    blue, red = (Phone(flashpoint, side=side) for side in "ab")
    blue.do(playing.shoot(match), typed="777")
    red.on_action("answer", chosen=["1"])
    red.on_action("answer", typed="1111")
    amend(match)
    assert "against 4 dice" in match.panel.text
    match.tap("Spend none")
    assert ("against 3 dice" in match.panel.text, "holds 2 × +1 Die" in match.panel.text) == (True, True)
    match.tap("Spend 1")
    match.tap("Clear Shot")
    assert "against 4 dice" in match.panel.text
    match.pick(strike="on")
    assert "holds 2 × +1 Die" in match.panel.text
    match.pick(strike="off", target=match["R2"].id)
    assert "Spend +1 Die on R2’s Survive?" in match.panel.text
    match.roll_it_all()
    assert ("Answered Spend +1 Die on R2’s" in match.panel.text, "against 3 dice" in match.panel.text) == (True, True)


@pytest.fixture
def steps_run(monkeypatch):
    """Each run of a command, and whether it was under the write lock."""
    runs, run, lock = [], tracker.engine.step._run, writing._write_lock
    monkeypatch.setattr(tracker.engine.step, "_run", lambda *args: runs.append(lock._is_owned()) or run(*args))
    return runs


@pytest.fixture
def long_ago(skirmish):
    """Vesna missed, 40 turns ago. Raider 1 has just shot at her."""
    shoot(skirmish, "Vesna", "Raider 1", "11")
    for number in range(40):
        play.run(skirmish.encounter, NextTurn(), f"next-{number}")
    shoot(skirmish, "Raider 1", "Vesna", "11")
    skirmish.pick(amend=skirmish.encounter.steps_played().filter(label__startswith="Vesna’s attack").get().uid)
    return skirmish


def test_a_second_change_goes_on_from_the_work_of_the_first(long_ago, steps_run):
    long_ago.pick(**{"retyped:attack": "12"})
    assert len(steps_run) < 20
    long_ago.pick(**{"retyped:attack": "33"})
    steps_run.clear()
    answer(long_ago, typed="1")
    assert (len(steps_run) < 30, long_ago.has("accept")) == (True, True)


def test_the_fights_between_are_not_read_and_none_is_run_again_under_the_write_lock(long_ago, steps_run, monkeypatch):
    format, read = long_ago.encounter.campaign.game.rules.fight_format, []
    load = format.load
    monkeypatch.setattr(format, "load", lambda document: read.append(None) or load(document))
    states.forget()
    long_ago.pick(**{"retyped:attack": "33"})
    answer(long_ago, typed="1")
    assert (accept(long_ago), long_ago["Raider 1"].wound, list(filter(None, steps_run))) == (None, Wound.STUNNED, [])
    assert len(read) < 10


def test_a_long_replay_shows_how_far_it_has_got(long_ago, monkeypatch):
    monkeypatch.setattr("tracker.queries.amending.SLICE", 0)
    monkeypatch.setattr("tracker.models.history.LEAST_STEPS", 25)
    long_ago.post({"pick.strike": "on"})
    assert ("Running the later steps again: 26 of 42" in long_ago.panel.text, long_ago.has("accept")) == (True, False)
    long_ago.exchange()
    assert accept(long_ago) is None


def test_a_step_that_lands_while_an_amendment_is_worked_out_is_not_lost(played, monkeypatch):
    amend(played, strike="on")
    request, replayed = request_of(played.panel.by_id("accept")), History.replayed

    def overtaken(*args, **options):
        monkeypatch.undo()
        play.run(played.encounter, SetWound(who=played["Raider 2"].id, wound=Wound.DOWN), "meanwhile")
        return replayed(*args, **options)

    monkeypatch.setattr(History, "replayed", overtaken)
    assert "Check the preview again" in played.exchange(request)
    twice = {**request_of(played.panel.by_id("accept")), "id": "twice"}
    assert (played.exchange(twice), played.exchange(twice), played["Raider 2"].wound) == (None, None, Wound.DOWN)
    assert played.board.text.count("Struck out:") == 1


def test_the_preview_lists_a_respawn_that_now_happens_and_what_it_costs(gm, flashpoint, app_dice):
    app_dice += [8, 1, *[6] * 9]
    make_character(flashpoint, "Gunner", "template", ["M392 DMR"])
    match = prepare(gm, flashpoint, ("Gunner", "a"), ("Gunner", "b", 2)).start()
    match.do(SetScenario(key="attrition"))
    match.do(Shoot(actor=match["B1"].id, target=match["R1"].id, weapon=match["B1"].weapons[0].id), successes="1")
    match.on_action("answer", successes="1")
    shot = match.encounter.latest.uid
    match.next()
    match.next()
    match.pick(amend=shot)
    match.pick(**{f"{RETYPED}attack": "20"})
    assert all(words in match.panel.text for words in ("4 respawns left", "3 respawns left", "R1 Gunner 1 respawns."))


def test_a_model_that_now_respawns_without_a_cube_is_said_to_and_a_shot_at_it_no_longer_holds(gm, flashpoint, app_dice):
    app_dice += [8, 1, *[6] * 9]
    make_character(flashpoint, "Gunner", "template", ["M392 DMR"])
    match = prepare(gm, flashpoint, ("Gunner", "a", 2), ("Gunner", "b", 2)).start()
    maps.set_map(match.encounter, flashpoint.game.blank_map, "map")
    for column, badge in enumerate(("B1", "B2", "R1", "R2")):
        match.do(Move(actor=match[badge].id, to=(column, 0), place=True))
    for shooter in (match["B1"], match["B2"]):
        match.do(Shoot(actor=shooter.id, target=match["R1"].id, weapon=shooter.weapons[0].id), successes="1")
        match.on_action("answer", successes="1")
        if shooter.badge == "B1":
            match.next()
            match.next()
    amend(match, **{f"{RETYPED}attack": "20"})
    assert "Later R1 Gunner 1 respawns. It has no place on the map until you give it one." in match.panel.text
    assert "R1 Gunner 1 has no place on the map by then." in match.panel.text
    assert "Missed" not in match.panel.text
    accept(match)
    assert ("Done anyway" in match.board.text, match.fight.team("a").score) == (False, 1)


def test_players_are_told_of_a_dropped_assault_and_not_of_its_target_standing_up(flashpoint, quiet_match):
    match = quiet_match
    match.do(playing.shoot(match), successes="1")
    match.on_action("answer", successes="1")
    match.do(SetState(who=match["R1"].id, state="pinned", on=True))
    match.do(Assault(actor=match["B1"].id, target=match["R1"].id, how="advance"), successes="0")
    assert "stands up" in match.board.text
    amend(match, **{f"{RETYPED}attack": "20"})
    accept(match)
    assert "Dropped: B1 Spartan MK VII assaults R1" in Phone(flashpoint).page.text


def test_the_preview_warns_when_players_would_read_a_wound_that_has_since_been_made_secret(played):
    amend(played, **{f"{RETYPED}attack": "1 1"})
    assert "Players will read" not in played.panel.text
    played.do(SetSecret(who=played["Raider 1"].id, what="health", on=True))
    amend(played, **{f"{RETYPED}attack": "1 1"})
    assert "Players will read the new result for Raider 1, whose health was no secret at the time." in played.panel.text


def test_a_later_die_that_can_no_longer_be_spent_is_listed(gm, flashpoint, monkeypatch):
    # Blue wins the roll-off, and Red holds two “+1 Die”.
    roll_off = [1, 8]
    monkeypatch.setattr(play, "roll_die", lambda sides: roll_off.pop() if roll_off else 2 if sides == 6 else 1)
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b", 2)).start()
    blue, red = (Phone(flashpoint, side=side) for side in "ab")
    for by_the_rules in (True, False):
        blue.do(playing.shoot(match).model_copy(update={"anyway": not by_the_rules}), typed="777")
        red.on_action("answer", chosen=["1"])
        red.on_action("answer", typed="1111")
    amend(match)
    match.tap("Spend 2")
    match.tap("Roll the rest")
    assert "no longer has this: Red spends +1 Die" in match.panel.text
    assert "Only the log changes" not in match.panel.text
