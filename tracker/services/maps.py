"""A fight's map, and the campaign's library of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO

from tracker.engine import limits
from tracker.engine.commands.mapping import SetMap
from tracker.engine.maps.building import unexplored
from tracker.engine.maps.terrain import MAP, Map
from tracker.importers.uvtt import MapFile, read_map
from tracker.models import Campaign, Encounter, SavedMap
from tracker.models.records import new_id, searchable
from tracker.rulesets.base.columns import BadFile
from tracker.services import pictures, play
from tracker.services.writing import Rejected, writing

LONGEST_EDGE = 4096
# Up to this size a picture is stored exactly. Such a one is often a plan in thin lines, which would smear.
EXACT_PIXELS = 1_500_000
# How far a picture's proportions can be from its grid's before that is worth a warning.
SKEW = 0.02


@dataclass(frozen=True)
class Imported:
    """A map file, read and checked. The picture is as it is to be stored."""

    file: MapFile
    picture: bytes | None


def reencoded(upload: IO[bytes]) -> bytes:
    return _stored(pictures.upright(upload, LONGEST_EDGE))


def _stored(picture: pictures.Picture) -> bytes:
    return pictures.as_webp(picture, exact=picture.width * picture.height <= EXACT_PIXELS)


def read_file(source: IO[bytes], *, objects: bool = True) -> Imported:
    """Raises Rejected."""
    try:
        file = read_map(source.read(limits.MAP_FILE_BYTES + 1), objects=objects)
    except BadFile as error:
        raise Rejected(str(error)) from error
    if not file.picture:
        return Imported(file, None)
    picture = pictures.from_map_file(file.picture, LONGEST_EDGE)
    is_skewed = abs(picture.width / picture.height * file.height / file.width - 1) > SKEW
    skewed = ["The picture has other proportions than the grid, and is stretched to fit it."] * is_skewed
    return Imported(replace(file, picture=b"", warnings=file.warnings + skewed), _stored(picture))


def _with_picture(campaign: Campaign, board: Map, picture: bytes | None) -> Map:
    return replace(board, picture=campaign.pictures.create(uid=new_id(), webp=picture).uid) if picture else board


def set_map(
    encounter: Encounter, board: Map | None, request_id: str, picture: bytes | None = None, *, afresh: bool = False
) -> None:
    with writing():
        command = SetMap(map=board and _with_picture(encounter.campaign, board, picture), afresh=afresh)
        play.run(encounter, command, request_id)


def change_map(
    encounter: Encounter, change: Callable[[Map | None], Map], request_id: str, picture: bytes | None, *, afresh: bool
) -> None:
    """`change` is given the map as it is under the lock, since players may have explored while a picture was read."""
    with writing(encounter.campaign_id):
        encounter.refresh_from_db()
        set_map(encounter, change(encounter.read_fight().map), request_id, picture, afresh=afresh)


def keep(campaign: Campaign, name: str, board: Map, picture: bytes | None = None, *, over: bool = False) -> SavedMap:
    """Puts it in the library, unexplored. With `over`, it takes the place of one that has that name."""
    with writing(campaign.pk):
        saved = campaign.maps.filter(search_name=searchable(name)).first()
        if saved and not over:
            raise Rejected(f"The library has a map called “{saved}” already.")
        if saved is None and campaign.maps.count() >= limits.SAVED_MAPS:
            raise Rejected(f"The library holds {limits.SAVED_MAPS} maps at most. Delete one first.")
        saved = saved or SavedMap(campaign=campaign)
        saved.name, saved.document = name, MAP.dump(unexplored(_with_picture(campaign, board, picture)))
        saved.save()
        return saved


def rename(saved: SavedMap, name: str) -> None:
    with writing(saved.campaign_id):
        if other := saved.campaign.maps.filter(search_name=searchable(name)).exclude(pk=saved.pk).first():
            raise Rejected(f"The library has a map called “{other}” already.")
        saved.campaign.maps.filter(pk=saved.pk).update(name=name, search_name=searchable(name))


def forget(saved: SavedMap) -> None:
    """Its picture stays, since fights may show it."""
    with writing(saved.campaign_id):
        saved.campaign.maps.filter(pk=saved.pk).delete()


def copy_library(original: Campaign, copy: Campaign) -> None:
    for pk in list(original.maps.values_list("pk", flat=True)):
        with writing():
            for saved in original.maps.filter(pk=pk):
                uid = saved.read().picture
                for picture in () if copy.pictures.filter(uid=uid).exists() else original.pictures.filter(uid=uid):
                    copy.pictures.create(uid=uid, webp=bytes(picture.webp))
                copy.maps.create(name=saved.name, document=saved.document)


def let_display_follow(campaign: Campaign, *, follows: bool) -> None:
    with writing(campaign.pk):
        Campaign.objects.filter(pk=campaign.pk).update(display_follows=follows)
