from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from tracker.management.base import DataCommand
from tracker.services import backups, install


class Command(DataCommand):
    help = "Replace every campaign with those in a backup. What it replaces is backed up first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        backups.database_file()
        with install.sole_use():
            replaced = backups.restore(file)
            install.migrate()
        self.stdout.write(f"Restored from {file}." + (f" What it replaced is in {replaced}." if replaced else ""))
