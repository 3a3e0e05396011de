import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from tracker.engine import limits
from tracker.engine.maps.terrain import Map
from tracker.management.base import DataCommand
from tracker.models import Encounter
from tracker.models.records import new_id
from tracker.services import install, maps, staging
from tracker.services.writing import Rejected


class Command(DataCommand):
    help = "Import a battle map from a Universal VTT file (.dd2vtt, .uvtt or .df2vtt)."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        into = parser.add_mutually_exclusive_group()
        into.add_argument(
            "--encounter", type=int, metavar="ID", help="the number in the address of the fight to get it"
        )
        into.add_argument("--campaign", type=int, metavar="ID", help="or of the campaign whose library is to get it")
        parser.add_argument("--no-objects", action="store_true", help="leave out the outlines of objects")
        parser.add_argument("--dry-run", action="store_true", help="only show what was read")
        parser.add_argument("--json", action="store_true", help="print the size, walls, doors and warnings as JSON")

    def handle(self, *args: Any, file: Path, encounter: int | None, campaign: int | None, **options: Any) -> None:
        try:
            with file.open("rb") as source:
                read = maps.read_file(source, objects=not options["no_objects"])
        except OSError as error:
            raise Rejected(f"Cannot read {file}: {error.strerror}.") from error
        ending = "Nothing was changed."
        if encounter is not None:
            ending = _into_encounter(read, encounter, dry_run=options["dry_run"]) or ending
        elif campaign is not None:
            ending = _into_library(read, campaign, file.stem, dry_run=options["dry_run"]) or ending
        elif not options["dry_run"]:
            # On standard error, so that it comes with JSON too.
            self.stderr.write("Note: to store it, add --encounter ID or --campaign ID.", style_func=str)
        if options["json"]:
            return self.stdout.write(json.dumps(read.file.as_json()))
        warnings = (f"Warning: {warning}" for warning in read.file.warnings)
        return self.stdout.write("\n".join([*warnings, f"{read.file.summary()}. {ending}"]))


def _into_encounter(read: maps.Imported, pk: int, *, dry_run: bool) -> str:
    install.open_data()
    encounters = Encounter.objects.filter(campaign__in=staging.finished()).select_related("campaign")
    encounter = encounters.filter(pk=pk).first()
    if encounter is None:
        latest = encounters.exclude(phase="ended").order_by("-played")[:10]
        listed = ", ".join(f"{each.pk} “{each}”" for each in latest) or "none"
        raise Rejected(f"No encounter is {pk}. The latest that have not ended: {listed}.")
    if dry_run:
        return ""

    def with_its_fog(present: Map | None) -> Map:
        return replace(read.file.as_map(), fog=present.fog if present else "off")

    maps.change_map(encounter, with_its_fog, new_id(), read.picture, afresh=True)
    return f"It is now the map of “{encounter}”."


def _into_library(read: maps.Imported, pk: int, name: str, *, dry_run: bool) -> str:
    install.open_data()
    campaign = staging.finished().filter(pk=pk).first()
    if campaign is None:
        listed = ", ".join(f"{each.pk} “{each}”" for each in staging.finished()) or "none yet"
        raise Rejected(f"No campaign is {pk}. The campaigns: {listed}.")
    if dry_run:
        return ""
    saved = maps.keep(campaign, name.strip()[: limits.NAME_LENGTH] or "Map", read.file.as_map(), read.picture)
    return f"It is in the library of “{campaign}”, as “{saved}”."
