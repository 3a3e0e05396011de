"""Giving characters faces."""

from io import BytesIO

from django.db.models import F

from tests.support.records import picture
from tracker.services import portraits


def with_portrait(campaign, name, **face):
    """Returns the uid of the new portrait. `face` may have an icon and a colour."""
    uid = portraits.store(campaign, portraits.reencoded(BytesIO(picture())))
    assert campaign.characters.filter(name=name).update(portrait=uid, version=F("version") + 1, **face)
    return uid
