from typing import Any

from django.core.management import BaseCommand

from knowzones.apps.backups.api import upgrade


class Command(BaseCommand):
    help = "Bring the database up to this release, after a backup if it holds anything."

    def handle(self, **options: Any) -> None:
        upgrade(self.stdout.write)
