import codecs
import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from tracker.engine import limits
from tracker.importers.files import File
from tracker.importers.roster import as_json
from tracker.importers.text import Decoder
from tracker.management.base import DataCommand
from tracker.models import Campaign
from tracker.rulesets import GAMES
from tracker.services import imports, install, staging
from tracker.services.writing import Rejected


class Command(DataCommand):
    help = "Import characters and weapons from spreadsheets, CSV, or BattleScribe and New Recruit files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--game", required=True, choices=GAMES)
        parser.add_argument("--campaign", type=int, metavar="ID", help="the number in the campaign's address")
        parser.add_argument("--dry-run", action="store_true", help="only show what was read; needs no campaign")
        parser.add_argument(
            "--encoding", metavar="NAME", help="of the files that are not Unicode, such as cp1250 (default: a guess)"
        )
        parser.add_argument("--json", action="store_true", help="print the characters, weapons and warnings as JSON")

    def handle(self, *args: Any, files: list[Path], dry_run: bool, **options: Any) -> None:
        game = GAMES[options["game"]]
        if game.columns is None:
            raise Rejected(f"{game.short_title} has no roster import.")
        decoder, contents = Decoder(_encoding(options.get("encoding"))), list(map(_read, files))
        campaign = None if dry_run and options["campaign"] is None else _campaign(options["campaign"], game.rules.key)
        try:
            if campaign and not dry_run:
                plan = imports.apply(contents, campaign, decoder=decoder)
            else:
                plan = imports.preview(contents, game, campaign, decoder)
        finally:
            # On standard error, so that it comes with JSON and with a refusal too.
            for file in decoder.legacy:
                self.stderr.write(f"Note: {file} If they do not, name another with --encoding.", style_func=str)
        if options["json"]:
            settings = campaign.read_settings() if campaign else game.starting_point().settings
            return self.stdout.write(json.dumps(as_json(game, settings, plan.roster), ensure_ascii=False, indent=2))
        lines = [f"{change.verb:<7}{change.name} ({change.noun.lower()}): {change.detail}" for change in plan.changes]
        lines += [*(f"Note: {n}" for n in plan.roster.notes), *(f"Warning: {w}" for w in plan.roster.warnings)]
        ending = "Nothing was changed." if dry_run else f"Imported into “{campaign}”."
        return self.stdout.write("\n".join([*lines, f"{plan.summary}. {ending}"]))


def _encoding(name: str | None) -> str:
    if name is None:
        return ""
    try:
        # Unlike the lookup, this also turns down codecs that are not for text, such as base64.
        "a".encode(name)
    except (LookupError, ValueError) as error:
        raise Rejected(f"“{name}” is not a text encoding. Try one such as cp1252, cp1250 or mac-roman.") from error
    return codecs.lookup(name).name


def _read(path: Path) -> File:
    try:
        with path.open("rb") as file:
            return path.name, file.read(limits.ROSTER_BYTES + 1)
    except OSError as error:
        raise Rejected(f"Cannot read {path}: {error.strerror}.") from error


def _campaign(pk: int | None, game_key: str) -> Campaign:
    install.open_data()
    campaigns = {campaign.pk: campaign for campaign in staging.finished().filter(game_key=game_key)}
    if pk not in campaigns:
        listed = ", ".join(f"{number} “{campaign}”" for number, campaign in campaigns.items()) or "none yet"
        problem = (
            "Name a campaign with --campaign ID, or add --dry-run" if pk is None else f"No {game_key} campaign is {pk}"
        )
        raise Rejected(f"{problem}. This game’s campaigns: {listed}.")
    return campaigns[pk]
