import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.support.club import build, event_of, pair
from tests.support.evening import with_picture
from tests.support.faces import with_portrait
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import End
from tracker.models import Note, User
from tracker.services import campaigns, handouts, install, maps, players
from tracker.web.urls import urlpatterns

GM, ANY_GM, SEATED, OWNER, EVERYONE = "its GM", "any GM", "any seat", "the model's seat", "whoever has the address"
AT_THE_TABLE = "its GM or any seat"
WHO_REACHES = {
    EVERYONE: """home health sign-in invitation gm-link join help help-page manifest
        table table-stream table-terrain table-picture table-face table-note-picture join-code make-character""",
    ANY_GM: "try campaign-new campaign-import account backup",
    SEATED: """seat seat-change seat-stream seat-act seat-screen seat-terrain seat-picture seat-record seat-recap
        seat-news seat-dismiss seat-card seat-face seat-typing seat-ping
        seat-character-new seat-gear seat-previously seat-search seat-whole-record seat-put-away
        seat-lobby seat-game-table seat-squads seat-squad-new seat-squad-odds seat-event""",
    AT_THE_TABLE: "odds rules",
    OWNER: """seat-pick-up seat-character seat-note seat-note-picture
        seat-squad seat-squad-add seat-squad-model seat-squad-print""",
    GM: """campaign campaign-edit campaign-duplicate campaign-archive invite seats seat-decide campaign-news
        as-player as-player-stream as-player-terrain as-player-picture as-player-card as-player-face
        campaign-face fight-face fight-typing quick-foe effect-several-new tablet join-code-switch
        characters character-new character-edit character-duplicate character-archive templates template-new
        weapons weapon-new weapon-edit weapon-duplicate weapon-archive
        encounters encounter-new encounter-edit encounter-duplicate encounter-archive
        fight fight-act fight-show fight-screen fight-stream fight-history fight-add fight-sides
        fight-map fight-terrain fight-picture fight-ping explore-on display-follows
        maps map-keep map-edit map-delete map-play
        combatant-edit effect-new pick-up fight-end report recap forecast gms
        campaign-delete character-delete weapon-delete encounter-delete
        journal note-new note-edit statistics cards character
        transfer campaign-export characters-csv weapons-csv statistics-csv
        tonight tonight-act tonight-stream countdown-new character-history character-decide gear
        note note-picture as-player-note-picture handout-down previously search whole-record
        campaign-example rules-file character-roll
        lobby game-table squads squad-new squad-odds squad squad-add squad-model squad-print costs
        players player player-move event event-new event-edit event-csv""",
}
# Only a role-playing game has these, so they are tried on one.
ROLE_PLAYING = {"tonight", "tonight-act", "tonight-stream", "gear", "seat-gear"}
ROLE_PLAYING |= {"seat-character", "seat-character-new", "make-character"}
# And only your own game has these.
OWN_RULES = {"campaign-example", "rules-file"}
HOSTED_ONLY = {"sign-in", "account", "gms"}
VISITORS = {
    "the GM": [ANY_GM, GM, AT_THE_TABLE],
    "another GM": [ANY_GM],
    "a seated player": [SEATED, OWNER, AT_THE_TABLE],
    "the other side's player": [SEATED, AT_THE_TABLE],
    "another campaign's player": [],
    "the display": [],
    "a stranger": [],
}


def named(*audiences):
    return {name for audience in audiences for name in WHO_REACHES[audience].split()}


