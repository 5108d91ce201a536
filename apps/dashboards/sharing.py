"""Links that show one student's report to someone with no account."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from knowzones.errors import InputError

from ..courses.api import Course, Student, User, new_token, token_hash
from .models import ShareLink

MOST_DAYS = 180


def share_reports(students: Sequence[Student], *, days: int, by: User) -> list[str]:
    """The path of a new link for each student. It cannot be looked up again."""
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"A link lasts from 1 to {MOST_DAYS} days.")
    tokens = [new_token() for _ in students]
    expires_at = timezone.now() + timedelta(days=days)
    ShareLink.objects.bulk_create(
        ShareLink(
            student=student, token_hash=token_hash(token), created_by=by, expires_at=expires_at
        )
        for student, token in zip(students, tokens, strict=True)
    )
    return [reverse("dashboards:shared", args=[token]) for token in tokens]


def share_links_of(course: Course) -> QuerySet[ShareLink]:
    """Those that still work, the newest first."""
    return _unexpired().filter(student__course=course).order_by("-pk")


def revoke_share_links(
    course: Course, *, student_id: int | None = None, link_id: int | None = None
) -> None:
    """One link, a student's, or with neither all of the course's."""
    links = ShareLink.objects.filter(student__course=course)
    if student_id is not None:
        links = links.filter(student=student_id)
    if link_id is not None:
        links = links.filter(pk=link_id)
    links.delete()


def find_share_link(token: str) -> ShareLink | None:
    return (
        _unexpired().filter(token_hash=token_hash(token)).select_related("student__course").first()
    )


def _unexpired() -> QuerySet[ShareLink]:
    return ShareLink.objects.filter(expires_at__gt=timezone.now())
