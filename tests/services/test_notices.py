"""Who is told of a roll, a free action or a wait, and in what words."""

import pytest

from tests.support.markup import Markup
from tests.support.playing import place, shoot
from tests.support.records import submit
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import Begin, End, NextTurn
from tracker.engine.commands.mapping import Move
from tracker.engine.commands.ordering import SetInitiative
from tracker.engine.commands.secrets import Hide
from tracker.rulesets.beyond.rules.movement import Walk
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.beyond.rules.turns import Aim
from tracker.rulesets.flashpoint.content.parsing import read_keywords
from tracker.rulesets.flashpoint.rules.assault import Assault
from tracker.rulesets.flashpoint.rules.explosions import ShootCube
from tracker.rulesets.flashpoint.rules.free_actions import Waive
from tracker.rulesets.flashpoint.rules.movement import Advance
from tracker.rulesets.flashpoint.rules.overrides import SetHealth
from tracker.rulesets.flashpoint.rules.scoring import SetScenario
from tracker.rulesets.flashpoint.rules.shooting import Shoot, Shot
from tracker.services import maps


@pytest.fixture
def phones(flashpoint, quiet_match):
    return Phone(flashpoint, side="a"), Phone(flashpoint, side="b")


def test_end_turn_does_not_wipe_the_other_sides_free_assault_and_both_are_told(quiet_match, phones, online):
    blue, red = phones
    online.add(red.seat.pk)
    place(quiet_match, B1=(3, 3), R1=(3, 3))
    blue.do(Advance(actor=quiet_match["B1"].id, to=(2, 2)))
    owed = "B1 Spartan MK VII broke away, so R1 Spartan Brawler 1 gets a free Assault first."
    assert f"Waiting for Red. {owed}" in blue.board.text
    assert f"Your free action {owed}" in red.page.text
    assert red.alert.startswith("free:")
    assert blue.attempt(NextTurn()) == owed
    red.do(Waive(actor=quiet_match["R1"].id, assault=True))
    assert "Waiting for Red" not in blue.page.text
    blue.do(NextTurn())


def test_a_defender_is_told_which_model_and_an_attacker_that_its_phone_is_away(quiet_match, phones, online):
    blue, red = phones
    blue.do(shoot(quiet_match).model_copy(update={"target": quiet_match["R2"].id}), typed="444")
    assert "Your roll B1 Spartan MK VII’s shot at R2 Spartan Brawler 2" in red.page.text
    assert "Their phone is not connected." in blue.page.text
    online.add(red.seat.pk)
    assert "Waiting for Red." in blue.page.text
    assert "not connected" not in blue.page.text


def test_a_defender_is_told_which_model_even_when_the_attacker_is_secret(quiet_match, phones, online):
    red = phones[1]
    online.add(red.seat.pk)
    shot = shoot(quiet_match).model_copy(update={"target": quiet_match["R2"].id})
    quiet_match.do(Hide(who=shot.actor, hidden=True))
    quiet_match.do(shot, typed="444")
    assert "Your roll R2 Spartan Brawler 2 is attacked" in red.page.text
    assert "MK VII" not in red.page.text.partition("Log")[0]


def test_a_watch_only_phone_is_not_told_to_roll_initiative(gm, beyond):
    phone = Phone(beyond, character=make_character(beyond, "Vesna").pk)
    prepare(gm, beyond, ("Vesna", "a")).do(Begin())
    assert "Roll initiative" in phone.page.text
    submit(gm, "campaign-edit", beyond.pk, players_may="watch")
    assert "Roll initiative" not in phone.page.text
    assert "Waiting for initiative" in phone.page.text


def test_the_last_activation_says_that_it_ends_the_match(quiet_match, phones):
    blue, red = phones
    quiet_match.do(SetScenario(last_round=1))
    quiet_match.next()
    assert "ends the match" not in quiet_match.board.text
    quiet_match.next()
    assert "Next turn ends the match" in quiet_match.board.text
    assert "End the match" in red.page.text
    assert "next" not in blue.page.text.lower().partition("the scenario")[0]
    quiet_match.press("forward")
    assert quiet_match.fight.phase == "ended"


