from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import DatabaseError

from tracker.engine.documents import Unreadable
from tracker.services.faults import storage_fault
from tracker.services.writing import Rejected


class DataCommand(BaseCommand):
    """One of our commands. `tracker.cli` has already acted on --data-dir; it is listed here for the help text."""

    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--data-dir", help="the folder for campaigns (default: your user data folder)")
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (Rejected, Unreadable) as error:
            raise SystemExit(str(error)) from error
        except (DatabaseError, OSError) as error:
            if (reason := storage_fault(error)) is None:
                raise
            raise SystemExit(f"{reason}\nData folder: {settings.DATA_DIR}\nCause: {error}") from error
