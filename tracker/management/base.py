from typing import Any

from django.core.management.base import BaseCommand, CommandParser


class DataCommand(BaseCommand):
    """One of our commands. `tracker.cli` has already acted on --data-dir; it is listed here for the help text."""

    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--data-dir", help="the folder for campaigns (default: your user data folder)")
        return parser
