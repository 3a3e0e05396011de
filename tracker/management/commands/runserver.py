from typing import Any

from django.core.management.base import CommandError, CommandParser

from tracker.management.commands import serve


class Command(serve.Command):
    help = "The same as serve. Django's own development server cannot stream."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("address", nargs="?", default="", help="PORT or HOST:PORT")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["address"]:
            host, _, port = options["address"].rpartition(":")
            if not port.isdecimal():
                raise CommandError(f"“{options['address']}” is not PORT or HOST:PORT.")
            options.update(host=host.strip("[]") or options["host"], port=int(port))
        super().handle(*args, **options)
