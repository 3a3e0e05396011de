"""A screen is sent only what it lacks."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.screens import GmScreen, Phone, pushed_by
from tracker.engine.commands.flow import NextTurn
from tracker.engine.commands.ordering import Hold, Reorder
from tracker.engine.commands.secrets import Hide
from tracker.live.boards import PANEL_FOLLOWS, Pieces, remember
from tracker.live.hub import Feed, Hub, Listener
from tracker.queries.table import Table
from tracker.rulesets import GAMES
from tracker.services import campaigns, play
from tracker.web.views import fight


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
    assert placed(Pieces.of(phone.pushed).since(before.outline)) == ["order"]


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


def test_a_row_that_only_gains_or_loses_the_turn_is_sent_empty(screen):
    screen.post({"showing": screen.reply.stamp} | screen.board.by_id("forward").vals)
    rows = re.findall(r'<li [^>]*id="row-[^>]*>.*?</li>', screen.board.html)
    assert [row.endswith("data-same></li>") for row in rows] == [True] * 3
    assert [("aria-current" in row, "data-next" in row) for row in rows] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def pick(screen, **fields):
    return screen.post({"showing": screen.reply.stamp, **fields})


def test_a_pick_is_sent_only_the_regions_of_the_panel_that_differ(gm, screen):
    fields = {"pick.target": screen["Raider 1"].id}
    whole = gm.post(screen.url, screen.included | fields)
    again = gm.post(screen.url, screen.included | fields | {"panel": whole["Panel-Stamp"]})
    assert "panel" in placed(whole.text.partition(PANEL_FOLLOWS)[2])
    assert placed(again.text.partition(PANEL_FOLLOWS)[2]) == []


def test_a_pick_draws_no_board_unless_the_fight_has_moved_on(screen, monkeypatch):
    drawn, draw, target = [], fight.gm_board, {"pick.target": screen["Raider 1"].id}
    monkeypatch.setattr(fight, "gm_board", lambda *given: drawn.append(1) or draw(*given))
    pick(screen, **target)
    assert (drawn, screen.board.html, screen.draft["target"]) == ([], "", screen["Raider 1"].id)
    play.run(screen.encounter, NextTurn(), "elsewhere")
    pick(screen, **target)
    assert "Captain Dray’s turn" in screen.board.text


def test_phones_that_know_the_same_still_get_only_their_own_buttons(screen):
    campaign = screen.encounter.campaign
    phones = [Phone(campaign, character=screen[name].record_id) for name in ("Okoro", "Vesna", "Juno-7")]
    screen.do(Hold(actor=screen["Vesna"].id))
    table, scopes = Table(campaign.pk), [{} for _ in phones]
    for phone, scope in zip(phones, scopes, strict=True):
        phone.client.get(reverse("seat-stream", args=[campaign.pk]), **{"asgi.scope": scope})
    boards = [feed.render(table).partition(PANEL_FOLLOWS)[0] for scope in scopes for feed in scope.values()]
    assert ["Step in" in board for board in boards] == [False, True, False]


@pytest.mark.parametrize(("patience", "is_woken"), [(60, False), (0, True)])
def test_a_ping_gives_way_to_a_command_but_not_for_ever(patience, is_woken):
    async def ping():
        hub, listener = Hub(), Listener(Feed(0, None, str))
        hub.commands_running = 1
        hub.wake_when_idle(listener, asyncio.get_running_loop().time() + patience)
        assert listener.woken.is_set() == is_woken
        hub.commands_running = 0
        await asyncio.wait_for(listener.woken.wait(), 30)

    with ThreadPoolExecutor() as thread:
        thread.submit(asyncio.run, ping()).result()
