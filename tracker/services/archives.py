"""A whole campaign as one file: a zip of a manifest, one file of JSON lines for each kind of row, and the pictures.

Access links, seats and accounts stay behind. Summaries are left out, and built again on the way in.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models

from tracker.engine import limits
from tracker.engine.documents import Unreadable
from tracker.engine.faces import COLOURS, ICONS
from tracker.importers.kinds import campaign_folders, files_in, mistaken_for
from tracker.importers.text import ZIP
from tracker.models import (
    Appearance,
    Campaign,
    Character,
    Check,
    Encounter,
    Entrant,
    GameTable,
    JournalEntry,
    LogEntry,
    Note,
    Place,
    Player,
    Recovery,
    SavedMap,
    SheetChange,
    Showing,
    Squad,
    Tournament,
    User,
    WeaponProfile,
)
from tracker.rulesets import GAMES
from tracker.services import portraits, roster, staging, summaries, verify
from tracker.services.progress import Tell, untold
from tracker.services.writing import Rejected, reading, writing

FORMAT = "roundkeeper-campaign"
# 2 has faces, walls, fog, gear and costs, which an older release would take for damage.
VERSION = 2
MOST_ROW_BYTES = 16 * 1024 * 1024
MOST_UNPACKED_BYTES = 20 * limits.ARCHIVE_BYTES
# Made afresh by the install that takes the archive in.
LEFT_OUT = {
    "typing",
    "ping",
    "search_name",
    "may_have_undone",
    "player_token",
    "display_token",
    "evening",
    "seat",
    "undo_asked",
}
# They point at rows that come later, so they are filled in last.
FORWARD = {"on_table", "head"}
NOT_AN_ARCHIVE = "That file is not a Roundkeeper campaign archive, or it is damaged."
NO_CAMPAIGN = f"{NOT_AN_ARCHIVE} A roster goes in through “Import and export”, on a campaign’s page."
# How much of an import is done when the rows are in, and when the reports are built. Checking is the rest.
ROWS_IN, REPORTS_BUILT = 0.5, 0.8


@dataclass(frozen=True)
class Section:
    name: str
    model: Any
    # The lookup from a row to its campaign.
    owner: str
    # An archive of an earlier version lacks it.
    optional: bool = False

    @property
    def fields(self) -> list[Any]:
        return [f for f in self.model._meta.concrete_fields if not f.primary_key and f.name not in LEFT_OUT]

    @property
    def links(self) -> list[Any]:
        return [field for field in self.fields if field.is_relation or field.name == "log_after"]


SECTIONS = (
    Section("campaign", Campaign, "pk"),
    Section("weapons", WeaponProfile, "campaign"),
    Section("characters", Character, "campaign"),
    Section("carried", Character.weapons.through, "character__campaign"),
    Section("recoveries", Recovery, "character__campaign"),
    Section("notes", Note, "campaign"),
    Section("maps", SavedMap, "campaign", optional=True),
    Section("encounters", Encounter, "campaign"),
    Section("steps", JournalEntry, "encounter__campaign"),
    Section("appearances", Appearance, "encounter__campaign"),
    Section("log", LogEntry, "campaign", optional=True),
    Section("checks", Check, "campaign", optional=True),
    Section("showings", Showing, "campaign", optional=True),
    Section("changes", SheetChange, "campaign", optional=True),
    Section("players", Player, "campaign", optional=True),
    Section("squads", Squad, "campaign", optional=True),
    Section("events", Tournament, "campaign", optional=True),
    Section("entrants", Entrant, "tournament__campaign", optional=True),
    Section("tables", GameTable, "campaign", optional=True),
    Section("places", Place, "table__campaign", optional=True),
)

# For each model, what each of its keys has become.
Keys = dict[Any, dict[int, int]]
# For each of a row's fields that names another row, that row's number.
Links = dict[Any, Any]


def export_campaign(campaign: Campaign, target: IO[bytes], tell: Tell = untold) -> None:
    """Rows are numbered from 1, so the same campaign gives the same archive from any install."""
    with reading(), zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        rows = {
            section: section.model.objects.filter(**{section.owner: campaign.pk}).order_by("pk") for section in SECTIONS
        }
        keys: Keys = {
            s.model: {pk: n for n, pk in enumerate(r.values_list("pk", flat=True), 1)} for s, r in rows.items()
        }
        total, done = sum(map(len, keys.values())), count()
        archive.writestr("manifest.json", json.dumps({"format": FORMAT, "version": VERSION}))
        for section in SECTIONS:
            with archive.open(f"{section.name}.jsonl", "w", force_zip64=True) as member:
                for record in rows[section].iterator(200):
                    tell(next(done) / total)
                    row = {
                        field.name: _written(field, field.value_from_object(record), keys) for field in section.fields
                    }
                    member.write(json.dumps(_rekeyed(row, keys), default=str, separators=(",", ":")).encode() + b"\n")
        for picture in campaign.pictures.order_by("pk").iterator(1):
            archive.writestr(f"pictures/{picture.uid}.webp", bytes(picture.webp), zipfile.ZIP_STORED)


def _written(field: Any, value: Any, keys: Keys) -> Any:
    if field.is_relation:
        return value and keys[field.related_model][value]
    if field.name == "log_after":
        return value and keys[JournalEntry][value]
    if isinstance(field, models.BinaryField):
        try:
            return json.loads(zlib.decompress(value))
        except (zlib.error, ValueError) as error:
            raise Unreadable("A step of this campaign is damaged, so it cannot be exported. Run verify.") from error
    return value


def _rekeyed(value: Any, keys: Keys) -> Any:
    """Fights name their characters by key, deep in their documents. A seat's key would mean someone else elsewhere."""
    if isinstance(value, list):
        return [_rekeyed(item, keys) for item in value] if value and isinstance(value[0], dict | list) else value
    if not isinstance(value, dict):
        return value
    changed = {name: _rekeyed(item, keys) if isinstance(item, dict | list) else item for name, item in value.items()}
    if type(changed.get("record_id")) is int:
        changed["record_id"] = keys[Character][changed["record_id"]]
    for name in {"actor", "last_by"} & changed.keys():
        if str(changed[name]).startswith("seat:"):
            changed[name] = "player"
    if isinstance(changed.get("rolling"), list):
        changed["rolling"] = [who for who in changed["rolling"] if who == "gm"]
    return changed


