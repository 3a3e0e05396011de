from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from tracker.management.base import DataCommand
from tracker.services import backups


class Command(DataCommand):
    help = "Copy every campaign to one file. It is safe while a fight runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        backups.back_up(file)
        self.stdout.write(f"Backed up to {file}.")
