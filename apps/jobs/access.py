"""Who may watch a job and stop it."""

from django.db.models import Q, QuerySet

from ..courses.api import Role, User, courses_of
from .models import Job


def jobs_of(user: User) -> QuerySet[Job]:
    """The user's own, and those of a course they teach. An error can name a student."""
    own = Q(owner=user) & (Q(course=None) | Q(course__in=courses_of(user)))
    return Job.objects.filter(own | Q(course__in=courses_of(user, Role.INSTRUCTOR)))
