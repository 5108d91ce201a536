"""Recovery. No broker gives back a killed worker's job promptly, so the rows are watched."""

from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from .broker import announce, has_messages
from .models import Job, Queue, State
from .queueing import end, resume_if_ready

MAX_ATTEMPTS = 3
GAVE_UP = f"This was interrupted {MAX_ATTEMPTS} times. The server's log has the details."


def sweep() -> None:
    silent = Job.objects.filter(seen_at__lt=Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS))
    for job in list(silent.filter(state=State.RUNNING)):
        _recover(job, silent.filter(pk=job.pk, state=State.RUNNING, attempt=job.attempt))
    resume_if_ready(Job.objects.all())
    if settings.REDIS_URL:
        for queue in Queue.values:
            _resend(queue, silent.filter(state=State.QUEUED, queue=queue))


def _recover(job: Job, still_silent: QuerySet[Job]) -> None:
    end(still_silent.filter(cancel_requested=True), State.CANCELLED)
    lost = job.workers_lost + 1
    if lost >= MAX_ATTEMPTS:
        end(still_silent, State.FAILED, error=GAVE_UP, workers_lost=lost)
        return
    try:
        with transaction.atomic():
            if still_silent.update(state=State.QUEUED, workers_lost=lost, seen_at=Now()):
                announce([job])
    except IntegrityError:  # A job with the same key is queued, and will do this work.
        end(still_silent, State.CANCELLED)


def _resend(queue: str, overdue: QuerySet[Job]) -> None:
    # While messages remain, the jobs are only waiting their turn: more would flood Redis.
    jobs = list(overdue.only("queue").order_by("pk"))
    if jobs and not has_messages(queue):
        overdue.update(seen_at=Now())
        announce(jobs)
