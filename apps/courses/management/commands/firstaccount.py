from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from ...api import first_account_link


class Command(BaseCommand):
    help = "Print the one-time link that creates the first account."

    def handle(self, *args: Any, **options: Any) -> None:
        path = first_account_link()
        if path is None:
            raise CommandError("There is an account already. Its owner can invite others.")
        link = settings.PUBLIC_URL + path
        self.stdout.write(f"To create the first account, open this on your server: {link}")
