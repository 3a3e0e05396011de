"""Making and storing portraits. One is never changed or removed, since any step of any fight may show it."""

import re
from itertools import islice
from typing import IO

from django.db.models import QuerySet
from PIL import ImageOps

from tracker.models import Campaign, Picture
from tracker.models.records import new_id
from tracker.services import pictures
from tracker.services.writing import writing

EDGE = 256
# Above the middle, where the head is in a tall picture. The preview in faces.css crops alike.
CENTRE = (0.5, 0.25)
# Tells a portrait's uid from a map's.
PREFIX = "face-"
UID = re.compile(f"{PREFIX}[0-9a-f]{{12}}")
# Well above what any picture comes to once it is re-encoded.
MOST_BYTES = 256 * 1024
# For one write.
BATCH = 50


def reencoded(upload: IO[bytes]) -> bytes:
    # Large enough that the short edge of a wide picture still fills the square.
    whole = pictures.upright(upload, 4 * EDGE)
    return pictures.as_webp(ImageOps.fit(whole, (EDGE, EDGE), centering=CENTRE))


def store(campaign: Campaign, webp: bytes) -> str:
    """Returns its uid."""
    with writing():
        return campaign.pictures.create(uid=PREFIX + new_id(), webp=webp).uid


def stored_in(campaign_id: int) -> QuerySet[Picture]:
    return Picture.objects.filter(campaign=campaign_id, uid__startswith=PREFIX)


def copy_worn(original: Campaign, copy: Campaign) -> None:
    """Those that the copy's characters have, under the same uids."""
    uids = iter(set(copy.characters.exclude(portrait="").values_list("portrait", flat=True)))
    while batch := list(islice(uids, BATCH)):
        found = stored_in(original.pk).filter(uid__in=batch)
        rows = [Picture(campaign=copy, uid=each.uid, webp=bytes(each.webp)) for each in found]
        with writing():
            Picture.objects.bulk_create(rows)
