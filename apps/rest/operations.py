"""One declaration gives an operation its access check, its validation and its schema.

    @routes.get("courses/<id:course_id>/exams/<id:exam_id>/", gives=Exam)
    def read_exam(call, exam): ...

A path with a `course_id` is for that course's instructors, unless `roles` names others. Any other
`NAME_id` is looked up among the rows that the family's `finds` allows, and passed as `NAME`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from ..courses.api import Course, Membership, Role, User, membership_in
from .shapes import Asked

TEACHING = (Role.INSTRUCTOR,)
GRADING = (Role.INSTRUCTOR, Role.GRADER)
ANY_MEMBER = tuple(Role)


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class Call:
    """A request that has been let in, with its query and body checked."""

    member: Membership
    course: Course
    query: dict[str, Any]
    body: dict[str, Any]

    def __init__(self, request: Request) -> None:
        self.request, self.pages = request, Pages()
        self.user: User = request.user

    def page(self, rows: Any) -> list[Any]:
        """The part of `rows` that was asked for."""
        return self.pages.paginate_queryset(rows, self.request)


Finders = Mapping[str, Callable[[Call], QuerySet[Any]]]


@dataclass(frozen=True, kw_only=True)
class Operation:
    method: str
    path: str
    act: Callable[..., Any]
    family: str
    finds: Finders
    roles: Sequence[Role] = TEACHING
    query: type[Asked] | None = None
    body: type[Asked] | None = None
    form: type[Asked] | None = None  # In place of `body`, where it holds files.
    gives: type[Serializer] | None = None
    lists: type[Serializer] | None = None  # In place of `gives`: `act` returns `call.page(...)`.
    file: bool = False  # In place of `gives`: `act` returns the response itself.
    status: int = 200
    conflicts: bool = False
    work: bool = False  # Whether the stricter rate limit applies.

    @property
    def success(self) -> int:
        return self.status if self.gives or self.lists or self.file else 204

    def perform(self, request: Request, **named: Any) -> HttpResponseBase:
        call = Call(request)
        if "course_id" in named:
            call.member = membership_in(call.user, named.pop("course_id"), *self.roles)
            call.course = call.member.course
        for key in [key for key in named if key.endswith("_id")]:
            name = key.removesuffix("_id")
            named[name] = get_object_or_404(self.finds[name](call), pk=named.pop(key))

        paging = (Pages.page_query_param, Pages.page_size_query_param) if self.lists else ()
        query = {name: value for name, value in request.query_params.items() if name not in paging}
        call.query = _checked(self.query or Asked, query)
        if shape := self.body or self.form:
            call.body = _checked(shape, request.data)

        result = self.act(call, **named)
        if self.file:
            return result
        if self.lists:
            return call.pages.get_paginated_response(self.lists(result, many=True).data)
        return Response(self.gives(result).data if self.gives else None, self.success)


@dataclass
class Routes:
    """A family of operations, which is one heading of the reference."""

    name: str
    description: str
    finds: Finders = field(default_factory=dict)
    operations: list[Operation] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.get, self.post, self.put, self.patch, self.delete = (
            partial(self._declare, method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        )

    def _declare(self, method: str, path: str, **options: Any) -> Callable[[Any], Any]:
        def add(act: Callable[..., Any]) -> Callable[..., Any]:
            own: dict[str, Any] = {"family": self.name, "finds": self.finds}
            self.operations.append(Operation(method=method, path=path, act=act, **own | options))
            return act

        return add


def _checked(shape: type[Asked], data: Any) -> dict[str, Any]:
    asked = shape(data=data)
    asked.is_valid(raise_exception=True)
    return asked.validated_data
