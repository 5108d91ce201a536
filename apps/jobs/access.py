"""Who may watch a job, and who may stop it."""

from django.db.models import Q, QuerySet

from ..courses.api import Role, User, courses_of
from .models import Job


def jobs_of(user: User) -> QuerySet[Job]:
    """The jobs of the user's courses, and the user's own that belong to no course."""
    return Job.objects.filter(Q(course__in=courses_of(user)) | Q(course=None, owner=user))


def may_cancel(user: User, job: Job) -> bool:
    """Of the jobs that a user sees, they may stop their own and those of a course they teach."""
    return job.owner_id == user.pk or courses_of(user, Role.INSTRUCTOR).filter(jobs=job).exists()
