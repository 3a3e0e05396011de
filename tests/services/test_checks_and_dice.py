from datetime import timedelta

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.support.evening import read, roll_check, seated, send
from tests.support.markup import Markup
from tests.support.records import submit
from tests.support.screens import Phone, make_character, prepare, pushed_by
from tracker.engine import limits
from tracker.engine.commands.reserves import SetAbsent
from tracker.engine.commands.secrets import SetSecret
from tracker.models import Campaign
from tracker.rulesets.beyond.rules.overrides import SetWound
from tracker.services import campaigns


def display(campaign):
    return Markup(pushed_by(Client(), reverse("table-stream", args=[campaign.display_token]))).text


def test_a_check_arrives_with_its_odds_and_is_logged_on_every_screen(beyond, tonight, juno, kade):
    hers, his = seated(juno), seated(kade)
    tonight.ask(juno, what="override the airlock")
    assert "Your roll: override the airlock Mind 2 + Medic 1 against 9 · 72%" in hers.page.text
    assert "Your roll" not in his.page.text
    assert "Your roll: override" in pushed_by(hers.client, reverse("seat-news", args=[beyond.pk]))
    assert roll_check(hers, juno, "7") == "A d6 has no “7”. Its faces are 1 to 6."
    assert roll_check(hers, juno, "32") is None
    for text in (his.page.text, tonight.text, display(beyond)):
        assert "Juno: override the airlock (Mind) 32 + 3 = 8 vs 9" in text
        assert "Failure" in text
    assert "Your roll" not in hers.page.text


def test_a_check_is_rolled_once_and_only_by_its_player_or_the_gm(beyond, tonight, juno, kade, app_dice):
    hers, his = seated(juno), seated(kade)
    for _ in range(2):
        tonight.ask()
    assert beyond.checks.count() == 2
    assert "withdrawn already" in roll_check(his, juno, "66")
    assert "not yours" in send(his, "ask", who="all", using="mind", number=2)
    app_dice += [1, 1]
    for _ in range(2):
        assert roll_check(hers, juno, id="again") is None
    assert "withdrawn already" in roll_check(hers, juno, "66")
    assert roll_check(tonight, kade, "66") is None
    assert beyond.log.count() == 2


def test_the_player_picks_the_career_and_the_wounds_of_a_fight_count(gm, beyond, juno):
    fight, phone = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start(), seated(juno)
    fight.do(SetWound(who=fight["Juno"].id, wound=2))
    send(fight, "ask", who=juno.pk, using="mind", number=9)
    send(phone, "check-pick", {"action": juno.checks.get().uid}, career="", **{"chip:wounded": "off"})
    assert "Mind 2 against 9 · 32%" in phone.page.text
    assert roll_check(phone, juno, "662") is None
    fight.press("undo")
    assert "662 + 2 = 10 vs 9" in phone.page.text


def test_everyone_leaves_out_the_absent(gm, beyond, juno, kade):
    fight = prepare(gm, beyond, ("Juno", "a"), ("Kade", "a"), ("Raider", "b")).start()
    fight.do(SetAbsent(who=fight["Kade"].id, absent=True))
    send(fight, "ask", who="all", using="mind", number=9)
    assert [check.character for check in beyond.checks.all()] == [juno]


def test_a_secret_number_can_be_revealed_afterwards(tonight, juno):
    phone = seated(juno)
    tonight.ask(juno, number=8, other="13", secret="on")
    assert "Mind 2 + Medic 1 against a secret number" in phone.page.text
    roll_check(phone, juno, "11")
    assert "vs 13" not in phone.page.text
    tonight.tap("Reveal the number")
    assert "vs 13" in phone.page.text
    assert "Reveal" not in tonight.text


def test_a_roll_for_the_gm_reaches_nobody_else_until_it_is_revealed(beyond, tonight, juno, kade, app_dice):
    hers, his = seated(juno), seated(kade)
    app_dice += [17]
    assert send(hers, "roll", formula="D20+mind", secret="on") is None
    assert all("17 + 2 = 19" in text for text in (hers.page.text, tonight.text))
    assert "d20 + Mind" not in his.page.text + display(beyond)
    assert "not yours" in send(hers, "reveal-line", {"action": beyond.log.get().uid})
    tonight.tap("Reveal the roll")
    assert "Juno rolls d20 + Mind" in his.page.text


def test_who_may_roll_and_how_often(beyond, juno, monkeypatch):
    phone = seated(juno)
    assert send(phone, "roll", formula="2d6 + Mnid").endswith("2d6 + ▸Mnid")
    assert "only watches" in send(Phone(beyond), "roll", quick="d6")
    monkeypatch.setattr(limits, "LOG_LINES", 1)
    assert [send(phone, "roll", quick="d6") is None for _ in range(2)] == [True, False]
    Campaign.objects.update(players_may="watch")
    assert "only watches" in send(phone, "roll", quick="d6")


def test_a_matchs_rolls_stay_at_its_table(gm, flashpoint):
    one, other = (prepare(gm, flashpoint, ("Spartan CQB", "a"), ("Spartan CQB", "b")).start() for _ in range(2))
    here, there = (Phone(flashpoint, each.encounter, side="a") for each in (one, other))
    send(here, "roll", quick="d12")
    assert ["Blue rolls d12" in each.page.text for each in (here, there)] == [True, False]


def test_next_week_starts_clean_and_the_days_log_is_kept(gm, beyond, tonight, juno, monkeypatch):
    phone = seated(juno)
    send(phone, "roll", quick="d12")
    tonight.ask()
    day, later = beyond.log.get().date, timezone.now() + timedelta(days=7)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert not any(words in phone.page.text for words in ("rolls d12", "Your roll", "Waiting for the GM"))
    assert "Juno rolls d12" in read(phone.client, "seat-previously", beyond.pk, day=day)


def test_a_game_with_no_checks_still_has_the_dice_and_own_characters(gm, user, brawl, app_dice):
    campaign = campaigns.create_campaign(user, "The inn", brawl, with_library=False)
    phone = seated(make_character(campaign, "Ash", might=3))
    app_dice += [10]
    send(phone, "roll", formula="d20+might")
    assert "10 + 3 = 13" in read(gm, "tonight", campaign.pk)
    assert "Ask for a check" not in read(gm, "tonight", campaign.pk)
    submit(phone.client, "seat-character", campaign.pk, min(phone.seat.character_ids), might=4)
    assert str(campaign.changes.get()) == "Might 3 → 4"


def test_a_check_by_someone_with_secrets_stays_with_the_gm_and_its_player(gm, beyond, juno):
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start()
    hers, watcher = seated(juno), Phone(beyond)
    fight.do(SetSecret(who=fight["Juno"].id, what="numbers", on=True))
    send(fight, "ask", who=juno.pk, using="mind", number=9, what="lie")
    roll_check(hers, juno, "66")
    send(fight, "reveal-line", {"action": beyond.log.get().uid})
    assert ["lie (Mind)" in each.page.text for each in (hers, watcher)] == [True, False]


def test_an_attribute_that_the_fight_lacks_is_not_rolled_as_another(gm, beyond, juno):
    fight = prepare(gm, beyond, ("Juno", "a"), ("Raider", "b")).start()
    submit(gm, "campaign-edit", beyond.pk, new_attribute_0="Luck")
    luck = Campaign.objects.get().read_settings().attributes[-1].key
    assert "Refresh the fight first" in send(fight, "ask", who=juno.pk, using=luck, number=9)