def test_the_second_roll_of_a_pair_names_its_own_target(gm, flashpoint):
    guns = ["M392 DMR", "MA40 Assault Rifle"]
    make_character(flashpoint, "Gunner", "template", guns, keywords=read_keywords("Fast Transition"))
    match = prepare(gm, flashpoint, ("Gunner", "a"), ("Spartan Brawler", "b", 2)).start()
    blue, (first, second) = Phone(flashpoint, side="a"), match["B1"].weapons
    then = Shot(weapon=second.id, target=match["R2"].id)
    blue.do(Shoot(actor=match["B1"].id, target=match["R1"].id, weapon=first.id, second=then), successes="0")
    match.exchange()
    for screen in (blue, match):
        assert "B1 Gunner’s second shot, at R2 Spartan Brawler 2" in screen.panel.text
    blue.on_action("answer", successes="0")
    assert match.encounter.latest.label == "B1 Gunner’s shot at R1 Spartan Brawler 1 and R2 Spartan Brawler 2"


def test_the_gm_alone_is_told_when_a_player_walks_onto_a_hidden_foe(skirmish, vesna):
    place(skirmish, Vesna=(0, 0), Raider_1=(1, 0))
    lurker = skirmish["Raider 1"].id
    skirmish.do(Hide(who=lurker, hidden=True))
    vesna.do(Move(actor=skirmish["Vesna"].id, to=(1, 0)))
    skirmish.exchange()
    assert "Vesna is in the same space as Raider 1, who is hidden." in skirmish.board.text
    assert "same space" not in vesna.page.text
    skirmish.do(Move(actor=lurker, to=(5, 5)))
    assert "same space" not in skirmish.board.text


@pytest.mark.parametrize(
    ("field", "typed", "told"),
    [
        ("total", "1o", "“Initiative” has to be a whole number."),
        ("target", "x", "“Wins at” has to be a whole number."),
        ("target", "-1", "“Wins at” has to be 0 or more."),
        ("target", "5000", "“Wins at” can be 999 at most."),
        ("name", "x" * 200, "“The scenario’s name” can have 80 letters at most."),
    ],
)
def test_a_mistyped_box_is_named_in_plain_nouns(skirmish, match, field, typed, told):
    screen, command = (
        (skirmish, SetInitiative(who=skirmish["Vesna"].id)) if field == "total" else (match, SetScenario())
    )
    assert screen.exchange({"command": command.model_dump(mode="json"), f"command.{field}": typed}) == told


def test_a_hidden_model_that_breaks_away_waits_for_the_gm(quiet_match, phones):
    place(quiet_match, B1=(3, 3), R1=(3, 3))
    quiet_match.do(Hide(who=quiet_match["B1"].id, hidden=True))
    phones[0].do(Advance(actor=quiet_match["B1"].id, to=(2, 2)))
    assert "Waiting for the GM. B1 Spartan MK VII broke away" in phones[0].board.text


def test_a_player_is_told_of_a_roll_that_was_left_open_before_their_turn(quiet_match, phones):
    quiet_match.do(shoot(quiet_match))
    quiet_match.next()
    assert "Waiting for the GM. A roll of B1 Spartan MK VII’s is still open." in phones[1].page.text


def test_the_last_roll_includes_the_wall_that_the_blast_threw_it_into(gm, flashpoint):
    make_character(flashpoint, "Thrower", "template", ["Fragmentation Grenade"])
    match = prepare(gm, flashpoint, ("Thrower", "a"), ("Spartan Brawler", "b")).start()
    match.do(ShootCube(actor=match["B1"].id, weapon=match["B1"].weapons[0].id, in_cube=[match["R1"].id]), successes="1")
    for reply in ({"successes": "1"}, {"successes": "0"}, {"typed": "2"}, {"chosen": ["wall"]}, {"successes": "9"}):
        assert match.on_action("answer", **reply) is None
    match.on_action("answer", successes="0")
    assert "killed" in Markup(Phone(flashpoint).pushed.partition('id="order"')[0]).text.lower()


