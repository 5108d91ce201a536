"""Telling Celery's workers about jobs. Without Redis there is nobody to tell: workers poll."""

import logging
from collections.abc import Sequence

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu.exceptions import ChannelError, OperationalError

from .models import Job

RUN_JOB = "knowzones.run_job"

log = logging.getLogger(__name__)


def announce(jobs: Sequence[Job]) -> None:
    """Send a message for each job once the current transaction commits."""

    def send() -> None:
        try:
            with current_app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
                for job in jobs:
                    current_app.send_task(
                        RUN_JOB, [job.pk], queue=job.queue, connection=connection, retry=False
                    )
        except OperationalError as error:
            # The user's change is saved, and the sweeper will send again.
            log.warning("Redis did not take a job's message: %s", error)

    if settings.REDIS_URL and jobs:
        transaction.on_commit(send, robust=True)


def has_messages(queue: str) -> bool:
    with current_app.connection_for_read() as connection:
        connection.ensure_connection(max_retries=0)
        try:
            return connection.default_channel.queue_declare(queue, passive=True).message_count > 0
        except ChannelError:  # Redis keeps no empty list.
            return False
