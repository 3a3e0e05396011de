"""Players acting from their phones."""

from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup, form_values
from tests.support.playing import attack, shoot
from tests.support.posting import order_of
from tests.support.records import page_text, submit
from tests.support.screens import Phone, make_character, prepare, pushed_by
from tracker.engine.commands.flow import End, NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.secrets import Hide, SetSecret
from tracker.rulesets.beyond.rules.attack import Attack
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.rules.turns import Aim, TakeCover
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.movement import Advance
from tracker.rulesets.flashpoint.rules.turns import Activate
from tracker.services import maps
from tracker.services.actors import NOT_YOURS


def test_a_player_attacks_and_ends_the_turn(skirmish, vesna):
    vesna.do(attack(skirmish), typed="33")
    vesna.do(NextTurn())
    assert (skirmish["Raider 1"].wound, skirmish.fight.current) == (Wound.STUNNED, skirmish["Raider 1"].id)


def test_the_server_checks_who_controls_what(beyond, skirmish, vesna):
    me, raider = skirmish["Vesna"].id, skirmish["Raider 1"].id
    maps.set_map(skirmish.encounter, beyond.game.blank_map, "map")
    skirmish.do(Move(actor=me, to=(0, 0)))
    for command in (
        Aim(actor=raider),
        SetWound(who=me, wound=Wound.STUNNED),
        Hide(who=raider, hidden=True),
        End(),
        Move(actor=me, to=(9, 9), place=True),
        Move(actor=raider, to=(9, 9)),
        Aim(actor=me, anyway=True),
        Aim(actor=me, secret=True),
        attack(skirmish).model_copy(update={"steps": 3}),
    ):
        assert vesna.attempt(command) == NOT_YOURS
    assert Phone(beyond).attempt(Aim(actor=me)) == NOT_YOURS
    skirmish.next()
    assert vesna.attempt(NextTurn()) == NOT_YOURS
    assert "not Vesna’s turn" in vesna.attempt(Aim(actor=me))


def test_aiming_at_a_hidden_combatant_is_refused_like_aiming_at_nobody(skirmish, vesna):
    skirmish.do(Hide(who=skirmish["Raider 1"].id, hidden=True))
    nobody = attack(skirmish).model_copy(update={"target": "0" * 12})
    assert vesna.attempt(attack(skirmish)) == vesna.attempt(nobody) is not None


def test_a_player_undoes_only_their_own_last_step_and_only_without_app_dice(skirmish, vesna):
    def undo():
        return vesna.exchange({"do": "undo", "entry": skirmish.encounter.head.uid})

    vesna.do(attack(skirmish), typed="33")
    assert vesna.exchange(order_of(vesna.panel, "Undo")) is None
    assert "only your own" in undo()
    vesna.do(attack(skirmish), roll="rest")
    assert "Undo" not in vesna.panel.text
    assert "rolled no dice" in undo()


def test_watch_only(gm, beyond, skirmish, vesna):
    submit(gm, "campaign-edit", beyond.pk, players_may="watch")
    assert "the GM enters every action" in vesna.attempt(Aim(actor=skirmish["Vesna"].id))
    assert not vesna.panel.controls + vesna.board.controls


def test_an_approval_blocks_nothing_and_keeps_the_typed_dice(gm, beyond, skirmish, vesna):
    submit(gm, "campaign-edit", beyond.pk, players_may="propose")
    vesna.do(attack(skirmish), typed="66")
    assert "Waiting for the GM’s approval" in vesna.board.text
    skirmish.do(SetWound(who=skirmish["Raider 2"].id, wound=Wound.DOWN))
    assert skirmish["Raider 1"].wound == Wound.HEALTHY
    assert "Vesna’s attack on Raider 1, with 6 6" in skirmish.board.text
    approve = order_of(skirmish.board, "Approve")
    assert vesna.exchange(approve) == NOT_YOURS
    assert skirmish.exchange(approve) is None
    assert skirmish["Raider 1"].wound == Wound.WOUNDED
    assert "dealt with" in skirmish.exchange(approve)


def test_a_declined_request_does_nothing_and_the_player_is_told(gm, beyond, skirmish, vesna):
    submit(gm, "campaign-edit", beyond.pk, players_may="propose")
    vesna.do(TakeCover(actor=skirmish["Vesna"].id))
    skirmish.exchange()
    skirmish.exchange(order_of(skirmish.board, "Decline"))
    assert not skirmish["Vesna"].in_cover
    assert "The GM said no." in vesna.page.text


def test_the_defenders_phone_is_asked_for_its_survive_roll(flashpoint, quiet_match, app_dice):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    app_dice += [4, 4, 4]
    blue.do(shoot(quiet_match), roll="rest")
    assert "Waiting for the other side’s roll" in blue.panel.text
    assert "someone else’s" in blue.on_action("answer", typed="111")
    assert blue.on_action("cancel") == red.on_action("cancel") == NOT_YOURS
    assert "Survive: 3 dice at 5+" in red.panel.text
    assert red.alert
    red.on_action("answer", typed="555")
    assert (quiet_match.encounter.pending, quiet_match["R1"].shields) == (None, 2)


