"""Several fights at once in one campaign, and which of them each screen follows."""

import pytest
from django.test import Client
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.screens import Phone, make_character, prepare, pushed_by
from tracker.engine.commands.flow import Begin, End, NextTurn, Reset
from tracker.engine.maps.terrain import Map
from tracker.live.hub import hub
from tracker.models import Campaign
from tracker.rulesets.flashpoint.rules.scoring import Score
from tracker.services import encounters, maps, seats
from tracker.services.encounters import Pick


def match(gm, campaign, name):
    return prepare(gm, campaign, ("Spartan MK VII", "a"), ("Spartan Brawler", "b"), name=name).start()


def following(*phones):
    return [phone.encounter and phone.encounter.name for phone in phones]


def on_display(campaign, fight=None):
    url = reverse("table-stream", args=[campaign.display_token], query={"fight": fight.slug} if fight else {})
    return Markup(pushed_by(Client(), url)).text


def show(gm, screen):
    return gm.post(reverse("fight-show", args=[screen.pk])).status_code


@pytest.fixture
def first(gm, flashpoint):
    return match(gm, flashpoint, "First")


def test_starting_a_second_match_takes_nobody_from_the_first(gm, flashpoint, first):
    blue, watcher = Phone(flashpoint, side="a"), Phone(flashpoint)
    before = blue.pushed
    second = match(gm, flashpoint, "Second")
    second.next()
    assert blue.pushed == before
    assert following(blue, watcher) == ["First", "First"]
    assert "First" in on_display(flashpoint)
    blue.do(Score(side="a", points=1))
    assert (first.fight.team("a").score, second.fight.team("a").score) == (1, 0)


def test_each_match_has_its_own_blue(gm, flashpoint, first, monkeypatch):
    blue = Phone(flashpoint, side="a")
    monkeypatch.setattr(hub, "seats_online", lambda campaign_id: frozenset({blue.seat.pk}))
    second = match(gm, flashpoint, "Second")
    other = Phone(flashpoint, second.encounter, side="a")
    assert [(s.side, s.following.name, s.took_over) for s in flashpoint.seats.order_by("pk")] == [
        ("a", "First", False),
        ("a", "Second", False),
    ]
    other.do(Score(side="a", points=1))
    assert (first.fight.team("a").score, second.fight.team("a").score) == (0, 1)

    Phone(flashpoint, first.encounter, side="a", name="Sam")
    first.exchange()
    assert "Sam asks to play Blue in “First”." in first.board.text


def test_show_to_players_moves_the_display_and_watchers_who_opened_no_fight(gm, flashpoint, first):
    blue, drifting = Phone(flashpoint, side="a"), Phone(flashpoint)
    second = match(gm, flashpoint, "Second")
    pinned = Phone(flashpoint, first.encounter)
    assert "Show to players" in second.board.text
    assert [show(gm, second), show(gm, second)] == [204, 204]
    assert following(blue, pinned, drifting) == ["First", "First", "Second"]
    assert "Second" in on_display(flashpoint)
    assert "First" in on_display(flashpoint, first.encounter)
    for screen in (first, second):
        screen.exchange()
    assert ["Show to players" in screen.board.text for screen in (first, second)] == [True, False]


def test_a_fight_that_is_being_prepared_cannot_be_shown_or_opened(gm, flashpoint, first):
    secret = prepare(gm, flashpoint, ("Spartan CQB", "a"), name="Ambush")
    maps.set_map(secret.encounter, Map(kind="square", terrain=("#.",)), "map")
    slug = {"fight": secret.encounter.slug}
    assert show(gm, secret) == 409
    assert "Ambush" not in on_display(flashpoint, secret.encounter)
    assert Client().get(reverse("table-terrain", args=[flashpoint.display_token], query=slug)).status_code == 404
    joining = Client().post(reverse("join", args=[flashpoint.player_token], query=slug), {"side": "a"})
    assert "no longer open" in joining.text
    assert "Ambush" not in joining.text


def test_each_phone_gets_the_terrain_of_its_own_fight(gm, flashpoint, first):
    second = match(gm, flashpoint, "Second")
    maps.set_map(second.encounter, Map(kind="square", terrain=("#.",)), "map")
    phones = [Phone(flashpoint, screen.encounter, side="a") for screen in (first, second)]
    url = reverse("seat-terrain", args=[flashpoint.pk])
    assert ["walls" in phone.client.get(url).text for phone in phones] == [False, True]


