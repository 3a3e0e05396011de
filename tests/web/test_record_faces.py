"""Faces and sheets on the record's pages."""

import json
import zlib

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.support.markup import Markup
from tests.support.records import page_text
from tests.support.screens import Phone, make_character, prepare
from tracker.engine.commands.flow import End, Reset
from tracker.engine.commands.secrets import Hide, Unmask
from tracker.models import Campaign, Character


def with_face(campaign, name, kind="player", **face):
    character = make_character(campaign, name, kind)
    Character.objects.filter(pk=character.pk).update(**face)
    return character


def faces_on(client, route, *args):
    """Each face's portrait, or else its icon."""
    elements = Markup(client.get(reverse(route, args=args)).text).elements
    drawn = (e for e in elements if any(each.get("class") == "face" for each in e.ancestors))
    return [e["src"] if e["tag"] == "img" else e["href"].partition("#")[2] for e in drawn if e["tag"] in ("img", "use")]


def test_each_page_fetches_a_portrait_by_a_route_that_its_reader_has(gm, beyond):
    vesna = with_face(beyond, "Vesna", portrait="abc")
    screen, phone = prepare(gm, beyond, ("Vesna", "a"), ("Raider", "b")).start(), Phone(beyond, character=vesna.pk)
    for_gm, for_seat = (reverse(route, args=[beyond.pk, "abc"]) for route in ("campaign-face", "seat-face"))
    assert faces_on(gm, "fight-end", screen.pk) == [for_gm]
    screen.do(End())
    for route in ("campaign", "characters", "cards", "statistics"):
        assert for_gm in faces_on(gm, route, beyond.pk), route
    assert faces_on(gm, "character", vesna.pk) == [for_gm]
    # Once in the chart, and once in the table.
    assert faces_on(gm, "report", screen.pk) == faces_on(gm, "recap", screen.pk) == [for_gm, "skull"] * 2
    assert faces_on(phone.client, "seat-record", beyond.pk) == [for_seat]
    assert faces_on(phone.client, "seat-recap", beyond.pk, screen.encounter.summary.slug) == [for_seat, "skull"] * 2


@pytest.mark.parametrize("unmasked", [False, True])
def test_a_recap_has_no_face_that_was_hidden_or_aliased(gm, beyond, unmasked):
    with_face(beyond, "Vesna", icon="rocket")
    with_face(beyond, "Lurker", "named", icon="ghost")
    with_face(beyond, "Traitor", "named", portrait="traitor")
    Campaign.objects.update(foes_nameless=True)
    screen = prepare(gm, beyond, ("Vesna", "a"), ("Traitor", "b"), ("Raider", "b"), ("Lurker", "b", 1, True)).start()
    if unmasked:
        screen.do(Unmask(who=screen["Raider"].id))
    screen.do(End())
    known = {"rocket", "circle-help", *(["skull"] if unmasked else [])}
    assert set(faces_on(Phone(beyond).client, "seat-recap", beyond.pk, screen.encounter.summary.slug)) == known
    assert set(faces_on(gm, "recap", screen.pk)) == known
    portrait = reverse("campaign-face", args=[beyond.pk, "traitor"])
    assert set(faces_on(gm, "report", screen.pk)) == {"rocket", "ghost", "skull", portrait}


def test_a_recap_draws_the_icon_of_one_who_went_into_hiding_since_its_portrait_is_not_served(gm, beyond):
    with_face(beyond, "Traitor", "named", icon="ghost", portrait="traitor")
    screen = prepare(gm, beyond, ("Raider", "a"), ("Traitor", "b")).start()
    screen.do(Hide(who=screen["Traitor"].id, hidden=True))
    screen.do(End())
    assert set(faces_on(gm, "recap", screen.pk)) == {"skull", "ghost"}


def test_a_report_stored_without_faces_has_plain_figures(gm, beyond):
    screen = prepare(gm, beyond, ("Raider", "a"), ("Raider", "b")).start()
    screen.do(End())
    summary = screen.encounter.summary
    document = json.loads(zlib.decompress(summary.report))
    for part in document["data"]["parts"]:
        del part["stem"], part["face"]
    summary.report = zlib.compress(json.dumps(document).encode())
    summary.save()
    assert faces_on(gm, "report", screen.pk) == ["user"] * 4


def test_a_side_has_its_own_cards_while_its_match_is_public(gm, flashpoint):
    screen = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    phone = Phone(flashpoint, side="a")
    read = page_text(phone.client, "seat-record", flashpoint.pk)
    assert [word in read for word in ("B1 Spartan MK VII", "MA40", "CQB")] == [True, True, False]
    screen.do(Reset())
    assert "Spartan" not in page_text(phone.client, "seat-record", flashpoint.pk)


def test_more_faces_take_no_more_queries(gm, game, beyond, flashpoint):
    campaign = beyond if game is beyond.game else flashpoint

    def queries(names):
        for name in names:
            with_face(campaign, name, portrait=name)
        screen = prepare(gm, campaign, *zip(names, "ababab", strict=False)).start()
        screen.do(End())
        pages = [(route, campaign.pk) for route in ("campaign", "characters", "cards", "statistics")]
        with CaptureQueriesContext(connection) as captured:
            for route, pk in (*pages, ("report", screen.pk)):
                assert len(faces_on(gm, route, pk)) >= len(names)
        return len(captured)

    assert queries("AB") == queries("CDEFGH")