def test_the_gm_is_shown_the_numbered_name_that_players_see(gm, beyond):
    submit(gm, "campaign-edit", beyond.pk, foes_nameless="on")
    screen = prepare(gm, beyond, ("Raider", "b", 2)).start()
    assert "Seen as Unknown 2" in screen.board.text


def test_a_free_assault_that_is_owed_to_someone_hidden_holds_no_turn_open(quiet_match, phones):
    place(quiet_match, B1=(3, 3), R1=(3, 3))
    phones[0].do(Advance(actor=quiet_match["B1"].id, to=(2, 2)))
    quiet_match.do(Hide(who=quiet_match["R1"].id, hidden=True))
    assert phones[0].attempt(NextTurn()) is None


def test_a_roll_that_the_fight_ended_on_is_no_longer_shown_until_the_ending_is_undone(flashpoint, quiet_match):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    blue.do(shoot(quiet_match), typed="444")
    quiet_match.do(End())
    for screen in (blue, red, quiet_match):
        screen.exchange()
        assert "shot at" not in screen.panel.text
    quiet_match.press("undo")
    assert red.on_action("answer", typed="111") is None


def test_the_side_whose_model_is_owed_an_assault_is_told_when_it_is_not_their_turn(flashpoint, quiet_match):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    maps.set_map(quiet_match.encounter, flashpoint.game.blank_map, "map")
    for badge, space in (("B1", (0, 0)), ("R1", (1, 0))):
        quiet_match.do(Move(actor=quiet_match[badge].id, to=space, place=True))
    blue.do(Move(actor=quiet_match["B1"].id, to=(1, 0)))
    assert "A free action is owed. B1 Spartan MK VII moved into an enemy’s cube, and must Assault." in red.page.text


def test_every_rule_that_do_it_anyway_would_waive_is_shown(beyond, skirmish):
    maps.set_map(skirmish.encounter, beyond.game.blank_map, "map")
    for name, space in {"Vesna": (0, 0), "Raider 1": (7, 0)}.items():
        skirmish.do(Move(actor=skirmish[name].id, to=space, place=True))
    skirmish.pick(actor=skirmish["Raider 1"].id, action="attack", target=skirmish["Vesna"].id, weapon="unarmed")
    assert (
        "It is not Raider 1’s turn. Vesna is 7 spaces away, not next to Raider 1. Do it anyway" in skirmish.panel.text
    )


def test_a_phone_says_when_it_can_only_watch_and_when_its_character_is_hidden(gm, beyond, skirmish, vesna):
    submit(gm, "campaign-edit", beyond.pk, players_may="watch")
    assert ("Your turn, Vesna Tell the GM what you do." in vesna.page.text, "Hidden" in vesna.page.text) == (
        True,
        False,
    )
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    assert vesna.page.text.partition("Measure")[0].count("Hidden") == 1


def test_a_model_whose_shot_is_not_laid_out_is_not_said_to_be_done(gm, flashpoint):
    match = prepare(gm, flashpoint, ("Spartan Gungnir", "a"), ("Spartan Brawler", "b")).start()
    place(match, B1=(0, 0), R1=(3, 0))
    assert "Pick an action." in match.panel.text
    match.pick(action="move")
    assert "Tap where it goes." in match.panel.text


def test_a_turn_is_said_to_be_done_only_when_no_action_is_open(skirmish):
    vesna = skirmish["Vesna"].id
    skirmish.do(Aim(actor=vesna))
    assert "Pick an action." in skirmish.panel.text
    skirmish.do(Walk(actor=vesna))
    assert "Nothing more to roll this turn." in skirmish.panel.text


