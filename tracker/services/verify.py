"""Checking that stored data is whole and agrees with itself."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef

from tracker.analysis.report import REPORT
from tracker.engine.documents import Format, Unreadable
from tracker.engine.gear import read_gear
from tracker.engine.maps.terrain import MAP
from tracker.engine.pending import PENDING
from tracker.engine.state import SIDE_IDS
from tracker.engine.story import EVENTS
from tracker.models import Campaign, Encounter, Entrant, JournalEntry, Place, Summary
from tracker.rulesets.base.checks import ASK
from tracker.rulesets.base.squads import SQUAD, TERMS
from tracker.services import staging
from tracker.services.progress import Tell, untold
from tracker.services.writing import writing


def problems() -> Iterator[str]:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            yield from (f"Database: {row[0]}" for row in cursor.execute("PRAGMA integrity_check") if row[0] != "ok")
            yield from (
                f"Database: a row of {row[0]} is orphaned." for row in cursor.execute("PRAGMA foreign_key_check")
            )
    for campaign in staging.finished().order_by("pk"):
        yield from problems_in(campaign)


def problems_in(campaign: Campaign, tell: Tell = untold) -> Iterator[str]:
    rules = campaign.game.rules
    yield from _reading(f"“{campaign}”", lambda each: each.read_settings(), campaign)
    for weapon in campaign.weapons.all():
        yield from _reading(f"“{campaign}”, {weapon}", rules.weapon_format.load, weapon.stats)
    for character in campaign.characters.all():
        yield from _reading(f"“{campaign}”, {character}", rules.sheet_format.load, character.sheet)
        yield from _reading(f"“{campaign}”, {character}", rules.condition_format.load, character.condition)
        yield from _reading(f"“{campaign}”, {character}", read_gear, character.gear)
    yield from (f"“{campaign}”: {problem}" for problem in _of_the_evening(campaign))
    yield from (f"“{campaign}”: {problem}" for problem in _of_the_club(campaign))
    for saved in campaign.maps.iterator(10):
        yield from _reading(f"“{campaign}”, the map “{saved}”", MAP.load, saved.document)
    fights = campaign.encounters.values_list("pk", flat=True)
    for number, pk in enumerate(fights):
        tell(number / len(fights))
        # Under the lock, so that a fight in play is seen between two steps and never within one.
        with writing(campaign.pk, announce=False):
            encounter = campaign.encounters.select_related("head").get(pk=pk)
            found = list(_out_of_step(encounter))
        yield from (f"“{campaign}”, “{encounter}”: {problem}" for problem in (*found, *_unreadable(encounter)))


def _of_the_evening(campaign: Campaign) -> Iterator[str]:
    yield from _reading("the party", read_gear, campaign.gear)
    yield from _reading("its counters", lambda each: each.read_counters(), campaign)
    for day, events in campaign.log.values_list("date", "events").iterator(200):
        yield from _reading(f"the log of {day}", _one_event, bytes(events))
    for ask, picks in campaign.checks.values_list("ask", "picks"):
        yield from _reading("a check", ASK.load, ask)
        if not (campaign.game.checks and isinstance(picks, dict) and all(isinstance(v, str) for v in picks.values())):
            yield "a check is damaged."
    if campaign.showings.filter(note=None, day=None).exists():
        yield "a handout has lost its note."


def _of_the_club(campaign: Campaign) -> Iterator[str]:
    yield from _reading("its costs", lambda each: each.read_extras(), campaign)
    for squad in campaign.squads.iterator(200):
        yield from _reading(f"the squad “{squad}”", SQUAD.load, squad.document)
    for terms in (*campaign.tournaments.values_list("terms"), *campaign.tables.values_list("terms")):
        yield from _reading("an event or a table", TERMS.load, *terms)
    for player in campaign.players.all():
        if not (isinstance(player.side_names, list) and all(isinstance(name, str) for name in player.side_names)):
            yield f"the player “{player}” is damaged."
    places = Place.objects.filter(table__campaign=campaign)
    in_events = places.exclude(table__tournament=None)
    entered = Entrant.objects.filter(tournament=OuterRef("table__tournament"), player=OuterRef("player"))
    if places.exclude(side__in=SIDE_IDS[:2]).exists() or in_events.exclude(Exists(entered)).exists():
        yield "a table has a player who does not belong at it."


def _one_event(packed: bytes) -> None:
    if len(EVENTS.unpack(packed)) != 1:
        raise Unreadable("This log entry is damaged and cannot be read.")


def _reading(where: str, read: Callable[..., object], document: object) -> Iterator[str]:
    try:
        read(document)
    except Unreadable as error:
        yield f"{where}: {error}"


def _out_of_step(encounter: Encounter) -> Iterator[str]:
    standing = encounter.entries.filter(status=JournalEntry.Status.STANDS).order_by("pk")
    chain = list(standing.values_list("pk", "parent"))
    if not chain or [parent for _, parent in chain] + [encounter.head_id] != [None, *(pk for pk, _ in chain)]:
        yield "its steps are not one unbroken sequence."
        return
    try:
        fight = encounter.read_fight()
        encounter.read_pending()
    except Unreadable as error:
        yield str(error)
        return
    cast = set() if fight.phase == "preparing" else {c.record_id for c in fight.individuals}
    if fight.phase != encounter.phase or cast != set(encounter.appearances.values_list("character", flat=True)):
        yield "its record does not match its last step."
    summary = Summary.objects.filter(encounter=encounter).first()
    if (summary is not None) != (fight.phase == "ended"):
        yield "its report is out of date. Run verify --rebuild."
    for packed in (summary.report, summary.recap) if summary else ():
        yield from _reading("run verify --rebuild", REPORT.unpack, bytes(packed))


def _unreadable(encounter: Encounter) -> Iterator[str]:
    formats: tuple[Format[Any], ...] = (PENDING, EVENTS, encounter.campaign.game.rules.fight_format)
    for label, *documents in encounter.entries.values_list("label", "command", "events", "state").iterator(200):
        for format, packed in zip(formats, documents, strict=True):
            yield from _reading(f"the step “{label}”", format.unpack, bytes(packed))
