"""Deleting for good: an archived campaign, or a record that nothing refers to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import Max, Q

from tracker.engine.story import count
from tracker.models import Campaign, Character, Encounter, GameTable, JournalEntry, WeaponProfile
from tracker.services import backups, staging
from tracker.services.writing import Rejected, writing

Deletable = Campaign | Character | WeaponProfile | Encounter


def makes_backups() -> bool:
    return connection.vendor == "sqlite"


def obstacle(record: Deletable, after_entry: int = 0) -> str:
    """Why it cannot be deleted, if it cannot. Steps of fights are read from the one after `after_entry`."""
    if isinstance(record, Campaign):
        return "" if record.archived else "Only an archived campaign can be deleted. Archive it first."
    if isinstance(record, Encounter):
        if record.is_live:
            return "It is still being fought. End it first."
        if GameTable.objects.filter(encounter=record, is_over=False).exclude(tournament=None).exists():
            return "An event waits for its result. Type one first."
        is_counted = record.phase == "ended" and not record.archived
        return "It counts in the journal and the totals. Archive it first." if is_counted else ""
    if isinstance(record, WeaponProfile):
        carriers = list(record.carriers.all()[:4])
        return f"It is carried by {_some(carriers)}." if carriers else ""
    if record.seats.exists() or record.campaign.seats.filter(wanted_character=record).exists():
        return "A player has it on their phone. Take it from them under “Seats” first."
    squads = (
        each for each in record.campaign.squads.all() if any(m.record_id == record.pk for m in each.read().members)
    )
    if squad := next(squads, None):
        return f"It is in the squad “{squad}”. Archive it instead."
    fights = list(record.campaign.encounters.filter(pk__in=set(_fights_with(record, after_entry)))[:4])
    return f"It has a part in {_some(fights)}." if fights else ""


def _some(records: list[Any]) -> str:
    named = (f"“{each}”{' (archived)' * each.archived}" for each in records[:3])
    return ", ".join(named) + (" and more" if records[3:] else "")


def _fights_with(character: Character, after_entry: int) -> Iterator[int]:
    """One that it was taken out of counts too, since Undo and the history bring it back."""
    unpack = character.campaign.game.rules.fight_format.unpack
    steps = JournalEntry.objects.filter(encounter__campaign=character.campaign, pk__gt=after_entry)
    # Nobody enters a fight but at its first step, which a copy brings them in with, or by being added.
    arrivals = steps.filter(Q(parent=None) | Q(label__startswith="adding "))
    for encounter, state in arrivals.values_list("encounter", "state").iterator(100):
        if any(c.record_id == character.pk for c in unpack(bytes(state)).everyone):
            yield encounter


def contents(record: Deletable) -> str:
    """What goes with it."""
    if isinstance(record, Campaign):
        nouns = record.game.nouns
        fights = count(record.encounters.count(), nouns.encounter, nouns.encounters)
        kinds = (record.characters, nouns.roster.removesuffix("s")), (record.weapons, "weapon profile")
        return f"Its {fights}, {', '.join(count(rows.count(), noun) for rows, noun in kinds)}, journal and seats go with it."
    if isinstance(record, Encounter):
        return "Its history and report go with it. Wounds that it left on characters stay."
    return ""


def delete(record: Deletable) -> Path | None:
    """Returns the backup that was made first. On PostgreSQL there is none."""
    # Fights are read before the lock is taken, and under it only what has been played since.
    read_to = JournalEntry.objects.aggregate(last=Max("pk"))["last"] or 0
    _refuse(record, obstacle(record))
    backup = _back_up(record) if makes_backups() else None
    with writing(record.pk if isinstance(record, Campaign) else record.campaign_id):
        latest = type(record).objects.filter(pk=record.pk).first()
        if latest is None:
            return backup
        _refuse(record, obstacle(latest, read_to))
        if isinstance(latest, Character | WeaponProfile):
            latest.delete()
            return backup
        doomed = latest if isinstance(latest, Campaign) else _set_aside(latest)
        staging.put_out_of_reach(doomed)
    staging.remove(doomed.pk)
    return backup


def _refuse(record: Deletable, reason: str) -> None:
    if reason:
        raise Rejected(f"{record} cannot be deleted. {reason}")


def _back_up(record: Deletable) -> Path:
    """Tidying a roster would fill the disk with backups, so only the latest of those are kept."""
    is_small = isinstance(record, Character | WeaponProfile)
    try:
        backups.back_up(backup := backups.dated("before-tidying" if is_small else "before-deleting"))
    except (Rejected, OSError) as error:
        raise Rejected(f"Nothing was deleted, because the backup failed. {error}") from error
    older = sorted(set(backup.parent.glob("before-tidying-*.sqlite3")) - {backup}, reverse=True)
    for old in older[backups.AUTOMATIC_KEPT - 1 :] if is_small else ():
        old.unlink(missing_ok=True)
    return backup


def _set_aside(encounter: Encounter) -> Campaign:
    """It moves to a campaign of its own, so that it goes all at once too."""
    campaign = encounter.campaign
    # A side means nothing in another fight.
    with_sides = Q(following=encounter) & ~Q(side="") | Q(wanted_fight=encounter)
    campaign.seats.filter(with_sides).update(news=f"The GM has deleted “{encounter}”, and your side went with it.")
    encounter.followers.update(following=None, side="")
    campaign.seats.filter(wanted_fight=encounter).update(wanted_fight=None, wanted_side="")
    Campaign.objects.filter(on_table=encounter).update(on_table=None)
    for rows in (encounter.appearances, encounter.proposals, encounter.day_lines):
        rows.all().delete()
    # An event keeps the result.
    campaign.tables.filter(encounter=encounter, tournament=None).delete()
    campaign.tables.filter(encounter=encounter).update(encounter=None, ending="typed")
    campaign.stamp_evening()
    holder = Campaign.objects.create(game_key=campaign.game_key, settings=campaign.settings, archived=True)
    Encounter.objects.filter(pk=encounter.pk).update(campaign=holder)
    return holder
