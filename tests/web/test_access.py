import pytest
from django.test import Client
from django.urls import reverse

from tests.screens import Phone, make_character, prepare
from tracker.models import User
from tracker.services import install, maps
from tracker.web.urls import urlpatterns

# Routes that are not the GM's alone.
OPEN = {"home", "gm-link", "join", "table", "table-stream", "table-terrain", "table-picture"}
SEATED = {"seat", "seat-change", "seat-stream", "seat-terrain", "seat-picture"}
ANY_GM = {"try", "campaign-new"}


@pytest.fixture
def routes(gm, beyond):
    vesna = make_character(beyond, "Vesna")
    screen = prepare(gm, beyond, ("Vesna", "a")).start()
    maps.set_map(screen.encounter, beyond.game.blank_map, "map", picture=b"webp")
    owners = {"characters": vesna.pk, "weapons": beyond.weapons.first().pk, "encounters": screen.pk}

    def address(pattern):
        values = {
            "pk": owners.get(str(pattern.pattern).split("/")[0], beyond.pk),
            "who": screen["Vesna"].id,
            "game": "beyond",
        }
        return reverse(pattern.name, kwargs={name: values[name] for name in pattern.pattern.converters})

    return {pattern.name: address(pattern) for pattern in urlpatterns if pattern.name not in OPEN}


def reachable(client, routes):
    def answers(url):
        return {client.get(url).status_code, client.post(url).status_code}

    return {name for name, url in routes.items() if answers(url) - {404, 405}}


def test_the_gm_reaches_every_route_but_the_seats(gm, routes):
    assert reachable(gm, routes) == set(routes) - SEATED


def test_a_stranger_on_localhost_reaches_none(routes):
    assert reachable(Client(REMOTE_ADDR="127.0.0.1"), routes) == set()


def test_a_player_reaches_only_the_seat(routes, beyond):
    assert reachable(Phone(beyond).client, routes) == SEATED


def test_another_gm_reaches_nothing_of_this_campaign(routes):
    other = Client()
    other.force_login(User.objects.create(username="other"))
    assert reachable(other, routes) == ANY_GM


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