def test_at_a_single_table_the_players_go_on_to_the_next_match(gm, flashpoint):
    blue = Phone(flashpoint, side="a")
    match(gm, flashpoint, "First").do(End())
    assert following(blue) == ["First"]
    match(gm, flashpoint, "Second")
    assert following(blue) == ["Second"]
    blue.do(Score(side="a", points=1))


def test_in_a_club_a_finished_table_is_not_handed_someone_elses_match(gm, flashpoint, first):
    blue = Phone(flashpoint, side="a")
    second = match(gm, flashpoint, "Second")
    first.do(End())
    second.next()
    show(gm, second)
    match(gm, flashpoint, "Third")
    assert following(blue) == ["First"]
    assert "Join a match that is being played" in blue.page.text


def test_a_reset_match_keeps_its_players_waiting(gm, flashpoint, first):
    second = match(gm, flashpoint, "Second")
    blue = Phone(flashpoint, second.encounter, side="a")
    second.do(Reset())
    assert "no match on the table" in blue.attempt(Score(side="a", points=1))
    second.press("undo")
    assert following(blue) == ["Second"]
    assert first.fight.team("a").score == 0


def test_a_stale_page_cannot_act_on_the_phones_next_fight(gm, flashpoint, first):
    blue = Phone(flashpoint, side="a")
    first.do(End())
    second = match(gm, flashpoint, "Second")
    assert "moved to another match" in blue.attempt(Score(side="a", points=1))
    assert second.fight.team("a").score == 0
    assert "Second" in blue.board.text


def test_a_phone_in_another_match_is_not_waited_on_for_its_sides_dice(gm, flashpoint, first):
    Phone(flashpoint, side="b")
    second = match(gm, flashpoint, "Second")
    blue = Phone(flashpoint, second.encounter, side="a")
    blue.pick(sheet="open")
    assert blue.roll_it_all() is None
    assert "shoots" in blue.board.text


def test_the_gm_can_move_a_seat_to_another_match(gm, flashpoint, first):
    blue = Phone(flashpoint, side="a")
    second = match(gm, flashpoint, "Second")
    url = reverse("seats", args=[flashpoint.pk])
    assert "Red in “Second”" in gm.get(url).text
    gm.post(url, {"seat": blue.seat.pk, "side": f"b {second.encounter.slug}"})
    assert flashpoint.seats.values_list("side", "following__name").get() == ("b", "Second")


def test_a_player_follows_their_character_and_a_rehearsal_takes_nobody(gm, beyond):
    vesna, okoro = (Phone(beyond, character=make_character(beyond, name).pk) for name in ("Vesna", "Okoro"))
    paused = prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b"), name="Paused").start(Vesna="66")
    rehearsal = prepare(gm, beyond, ("Raider", "a"), ("Raider", "b"), name="Rehearsal")
    rehearsal.do(Begin())
    assert following(vesna, okoro) == ["Paused", "Paused"]
    encounters.add_combatants(rehearsal.encounter, [Pick(beyond.characters.get(name="Okoro"), "a")], "add")
    show(gm, rehearsal)
    assert following(vesna, okoro) == ["Paused", "Rehearsal"]
    vesna.exchange()
    vesna.do(NextTurn())
    assert paused.fight.current == paused["Raider"].id


def test_a_name_is_kept_shown_as_text_and_limited(gm, flashpoint, first):
    phone = Phone(flashpoint, side="a", name="<b>Bo</b>")
    change = reverse("seat-change", args=[flashpoint.pk])
    assert "at most 80" in phone.client.post(change, {"side": "b", "name": "x" * 81}).text
    phone.client.post(change, {"side": "b"})
    assert "<b>Bo</b>: Red" in Markup(gm.get(reverse("seats", args=[flashpoint.pk])).text).text


def test_after_two_matches_at_once_the_next_takes_nobody(gm, flashpoint, first):
    second = match(gm, flashpoint, "Second")
    phones = [Phone(flashpoint, screen.encounter, side="a") for screen in (first, second)]
    first.do(End())
    second.do(End())
    match(gm, flashpoint, "Third")
    assert following(*phones) == ["First", "Second"]


def test_undoing_an_ending_or_resetting_hands_nobody_a_side(gm, flashpoint, first):
    blue, second = Phone(flashpoint, side="a"), match(gm, flashpoint, "Second")
    first.do(End())
    second.do(End())
    second.press("undo")
    assert following(blue) == ["First"]
    second.do(End())
    first.do(Reset())
    match(gm, flashpoint, "Third")
    first.start()
    assert following(blue) == ["First"]


