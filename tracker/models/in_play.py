"""What each step of a fight reads and writes."""

from django.db import connection

from tracker.models.campaigns import Campaign
from tracker.models.encounters import Encounter, JournalEntry
from tracker.models.rows import columns, execute, records, select

_ALL = f"SELECT {columns(Campaign)}, {columns(Encounter)}, {columns(JournalEntry)} FROM tracker_campaign"
_HEAD = "LEFT JOIN tracker_journalentry ON tracker_journalentry.id = head_id"
_WITH_THE_SHOWN = f"{_ALL} LEFT JOIN tracker_encounter ON tracker_encounter.id = on_table_id {_HEAD}"
_WITH_EACH = f"{_ALL} JOIN tracker_encounter ON campaign_id = tracker_campaign.id {_HEAD}"
_PLAY_FIELDS = [each for each in columns(Encounter).fields if each.name in Encounter.PLAY_FIELDS]
_SAVE = f"UPDATE tracker_encounter SET {', '.join(f'{each.column} = %s' for each in _PLAY_FIELDS)} WHERE id = %s"


def _joined(row: tuple[object, ...]) -> tuple[Campaign, Encounter]:
    campaign, encounter, head = records(row, Campaign, Encounter, JournalEntry)
    if encounter:
        encounter.campaign, encounter.head = campaign, head
    return campaign, encounter


def campaign_with_the_shown(pk: int) -> Campaign:
    for row in select(f"{_WITH_THE_SHOWN} WHERE tracker_campaign.id = %s", pk):
        campaign, shown = _joined(row)
        campaign.on_table = shown
        return campaign
    raise Campaign.DoesNotExist


def encounter_with_its_head(pk: int) -> Encounter:
    """And with its campaign."""
    for row in select(f"{_WITH_EACH} WHERE tracker_encounter.id = %s", pk):
        return _joined(row)[1]
    raise Encounter.DoesNotExist


def revision_of(pk: int) -> int | None:
    return next((row[0] for row in select("SELECT revision FROM tracker_encounter WHERE id = %s", pk)), None)


def take_receipt(encounter: Encounter, request_id: str) -> bool:
    """False if that request has one already."""
    sql = "INSERT INTO tracker_receipt (encounter_id, request_id) VALUES (%s, %s) ON CONFLICT DO NOTHING"
    return bool(execute(sql, encounter.pk, request_id))


def save_play(encounter: Encounter) -> None:
    values = (each.get_db_prep_save(getattr(encounter, each.attname), connection) for each in _PLAY_FIELDS)
    execute(_SAVE, *values, encounter.pk)


def campaign_run_by(user_id: int, encounter_id: int) -> int | None:
    """That of the encounter, if they are one of its GMs."""
    sql = "SELECT campaign_id FROM tracker_encounter e JOIN tracker_membership USING (campaign_id)"
    return next((row[0] for row in select(f"{sql} WHERE e.id = %s AND user_id = %s", encounter_id, user_id)), None)


def gms_credentials(campaign_id: int) -> set[tuple[int, str]]:
    sql = (
        "SELECT user_id, password FROM tracker_membership JOIN tracker_user u ON u.id = user_id WHERE campaign_id = %s"
    )
    return set(select(sql, campaign_id))


def revised_characters(campaign_id: int) -> dict[int, int]:
    """The version of each that has been changed since it was made."""
    return dict(select("SELECT id, version FROM tracker_character WHERE campaign_id = %s AND version > 1", campaign_id))


def notes_on(character_id: int) -> list[str]:
    return [notes for (notes,) in select("SELECT notes FROM tracker_character WHERE id = %s", character_id)]
