"""Players' requests, when the GM approves each action."""

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.amending import amend
from tests.support.markup import Markup, form_values
from tests.support.playing import attack, place, shoot
from tests.support.posting import control_saying, order_of, request_of
from tests.support.records import submit
from tests.support.screens import Phone, make_character, prepare, pushed_by
from tracker.engine.commands.flow import End, NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.secrets import Hide
from tracker.rulesets.beyond.rules.movement import Walk
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.rules.turns import Aim
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.services import maps, play, seats
from tracker.services.actors import NOT_YOURS


@pytest.fixture
def asking(gm, beyond, vesna):
    submit(gm, "campaign-edit", beyond.pk, players_may="propose")
    return vesna


@pytest.fixture
def blue(gm, flashpoint, quiet_match):
    submit(gm, "campaign-edit", flashpoint.pk, players_may="propose")
    return Phone(flashpoint, side="a")


def test_an_attack_and_then_end_turn_queue_and_are_approved_together(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    asking.do(NextTurn())
    assert not asking.has("forward")
    assert "Wait for the GM to answer" in asking.attempt(Aim(actor=skirmish["Vesna"].id))
    assert skirmish.tap("Approve both") is None
    assert (skirmish["Raider 1"].wound, skirmish.fight.current) == (Wound.WOUNDED, skirmish["Raider 1"].id)


def test_an_attack_is_laid_out_from_where_the_queued_move_ends(beyond, skirmish, asking):
    vesna = skirmish["Vesna"].id
    maps.set_map(skirmish.encounter, beyond.game.blank_map, "map")
    for name, space in {"Vesna": (0, 0), "Raider 1": (4, 0), "Raider 2": (9, 9)}.items():
        skirmish.do(Move(actor=skirmish[name].id, to=space, place=True))
    asking.do(Move(actor=vesna, to=(3, 0)))
    asking.pick(sheet="open")
    assert "1 · Point Blank" in asking.panel.text
    asking.do(attack(skirmish), typed="111")
    assert "already" in asking.attempt(attack(skirmish), typed="666")
    skirmish.exchange()
    assert "Vesna moves 3 spaces. Column 4, row 1, marked on the map." in skirmish.board.text
    assert [each["aria-label"] for each in skirmish.board.elements if each.get("class") == "map-marker"] == ["Asked"]
    assert "Point Blank" in skirmish.board.text
    skirmish.tap("Approve both")
    assert (skirmish["Vesna"].at, skirmish["Vesna"].action_used) == ((3, 0), True)


def test_the_gm_sees_the_weapon_the_chips_and_the_odds_but_no_result(skirmish, asking):
    asking.do(attack(skirmish, "Rocket tube").model_copy(update={"chips": {"surprise": True}}), typed="111")
    skirmish.exchange()
    card = skirmish.board.text.partition("A player asks")[2].partition("Decline")[0]
    assert all(
        words in card for words in ("Vesna’s attack on Raider 1, with 1 1 1", "Rocket tube", "Surprise", "% to hit")
    )
    assert "Miss" not in card


def test_the_gm_sees_both_pools_of_a_shot(quiet_match, blue):
    blue.do(shoot(quiet_match).model_copy(update={"chips": {"clear-shot": True}}), roll="rest")
    quiet_match.exchange()
    assert "Ranged: Base 3, Clear Shot +2 = 5 dice" in quiet_match.board.text
    assert "Survive: 3 dice at 5+" in quiet_match.board.text


def test_approved_dice_cannot_be_taken_back_and_end_turn_waits_for_the_defender(flashpoint, quiet_match, blue):
    red, first = Phone(flashpoint, side="b"), quiet_match.fight.current
    blue.do(shoot(quiet_match), typed="444")
    blue.do(NextTurn())
    quiet_match.tap("Approve both")
    assert blue.on_action("take-back") == blue.on_action("cancel") == NOT_YOURS
    assert "Approved, and next in line." in blue.page.text
    assert quiet_match.fight.current == first
    red.on_action("answer", typed="111")
    assert (quiet_match["R1"].shields, quiet_match.fight.current) == (0, quiet_match["R1"].id)


def test_cancelling_an_action_is_told_and_takes_back_what_was_approved_to_follow_it(flashpoint, quiet_match, blue):
    Phone(flashpoint, side="b")
    blue.do(shoot(quiet_match), typed="444")
    blue.do(NextTurn())
    quiet_match.tap("Approve both")
    quiet_match.on_action("cancel")
    assert quiet_match.fight.current == quiet_match["B1"].id
    assert "It was cancelled. B1 Spartan MK VII’s shot at R1 Spartan Brawler 1, with 4 4 4." in blue.page.text
    assert "Not done, since what it was to follow was taken back. End of B1" in blue.page.text


def test_each_undone_request_is_named(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    asking.do(NextTurn())
    skirmish.tap("Approve both")
    for _ in range(2):
        skirmish.press("undo")
    assert "The GM undid it. Vesna’s attack on Raider 1, with 6 6, then end of Vesna’s turn." in asking.page.text


def test_the_gm_sees_how_a_shot_is_fired_and_paid_for(gm, flashpoint, monkeypatch):
    # Blue wins the roll-off, and every Command Die is a Shoot.
    roll_off = [1, 8]
    monkeypatch.setattr(play, "roll_die", lambda sides: roll_off.pop() if sides == 8 else 4)
    submit(gm, "campaign-edit", flashpoint.pk, players_may="propose")
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b")).start()
    Phone(flashpoint, side="a").do(shoot(match).model_copy(update={"by_die": True, "style": "blaze"}), roll="rest")
    match.exchange()
    assert "Blue spends Shoot · B1 Spartan MK VII blazes away at" in match.board.text


def test_a_refusal_names_its_request_takes_the_later_ones_back_and_goes_with_the_turn(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    asking.do(NextTurn())
    skirmish.tap("Decline")
    assert "The GM said no. Vesna’s attack on Raider 1, with 6 6, then end of Vesna’s turn." in asking.page.text
    assert "Your turn" in asking.page.text
    skirmish.next()
    assert "said no" not in asking.page.text


def test_an_approval_is_told_and_the_sheet_closes_on_asking(skirmish, asking):
    asking.pick(sheet="open")
    asking.use(asking.panel.by_id("roll"))
    assert not asking.has("action")
    assert "Waiting for the GM’s approval. Vesna’s attack on Raider 1" in asking.board.text
    skirmish.tap("Approve")
    assert "Approved. Vesna’s attack on Raider 1" in asking.page.text


def test_a_request_can_be_withdrawn_but_only_by_its_own_seat(beyond, skirmish, asking):
    asking.do(Aim(actor=skirmish["Vesna"].id))
    skirmish.exchange()
    approve, withdraw = order_of(skirmish.board, "Approve"), order_of(asking.board, "Withdraw")
    assert "withdrawn or dealt with" in Phone(beyond).exchange(withdraw)
    assert asking.exchange(withdraw) is None
    assert "withdrawn or dealt with" in skirmish.exchange(approve)
    assert not skirmish["Vesna"].aim


def test_a_request_lapses_with_its_turn(skirmish, asking):
    asking.do(Aim(actor=skirmish["Vesna"].id))
    skirmish.next()
    assert "A player asks" not in skirmish.board.text
    assert "Not done, since the turn changed first. Vesna" in asking.page.text
    skirmish.next()
    assert "Not done" not in asking.page.text


@pytest.mark.parametrize("how", ["removed", "hidden", "other dice"])
def test_a_request_that_can_no_longer_be_done_goes_back_and_both_are_told(skirmish, asking, how):
    raider, vesna = skirmish["Raider 1"].id, skirmish["Vesna"].id
    asking.do(Walk(actor=vesna))
    asking.do(attack(skirmish), typed="66")
    asking.do(NextTurn())
    changes = {
        "removed": Remove(who=raider),
        "hidden": Hide(who=raider, hidden=True),
        "other dice": SetWound(who=vesna, wound=Wound.WOUNDED),
    }
    skirmish.do(changes[how])
    assert skirmish.tap("Approve all 3") is None
    assert (skirmish["Vesna"].moved, skirmish.fight.current) == (3, vesna)
    assert "Sent back to its player, since it could no longer be done. Vesna’s attack" in skirmish.board.text
    reason = "This roll takes 3 dice, and you entered 2." if how == "other dice" else "no longer in sight."
    assert f"{reason} Vesna’s attack on Raider 1, with 6 6, then end of Vesna’s turn." in asking.page.text


def test_an_end_of_turn_does_not_stay_ahead_of_a_free_assault_that_has_come_up(flashpoint, quiet_match, blue):
    Phone(flashpoint, side="b")
    maps.set_map(quiet_match.encounter, flashpoint.game.blank_map, "map")
    quiet_match.do(Move(actor=quiet_match["B1"].id, to=(0, 0)))
    blue.do(Move(actor=quiet_match["B1"].id, to=(1, 1), level=1))
    blue.do(NextTurn())
    quiet_match.do(Move(actor=quiet_match["R1"].id, to=(1, 1), level=1))
    assert "Column 2, row 2, level 1, marked" in quiet_match.board.text
    quiet_match.tap("Approve both")
    blue.pick(sheet="open")
    blue.use(blue.panel.by_id("roll"))
    assert quiet_match.tap("Approve") is None
    assert "Assault" in quiet_match.encounter.latest.label + str(quiet_match.encounter.pending)


def test_the_gm_sees_whom_a_grenade_would_catch(gm, flashpoint):
    submit(gm, "campaign-edit", flashpoint.pk, players_may="propose")
    make_character(flashpoint, "Thrower", "template", ["Fragmentation Grenade"])
    match = prepare(gm, flashpoint, ("Thrower", "a"), ("Spartan Brawler", "b")).start()
    throw = ShootCube(actor=match["B1"].id, weapon=match["B1"].weapons[0].id, in_cube=[match["R1"].id])
    Phone(flashpoint, side="a").do(throw, roll="rest")
    match.exchange()
    card = match.board.text.partition("A player asks")[2].partition("Decline")[0]
    assert ("At R1 Spartan Brawler" in card, "%" in card, "lands" in card) == (True, True, False)


def test_undo_leaves_the_phone_with_the_truth(skirmish, asking):
    asking.do(Walk(actor=skirmish["Vesna"].id))
    asking.do(Aim(actor=skirmish["Vesna"].id))
    skirmish.tap("Approve")
    skirmish.press("undo")
    assert "The GM undid it. Vesna moves." in asking.page.text
    assert "what it was to follow was taken back. Vesna’s Aim." in asking.page.text
    assert "Approved" not in asking.page.text
    asking.do(Aim(actor=skirmish["Vesna"].id))
    skirmish.next()
    skirmish.press("undo")
    assert "Not done" in asking.page.text


def test_requests_go_for_good_when_approval_is_switched_off(gm, beyond, skirmish, asking):
    asking.do(Aim(actor=skirmish["Vesna"].id))
    submit(gm, "campaign-edit", beyond.pk, players_may="act")
    assert "Not done, and their players are told: Vesna’s Aim." in gm.get(reverse("campaign", args=[beyond.pk])).text
    submit(gm, "campaign-edit", beyond.pk, players_may="propose")
    told = asking.page.text
    assert "Not done: Vesna’s Aim. The GM changed how players act." in told
    assert ("Waiting for the GM’s approval" in told, "Pick again" in told) == (False, False)
    asking.do(Aim(actor=skirmish["Vesna"].id))
    assert "Not done" not in asking.page.text


def test_the_gm_hears_of_a_request_on_any_page(gm, beyond, skirmish, asking):
    asking.do(attack(skirmish), roll="rest")
    told = Markup(pushed_by(gm, reverse("campaign-news", args=[beyond.pk]))).text
    assert told == "“Skirmish” waits for your approval. Vesna’s attack on Raider 1 Open the fight"


def test_word_of_a_request_follows_an_amendment_and_each_undo_and_redo(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    skirmish.tap("Approve")
    amend(skirmish, strike="on")
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    taken_back = "The GM’s amendment took it back."
    assert f"{taken_back} Vesna’s attack" in asking.page.text
    for button, told in (
        ("undo", "Approved."),
        ("redo", taken_back),
        ("undo", "Approved."),
        ("undo", "The GM undid it."),
        ("redo", "Approved."),
    ):
        skirmish.press(button)
        assert f"{told} Vesna’s attack" in asking.page.text


def test_the_reason_that_a_request_went_back_goes_when_it_is_no_longer_true(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    skirmish.do(Remove(who=skirmish["Raider 1"].id))
    assert "no longer in sight" in asking.page.text
    skirmish.press("undo")
    assert "Not done. Ask again if you still want it. Vesna’s attack" in asking.page.text


def test_ending_the_fight_warns_the_gm_of_a_request_and_tells_its_player_why(gm, skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    warning = "Still waiting, and will not be done: Vesna’s attack on Raider 1, with 6 6."
    assert warning in Markup(gm.get(reverse("fight-end", args=[skirmish.pk])).text).text
    skirmish.do(End())
    assert "Not done, since the fight ended first. Vesna’s attack" in asking.page.text
    skirmish.press("undo")
    assert "Not done. Ask again if you still want it. Vesna’s attack" in asking.page.text
    skirmish.press("redo")
    assert "Ask again" not in asking.page.text


def test_the_home_page_listens_to_the_campaign_that_is_being_played(gm, beyond, match, skirmish):
    for screen in (match, skirmish):
        screen.next()
        (listener,) = Markup(gm.get(reverse("home")).text).having("data-stream")
        assert listener["data-stream"] == reverse("campaign-news", args=[screen.encounter.campaign_id])


def test_a_request_from_an_earlier_turn_is_named_again_only_when_it_is_taken_back(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    skirmish.tap("Approve")
    for _ in range(2):
        skirmish.next()
    for _ in range(2):
        skirmish.press("undo")
        assert "Vesna’s attack" not in asking.page.text
    skirmish.press("undo")
    assert "The GM undid it. Vesna’s attack" in asking.page.text


def test_an_amended_request_is_not_said_to_stand_as_it_was_asked(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    skirmish.tap("Approve")
    amend(skirmish, target=skirmish["Raider 2"].id)
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    assert "Approved, and then amended by the GM. Vesna’s attack on Raider 1" in asking.page.text


@pytest.mark.parametrize(("waiver", "had"), [({"chips": {"wounded": False}}, "Wounded"), ({"band": 0}, "Short range")])
def test_the_gm_sees_what_a_player_has_overruled(skirmish, asking, waiver, had):
    skirmish.do(SetWound(who=skirmish["Vesna"].id, wound=Wound.WOUNDED))
    asking.do(attack(skirmish), roll="rest")
    skirmish.exchange()
    assert "overruled" not in skirmish.board.text
    asking.tap("Withdraw")
    asking.do(attack(skirmish).model_copy(update=waiver), roll="rest")
    skirmish.exchange()
    assert f"The player has overruled the app, which had: {had}" in skirmish.board.text


def test_undoing_an_attack_is_told_and_takes_back_the_end_of_turn_that_was_asked_for_since(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    skirmish.tap("Approve")
    asking.do(NextTurn())
    skirmish.press("undo")
    assert "The GM undid it. Vesna’s attack" in asking.page.text
    assert "what it was to follow was taken back. End of Vesna’s turn." in asking.page.text


def test_the_gm_and_the_player_are_told_of_requests_that_a_hand_over_drops(gm, flashpoint, quiet_match, blue, online):
    online.add(blue.seat.pk)
    blue.do(shoot(quiet_match), successes="2")
    asked = blue.seat.proposals.get().public_label
    Phone(flashpoint, side="a")
    quiet_match.exchange()
    assert "would lose it. Its waiting requests would be dropped." in quiet_match.board.text
    gm.post(control_saying(quiet_match.board, "Hand it over")["hx-post"])
    assert f"Another phone now plays Blue. Not done: {asked}." in blue.page.text


def test_a_player_is_told_of_requests_left_behind_in_another_fight(gm, flashpoint, quiet_match, blue):
    blue.do(shoot(quiet_match), successes="2")
    asked = blue.seat.proposals.get().public_label
    other = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b"), name="Other").start()
    seats.reassign(blue.seat, [], "a", other.encounter)
    assert f"The GM has changed your seat. Not done: {asked}." in blue.page.text


@pytest.mark.parametrize("has_asked", [False, True])
def test_a_phone_is_warned_of_requests_that_its_takeover_would_drop(flashpoint, quiet_match, blue, has_asked):
    if has_asked:
        blue.do(shoot(quiet_match), successes="2")
    other, url = Client(), reverse("join", args=[flashpoint.player_token])
    page = other.post(url, form_values(other.get(url)) | {"side": "a", "ask": "1"}).text
    assert "That was me: take over" in page
    assert ("would be dropped" in page) == has_asked


def test_the_gm_sees_the_free_assault_that_a_move_would_draw(quiet_match, blue):
    place(quiet_match, B1=(3, 3), R1=(3, 3))
    blue.do(Move(actor=quiet_match["B1"].id, to=(2, 2)))
    quiet_match.exchange()
    assert "so R1 Spartan Brawler 1 gets a free Assault first" in quiet_match.board.text


def test_a_result_reaches_the_phone_though_the_turn_ended_with_it(skirmish, asking):
    asking.do(attack(skirmish), typed="66")
    asking.do(NextTurn())
    skirmish.tap("Approve both")
    assert 'aria-label="Last roll"' in asking.page.html


def test_the_gm_is_told_that_ending_the_turn_would_lose_a_hidden_models_free_action(gm, flashpoint, monkeypatch):
    roll_off = [1, 8]
    monkeypatch.setattr(play, "roll_die", lambda sides: roll_off.pop() if roll_off else 1)
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Sangheili Mercenary", "b")).start()
    match.do(shoot(match), roll="rest")
    match.do(Hide(who=match["R1"].id, hidden=True))
    submit(gm, "campaign-edit", flashpoint.pk, players_may="propose")
    blue = Phone(flashpoint, side="a")
    blue.do(NextTurn())
    match.exchange()
    assert "This would be lost" in match.board.text
    assert "Evade" not in blue.page.text
