"""The queries that are written out give what the ORM would."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.support.screens import GmScreen
from tracker.models import Campaign, Encounter, User, in_play
from tracker.services import campaigns


def values(record):
    found = {field.attname: getattr(record, field.attname) for field in record._meta.concrete_fields}
    return {name: bytes(value) if isinstance(value, memoryview) else value for name, value in found.items()}


def test_a_fight_is_read_as_the_orm_reads_it(gm, user, game):
    screen = GmScreen(gm, campaigns.create_sample(user, game))
    screen.next()
    usual = Encounter.objects.get(pk=screen.pk)
    for read in (
        in_play.encounter_with_its_head(usual.pk),
        in_play.campaign_with_the_shown(usual.campaign_id).on_table,
    ):
        for ours, theirs in ((read, usual), (read.head, usual.head), (read.campaign, usual.campaign)):
            assert values(ours) == values(theirs)


def test_what_is_missing_is_missing(beyond):
    assert in_play.campaign_with_the_shown(beyond.pk).on_table is None
    with pytest.raises(Campaign.DoesNotExist):
        in_play.campaign_with_the_shown(beyond.pk + 1)
    with pytest.raises(Encounter.DoesNotExist):
        in_play.encounter_with_its_head(0)


@pytest.mark.parametrize(
    "lapse",
    [
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="changed"),
    ],
    ids=["expired", "switched off", "new password"],
)
def test_a_session_that_has_lapsed_reaches_nothing(gm, beyond, lapse):
    assert gm.get(f"/campaigns/{beyond.pk}/").status_code == 200
    lapse()
    assert gm.get(f"/campaigns/{beyond.pk}/").status_code == 404
