"""No malformed form or command, on any route, is a server error."""

from random import Random
from unittest.mock import Mock

import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.club import build, event_of, pair
from tests.support.markup import Markup, form_values
from tests.support.monkey import play_one
from tests.support.posting import fields_for
from tests.support.screens import GmScreen, Phone
from tracker.services import campaigns, evening, forecasts, maps, players
from tracker.web.urls import urlpatterns

ODD = [
    "",
    " ",
    "\0",
    "-1",
    "0",
    "1",
    "²",
    "9" * 30,
    "1e9",
    "NaN",
    "*",
    "on",
    "a",
    "../..",
    "<b>",
    "'",
    "💥",
    "x" * 3000,
    "0001-01-01",
]
TEXT = st.sampled_from(ODD) | st.text(max_size=8)
NUMBERS = st.sampled_from([-1, 0, 1, 2, 3, 7, 99, 10**30, -(10**30), 0.5])


@pytest.fixture
def table(gm, user, game, monkeypatch):
    monkeypatch.setattr(forecasts.subprocess, "Popen", lambda *args, **options: Mock(returncode=0))
    screen, random = GmScreen(gm, campaigns.create_sample(user, game)), Random(3)
    monkeypatch.setattr("tracker.services.play.roll_die", lambda sides: random.randint(1, sides))
    for _ in range(25):
        play_one(screen, random)
    screen.exchange()
    campaign = screen.encounter.campaign
    hero = campaign.characters.filter(kind="player").first()
    return screen, Phone(campaign, **({"character": hero.pk} if hero else {"side": "a"}))


def rolled_back(send):
    with transaction.atomic():
        response = send()
        transaction.set_rollback(True)
    assert response.status_code < 500
    return response


def test_forms(gm, table, hosted):
    screen, phone = table
    campaign, who = screen.encounter.campaign, screen.fight.combatants[0]
    keys = {"characters": who.record_id, "weapons": campaign.weapons.first().pk, "encounters": screen.pk}
    values = {
        "who": who.id,
        "game": "beyond",
        "key": "k",
        "slug": "s",
        "uid": "u",
        "name": "manual",
        "seat_id": phone.seat.pk,
        "character_id": min(phone.seat.character_ids, default=1),
    }
    values |= {"note_id": campaign.journal.create().pk, "token": campaign.player_token}
    values["map_id"] = maps.keep(campaign, "Kept", campaign.game.blank_map).pk
    values |= dict.fromkeys(["player_id", "squad_id", "event_id", "table_id"], 1)
    if campaign.has_lobby:
        players.give_name(phone.seat, "Ana")
        squad, event = build(campaign, players.named(campaign, "Ana")), event_of(campaign, ["Ana", "Bo"])
        values |= {
            "player_id": squad.player_id,
            "squad_id": squad.pk,
            "event_id": event.pk,
            "table_id": pair(event)[0].pk,
        }
    unlisted = [
        *("a", "b", "on", "off", "loadout", "winner", "other"),
        *("tiles", "tile", "as", "column", "row"),
        *("day", "do", "to", "change", "up_to", "showing", "player", "make"),
        "q",
        "page",
        "only",
        "with",
        "amend",
        "address",
        "ticket",
        "pasted",
        "seat",
        "remove",
        "side",
        "notes",
        "text",
    ]

    for pattern in urlpatterns:
        values["pk"] = keys.get(str(pattern.pattern).split("/")[0], campaign.pk)
        values["who"] = squad.read().members[0].id if campaign.has_lobby and "squad" in pattern.name else who.id
        url = reverse(pattern.name, kwargs={name: values[name] for name in pattern.pattern.converters})
        client = phone.client if url.startswith("/play/") else gm
        page = client.get(url)
        sound = form_values(page) if "html" in page.get("Content-Type", "") else {}
        # On a club's page, the button says what is to be done.
        inside = Markup(page.text).having("name") if sound and 'id="club"' in page.text else ()
        presses = st.sampled_from([{}, *({"do": each["value"]} for each in inside if each["name"] == "do")])
        names = st.sampled_from(sorted(sound) * 3 + unlisted)

        @settings(max_examples=15 if len(sound) > 2 else 3)
        @given(
            st.dictionaries(names, TEXT | st.lists(TEXT, max_size=2), min_size=1, max_size=3), st.booleans(), presses
        )
        def send(changes, posting, press):
            rolled_back(lambda: (client.post if posting else client.get)(url, sound | press | changes))  # noqa: B023

        send()


