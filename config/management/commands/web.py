import os
import signal
from typing import Any

from django.core.management import BaseCommand

from ...server import web_server


class Command(BaseCommand):
    help = "Answer pages and the API on KNOWZONES_LISTEN, with no workers and no migration."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Waitress ends its requests.
        web_server(listen=os.environ.get("KNOWZONES_LISTEN") or "127.0.0.1:8000").run()
