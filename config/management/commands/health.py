from typing import Any

from django.core.management import BaseCommand, CommandError

from ...health import fault


class Command(BaseCommand):
    help = "Fail unless the database, and Redis if it is used, can be reached from here."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        if found := fault():
            raise CommandError(found)
