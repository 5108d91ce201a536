"""Who may watch a job, and who may stop it."""

from django.db.models import Q, QuerySet

from ..courses.api import Role, User, courses_of
from .models import Job


def jobs_of(user: User) -> QuerySet[Job]:
    """The jobs of the user's courses, and the user's own that belong to no course."""
    return Job.objects.filter(Q(course__in=courses_of(user)) | Q(course=None, owner=user))


def jobs_run_by(user: User) -> QuerySet[Job]:
    """Of the jobs that a user sees, their own and those of a course they teach."""
    return jobs_of(user).filter(Q(owner=user) | Q(course__in=courses_of(user, Role.INSTRUCTOR)))


def may_cancel(user: User, job: Job) -> bool:
    return jobs_run_by(user).filter(pk=job.pk).exists()
