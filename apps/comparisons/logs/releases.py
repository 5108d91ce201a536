"""An instructor's leave for the course's researchers to use its answers."""

import io

from django.db.models import QuerySet

from knowzones.errors import InputError
from knowzones.formats import write_csv

from ...courses.api import Course, Role, User, courses_of
from ..models import Release
from .pseudonyms import SMALLEST_GROUP, pseudonymous_log


def releases_for(user: User) -> QuerySet[Release]:
    courses = courses_of(user, Role.INSTRUCTOR, Role.RESEARCHER)
    return Release.objects.filter(course__in=courses).select_related("course")


def release_answers(course: Course, author: User) -> Release:
    """Release the answers as they stand now.

    Later marks are not added by themselves: two copies, one from just before a student's late mark
    and one from just after, would show whose it is.
    """
    log, counts = pseudonymous_log(course)
    if log.empty:
        raise InputError(
            f"There is nothing to release yet. It takes marks of at least {SMALLEST_GROUP} "
            "students on a question that is mapped to a concept."
        )
    write_csv(log, file := io.BytesIO())
    fields = {"author": author, "data": file.getvalue(), "counts": counts}
    return Release.objects.update_or_create(course=course, defaults=fields)[0]


def revoke_release(course: Course) -> None:
    """Delete the release, every researcher's copy of it, and the searches and fits of those."""
    Release.objects.filter(course=course).delete()