def test_dice_and_checks(table):
    gm_screen, phone = table
    hero = str(min(phone.seat.character_ids, default=0))
    sound = {"with.using": "mind", "with.number": "8", "with.who": hero, "with.formula": "2d6"}
    gm_screen.post({"do": "ask", **sound})
    uids = st.sampled_from(["", *gm_screen.encounter.campaign.checks.values_list("uid", flat=True)])
    names = "using number other shift what who secret formula quick career chip:trait-0"
    fields = st.sampled_from(["typed", "successes", "action", *(f"with.{name}" for name in names.split())])

    @settings(max_examples=200)
    @given(
        st.sampled_from([gm_screen, phone]),
        st.sampled_from(evening.REQUESTS),
        uids,
        st.dictionaries(fields, TEXT, max_size=2),
    )
    def send(screen, do, action, odd):
        rolled_back(lambda: screen.client.post(screen.url, {"do": do, "action": action, **sound, **odd}))

    send()


def test_commands_and_drafts(table):
    gm_screen, phone = table
    fight, types = gm_screen.fight, gm_screen.encounter.campaign.game.rules.command_types
    ids = st.sampled_from([fight.current, *(c.id for c in fight.combatants[:3]), "a", "b"])
    weapons = st.sampled_from([weapon.id for c in fight.combatants for weapon in c.weapons])
    anything = TEXT | NUMBERS | ids | st.booleans() | st.none() | st.lists(NUMBERS | ids, max_size=2)
    anything |= st.dictionaries(TEXT, st.booleans() | TEXT, max_size=2)
    sound = {"weapon": weapons, "to": st.lists(NUMBERS, min_size=2, max_size=2), "anyway": st.just(True)}
    sound |= dict.fromkeys(["actor", "who", "target", "side", "beside"], ids)
    entries = st.sampled_from(list(gm_screen.encounter.entries.values_list("uid", flat=True)))

    @st.composite
    def commands(draw):
        kind = draw(st.sampled_from(sorted(types)))
        fields = {name: field for name, field in types[kind].model_fields.items() if name != "kind"}
        chosen = [
            name
            for name, field in fields.items()
            if field.is_required() or name in sound or draw(st.integers(0, 4)) == 0
        ]
        return {"kind": kind} | {
            name: draw(sound.get(name, anything) if draw(st.integers(0, 9)) else anything) for name in chosen
        }

    replies = st.dictionaries(
        st.sampled_from(["typed", "successes", "roll", "chosen"]), TEXT | st.just("rest"), max_size=1
    )
    amendments = st.fixed_dictionaries({"entry": entries, "command": commands()})
    verbs = st.sampled_from(
        ["answer", "cancel", "undo", "redo", "approve", "amend", "amend-answer", "insist", "take-back"]
    )
    requests = st.fixed_dictionaries(
        {"id": st.just("one"), "command": commands(), "reply": replies}
    ) | st.fixed_dictionaries(
        {
            "id": st.just("one"),
            "do": verbs,
            "entry": entries | TEXT,
            "action": TEXT,
            "amendment": amendments,
            "reply": replies,
        }
    )
    fields = "action target weapon actor place band career steps text number level side die tapping cube style how chip:cover"
    actions = st.sampled_from(["attack", "interact", "assist", "stabilise", "assault", "die", "other", "move"])
    drafts = st.dictionaries(st.sampled_from(fields.split()), TEXT | ids | weapons | actions, max_size=4)
    names = st.sampled_from(["do", "command", "command.who", "amendment", "chosen", "many", "fight", "clear", "id"])
    odd_fields = st.dictionaries(names, TEXT | st.sampled_from(["[]", "null", "[" * 5000]), max_size=1)

    @settings(max_examples=500)
    @given(
        st.sampled_from([gm_screen, gm_screen, phone]),
        requests,
        drafts,
        st.just("") | entries,
        st.just({}) | odd_fields,
    )
    def send(screen, request, draft, amend, odd):
        draft |= {"turn": fight.turn, "amend": amend, "amending": amend}
        posted = fields_for(request) | {f"draft.{name}": value for name, value in draft.items()}
        rolled_back(lambda: screen.client.post(screen.url, posted | odd))

    send()