def test_an_assault_that_is_owed_on_someone_hidden_holds_only_its_own_sides_turn(quiet_match, phones):
    blue = phones[0]
    place(quiet_match, B1=(2, 2), R1=(3, 3))
    blue.do(Advance(actor=quiet_match["B1"].id, to=(3, 3)))
    quiet_match.do(Hide(who=quiet_match["R1"].id, hidden=True))
    assert blue.attempt(NextTurn()) is None

    phones[1].do(Advance(actor=quiet_match["R1"].id, to=(4, 4)))
    assert "broke away" in phones[1].attempt(NextTurn())


def test_a_side_that_sees_one_free_assault_is_not_waited_on_for_another_that_it_cannot(gm, flashpoint):
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a", 2), ("Spartan Brawler", "b", 2)).start()
    blue, _ = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    place(match, B1=(3, 3), R1=(3, 3), B2=(6, 6), R2=(6, 6))
    match.do(Hide(who=match["B1"].id, hidden=True))
    blue.do(Advance(actor=match["B1"].id, to=(2, 2)))
    match.do(Advance(actor=match["B2"].id, to=(5, 5), anyway=True))
    assert [owed.who for owed in match.fight.owed] == [(match["R1"].id,), (match["R2"].id,)]
    blue.exchange()
    assert "Waiting for the GM. B1 Spartan MK VII 1 broke away" in blue.board.text


def test_a_free_assault_that_is_being_rolled_waits_for_its_player_and_not_the_gm(quiet_match, phones):
    blue, red = phones
    mover, striker = quiet_match["B1"].id, quiet_match["R1"].id
    place(quiet_match, B1=(3, 3), R1=(3, 3))
    blue.do(Advance(actor=mover, to=(2, 2)))
    red.do(Assault(actor=striker, target=mover, how="owed"))
    assert "Waiting for Red." in blue.page.text
    assert "Waiting for the GM" not in blue.page.text


def test_a_model_that_dies_in_its_own_activation_is_offered_only_the_end_of_it(quiet_match, phones):
    blue = phones[0]
    blue.do(Advance(actor=quiet_match["B1"].id))
    quiet_match.do(SetHealth(who=quiet_match["B1"].id, left=0))
    blue.exchange()
    assert "B1 Spartan MK VII is out of action End the turn." in blue.page.text
    assert "Other action" not in blue.panel.text
    assert blue.has("forward")


def test_a_character_who_goes_down_in_their_own_turn_is_told_so(skirmish, vesna):
    skirmish.do(SetWound(who=skirmish["Vesna"].id, wound=Wound.DOWN))
    assert "Vesna is out of action" in vesna.page.text


def test_nobody_is_said_to_return_once_the_match_is_over(quiet_match, phones):
    quiet_match.do(SetHealth(who=quiet_match["R1"].id, left=0))
    assert "returns on activation" in phones[0].page.text
    quiet_match.do(End())
    assert "returns on activation" not in phones[0].page.text


def test_nobody_is_said_to_be_aiming_once_the_fight_is_over(skirmish, vesna):
    vesna.do(Aim(actor=skirmish["Vesna"].id))
    assert "Aiming" in vesna.page.text
    skirmish.do(End())
    assert "Aiming" not in vesna.page.text


def test_a_phone_sees_its_result_though_it_could_attack_again(flashpoint, quiet_match, app_dice):
    app_dice += [1] * 3
    blue = Phone(flashpoint, side="a")
    blue.pick(sheet="open", action="assault")
    quiet_match.do(SetHealth(who=quiet_match["R1"].id, left=1))
    assault = Assault(actor=quiet_match["B1"].id, target=quiet_match["R1"].id, how="advance")
    assert blue.attempt(assault, quiet_match.fight.turn, successes="9") is None
    assert not quiet_match["R1"].able
    assert 'aria-label="Last roll"' in blue.panel.html
    blue.tap("Shoot")
    assert blue.has("roll")
