"""How the apps that hold evidence tell the apps above them that results are out of date."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal

from .models import Course

course_changed = Signal()
"""Sent with `course`, inside the transaction that changed it."""


@contextmanager
def changing(course: Course) -> Iterator[None]:
    """Make a change to what zones are inferred from: all of it or none, one writer at a time.

    Raising the revision first takes the course's row lock, so checks made inside still hold at
    commit, on PostgreSQL as on SQLite.
    """
    with transaction.atomic():
        Course.objects.filter(pk=course.pk).update(revision=F("revision") + 1)
        yield
        course_changed.send(Course, course=course)


def lock(course: Course) -> None:
    """Hold the course's row until this transaction ends, for a change that alters no zone."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
