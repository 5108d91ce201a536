"""What one user's jobs may take. A job with no owner, such as a refresh of zones, has no limit."""

import time

import psutil
from django.conf import settings
from django.db.models import F

from knowzones.errors import InputError

from ..courses.api import User
from .models import LIVE, Job

ADVICE = "Try a smaller job, or ask whoever runs this server to raise the limit."
OUT_OF_MEMORY = "The server ran out of memory for this. Try a smaller job."


class TooManyJobs(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"You have as many jobs waiting or running as one person may ({settings.JOBS_EACH}). "
            "Let one finish, or cancel one, and try again."
        )


def has_room(owner: User, queue: str) -> bool:
    """Call it in the transaction that adds the job: the lock makes the owner's requests take turns.

    Each queue is counted apart, so that long searches do not keep their owner from a quick trace.
    """
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    live = owner.jobs.filter(queue=queue, parent=None, state__in=LIVE, cancel_requested=False)
    return live.count() < settings.JOBS_EACH


class Allowance:
    """The time and memory left to one attempt. Children spend the time of the job at their top."""

    def __init__(self, job: Job) -> None:
        self._limited = job.owner_id is not None
        while job.parent_id:
            job = Job.objects.only("parent", "seconds").get(pk=job.parent_id)
        self._top = Job.objects.filter(pk=job.pk)
        self._spent, self._charged_at = job.seconds, time.monotonic()
        self._process = psutil.Process()
        self._bytes_before = self._process.memory_info().rss

    def charge(self) -> None:
        """Add the time since the last charge, and learn what other workers have added."""
        if self._limited:
            now = time.monotonic()
            self._top.update(seconds=F("seconds") + (now - self._charged_at))
            self._charged_at = now
            self._spent = self._top.values_list("seconds", flat=True).first() or 0

    def overrun(self) -> str:
        """Why the job must stop, if it must."""
        if not self._limited:
            return ""
        minutes, megabytes = settings.JOB_MINUTES, settings.JOB_MEGABYTES
        if self._spent + time.monotonic() - self._charged_at > minutes * 60:
            return f"This was stopped at the limit of {minutes:,g} minutes of work. {ADVICE}"
        if self._process.memory_info().rss - self._bytes_before > megabytes * 2**20:
            return f"This was stopped at the limit of {megabytes:,g} MB of memory. {ADVICE}"
        return ""
