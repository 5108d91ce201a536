"""Who may see a course. An outsider gets 404, and a member without the right 403."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from .models import Course, Membership, Role, User

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request as views see it: the middleware has turned away anyone not signed in."""

    user: User
    htmx: HtmxDetails
    membership: Membership  # Set by `course_view`.


def courses_of(user: User, *roles: Role) -> QuerySet[Course]:
    """The courses in which `user` has one of `roles`, or any role if none is named."""
    return Course.objects.filter(memberships__user=user, memberships__role__in=roles or Role.values)


def membership_in(user: User, course_id: int, *roles: Role) -> Membership:
    membership = get_object_or_404(user.memberships.select_related("course"), course_id=course_id)
    if roles and membership.role not in roles:
        raise PermissionDenied(f"This is for the course's {' and '.join(f'{r}s' for r in roles)}.")
    return membership


def course_view(*roles: Role) -> Callable[[View], View]:
    """Give a view the course that its URL's `course_id` names, if the user has one of `roles`.

    The view must reach every other object through that course.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: Request, course_id: int, **kwargs: Any) -> HttpResponseBase:
            request.membership = membership_in(request.user, course_id, *roles)
            return view(request, request.membership.course, **kwargs)

        return checked

    return decorate
