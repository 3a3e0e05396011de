import subprocess
import sys
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image, ImageChops

from tests.support.markup import Markup, form_values
from tests.support.records import picture
from tests.support.screens import Phone, prepare
from tests.support.server import ROOT
from tracker.engine.commands.mapping import Move, Paint
from tracker.models import Picture
from tracker.services import campaigns, maps

# Red on the left and blue on the right, taken with the camera turned.
HEIC = (ROOT / "tests/support/pictures/sideways.heic").read_bytes()


def set_up(gm, screen, upload=None, **changes):
    url = reverse("fight-map", args=[screen.pk])
    files = {"picture": SimpleUploadedFile("deck.png", upload)} if upload else {}
    return gm.post(url, {**form_values(gm.get(url)), **changes, **files})


@pytest.fixture
def screen(gm, beyond):
    return prepare(gm, beyond, ("Guard", "a"), ("Raider", "b"))


@pytest.mark.parametrize(("format", "mode"), [("PNG", "P"), ("PNG", "RGBA"), ("JPEG", "CMYK"), ("WEBP", "RGB")])
def test_a_picture_is_reencoded_without_what_rode_along(gm, screen, format, mode):
    set_up(gm, screen, picture(format, mode=mode) + b"<script>stowaway</script>")
    response = gm.get(reverse("fight-picture", args=[screen.pk]))
    assert (response["Content-Type"], Image.open(BytesIO(response.content)).size) == ("image/webp", (40, 30))
    assert b"stowaway" not in response.content


def test_a_phone_photo_is_turned_upright_and_loses_its_metadata(gm, screen):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Camera maker"})
    set_up(gm, screen, picture("JPEG", exif=exif))
    stored = bytes(Picture.objects.get().webp)
    assert Image.open(BytesIO(stored)).size == (30, 40)
    assert b"Camera maker" not in stored


def stored_from(image, format, **options):
    image.save(file := BytesIO(), format, **options)
    return Image.open(BytesIO(maps.reencoded(file)))


def test_sixteen_bit_greys_stay_grey():
    assert stored_from(Image.new("I;16", (8, 8), 0x4000), "PNG").getpixel((4, 4)) == pytest.approx((64,) * 3, abs=2)


def test_an_iphone_photo_is_read_upright_and_loses_its_metadata(gm, screen):
    set_up(gm, screen, HEIC)
    stored = bytes(Picture.objects.get().webp)
    image = Image.open(BytesIO(stored))
    assert (image.size, b"Camera maker" in stored) == ((64, 80), False)
    assert image.getpixel((32, 10)) == pytest.approx((255, 0, 0), abs=12)


def test_the_heic_library_is_not_loaded_at_the_start():
    code = "import django, sys; django.setup(); import tracker.web.urls; sys.exit('pi_heif' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize(("format", "mode"), [("JPEG", "RGB"), ("PNG", "P"), ("PNG", "LA")])
def test_a_large_picture_is_shrunk_without_a_seam_or_a_copy_at_full_size(monkeypatch, format, mode):
    monkeypatch.setattr(maps, "LONGEST_EDGE", 512)
    source, made, new = Image.radial_gradient("L").resize((1000, 750)).convert(mode), [], Image.Image._new
    source.save(file := BytesIO(), format)
    with monkeypatch.context() as watching:
        watching.setattr(Image.Image, "_new", lambda self, im: made.append(im.size) or new(self, im))
        stored = Image.open(BytesIO(maps.reencoded(file))).convert("L")
    assert source.size not in made
    assert stored.size == ((384, 288) if format == "JPEG" else (512, 384))
    assert ImageChops.difference(stored, source.convert("L").resize(stored.size)).getextrema()[1] < 10


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG, JPEG, WebP or HEIC"),
        (lambda: picture("GIF"), "not a PNG, JPEG, WebP or HEIC"),
        (lambda: picture(size=(900, 900))[:200], "damaged"),
        (lambda: HEIC[:-40], "damaged"),
        (lambda: picture(size=(8000, 8000), mode="1"), "50 million pixels"),
        (lambda: picture() + bytes(10 * 1024 * 1024), "10 MB at most"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause_and_the_form_is_kept(gm, screen, upload, cause):
    response = set_up(gm, screen, upload(), columns=17)
    assert cause in response.text.split('class="invalid-feedback"')[1][:150]
    assert form_values(response)["columns"] == "17"
    assert (screen.fight.map, Picture.objects.count()) == (None, 0)


def test_the_size_limit_is_named(gm, screen):
    assert "100 × 100 spaces at most" in set_up(gm, screen, columns=101).text


def test_players_get_a_picture_only_once_its_own_fight_is_on_their_table(gm, user, beyond, screen):
    set_up(gm, screen, picture())
    url = reverse("seat-picture", args=[beyond.pk])
    phone, outsider = Phone(beyond), Phone(campaigns.create_campaign(user, "Other", beyond.game, with_library=False))
    assert phone.client.get(url).status_code == 404
    screen.start()
    assert (phone.client.get(url).status_code, outsider.client.get(url).status_code) == (200, 404)


def test_a_map_can_be_reused_in_another_encounter(gm, beyond, screen):
    set_up(gm, screen, picture(), kind="square")
    screen.do(Paint(spaces=[(1, 1)], terrain="#"))
    other = prepare(gm, beyond, ("Guard", "a"))
    set_up(gm, other, reuse=screen.pk)
    assert other.fight.map == screen.fight.map
    other.do(Paint(spaces=[(1, 1)], terrain="."))
    assert screen.fight.map.at((1, 1)) == "#"


def test_a_hidden_combatant_leaves_no_trace_on_a_players_map(gm, beyond):
    screen = prepare(gm, beyond, ("Guard", "a"), ("Sniper", "b", 1, True))
    set_up(gm, screen)
    screen.do(Move(actor=screen["Guard"].id, to=(2, 2)))
    screen.start(Guard="66")
    phone = Phone(beyond)
    before = phone.pushed
    for space in ((5, 5), (2, 2)):
        screen.do(Move(actor=screen["Sniper"].id, to=space, anyway=True))
        assert phone.pushed == before
    assert [piece["aria-label"] for piece in Markup(before).having("data-space")] == ["Guard"]


def test_a_move_among_fifty_tokens_on_the_largest_map_resends_no_terrain(gm, beyond):
    screen = prepare(gm, beyond, ("Raider", "b", 50))
    set_up(gm, screen, picture(), columns=60, rows=60)
    screen.do(Paint(spaces=[(column, 30) for column in range(60)], terrain="#"))
    for column, raider in enumerate(screen.fight.combatants):
        screen.do(Move(actor=raider.id, to=(column, 10)))
    screen.start()
    phone = Phone(beyond)
    version = screen.board.by_id("map-pieces")["data-version"]
    screen.do(Move(actor=screen.fight.current, to=(0, 12)))

    assert screen.board.by_id("map-pieces")["data-version"] == version
    terrain = phone.client.get(reverse("seat-terrain", args=[beyond.pk]), {"v": version})
    assert "immutable" in terrain["Cache-Control"]
    assert {"image", "path"} == {element["tag"] for element in Markup(terrain.text).elements}
    drawn = [each for each in Markup(phone.pushed + screen.board.html).elements if each["tag"] in ("image", "path")]
    assert all(any(holder.get("id", "").startswith("piece-") for holder in each.ancestors) for each in drawn)
    assert {e["class"] for e in screen.panel.elements if e["tag"] in ("path", "image")} <= {"reach", "run", "aim"}