@pytest.mark.parametrize("hosted", [False, True], ids=["laptop", "hosted"])
@pytest.mark.parametrize("visitor", VISITORS)
def test_every_route_is_reached_by_exactly_those_it_is_for(
    gm, user, beyond, flashpoint, custom, visitor, hosted, settings
):
    settings.HOSTED = hosted
    assert {pattern.name for pattern in urlpatterns} == named(*WHO_REACHES), "Say here who may reach the new route."
    portrait = with_portrait(flashpoint, "Spartan MK VII")
    ended = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    ended.do(End())
    note, shared = (with_picture(flashpoint, shared=is_shared) for is_shared in (False, True))
    kept = maps.keep(flashpoint, "Kept", flashpoint.game.blank_map)
    screen = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    maps.set_map(screen.encounter, flashpoint.game.blank_map, "map", picture=b"webp")
    blue, red = Phone(flashpoint, side="a"), Phone(flashpoint, side="b")
    handouts.show_to(note, [blue.seat])
    for phone, name in ((blue, "Ana"), (red, "Bo")):
        players.give_name(phone.seat, name)
    ana = players.named(flashpoint, "Ana")
    event, squad = event_of(flashpoint, ["Ana", "Cy"]), build(flashpoint, ana)
    (table,) = pair(event)
    heroes = [make_character(beyond, name) for name in ("Ash", "Birch")]
    for phone, hero in zip((blue, red), heroes, strict=True):
        phone.client.post(reverse("join", args=[beyond.player_token]), {"character": hero.pk})
    third = campaigns.create_campaign(user, "Third", beyond.game, with_library=False)
    clients = {"the GM": gm, "a seated player": blue.client, "the other side's player": red.client}
    client = clients.get(visitor) or (Phone(third).client if "player" in visitor else Client(REMOTE_ADDR="127.0.0.1"))
    if visitor == "another GM":
        client.force_login(User.objects.create(username="other"))
    if visitor == "the display":
        client.get(reverse("table", args=[flashpoint.display_token]))
    owners = {"characters": screen["B1"].record_id, "weapons": flashpoint.weapons.first().pk, "encounters": screen.pk}

    def reaches(pattern, secret):
        first = str(pattern.pattern).split("/")[0]
        values = {
            "pk": owners.get(first, flashpoint.pk),
            "who": screen["B1"].id,
            "game": "beyond",
            "name": "manual",
            "uid": portrait,
            "note_id": note.pk,
            "map_id": kept.pk,
            "slug": ended.encounter.summary.slug,
            "seat_id": blue.seat.pk,
            "character_id": heroes[0].pk,
            "player_id": ana.pk,
            "squad_id": squad.pk,
            "event_id": event.pk,
            "table_id": table.pk,
        }
        values |= {"key": secret, "token": secret}
        if pattern.name in ROLE_PLAYING:
            values |= {"pk": beyond.pk, "token": beyond.player_token if secret == flashpoint.player_token else secret}
        if pattern.name in OWN_RULES:
            values["pk"] = custom.pk
        if "note" in pattern.name:
            its_note = note if pattern.name.startswith("seat") else shared
            values |= {"slug": note.slug, "uid": Note.PICTURE.findall(its_note.text)[0]}
        url = reverse(pattern.name, kwargs={name: values[name] for name in pattern.pattern.converters})
        # Each visit is rolled back, so that archiving or replacing a link cannot spoil the next.
        with transaction.atomic():
            statuses = {client.get(url).status_code, client.post(f"{url}?up_to=1", {"cancel": "1"}).status_code}
            transaction.set_rollback(True)
        return bool(statuses - {404, 405})

    def reached_with(secret):
        return {pattern.name for pattern in urlpatterns if reaches(pattern, secret)}

    its_own = (named(*VISITORS[visitor]) | {"home", "health", "sign-in", "help", "help-page", "manifest"}) - (
        {"backup"} if hosted else HOSTED_ONLY
    )
    assert reached_with("a-guess") == its_own
    if visitor == "the display":
        assert reached_with(flashpoint.display_token) - its_own == {
            "table",
            "table-stream",
            "table-terrain",
            "table-picture",
            "table-face",
            "table-note-picture",
        }
        assert reached_with(flashpoint.player_token) - its_own == {"join", "make-character"}


def test_the_gm_link_becomes_a_cookie_and_leaves_the_address(db, client):
    assert client.get(reverse("gm-link", args=["guess"])).status_code == 404
    assert "Try Beyond" not in client.get("/").text
    response = client.get(reverse("gm-link", args=[install.gm_key()]), follow=True)
    assert response.redirect_chain == [("/", 302)]
    assert "Try Beyond" in response.text


def test_a_post_without_the_csrf_token_is_refused(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    assert client.post(reverse("try", args=["beyond"])).status_code == 403


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:8742", 200), ("192.168.1.20:8742", 200), ("[::1]", 200), ("evil.example", 400)]
)
def test_only_this_machines_names_are_answered(db, client, host, status):
    assert client.get("/", headers={"host": host}).status_code == status


def test_the_policy_allows_no_inline_script(db, client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self';" in policy
    assert "script-src" not in policy


def test_replaced_links_stop_working_and_seats_stay(gm, beyond, client):
    phone = Phone(beyond)
    gm.post(reverse("invite", args=[beyond.pk]))
    assert client.get(reverse("join", args=[beyond.player_token])).status_code == 404
    assert client.get(reverse("table", args=[beyond.display_token])).status_code == 404
    assert "Waiting for the GM" in phone.page.text
