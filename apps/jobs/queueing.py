"""Putting jobs on a queue and taking them off again."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now

from ..courses.api import Course, User
from .broker import announce
from .kinds import KINDS
from .limits import TooManyJobs, has_room
from .models import LIVE, Job, State


def submit(
    kind: str,
    params: dict[str, Any] | None = None,
    *,
    owner: User | None = None,
    course: Course | None = None,
    key: str = "",
) -> Job:
    """Queue a job. It starts once the caller's transaction commits.

    Jobs of one kind with the same `key` are the same work: if one is queued, that one is returned.
    Either way the job starts after the caller's changes can be read. One that started earlier may
    still be running beside it. An `owner` who is at their limit is refused with `TooManyJobs`.
    """
    queue = KINDS[kind].queue
    with transaction.atomic(savepoint=False):
        while True:
            # The lock keeps workers from claiming the job before the caller has committed.
            twins = Job.objects.select_for_update().filter(kind=kind, key=key, state=State.QUEUED)
            if key and (twin := twins.exclude(key="").first()):
                return twin
            if owner and not has_room(owner, queue):
                break
            try:
                with transaction.atomic():
                    job = Job.objects.create(
                        kind=kind,
                        queue=queue,
                        params=params or {},
                        owner=owner,
                        course=course,
                        key=key,
                    )
            except IntegrityError:  # Someone else queued its twin just now.
                if not key:
                    raise
            else:
                announce([job])
                return job
    raise TooManyJobs  # Out here, it leaves the caller's transaction usable.


def cancel(job: Job) -> None:
    """Stop a job and its descendants: a running one when it next reports, the rest at once."""
    with transaction.atomic():
        generation = Job.objects.filter(pk=job.pk)
        while generation.filter(state__in=LIVE).update(cancel_requested=True):
            end(generation.filter(state__in=[State.QUEUED, State.WAITING]), State.CANCELLED)
            generation = Job.objects.filter(parent__in=generation)


def end(jobs: QuerySet[Job], state: State, **fields: Any) -> None:
    jobs.update(state=state, ended_at=Now(), **fields)


def resume_if_ready(jobs: QuerySet[Job]) -> None:
    """Queue again those of `jobs` whose children have all ended."""
    busy = Exists(Job.objects.filter(parent=OuterRef("pk"), state__in=LIVE))
    for job in list(jobs.filter(~busy, state=State.WAITING)):
        unchanged = Job.objects.filter(pk=job.pk, state=State.WAITING, attempt=job.attempt)
        if unchanged.update(state=State.QUEUED, share=job.share_on_resuming, seen_at=Now()):
            announce([job])
