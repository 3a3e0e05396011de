from contextlib import contextmanager
from io import BytesIO

import pytest
from django.apps import apps
from django.urls import reverse

from tests.support.forms import OpenForm
from tests.support.markup import Markup
from tests.support.screens import GmScreen, Phone, make_character, prepare
from tracker.engine.commands.flow import End
from tracker.engine.commands.roster import Remove
from tracker.models import Campaign, Encounter, JournalEntry
from tracker.services import archives, backups, campaigns, deleting, encounters, maps, roster, staging
from tracker.services.writing import Rejected


@pytest.fixture(autouse=True)
def backed_up(monkeypatch, settings, tmp_path):
    """Each backup is a file with the campaigns' names in it, since the tests' database has no file to copy."""
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(deleting, "makes_backups", lambda: True)
    monkeypatch.setattr(backups, "back_up", lambda to: to.write_text(" ".join(map(str, Campaign.objects.all()))))
    return lambda: [path.read_text() for path in (tmp_path / "backups").iterdir()]


def page(gm, kind, record):
    return Markup(gm.get(reverse(f"{kind}-delete", args=[record.pk])).text).text


def delete(gm, kind, record):
    """What the GM is told."""
    return Markup(gm.post(reverse(f"{kind}-delete", args=[record.pk]), {"delete": 1}, follow=True).text).text


def rows():
    return {model: model.objects.count() for model in apps.get_app_config("tracker").get_models(True)}


def test_an_archived_campaign_goes_whole_after_a_question_and_a_backup(gm, user, beyond, game, backed_up):
    before = rows()
    screen = GmScreen(gm, campaigns.create_sample(user, game))
    sample, url = screen.encounter.campaign, reverse("campaign-delete", args=[screen.encounter.campaign_id])
    phone = Phone(sample)
    maps.set_map(screen.encounter, game.blank_map, "map", picture=b"webp")
    screen.do(End())
    sample.journal.create()
    assert "Archive it first" in delete(gm, "campaign", sample)
    roster.set_archived(sample, archived=True)
    assert url in gm.get("/?archived=1").text
    assert f"for good? Its 1 {game.nouns.encounter}" in page(gm, "campaign", sample)
    gm.post(url)
    OpenForm.at(gm, url).send(delete=1)
    assert rows() == before
    assert backed_up() == [f"Drift {sample}"]
    for client, route, pk in ((gm, "fight", screen.pk), (phone.client, "seat", sample.pk)):
        assert "deleted" in client.get(reverse(route, args=[pk])).text


def test_a_failed_backup_deletes_nothing(gm, beyond, monkeypatch):
    def fail(target):
        raise Rejected("No space left on device.")

    monkeypatch.setattr(backups, "back_up", fail)
    bo = make_character(beyond, "Bo")
    assert "Nothing was deleted, because the backup failed. No space" in delete(gm, "character", bo)
    bo.refresh_from_db()


def test_on_postgresql_the_question_says_that_there_is_no_backup(gm, beyond, monkeypatch):
    monkeypatch.setattr(deleting, "makes_backups", lambda: False)
    monkeypatch.delattr(backups, "back_up")
    bo = make_character(beyond, "Bo")
    assert "No backup is made" in page(gm, "character", bo)
    assert "Bo is deleted. Characters" in delete(gm, "character", bo)


def test_a_record_goes_only_once_nothing_refers_to_it(gm, beyond):
    gun = beyond.weapons.filter(carriers=None).first()
    bo = make_character(beyond, "Bo", weapons=[gun.name])
    screen, phone = prepare(gm, beyond, ("Bo", "a"), name="Ambush"), Phone(beyond, character=bo.pk)
    copy = encounters.clone_encounter(screen.encounter)
    screen.do(Remove(who=screen["Bo"].id))
    assert "carried by “Bo”" in delete(gm, "weapon", gun)
    assert "on their phone" in delete(gm, "character", bo)
    phone.seat.delete()
    assert "a part in “Ambush”, “Ambush (copy)”" in page(gm, "character", bo)
    for kind, record in (("encounter", screen.encounter), ("encounter", copy), ("character", bo), ("weapon", gun)):
        assert f"{record} is deleted. The backup from just before" in delete(gm, kind, record)
        assert not type(record).objects.filter(pk=record.pk).exists()
    archives.export_campaign(Campaign.objects.get(), BytesIO())


def test_a_fight_goes_once_it_is_ended_and_archived_and_its_phones_keep_no_side(gm, flashpoint):
    screen = prepare(gm, flashpoint, ("Spartan MK VII", "a"), ("Spartan CQB", "b")).start()
    phone = Phone(flashpoint, side="b")
    assert "End it first" in delete(gm, "encounter", screen)
    screen.do(End())
    assert "Archive it first" in delete(gm, "encounter", screen)
    roster.set_archived(screen.encounter, archived=True)
    delete(gm, "encounter", screen)
    assert (Encounter.objects.count(), flashpoint.seats.get().side) == (0, "")
    assert "Waiting for the GM" in phone.page.text


def test_tidying_keeps_only_the_latest_backups(gm, beyond, backed_up):
    deleting.delete(prepare(gm, beyond).encounter)
    for template in range(12):
        deleting.delete(make_character(beyond, f"Thug {template}"))
    assert len(backed_up()) == 1 + 10


def test_steps_go_in_batches_and_what_a_crash_leaves_is_out_of_reach_and_goes_later(gm, user, beyond, monkeypatch):
    sample = campaigns.create_sample(user, beyond.game).campaign
    roster.set_archived(sample, archived=True)
    writing, left = staging.writing, []

    @contextmanager
    def until_the_crash(*args, **options):
        left.append(JournalEntry.objects.count())
        if len(left) == 4:
            raise KeyboardInterrupt
        with writing(*args, **options):
            yield

    monkeypatch.setattr(staging, "BATCH_ROWS", 3)
    monkeypatch.setattr(staging, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(staging, "writing", until_the_crash)
    with pytest.raises(KeyboardInterrupt):
        deleting.delete(sample)
    assert [left[0] - each for each in left] == [0, 0, 3, 6]
    assert gm.get(reverse("campaign", args=[sample.pk])).status_code == 404
    staging.clear_unfinished()
    assert list(Campaign.objects.all()) == [beyond]
