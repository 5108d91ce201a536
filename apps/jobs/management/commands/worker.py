import os
from argparse import ArgumentParser
from typing import Any

from celery import current_app
from django.conf import settings
from django.core.management import BaseCommand

from ...models import Queue
from ...workers import poll, warm_up


class Command(BaseCommand):
    help = "Run one queue's jobs: as a Celery worker if REDIS_URL is set, or else by polling."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--concurrency", type=int, default=1, help="Celery's processes.")

    def handle(self, *, queue: str, concurrency: int, **options: Any) -> None:
        if queue == Queue.RESEARCH and hasattr(os, "nice"):
            os.nice(5)  # Pages and zones come first when the cores are all busy.
        if not settings.REDIS_URL:
            poll(queue)
        warm_up(queue)  # Before the pool forks, so that every process has the kernels.
        current_app.start(
            [
                *("--quiet", "worker", f"--queues={queue}", f"--concurrency={concurrency}"),
                *(f"--hostname={queue}@%h", "--without-gossip", "--without-mingle"),
                "--without-heartbeat",
            ]
        )
