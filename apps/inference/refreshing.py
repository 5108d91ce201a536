"""Asking for a new run, and how the newest stands against the evidence."""

from dataclasses import dataclass
from enum import StrEnum

from knowzones import __version__

from ..courses.api import Course
from ..jobs import api as jobs
from .models import Run
from .result import Result
from .runs import result_of

JOB = "zones"


class State(StrEnum):
    CURRENT = "current"
    REFRESHING = "refreshing"
    FAILED = "failed"
    STALE = "stale"  # With no job on the way: it was cancelled, or the release has changed.


@dataclass(frozen=True)
class Status:
    state: State
    run: Run | None  # The newest, without its archive.
    error: str = ""

    @property
    def result(self) -> Result | None:
        return result_of(self.run.id) if self.run else None


def refresh(course: Course) -> jobs.Job:
    """Queue a run, unless one is already waiting to start. It is also how to retry."""
    return jobs.submit(JOB, course=course, key=str(course.pk))


def status_of(course: Course) -> Status:
    """Two small queries, so that pages can poll it."""
    # The job is read first: if it has ended, its run is there to be seen.
    job = course.jobs.filter(kind=JOB).order_by("id").last()
    run = course.runs.defer("archive").first()
    seen = run.revision if run and run.version == __version__ else 0
    if seen >= course.revision:
        return Status(State.CURRENT, run)
    if job and job.live:
        return Status(State.REFRESHING, run)
    if job and job.state == jobs.State.FAILED:
        return Status(State.FAILED, run, job.error)
    return Status(State.STALE, run)
