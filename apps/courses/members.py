"""Courses and who belongs to them. A course that has an instructor always keeps one."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, QuerySet

from knowzones.errors import InputError

from .changes import lock
from .models import Course, Membership, Role, User


@transaction.atomic
def create_course(
    instructor: User | None, name: str, term: str = "", *, simulated: bool = False
) -> Course:
    """Create a course. With no instructor, it waits for whoever makes the first account."""
    course = Course.objects.create(name=name, term=term, simulated=simulated)
    if instructor:
        course.memberships.create(user=instructor, role=Role.INSTRUCTOR)
    return course


def rename_course(course: Course, name: str, term: str) -> None:
    course.name, course.term = name, term
    course.save(update_fields=["name", "term"])  # A full save could put back an old revision.


def memberships_of(user: User) -> QuerySet[Membership]:
    """The user's places, newest course first, each with the course's number of `students`."""
    memberships = user.memberships.select_related("course").order_by("-course__created_at")
    return memberships.annotate(students=Count("course__students"))


def members_of(course: Course) -> QuerySet[Membership]:
    return course.memberships.select_related("user").order_by("user__name", "pk")


def check_may_remove(asker: Membership, membership: Membership) -> None:
    if asker != membership and asker.role != Role.INSTRUCTOR:
        raise PermissionDenied("Only an instructor can remove someone else.")


@transaction.atomic
def change_role(membership: Membership, role: Role) -> None:
    lock(membership.course)
    if role != Role.INSTRUCTOR:
        _step_down(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)


@transaction.atomic
def remove_member(membership: Membership) -> None:
    lock(membership.course)
    _step_down(membership)
    membership.delete()


def _step_down(membership: Membership) -> None:
    course = membership.course
    if not course.memberships.filter(role=Role.INSTRUCTOR).exclude(pk=membership.pk).exists():
        raise InputError(
            f"{membership.user.name} is the only instructor. Make someone else an instructor first."
        )
    # They could otherwise come back by a link of their own.
    course.invitations.filter(created_by=membership.user).delete()
