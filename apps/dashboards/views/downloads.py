"""The dashboards' tables as files."""

from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify

from knowzones.errors import InputError

from ...courses.api import Course, Request, Role, course_view, download_table
from ...inference.api import status_of
from .. import tables
from ..classroom import Classroom, classroom_of
from ..figures import skill_at


@course_view(Role.INSTRUCTOR)
def of_class(request: Request, course: Course, name: str, suffix: str) -> HttpResponseBase:
    if name not in tables.CLASS_TABLES:
        raise Http404
    try:
        return download_table(tables.CLASS_TABLES[name](_room(course)), name, suffix)
    except InputError as error:
        messages.error(request, f"{name}.{suffix} is too long: {error}.")
        return redirect("dashboards:class", course.pk)


@course_view(Role.INSTRUCTOR)
def of_skill(request: Request, course: Course, name: str, suffix: str) -> HttpResponseBase:
    room, skill = _room(course), skill_at(request.GET)
    if name not in tables.SKILL_TABLES or skill is None or skill not in room.graph.index:
        raise Http404
    stem = slugify(f"{skill} {name}", allow_unicode=True)
    return download_table(tables.SKILL_TABLES[name](room, skill), stem, suffix)


@course_view(Role.INSTRUCTOR)
def of_student(request: Request, course: Course, student_id: int, suffix: str) -> HttpResponseBase:
    student, room = get_object_or_404(course.students, pk=student_id), _room(course)
    if student.pk not in room.result.rows:
        raise Http404
    stem = slugify(f"{student.code} zones", allow_unicode=True)
    return download_table(tables.student(room, room.result.rows[student.pk]), stem, suffix)


def _room(course: Course) -> Classroom:
    if room := classroom_of(course, status_of(course).result):
        return room
    raise Http404("This course has no zones yet.")