def test_a_waiting_claim_goes_on_to_the_next_match_with_the_side(gm, flashpoint, first, monkeypatch):
    holder = Phone(flashpoint, side="a")
    monkeypatch.setattr(hub, "seats_online", lambda campaign_id: frozenset({holder.seat.pk}))
    claimant = Phone(flashpoint, side="a")
    first.do(End())
    match(gm, flashpoint, "Second")
    gm.post(reverse("seat-decide", args=[flashpoint.pk, claimant.seat.pk], query={"allow": 1}))
    assert list(flashpoint.seats.order_by("pk").values_list("side", "following__name")) == [
        ("", "Second"),
        ("a", "Second"),
    ]


def test_a_request_for_approval_stays_behind_with_its_match(gm, flashpoint, first):
    Campaign.objects.update(players_may="propose")
    Phone(flashpoint, side="a").do(Score(side="a", points=1))
    first.exchange()
    assert "A player asks" in first.board.text
    first.do(End())
    match(gm, flashpoint, "Second")
    first.press("undo")
    assert "A player asks" not in first.board.text


@pytest.mark.parametrize("ending", [End(), Reset()])
def test_a_player_of_two_characters_goes_to_the_fight_that_is_left(gm, beyond, ending):
    both = [make_character(beyond, name) for name in ("Vesna", "Okoro")]
    phone = Phone(beyond)
    seats.assign(phone.seat, both, "")
    one = prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b"), name="One").start()
    two = prepare(gm, beyond, ("Okoro", "a"), ("Raider", "b"), name="Two").start(Okoro="66")
    assert following(phone) == ["One"]
    show(gm, two)
    assert following(phone) == ["Two"]
    show(gm, one)
    one.do(ending)
    phone.exchange()
    phone.do(NextTurn())
    assert two.fight.current == two["Raider"].id


def test_a_stale_list_of_seats_gives_no_side_in_another_match(gm, flashpoint, first):
    blue, second = Phone(flashpoint, side="a"), match(gm, flashpoint, "Second")
    second.do(End())
    page = gm.post(reverse("seats", args=[flashpoint.pk]), {"seat": blue.seat.pk, "side": f"b {second.encounter.slug}"})
    assert "no longer being played" in page.text
    assert flashpoint.seats.values_list("side", "following__name").get() == ("a", "First")


def test_a_watcher_whose_fight_was_reset_takes_a_side_in_the_one_that_it_sees(gm, flashpoint, first):
    second = match(gm, flashpoint, "Second")
    watcher = Phone(flashpoint, second.encounter)
    second.do(Reset())
    gm.post(reverse("seats", args=[flashpoint.pk]), {"seat": watcher.seat.pk, "side": "a"})
    assert flashpoint.seats.values_list("side", "following__name").get() == ("a", "First")


def test_undoing_the_end_of_an_archived_fight_brings_it_back(gm, flashpoint, first):
    first.do(End())
    gm.post(reverse("encounter-archive", args=[first.pk]))
    assert first.encounter.archived
    first.press("undo")
    assert "First" in on_display(flashpoint)


def test_a_display_keeps_its_result_until_a_later_match_is_shown(gm, flashpoint, first):
    second = match(gm, flashpoint, "Second")
    second.do(End())
    third = match(gm, flashpoint, "Third")
    assert "Second" in on_display(flashpoint, second.encounter)
    show(gm, third)
    assert "Third" in on_display(flashpoint, second.encounter)


def test_inviting_from_a_match_that_has_not_started_says_where_the_links_lead(gm, flashpoint, first, monkeypatch):
    blue = Phone(flashpoint, side="a")
    monkeypatch.setattr(hub, "seats_online", lambda campaign_id: frozenset({blue.seat.pk}))
    second = prepare(gm, flashpoint, ("Spartan CQB", "a"), name="Second")
    assert "1 phone" not in second.board.text

    def invitation(screen):
        return Markup(gm.get(screen.board.by_id("invite-players")["data-dialog"]).text).text

    assert "being played now: First." in invitation(second)
    assert "being played now" not in invitation(first)
    assert "First Blue Taken Red" in Markup(Client().get(reverse("join", args=[flashpoint.player_token])).text).text


def test_word_of_a_takeover_stays_with_its_own_match(gm, flashpoint, first):
    for name in ("Ada", "Bo"):
        Phone(flashpoint, side="a", name=name)
    second = match(gm, flashpoint, "Second")
    first.exchange()
    assert ["Bo has taken over" in screen.board.text for screen in (first, second)] == [True, False]
