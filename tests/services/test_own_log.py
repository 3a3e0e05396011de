"""A player's log has their own combatants in full, and everyone else's has what can be seen."""

import pytest

from tests.support.amending import amend
from tests.support.amending import shoot as shoot_at
from tests.support.markup import Markup
from tests.support.playing import attack, place, shoot
from tests.support.posting import order_of, request_of
from tests.support.screens import Phone, prepare
from tracker.engine.commands.flow import End, NextTurn
from tracker.engine.commands.reserves import SetAbsent
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.secrets import Hide, SetSecret
from tracker.queries import log
from tracker.queries.reports import report_page
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.rulesets.beyond.rules.sheets import Wound
from tracker.rulesets.flashpoint.rules.forced_moves import Fall
from tracker.rulesets.flashpoint.rules.free_actions import Waive
from tracker.rulesets.flashpoint.rules.movement import Advance
from tracker.services.actors import NOT_YOURS


def log_of(phone):
    html = phone.page.html.partition('id="log-lines"')[2].partition("</section>")[0]
    return Markup(html.partition(">")[2]).text


def test_a_hidden_characters_player_reads_its_attack_and_the_rest_read_the_harm(beyond, skirmish, vesna):
    watcher = Phone(beyond)
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    vesna.do(attack(skirmish), typed="66")
    assert ("Vesna shoots Raider 1" in log_of(vesna), "is hit" in log_of(vesna)) == (True, False)
    assert ("shoots" in log_of(watcher), "Raider 1 is hit: Healthy → Wounded" in log_of(watcher)) == (False, True)

    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=False))
    amend(skirmish, **{"retyped:attack": "1 1"})
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    assert all(words in log_of(vesna) for words in ("Vesna shoots Raider 1", "amended", "Miss"))
    assert "shoots" not in log_of(watcher)


def test_a_side_with_secret_numbers_sees_its_own_dice(flashpoint, quiet_match):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    quiet_match.do(SetSecret(who=quiet_match["R1"].id, what="numbers", on=True))
    blue.do(shoot(quiet_match), typed="444")
    red.on_action("answer", typed="111")
    assert ("Survive" in log_of(red), "Survive" in log_of(blue)) == (True, False), log_of(blue)


def test_a_roll_for_the_gms_eyes_is_kept_from_its_player_too(skirmish, vesna):
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    skirmish.do(attack(skirmish).model_copy(update={"secret": True}), typed="66")
    assert ("shoots" in log_of(vesna), "Raider 1 is hit" in log_of(vesna)) == (False, True)


def test_steps_that_a_player_cannot_see_do_not_shorten_their_log(skirmish, vesna, monkeypatch):
    monkeypatch.setattr(log, "RECENT_ENTRIES", 2)
    for name in ("Vesna", "Raider 2"):
        skirmish.do(Hide(who=skirmish[name].id, hidden=True))
    lurker = skirmish.fight.combatants[-1].id
    for wound, is_read_each_time in ((1, False), (2, False), (0, False), (1, True), (2, True)):
        skirmish.do(SetWound(who=lurker, wound=wound))
        assert not is_read_each_time or "Vesna is hidden" in log_of(vesna)


def test_a_side_whose_secret_lives_on_in_the_log_is_not_free_to_take(flashpoint, quiet_match):
    lurker = quiet_match["R2"].id
    quiet_match.do(Hide(who=lurker, hidden=True))
    quiet_match.do(Remove(who=lurker))
    quiet_match.next()
    red = Phone(flashpoint, side="b")
    assert (red.attempt(NextTurn()), "hidden" in log_of(red)) == (NOT_YOURS, False)


