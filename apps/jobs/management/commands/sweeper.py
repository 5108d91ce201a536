from typing import Any

from django.core.management import BaseCommand

from ...workers import keep_sweeping


class Command(BaseCommand):
    help = "Keep requeueing the jobs whose worker or message was lost."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        keep_sweeping()
