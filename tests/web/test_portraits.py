"""Choosing a face, and who is then served its portrait."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from PIL import Image

from tests.support.faces import with_portrait
from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.records import picture, submit
from tests.support.screens import Phone, make_character, prepare
from tests.support.server import ROOT
from tracker.engine.commands.flow import End
from tracker.engine.commands.reserves import HoldBack
from tracker.engine.commands.roster import Remove
from tracker.engine.commands.secrets import Hide
from tracker.engine.faces import Face
from tracker.models import Picture, User
from tracker.services import maps, roster

HEIC = (ROOT / "tests/support/pictures/sideways.heic").read_bytes()
AGAIN = "Choose its file again"


@pytest.fixture
def bo(beyond):
    return make_character(beyond, "Bo")


def form_of(gm, character):
    return OpenForm.at(gm, reverse("character-edit", args=[character.pk]))


def upload(content=None):
    return {"face-upload": SimpleUploadedFile("me.png", content or picture())}


def now(character):
    character.refresh_from_db()
    return character


def stored(character):
    return bytes(character.campaign.pictures.get(uid=now(character).portrait).webp)


def test_a_new_template_takes_its_icon_colour_and_portrait(gm, beyond):
    submit(gm, "template-new", beyond.pk, name="Cat", **{"face-icon": "cat", "face-colour": "gold"}, **upload())
    assert beyond.characters.get(name="Cat").snapshot().face == Face("cat", "gold", Picture.objects.get().uid)


def test_the_version_rises_with_each_change_of_face_and_not_otherwise(gm, beyond):
    submit(gm, "character-new", beyond.pk, name="Bo")
    bo = beyond.characters.get(name="Bo")
    for change, version in (
        ({}, 1),
        ({"face-icon": "cat"}, 2),
        ({"face-colour": "plum"}, 3),
        (upload(), 4),
        ({"notes": "Tall"}, 4),
        ({"face-remove": "on"}, 5),
    ):
        form_of(gm, bo).send(**change)
        assert now(bo).version == version, change
    assert (bo.icon, bo.portrait) == ("cat", "")


def test_a_rename_keeps_a_face_that_went_by_the_name(gm, bo):
    face_for = bo.campaign.game.face_for
    assert face_for("Bo", Face()) != face_for("Bodil", Face())
    form_of(gm, bo).send(name="Bodil")
    assert face_for("Bodil", now(bo).face) == face_for("Bo", Face())


def test_a_post_that_says_nothing_of_the_face_leaves_it(gm, bo):
    form_of(gm, bo).send(**{"face-icon": "cat"}, **upload())
    face, form = now(bo).face, form_of(gm, bo)
    form.values = {name: value for name, value in form.values.items() if name != "opened" and "face" not in name}
    form.send(notes="Tall")
    assert (now(bo).notes, bo.face) == ("Tall", face)


def test_a_portrait_cannot_be_had_by_posting_its_uid(gm, beyond, bo):
    form_of(gm, bo).send(notes="Tall", **{"face-portrait": with_portrait(beyond, "Sniper")})
    assert (now(bo).notes, bo.portrait) == ("Tall", "")


@pytest.mark.parametrize(
    "content",
    [picture(size=(3000, 2000)), picture("JPEG", mode="CMYK"), picture("WEBP"), picture(size=(1, 5000)), HEIC],
    ids=["png", "jpeg", "webp", "sliver", "heic"],
)
def test_each_kind_is_stored_as_a_small_square_webp(gm, bo, content):
    form_of(gm, bo).send(**upload(content))
    image = Image.open(BytesIO(stored(bo)))
    assert (image.format, image.size) == ("WEBP", (256, 256))


def test_a_photo_is_turned_upright_cropped_near_its_top_and_loses_its_metadata(gm, bo):
    exif, sideways = Image.Exif(), Image.new("RGB", (900, 300), "blue")
    exif.update({0x0112: 6, 0x010F: "Camera maker"})
    sideways.paste("red", (0, 0, 300, 300))
    sideways.save(file := BytesIO(), "JPEG", exif=exif)
    form_of(gm, bo).send(**upload(file.getvalue() + b"stowaway"))
    image = Image.open(BytesIO(stored(bo)))
    assert image.getpixel((240, 115)) == pytest.approx((255, 0, 0), abs=12)
    assert image.getpixel((15, 140)) == pytest.approx((0, 0, 255), abs=12)
    assert not any(rider in stored(bo) for rider in (b"Camera maker", b"stowaway"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: upload(picture("GIF")), "not a PNG, JPEG, WebP or HEIC"),
        (lambda: upload(HEIC[:-40]), "damaged"),
        (lambda: upload(picture() + bytes(10 * 1024 * 1024)), "A portrait can be 10 MB at most."),
        (lambda: {"face-icon": "dragon"}, "dragon is not one of"),
        (lambda: upload() | {"name": ""}, AGAIN),
    ],
)
def test_a_refusal_has_its_cause_in_view_and_keeps_the_form(gm, bo, change, cause):
    again = form_of(gm, bo).refused(notes="Tall", **{"face-colour": "lime"}, **change())
    assert cause in again.words
    assert (AGAIN in again.words) == (cause == AGAIN)
    assert "open" in next(each for each in Markup(again.text).elements if each.get("class") == "face-picker")
    assert (again.values["notes"], again.values["face-colour"]) == ("Tall", ["lime"])
    assert (now(bo).version, Picture.objects.count()) == (1, 0)


def test_an_upload_that_is_sent_twice_is_stored_once(gm, bo):
    form = form_of(gm, bo)
    assert form.send(**upload()).url == form.send(**upload()).url
    assert Picture.objects.count() == 1


def test_a_stale_form_keeps_the_face_that_was_saved_meanwhile(gm, bo):
    stale = form_of(gm, bo)
    form_of(gm, bo).send(**{"face-icon": "cat"}, **upload())
    portrait = now(bo).portrait
    stale.send(**{"face-colour": "lime"})
    assert now(bo).face == Face("cat", "lime", portrait)


@pytest.mark.parametrize("keep", ["mine", "theirs"])
@pytest.mark.parametrize("change", [upload, lambda: {"face-remove": "on"}], ids=["upload", "remove"])
def test_two_changes_of_portrait_are_asked_about(gm, beyond, bo, change, keep):
    with_portrait(beyond, "Bo")
    stale = form_of(gm, bo)
    theirs = with_portrait(beyond, "Bo")
    asked = stale.refused(**change())
    assert "Another portrait" in asked.words
    assert now(bo).portrait == theirs
    answers = [each["value"] for each in Markup(asked.text).having("name") if each["name"] == "keep.face-portrait"]
    assert asked.send(**change(), **{"keep.face-portrait": answers[keep == "theirs"]}).status_code == 302
    mine = Picture.objects.latest("pk").uid if change is upload else ""
    assert (now(bo).portrait == theirs) == (keep == "theirs")
    assert bo.portrait in (mine, theirs)


def give_alias(screen, who):
    submit(screen.client, "combatant-edit", screen.pk, who, alias="Stranger")


def served_to_players(gm, phone, uid):
    """The phone, the display and View as a player must agree."""
    campaign = phone.campaign
    (status,) = {
        phone.client.get(reverse("seat-face", args=[campaign.pk, uid])).status_code,
        Client().get(reverse("table-face", args=[campaign.display_token, uid])).status_code,
        gm.get(reverse("as-player-face", args=[campaign.pk, uid])).status_code,
    }
    return {200: True, 404: False}[status]


def test_a_gm_gets_every_portrait_of_their_campaign_and_no_other(gm, beyond, flashpoint):
    uid, screen = with_portrait(beyond, "Sniper"), prepare(gm, beyond)
    other = Client()
    other.force_login(User.objects.create(username="other"))
    for url in (reverse("campaign-face", args=[beyond.pk, uid]), reverse("fight-face", args=[screen.pk, uid])):
        response = gm.get(url)
        assert (response.content, response["Content-Type"]) == (bytes(Picture.objects.get().webp), "image/webp")
        assert response["Cache-Control"].startswith("private, max-age=")
        assert {each.get(url).status_code for each in (other, Client(), Phone(beyond).client)} == {404}
    assert gm.get(reverse("campaign-face", args=[flashpoint.pk, uid])).status_code == 404


def test_a_player_characters_portrait_is_for_its_own_table(gm, beyond, flashpoint, bo):
    uid = with_portrait(beyond, "Bo")
    assert served_to_players(gm, Phone(beyond), uid)
    assert not served_to_players(gm, outsider := Phone(flashpoint), uid)
    assert outsider.client.get(reverse("seat-face", args=[beyond.pk, uid])).status_code == 404


def test_a_foes_portrait_is_served_from_the_start_of_its_fight_until_that_is_archived(gm, beyond, bo):
    uid, phone = with_portrait(beyond, "Sniper"), Phone(beyond)
    screen = prepare(gm, beyond, ("Bo", "a"), ("Sniper", "b"))
    assert not served_to_players(gm, phone, uid)
    screen.start()
    assert f"face/{uid}/" in phone.page.html
    assert served_to_players(gm, phone, uid)
    screen.do(Remove(who=screen["Sniper"].id))
    screen.do(End())
    newer = with_portrait(beyond, "Sniper")
    prepare(gm, beyond, ("Bo", "a"), ("Raider", "b")).start()
    assert (served_to_players(gm, phone, uid), served_to_players(gm, phone, newer)) == (True, False)
    roster.set_archived(screen.encounter, archived=True)
    assert not served_to_players(gm, phone, uid)


@pytest.mark.parametrize(
    "conceal",
    [
        lambda screen, who: screen.do(Hide(who=who, hidden=True)),
        give_alias,
        lambda screen, who: screen.do(HoldBack(who=who, due=3)),
    ],
    ids=["hidden", "aliased", "reserve"],
)
def test_a_secret_foes_portrait_is_as_if_missing(gm, beyond, bo, conceal):
    uid, phone = with_portrait(beyond, "Sniper"), Phone(beyond)
    screen = prepare(gm, beyond, ("Bo", "a"), ("Raider", "b"), ("Sniper", "b"))
    conceal(screen, screen["Sniper"].id)
    screen.start()
    assert not served_to_players(gm, phone, uid)
    secret, missing = (Client().get(reverse("table-face", args=[beyond.display_token, u])) for u in (uid, "face-0"))
    assert (secret.content, secret["Cache-Control"]) == (missing.content, "no-store")
    screen.do(End())
    assert not served_to_players(gm, phone, uid)


def test_a_side_gets_its_own_secret_portraits_in_its_own_match_alone(gm, flashpoint):
    def secret_match(model):
        uid = with_portrait(flashpoint, model)
        screen = prepare(gm, flashpoint, ("Spartan MK VII", "a"), (model, "b"))
        give_alias(screen, screen[model].id)
        return uid, screen.start().encounter

    (elsewhere, _), (own, match) = secret_match("Spartan JFO"), secret_match("Spartan CQB")
    blue, red = Phone(flashpoint, match, side="a"), Phone(flashpoint, match)
    flashpoint.seats.filter(pk=red.seat.pk).update(side="b", following=match)
    statuses = [red.client.get(reverse("seat-face", args=[flashpoint.pk, uid])).status_code for uid in (own, elsewhere)]
    assert statuses == [200, 404]
    assert not served_to_players(gm, blue, own)


def test_a_seat_gets_the_portrait_of_a_named_character_that_it_plays(gm, beyond):
    oda, uid, phone = make_character(beyond, "Oda", "named"), with_portrait(beyond, "Oda"), Phone(beyond)
    assert not served_to_players(gm, phone, uid)
    phone.seat.characters.add(oda)
    assert phone.client.get(reverse("seat-face", args=[beyond.pk, uid])).status_code == 200


def test_a_map_is_never_served_as_a_portrait(gm, beyond, bo):
    screen = prepare(gm, beyond, ("Bo", "a"), ("Raider", "b")).start()
    maps.set_map(screen.encounter, beyond.game.blank_map, "map", picture=b"webp")
    beyond.characters.update(portrait=screen.fight.map.picture)
    assert not served_to_players(gm, Phone(beyond), screen.fight.map.picture)