@pytest.mark.parametrize(("secret", "told"), [("numbers", "fall of 2: 3 Hits"), ("health", "fall of 2: Hit")])
def test_a_fall_in_the_open_is_told_without_the_secret(flashpoint, quiet_match, secret, told):
    faller = quiet_match["R1"].id
    quiet_match.do(SetSecret(who=faller, what=secret, on=True))
    quiet_match.do(Fall(who=faller), typed="4441")
    quiet_match.on_action("answer", typed="111")
    seen = log_of(Phone(flashpoint))
    assert (told in seen, "Survive" in seen) == (True, False), seen


def strike_out(screen):
    amend(screen, strike="on")
    assert screen.exchange(request_of(screen.panel.by_id("accept"))) is None


def test_an_amendment_is_told_to_each_player_as_they_knew_the_attack(beyond, skirmish, vesna):
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    skirmish.next()
    shoot_at(skirmish, "Raider 1", "Vesna", "66")
    assert "Raider 1 shoots Vesna GM and its player" in skirmish.board.text
    strike_out(skirmish)
    assert "Struck out: “Raider 1 shoots Vesna”, in round 1" in log_of(vesna)
    assert "Struck out" not in log_of(Phone(beyond))


@pytest.fixture
def secret_hit(skirmish, vesna):
    """On Vesna, whose health is secret."""
    skirmish.do(SetSecret(who=skirmish["Vesna"].id, what="health", on=True))
    skirmish.next()
    shoot_at(skirmish, "Raider 1", "Vesna", "55", secret=True)
    return order_of(skirmish.board, "Reveal the roll")


def test_a_roll_is_revealed_once_to_each_player_as_they_may_know_it(beyond, skirmish, vesna, secret_hit):
    assert skirmish.exchange(secret_hit) is None
    assert "Reveal the roll" not in skirmish.board.text
    assert "already been revealed" in skirmish.exchange(secret_hit)
    assert (log_of(vesna).count("Healthy →"), log_of(Phone(beyond)).count("Healthy →")) == (2, 0)
    skirmish.press("undo")
    assert "Reveal the roll" in skirmish.board.text


def test_undo_names_the_roll_that_was_revealed(skirmish, secret_hit):
    skirmish.exchange(secret_hit)
    assert "revealing “Raider 1 shoots Vesna”" in skirmish.board.text


def test_a_revealed_attack_is_named_when_it_is_struck_out(beyond, skirmish, secret_hit):
    skirmish.exchange(secret_hit)
    strike_out(skirmish)
    assert "Struck out: “Raider 1 shoots Vesna”" in log_of(Phone(beyond))


@pytest.mark.parametrize("times", [0, 1])
def test_the_recap_counts_an_attack_once_it_is_revealed(skirmish, secret_hit, times):
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    for _ in range(times):
        skirmish.exchange(secret_hit)
    skirmish.do(End())
    raider = next(
        part for part in report_page(skirmish.encounter, for_gm=False).report.parts if part.name == "Raider 1"
    )
    assert (raider.attacks, raider.hits) == (times, times)


def test_the_fate_of_a_character_with_secret_health_is_told_to_its_player(gm, beyond, skirmish, vesna):
    skirmish.do(SetSecret(who=skirmish["Vesna"].id, what="health", on=True))
    skirmish.do(SetWound(who=skirmish["Vesna"].id, wound=Wound.DOWN))
    skirmish.do(End())
    skirmish.on_action("answer", chosen=["dead"])
    assert ("Vesna is dead" in log_of(vesna), "Vesna is dead" in log_of(Phone(beyond))) == (True, False)


def test_an_absent_characters_player_is_told_and_keeps_their_log(skirmish, vesna):
    skirmish.do(Hide(who=skirmish["Vesna"].id, hidden=True))
    vesna.do(attack(skirmish), typed="66")
    skirmish.do(SetAbsent(who=skirmish["Vesna"].id, absent=True))
    assert "The GM has marked Vesna absent from this fight." in vesna.page.text
    assert "Vesna shoots Raider 1" in log_of(vesna)


