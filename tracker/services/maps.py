"""Maps and their pictures."""

from dataclasses import replace
from typing import IO

from tracker.engine.commands.mapping import SetMap
from tracker.engine.maps.terrain import Map
from tracker.models import Encounter
from tracker.models.records import new_id
from tracker.services import pictures, play
from tracker.services.writing import writing

LONGEST_EDGE = 4096


def reencoded(upload: IO[bytes]) -> bytes:
    return pictures.as_webp(pictures.upright(upload, LONGEST_EDGE))


def set_map(encounter: Encounter, board: Map | None, request_id: str, picture: bytes | None = None) -> None:
    with writing():
        if board and picture:
            board = replace(board, picture=encounter.campaign.pictures.create(uid=new_id(), webp=picture).uid)
        play.run(encounter, SetMap(map=board), request_id)
