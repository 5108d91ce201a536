"""The job that follows every change to a course's evidence."""

from typing import Any

from django.dispatch import receiver

from ..courses.api import Course, course_changed
from ..jobs.api import Queue, register
from .refreshing import JOB, refresh
from .runs import compute, store, warm_up

register(
    JOB,
    lambda job, progress: compute(int(job.key), progress),
    queue=Queue.ZONES,
    store=lambda job, computed: store(computed),
    warm_up=warm_up,
)


@receiver(course_changed)
def refresh_after_change(course: Course, **_: Any) -> None:
    refresh(course)