def test_a_hidden_model_breaks_a_rule_and_misses_without_a_trace_but_its_targets_roll_is_answered(
    flashpoint, quiet_match
):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    quiet_match.do(Hide(who=quiet_match["B1"].id, hidden=True))
    before = log_of(red)
    blue.do(shoot(quiet_match), typed="111")
    blue.on_action("answer", typed="11")
    blue.do(shoot(quiet_match).model_copy(update={"anyway": True}), typed="441")
    blue.on_action("answer", typed="1")
    assert log_of(red) == before
    red.on_action("answer", typed="777")
    assert log_of(red) == f"R1 Spartan Brawler 1 is attacked, and is unharmed. {before}"
    assert "Done anyway" in log_of(blue)


def test_a_defenders_dice_are_named_when_the_attackers_are_left_out(flashpoint, quiet_match):
    quiet_match.do(SetSecret(who=quiet_match["B1"].id, what="health", on=True))
    quiet_match.do(shoot(quiet_match), typed="444")
    quiet_match.on_action("answer", typed="111")
    assert "Survive" in log_of(Phone(flashpoint))


def test_a_player_is_told_when_amending_an_unseen_attack_changes_one_that_they_saw(beyond, skirmish, vesna):
    skirmish.do(Hide(who=skirmish["Raider 2"].id, hidden=True))
    lurker = skirmish.fight.combatants[-1].name
    shoot_at(skirmish, lurker, "Raider 1", "11", anyway=True)
    vesna.do(attack(skirmish), typed="33")
    before = log_of(vesna)
    amend(skirmish, **{"retyped:attack": "1 2"})
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    assert log_of(vesna) == before
    amend(skirmish, **{"retyped:attack": "5 5"})
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    assert "Amended: an earlier attack Came out differently: Vesna shoots Raider 1" in log_of(vesna)


@pytest.mark.parametrize(("skipped", "line"), [(True, "passes up its free Assault"), (False, "Assault was not made")])
def test_a_free_assault_that_a_hidden_model_escapes_is_told_to_its_own_side_alone(
    flashpoint, quiet_match, skipped, line
):
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    place(quiet_match, B1=(3, 3), R1=(3, 3))
    quiet_match.do(Hide(who=quiet_match["B1"].id, hidden=True))
    blue.do(Advance(actor=quiet_match["B1"].id, to=(2, 2)))
    quiet_match.do(Waive(actor=quiet_match["R1"].id, assault=True) if skipped else NextTurn())
    assert line in log_of(blue)
    assert "free Assault" not in red.page.text + Phone(flashpoint).page.text


def test_a_command_die_spent_on_a_hidden_model_is_told_to_its_own_side_alone(gm, flashpoint, app_dice):
    # Blue wins the roll-off, and holds a Shoot and a +1 Die.
    app_dice += [8, 1, 4, 2, 6, 6, 6]
    match = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan Brawler", "b")).start()
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    match.do(Hide(who=match["B1"].id, hidden=True))
    blue.do(shoot(match).model_copy(update={"by_die": True, "attack_dice": 1}), successes="0")
    assert all(words in log_of(blue) for words in ("Blue spends Shoot", "Blue spends +1 Die"))
    assert "spends" not in log_of(red)


def test_a_line_that_came_out_differently_is_quoted_as_it_now_is(skirmish, vesna):
    shoot_at(skirmish, "Raider 1", "Vesna", "11", anyway=True)
    skirmish.do(Hide(who=skirmish["Raider 2"].id, hidden=True))
    shoot_at(skirmish, skirmish.fight.combatants[-1].name, "Vesna", "44", anyway=True)
    assert "Vesna is hit: Healthy → Stunned" in log_of(vesna)
    amend(skirmish, **{"retyped:attack": "4 4"})
    skirmish.exchange(request_of(skirmish.panel.by_id("accept")))
    assert "Came out differently: Vesna is hit: Stunned → Wounded" in log_of(vesna)