def import_campaign(source: IO[bytes], gm: User, tell: Tell = untold) -> Campaign:
    """All of it or none. A name that is taken gets “(copy)”."""
    source.seek(0)
    start = source.read(16)
    # One that only starts like a zip is a damaged one.
    if not (start.startswith(ZIP) or zipfile.is_zipfile(source)):
        raise Rejected(f"That file is {kind}" if (kind := mistaken_for(start)) else NO_CAMPAIGN)
    try:
        with zipfile.ZipFile(source) as archive:
            return _Arrival(archive, tell).take_in(gm)
    except Unreadable as error:
        raise Rejected(str(error)) from error
    except (
        zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, TypeError, AttributeError,
        AssertionError, OverflowError, ValidationError, IntegrityError, DataError,
    ) as error:  # fmt: skip
        raise Rejected(NOT_AN_ARCHIVE) from error


class _Arrival:
    """One archive on its way in. Each batch is read and checked before the lock is taken to write it."""

    def __init__(self, archive: zipfile.ZipFile, tell: Tell) -> None:
        self.archive, self.tell = archive, tell
        self.keys: Keys = {section.model: {} for section in SECTIONS}
        # A row's model and key, and the field in FORWARD with its value.
        self.unfinished: list[tuple[Any, int, Any, Any]] = []
        self.size, self.done = sum(member.file_size for member in archive.infolist()), 0
        if self.size > MOST_UNPACKED_BYTES:
            raise Rejected(f"An archive can unpack to {MOST_UNPACKED_BYTES // 2**20:,} MB at most.")
        files = files_in(archive)
        folders = campaign_folders(files)
        if len(folders) > 1:
            raise Rejected(
                f"That file holds {len(folders)} campaigns. Zip each folder by itself, and import them in turn."
            )
        if not folders:
            raise Rejected(NO_CAMPAIGN)
        self.files = {path.removeprefix(folders[0]): m for path, m in files.items() if path.startswith(folders[0])}
        self.pictures = {
            path.removeprefix("pictures/").removesuffix(".webp"): member
            for path, member in self.files.items()
            if path.startswith("pictures/")
        }
        self.portraits = set(filter(portraits.UID.fullmatch, self.pictures))

    def take_in(self, gm: User) -> Campaign:
        self._check_manifest()
        ((record, links),) = next(self._batches(SECTIONS[0]))
        campaign: Campaign = record
        if campaign.game_key not in GAMES:
            raise Rejected(
                f"This campaign plays “{campaign.game_key}”, which this Roundkeeper does not know. Update it."
            )
        with staging.unseen(campaign):
            self._saved(campaign, links)
            for section in SECTIONS[1:]:
                if f"{section.name}.jsonl" in self.files:
                    self._take_rows(section)
            for batch in staging.batches(self.unfinished):
                changes = [
                    (model.objects.filter(pk=pk), f.attname, _read(f, value, self.keys))
                    for model, pk, f, value in batch
                ]
                with writing():
                    for record, name, value in changes:
                        record.update(**{name: value})
            self._take_pictures(campaign)
            campaign.refresh_from_db()
            self._finish_fights(campaign)
            with writing():
                campaign.name = roster.free_name(campaign.name, gm.campaigns.all())
                staging.hand_over(campaign, gm)
        return campaign

    def _check_manifest(self) -> None:
        with self.archive.open(self.files["manifest.json"]) as member:
            manifest = json.loads(member.read(MOST_ROW_BYTES))
        if manifest["format"] != FORMAT:
            raise Rejected(NOT_AN_ARCHIVE)
        if manifest["version"] > VERSION:
            raise Rejected("This archive was made by a newer Roundkeeper. Update Roundkeeper to import it.")
        needed = (f"{section.name}.jsonl" for section in SECTIONS if not section.optional)
        if missing := [name for name in needed if name not in self.files]:
            raise Rejected(f"The archive lacks {', '.join(missing)}. Zip all of its files again, or use the original.")

    def _batches(self, section: Section) -> Iterator[list[tuple[Any, Links]]]:
        """Each record, still without its links to others, and those links."""
        links = section.links
        fields = [field for field in section.fields if field not in links]
        most = {Campaign: 1, Character: limits.CHARACTERS}.get(section.model)
        batch, began = list[tuple[Any, Links]](), self.done
        with self.archive.open(self.files[f"{section.name}.jsonl"]) as member:
            lines = filter(bytes.strip, iter(lambda: member.readline(MOST_ROW_BYTES), b""))
            for number, line in enumerate(lines, 1):
                if most and number > most:
                    raise Rejected(f"The archive has too many rows in {section.name}.jsonl. The limit is {most:,}.")
                if len(batch) >= staging.BATCH_ROWS or self.done - began > staging.BATCH_BYTES:
                    yield batch
                    batch, began = [], self.done
                try:
                    row = _rekeyed(json.loads(line, object_hook=self._with_known_face), self.keys)
                    # A field that an older archive lacks takes its default.
                    given = (field for field in fields if field.name in row or not (field.blank or field.has_default()))
                    record = section.model(**{f.attname: _read(f, row[f.name], self.keys) for f in given})
                except (LookupError, ValueError, TypeError, ValidationError) as error:
                    raise Rejected(f"Line {number:,} of {section.name}.jsonl, in that archive, is damaged.") from error
                batch.append((record, {field: row[field.name] for field in links if field.name in row}))
                self._advance(len(line))
        yield batch

    def _with_known_face(self, value: dict[str, Any]) -> dict[str, Any]:
        """A face goes into pages as classes and an address. It is in a character's row, and deep in its fights."""
        face = value if {"campaign", "sheet"} <= value.keys() else value.get("face")
        if isinstance(face, dict):
            for part, known in (("icon", ICONS), ("colour", COLOURS), ("portrait", self.portraits)):
                if part in face and str(face[part]) not in known:
                    face[part] = ""
        return value

    def _take_rows(self, section: Section) -> None:
        for batch in self._batches(section):
            with writing():
                # One at a time, since a step links to the one before it.
                for record, links in batch:
                    for field, value in links.items():
                        if field.name not in FORWARD:
                            setattr(record, field.attname, _read(field, value, self.keys))
                    record.save()
                    self._saved(record, links)

    def _saved(self, record: Any, links: Links) -> None:
        keys = self.keys[type(record)]
        keys[len(keys) + 1] = record.pk
        self.unfinished += [(type(record), record.pk, f, value) for f, value in links.items() if f.name in FORWARD]

    def _take_pictures(self, campaign: Campaign) -> None:
        for uid, member in self.pictures.items():
            if member.file_size > (
                portraits.MOST_BYTES if uid.startswith(portraits.PREFIX) else 2 * limits.PICTURE_BYTES
            ):
                raise Rejected("A picture in the archive is too large.")
            webp = self.archive.read(member)
            with writing():
                campaign.pictures.create(uid=uid[:40], webp=webp)
            self._advance(len(webp))

    def _advance(self, size: int) -> None:
        self.done += size
        self.tell(ROWS_IN * self.done / self.size)

    def _finish_fights(self, campaign: Campaign) -> None:
        ended = list(campaign.encounters.filter(phase="ended").values_list("pk", flat=True))
        for number, pk in enumerate(ended):
            self.tell(ROWS_IN + (REPORTS_BUILT - ROWS_IN) * number / len(ended))
            summaries.rebuild(campaign.encounters.get(pk=pk))
        problems = verify.problems_in(campaign, lambda share: self.tell(REPORTS_BUILT + (1 - REPORTS_BUILT) * share))
        if problem := next(problems, None):
            raise Rejected(f"The archive cannot be imported. {problem}")


def _read(field: Any, value: Any, keys: Keys) -> Any:
    if field.is_relation:
        return None if value is None else keys[field.related_model][value]
    if field.name == "log_after":
        return value and keys[JournalEntry][value]
    if isinstance(field, models.BinaryField):
        return zlib.compress(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())
    return value if value == "" and isinstance(field, models.TextField) else field.clean(value, None)
