"""A screen is sent only what it lacks."""

import re

import pytest
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.screens import GmScreen, Phone, pushed_by
from tracker.engine.commands.ordering import Reorder
from tracker.engine.commands.secrets import Hide
from tracker.live.boards import Pieces, remember
from tracker.live.hub import Feed, Listener
from tracker.rulesets import GAMES
from tracker.services import campaigns


@pytest.fixture
def screen(gm, user):
    return GmScreen(gm, campaigns.create_sample(user, GAMES["beyond"]))


def placed(html):
    return [re.sub("-[0-9a-f]{12}", "", each["id"]) for each in Markup(html).having("hx-swap-oob")]


def test_a_turn_sends_the_rows_and_tokens_that_changed_and_no_more(screen):
    screen.post({"showing": screen.reply.stamp} | screen.board.by_id("forward").vals)
    assert placed(screen.board.html) == ["announcer", "undo", "forward", "row", "row", "row", "piece", "piece"]
    assert screen.board.html.count("<svg><g ") == 2
    screen.post({"showing": screen.reply.stamp})
    assert screen.board.html == ""


def test_a_page_whose_board_is_not_known_gets_all_of_it(screen):
    screen.post({"showing": "0123456789abcdef"})
    assert placed(screen.board.html) == [
        "top",
        "order",
        "inbox",
        "log",
        "plans",
        "map-head",
        "map-pieces",
        "ask",
        "checks",
        "handouts",
    ]


def test_rows_that_change_places_are_sent_with_their_list(screen):
    phone = Phone(screen.encounter.campaign)
    before = Pieces.of(phone.pushed)
    screen.do(Reorder(who=screen["Raider 2"].id, beside=screen["Raider 3"].id, after=True))
    assert placed(Pieces.of(phone.pushed).since(before.outline)) == ["panes"]


def test_a_slow_stream_gets_the_changes_since_the_last_board_that_it_was_sent(screen):
    phone, listener = Phone(screen.encounter.campaign), Listener(Feed(0, None, str))
    listener.offer(first := Pieces.of(phone.pushed))
    assert listener.next_event(showing=first.stamp).startswith(b"event: ping")
    for _ in range(2):
        screen.next()
        listener.offer(Pieces.of(phone.pushed))
    event = listener.next_event().decode()
    assert f"<!--since {first.stamp}-->" in event
    assert placed(event).count("row") == 4
    assert listener.next_event().startswith(b"event: ping")


def test_no_mark_is_shown_as_text(gm, screen):
    campaign = screen.encounter.campaign
    pages = [reverse("fight", args=[screen.pk]), reverse("table", args=[campaign.display_token])]
    for html in (*(gm.get(url).text for url in pages), *(pushed_by(gm, f"{url}stream/") for url in pages)):
        assert "<!--" not in Markup(html).text


def test_a_line_or_a_row_that_comes_or_goes_is_sent_without_its_list(screen):
    phone = Phone(screen.encounter.campaign)
    before, newest = Pieces.of(phone.pushed), Markup(phone.pushed).by_id("log-lines")
    first_line = next(each["id"] for each in Markup(phone.pushed).elements if newest in each.ancestors)
    screen.do(Hide(who=screen["Sniper"].id, hidden=False))
    after, juno, sniper = Pieces.of(phone.pushed), screen["Juno-7"].id, screen["Sniper"].id

    def places(html):
        return [each["hx-swap-oob"] for each in Markup(html).having("hx-swap-oob")]

    assert places(after.since(before.outline))[:2] == [f"afterend:#row-{juno}", f"beforebegin:#{first_line}"]
    assert {f"delete:#row-{sniper}", f"delete:#piece-{sniper}"} < set(places(before.since(after.outline)))


def test_a_reply_builds_on_a_board_that_came_by_the_stream(screen):
    phone = Phone(screen.encounter.campaign)
    screen.next()
    remember(("seat", phone.seat.pk), pushed := Pieces.of(phone.pushed))
    phone.post({"showing": pushed.stamp})
    assert phone.board.html == ""
