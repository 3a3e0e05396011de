import ifaddr
import pytest
import segno
from django.urls import reverse

from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.screens import prepare
from tracker.live import network
from tracker.services import install, writing
from tracker.web.addresses import qr_file, qr_markup


@pytest.fixture
def adapters(monkeypatch):
    def install(**addresses):
        found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    return install


def invite(gm, campaign, **query):
    page = Markup(gm.get(reverse("invite", args=[campaign.pk]), query, headers={"host": "localhost:8742"}).text)
    return page, next(e["href"] for e in page.having("href") if "/join/" in e["href"])


def test_the_qr_code_holds_the_likeliest_address_and_never_localhost(gm, beyond, adapters):
    adapters(lo="127.0.0.1", docker0="172.17.0.1", eth0="169.254.3.3", wlan0="192.168.1.20")
    page, link = invite(gm, beyond)
    assert link == f"http://192.168.1.20:8742/join/{beyond.player_token}/"
    assert segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", border=3) in page.html
    assert [option["value"] for option in page.elements if option["tag"] == "option"] == ["192.168.1.20", "172.17.0.1"]
    assert "firewall" in page.text
    assert "Guest Wi-Fi" in page.text


def test_the_gm_is_told_of_the_lid_and_of_windows_public_networks(gm, beyond, adapters):
    adapters(wlan0="192.168.1.20")
    page, _ = invite(gm, beyond)
    assert "Closing its lid stops the game" in page.text
    assert ("marks a new Wi-Fi as Public" in page.text, "on private networks" in page.text) == (True, False)


@pytest.mark.parametrize("virtual", ["bridge100", "vnic0", "lxdbr0", "podman0", "ppp0"])
def test_wi_fi_comes_before_a_virtual_machines_address(gm, beyond, adapters, virtual):
    adapters(**{virtual: "192.168.64.1"}, en0="10.0.0.5")
    assert invite(gm, beyond)[1].startswith("http://10.0.0.5:8742/")


@pytest.mark.parametrize(("asked", "used"), [("10.0.0.5", "10.0.0.5"), ("127.0.0.1", "192.168.1.20")])
def test_the_gm_can_pick_among_the_machines_addresses(gm, beyond, adapters, asked, used):
    adapters(lo="127.0.0.1", eth0="10.0.0.5", wlan0="192.168.1.20")
    assert invite(gm, beyond, address=asked)[1].startswith(f"http://{used}:8742/")


def test_with_no_network_there_is_no_qr_code_and_it_says_why(gm, beyond, adapters):
    adapters(lo="127.0.0.1")
    page, _ = invite(gm, beyond)
    assert "QR code for" not in page.html
    assert "Join a Wi-Fi network" in page.text


def test_a_server_kept_off_the_network_says_so_and_its_links_still_work_here(gm, beyond, adapters, monkeypatch):
    adapters(lo="127.0.0.1", wlan0="192.168.1.20")
    monkeypatch.setattr(network, "bound_host", "127.0.0.1")
    page, link = invite(gm, beyond)
    assert "Phones cannot reach Roundkeeper yet" in page.text
    assert link.startswith("http://localhost:8742/")
    for_phones = link.replace("localhost", "192.168.1.20")
    assert segno.make(for_phones, error="m").svg_inline(omitsize=True, light="#fff", border=3) in page.html


def test_the_gm_link_is_shown_only_once_the_warning_is_accepted(gm, beyond, adapters, client):
    adapters(lo="127.0.0.1", eth0="10.0.0.5", wlan0="192.168.1.20")
    page, _ = invite(gm, beyond, address="10.0.0.5")
    url = next(e["href"] for e in page.having("href") if "/tablet/" in e["href"])
    warning = gm.get(url).text
    assert "see every secret and change everything" in warning
    assert install.gm_key() not in page.html + warning
    assert "QR code for" not in warning
    shown = OpenForm.at(gm, url).send()
    assert qr_markup(f"http://10.0.0.5:80/gm/{install.gm_key()}/") in shown.text
    assert shown["Cache-Control"] == "no-store"
    assert client.post(url).status_code == 404


def test_with_no_network_the_tablet_gets_no_code(gm, beyond, adapters):
    adapters(lo="127.0.0.1")
    page = gm.post(reverse("tablet", args=[beyond.pk])).text
    assert "Join a Wi-Fi network" in page
    assert install.gm_key() not in page


def test_on_a_clubs_server_the_tablet_signs_in(gm, beyond, hosted):
    page = gm.post(reverse("tablet", args=[beyond.pk])).text
    assert qr_markup(f"https://club.example/sign-in/?next=%2Fcampaigns%2F{beyond.pk}%2F") in page
    assert install.gm_key() not in page


def switch(gm, campaign, show):
    return gm.post(reverse("join-code-switch", args=[campaign.pk]), {"show": show})


def code(client, campaign, host="localhost:8742", **query):
    return client.get(reverse("join-code", args=[campaign.display_token]), query, headers={"host": host})


def test_the_display_gets_the_join_code_only_while_it_is_on(gm, beyond, adapters, client):
    adapters(lo="127.0.0.1", eth0="10.0.0.5", wlan0="192.168.1.20")
    assert code(client, beyond).status_code == 404
    for _ in range(2):
        switch(gm, beyond, "on")
        assert code(client, beyond).content == qr_file(f"http://192.168.1.20:8742/join/{beyond.player_token}/")
    # A display that was opened by another of the addresses gives phones that one.
    other = code(client, beyond, "10.0.0.5:8742")
    assert other.content == qr_file(f"http://10.0.0.5:8742/join/{beyond.player_token}/")
    assert (other["Content-Type"], other["Cache-Control"]) == ("image/svg+xml", "no-store")
    assert (switch(gm, beyond, "").status_code, switch(client, beyond, "off").status_code) == (400, 404)
    assert code(client, beyond).status_code == 200
    switch(gm, beyond, "off")
    assert code(client, beyond).status_code == 404


def test_with_no_network_the_display_gets_no_code(gm, beyond, adapters, client):
    adapters(lo="127.0.0.1")
    switch(gm, beyond, "on")
    assert code(client, beyond).status_code == 404


def test_the_join_code_is_for_the_displays_fight_while_that_is_played(gm, beyond, hosted, client):
    played, prepared = prepare(gm, beyond, ("Raider", "b")).start().encounter, prepare(gm, beyond).encounter
    switch(gm, beyond, "on")
    link = f"https://club.example/join/{beyond.player_token}/"
    assert code(client, beyond, fight=played.slug).content == qr_file(f"{link}?fight={played.slug}")
    assert code(client, beyond, fight=prepared.slug).content == qr_file(link)


def test_live_screens_hear_of_the_switch(gm, beyond, monkeypatch, django_capture_on_commit_callbacks):
    heard = []
    monkeypatch.setattr(writing, "listeners", [heard.append])
    with django_capture_on_commit_callbacks(execute=True):
        switch(gm, beyond, "on")
    assert heard == [beyond.pk]