def test_a_defender_cannot_start_the_round_in_the_middle_of_a_shot_and_sees_its_result(flashpoint, quiet_match):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    assert "Activate first" in red.board.text
    blue.do(shoot(quiet_match), typed="444")
    assert red.attempt(Activate(who=quiet_match["R1"].id)) == "Wait for the roll in progress to finish."
    red.on_action("answer", typed="111")
    assert "2 shields down" in Markup(red.board.html.partition('id="order"')[0]).text


def test_the_other_side_can_start_the_round_and_that_is_logged(flashpoint, quiet_match):
    red = Phone(flashpoint, side="b")
    red.do(Activate(who=quiet_match["R1"].id))
    assert "starts the round, in the other side’s place" in red.board.text


def test_the_gm_waits_on_a_connected_defender_but_can_answer_for_it(flashpoint, quiet_match, app_dice, online):
    online.add(Phone(flashpoint, side="b").seat.pk)
    app_dice += [4, 4, 4, 1, 1, 1]
    quiet_match.do(shoot(quiet_match), roll="rest")
    assert "Survive: 3 dice" in quiet_match.panel.text
    quiet_match.on_action("answer", roll="rest")
    assert quiet_match["R1"].shields == 0


def test_the_app_rolls_for_a_defender_that_nobody_holds(flashpoint, quiet_match, app_dice):
    app_dice += [1, 1, 1]
    Phone(flashpoint, side="a").do(shoot(quiet_match), typed="444")
    assert quiet_match["R1"].shields == 0


def test_a_defender_spends_its_own_extra_die_and_the_attacker_cannot(gm, flashpoint, app_dice):
    app_dice += [8, 1, 6, 6, 6, 2, 6]
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b")).start()
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    assert blue.attempt(shoot(match).model_copy(update={"defence_dice": 1})) == NOT_YOURS
    blue.do(shoot(match), typed="444")
    assert "someone else’s" in blue.on_action("answer", chosen=["1"])
    red.on_action("answer", chosen=["1"])
    red.on_action("answer", typed="1111")
    assert match.fight.team("b").unspent("+1 Die") == 0


def test_a_flashpoint_seat_can_overrule_in_the_open_but_not_take_the_other_sides_activation(flashpoint, quiet_match):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    blue.do(Advance(actor=quiet_match["B1"].id))
    blue.do(Advance(actor=quiet_match["B1"].id, anyway=True))
    assert "Done anyway" in red.page.text
    assert red.attempt(Activate(who=quiet_match["R2"].id)) == NOT_YOURS


def test_claiming_a_connected_character_waits_for_the_gm(gm, beyond, skirmish, vesna, online):
    online.add(vesna.seat.pk)
    rival = Phone(beyond, character=skirmish["Vesna"].record_id)
    assert "The GM has been asked" in rival.page.text
    assert rival.attempt(NextTurn()) == NOT_YOURS
    skirmish.exchange()
    assert "Another phone asks to play Vesna." in skirmish.board.text
    gm.post(reverse("seat-decide", args=[beyond.pk, rival.seat.pk]) + "?allow=1")
    assert (vesna.attempt(NextTurn()), rival.attempt(NextTurn())) == (NOT_YOURS, None)


def test_a_disconnected_seat_is_reclaimed_whole_and_the_gm_is_told(gm, beyond, skirmish, vesna):
    both = [skirmish["Vesna"].record_id, make_character(beyond, "Okoro").pk]
    gm.post(reverse("seats", args=[beyond.pk]), {"seat": vesna.seat.pk, "characters": both})
    again = Phone(beyond, character=both[0])
    skirmish.exchange()
    assert "A new phone has taken over Okoro, Vesna." in skirmish.board.text
    assert (vesna.attempt(NextTurn()), again.attempt(NextTurn())) == (NOT_YOURS, None)


def test_a_seat_follows_the_campaign_to_the_next_fight(gm, beyond, skirmish, vesna):
    skirmish.do(End())
    prepare(gm, beyond, ("Vesna", "a"), name="Next week").start()
    assert "Next week" in vesna.page.text
    assert "Your turn, Vesna" in vesna.page.text


def test_you_are_next_crosses_a_down_enemy_and_a_rename_does_not_repeat_it(gm, beyond):
    phones = {name: Phone(beyond, character=make_character(beyond, name).pk) for name in ("Vesna", "Okoro", "Juno")}
    screen = prepare(gm, beyond, *((name, "a") for name in phones), ("Raider", "b"))
    screen.start(Vesna="66", Raider="55", Okoro="44")
    assert phones["Okoro"].alert == ""
    screen.do(SetWound(who=screen["Raider"].id, wound=Wound.DOWN))
    alert = phones["Okoro"].alert
    assert "You are next" in phones["Okoro"].page.text
    assert phones["Juno"].alert == ""
    for name in ("Okoro", "Vesna"):
        submit(gm, "combatant-edit", screen.pk, screen[name].id, name=f"{name} the Bold")
    assert phones["Okoro"].alert == alert != ""


