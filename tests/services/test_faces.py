"""Faces through copies, imports, archives and deletions."""

import json
import zipfile
from io import BytesIO
from random import Random

import pytest
from PIL import Image

from tests.support.faces import with_portrait
from tests.support.screens import make_character, prepare
from tracker.engine.faces import Face
from tracker.models import Picture
from tracker.services import archives, backups, campaigns, deleting, imports, maps, portraits, roster
from tracker.services.writing import Rejected


def pictures_of(campaign):
    return {each.uid: bytes(each.webp) for each in campaign.pictures.all()}


def face_of(campaign, name):
    return campaign.characters.get(name=name).face


def archive_of(campaign, change=lambda name, content: content):
    archives.export_campaign(campaign, original := BytesIO())
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(changed := BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, change(name, source.read(name)))
    return changed


def test_the_librarys_and_the_samples_faces_are_stored(user, game):
    campaign = campaigns.create_sample(user, game).campaign
    faces = {each.name: each.face for each in campaign.characters.all()}
    assert faces
    assert faces.items() <= game.library.faces.items()


def test_a_duplicate_looks_as_its_original_does(beyond):
    make_character(beyond, "Bo")
    with_portrait(beyond, "Bo")
    original, face_for = beyond.characters.get(name="Bo"), beyond.game.face_for
    copy = roster.duplicate_character(original)
    assert face_for(copy.name, copy.face) == face_for("Bo", original.face)


def test_a_duplicate_campaign_has_its_own_copy_of_each_portrait_in_use(user, beyond, monkeypatch):
    monkeypatch.setattr(backups, "back_up", lambda target: None)
    monkeypatch.setattr(portraits, "BATCH", 2)
    with_portrait(beyond, "Raider")
    worn = [with_portrait(beyond, name, icon="cat") for name in ("Raider", "Guard", "Sniper")]
    roster.duplicate_character(beyond.characters.get(name="Raider"))
    pictures, copy = pictures_of(beyond), campaigns.duplicate_campaign(beyond, user)
    roster.set_archived(beyond, archived=True)
    deleting.delete(beyond)
    assert face_of(copy, "Raider") == Face("cat", "orange", worn[0])
    assert pictures_of(copy) == {uid: pictures[uid] for uid in worn}
    assert Picture.objects.count() == 3


def test_deleting_a_duplicate_or_a_fight_leaves_the_portrait(gm, beyond, monkeypatch):
    monkeypatch.setattr(backups, "back_up", lambda target: None)
    uid = with_portrait(beyond, "Raider")
    deleting.delete(roster.duplicate_character(beyond.characters.get(name="Raider")))
    deleting.delete(prepare(gm, beyond, ("Raider", "b")).encounter)
    assert list(pictures_of(beyond)) == [uid]


def test_a_spreadsheet_leaves_faces_alone(beyond):
    uid = with_portrait(beyond, "Raider", icon="cat")
    imports.apply([("foes", b"name,kind,melee\nRaider,template,7")], beyond)
    raider = beyond.characters.get(name="Raider")
    assert (raider.sheet["data"]["melee"], raider.face) == (7, Face("cat", "orange", uid))


def test_an_archive_carries_the_faces_of_records_and_of_fights(gm, user, beyond):
    earlier = with_portrait(beyond, "Raider")
    prepare(gm, beyond, ("Raider", "b")).start()
    later = with_portrait(beyond, "Raider", icon="cat")
    arrived = archives.import_campaign(archive_of(beyond), user)
    assert face_of(arrived, "Raider") == Face("cat", "orange", later)
    assert arrived.encounters.get().read_fight().combatants[0].face == Face("skull", "orange", earlier)
    assert pictures_of(arrived) == pictures_of(beyond)


@pytest.mark.parametrize(
    "hostile", ["../../backup", '"><script>', "x" * 500, "face-000000000000", None, [1], "the map"]
)
def test_an_archives_unknown_faces_are_left_out(gm, user, beyond, hostile):
    uid = with_portrait(beyond, "Raider")
    screen = prepare(gm, beyond, ("Raider", "b"))
    maps.set_map(screen.encounter, beyond.game.blank_map, "map", picture=b"webp")
    value = json.dumps(screen.fight.map.picture if hostile == "the map" else hostile).encode()

    def spoil(name, content):
        for part in (uid, "skull", "orange"):
            content = content.replace(f'"{part}"'.encode(), value)
        return content

    arrived = archives.import_campaign(archive_of(beyond, spoil), user)
    assert face_of(arrived, "Raider") == Face()
    assert arrived.encounters.get().read_fight().combatants[0].face == Face()


def test_an_archive_takes_the_heaviest_portrait_and_nothing_far_heavier(user, beyond):
    uid = with_portrait(beyond, "Raider")
    Image.frombytes("RGBA", (256, 256), Random(0).randbytes(4 * 256 * 256)).save(noise := BytesIO(), "PNG")

    def with_picture(webp):
        return archive_of(beyond, lambda name, content: webp if uid in name else content)

    assert archives.import_campaign(with_picture(portraits.reencoded(noise)), user).pictures.count() == 1
    with pytest.raises(Rejected, match="too large"):
        archives.import_campaign(with_picture(bytes(2**20)), user)
