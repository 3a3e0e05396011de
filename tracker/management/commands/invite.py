from typing import Any

from django.conf import settings

from tracker.management.base import DataCommand
from tracker.services import accounts, install


class Command(DataCommand):
    help = "Print a link with which one new GM can make an account. It lasts a week."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.HOSTED:
            raise SystemExit("Accounts are for a club's server. Set ROUNDKEEPER_URL to its public address.")
        install.open_data()
        self.stdout.write(accounts.invite())