def test_a_secret_defense_gives_dice_and_a_result_but_no_margin_or_odds_until_one_action_reveals_it(skirmish, vesna):
    vesna.pick(sheet="open")
    assert "2d6, +4" in vesna.panel.text
    assert not {"Defense", "hit"} & set(vesna.panel.text.split("Action ready")[1].split())
    vesna.do(attack(skirmish), typed="66")
    seen = vesna.board.text + vesna.panel.text
    assert "66 + 4 = 16" in seen
    assert not [secret for secret in ("vs 9", "strong success", "%") if secret in seen.replace(" d% ", "")]
    vesna.exchange(order_of(vesna.panel, "Undo"))
    skirmish.do(SetSecret(who=skirmish["Raider 1"].id, what="numbers", on=False))
    vesna.exchange()
    assert "against Defense 9" in vesna.panel.text
    assert "83% to hit" in vesna.panel.text


def test_secret_health_is_secret_in_the_list_the_result_the_log_and_the_display(gm, beyond):
    submit(gm, "campaign-edit", beyond.pk, foes_hide_health="on")
    phone = Phone(beyond, character=make_character(beyond, "Vesna", weapons=["Gauss carbine"], ranged=4).pk)
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b", 2)).start(Vesna="66")
    phone.pick(sheet="open")
    phone.do(attack(screen), typed="66")
    screen.next()
    screen.do(Attack(actor=screen["Raider 1"].id, target=screen["Vesna"].id, weapon="unarmed"), typed="111")
    display = pushed_by(Client(), reverse("table-stream", args=[beyond.display_token]))
    assert screen["Raider 1"].wound == Wound.WOUNDED
    assert "Health unknown" in display
    assert "Wounded" not in display + Markup(phone.pushed).text.replace("StunnedWoundedDown", "") + phone.panel.text


def test_foes_can_start_hidden_and_nameless_by_default(gm, beyond):
    submit(gm, "campaign-edit", beyond.pk, foes_hidden="on", foes_nameless="on")
    screen, phone = prepare(gm, beyond, ("Guard", "a"), ("Raider", "b", 2)).start(), Phone(beyond)
    assert [(c.hidden, c.alias) for c in screen.fight.combatants] == [(False, ""), (True, "Unknown"), (True, "Unknown")]
    screen.exchange(order_of(screen.board, "Reveal"))
    assert "Unknown 1 appears." in phone.page.text
    assert "Raider" not in phone.page.html


def test_a_roll_for_the_gms_eyes_shows_only_its_harm_until_it_is_revealed(skirmish, vesna):
    skirmish.do(attack(skirmish).model_copy(update={"secret": True}), typed="33")
    assert "Raider 1 is hit" in vesna.page.text
    assert "shoots" not in vesna.page.text
    skirmish.exchange(order_of(skirmish.board, "Reveal the roll"))
    assert "Revealed: Vesna shoots Raider 1 33 + 4 = 10" in vesna.page.text
    assert "vs 9" not in vesna.page.text


def test_view_as_a_player_is_what_a_watching_phone_gets(gm, beyond, skirmish):
    skirmish.do(Hide(who=skirmish["Raider 2"].id, hidden=True))
    assert (
        Markup(pushed_by(gm, reverse("as-player-stream", args=[beyond.pk]))).text == Markup(Phone(beyond).pushed).text
    )


def test_a_flashpoint_player_can_pick_up_a_weapon(flashpoint, quiet_match):
    blue, url = Phone(flashpoint, side="a"), reverse("seat-pick-up", args=[flashpoint.pk, quiet_match["B1"].id])
    blue.client.post(url, {**form_values(blue.client.get(url)), "weapon": "Energy Sword"})
    assert [w.profile for w in quiet_match["B1"].weapons if w.name == "Energy Sword"] == ["close combat", "ranged"]


def test_a_spent_grenade_is_offered_again_on_the_laptop_and_the_phone(gm, flashpoint):
    make_character(flashpoint, "Thrower", "template", ["Fragmentation Grenade"])
    match, blue = (
        prepare(gm, flashpoint, ("Thrower", "a"), ("Spartan Brawler", "b")).start(),
        Phone(flashpoint, side="a"),
    )
    who = match["B1"].id
    forms = ((gm, "pick-up", match.pk, who), (blue.client, "seat-pick-up", flashpoint.pk, who))
    assert ["Fragmentation Grenade" in page_text(*form) for form in forms] == [False, False]
    match.do(ShootCube(actor=who, weapon=match["B1"].weapons[0].id), successes="1")
    assert ["Fragmentation Grenade" in page_text(*form) for form in forms] == [True, True]
    submit(*forms[1], weapon="Fragmentation Grenade")
    assert match["B1"].used == ()


def test_an_undo_that_comes_too_late_is_told_that(skirmish, vesna):
    vesna.do(attack(skirmish), typed="33")
    undo = order_of(vesna.panel, "Undo")
    skirmish.next()
    assert "Something else has happened since" in vesna.exchange(undo)
