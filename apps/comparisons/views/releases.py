"""The course's page on which an instructor releases its answers for research."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from ...courses.api import Course, Request, Role, course_view, download
from .. import api
from .data_sets import refusals_shown


@require_GET
@course_view(Role.INSTRUCTOR, Role.RESEARCHER)
def page(request: Request, course: Course) -> HttpResponse:
    context = {
        "course": course,
        "release": api.releases_for(request.user).filter(course=course).first(),
        "teaches": request.membership.role == Role.INSTRUCTOR,
        "researchers": course.memberships.filter(role=Role.RESEARCHER).select_related("user"),
        "smallest": api.SMALLEST_GROUP,
    }
    return render(request, "comparisons/logs/release.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def release(request: Request, course: Course) -> HttpResponse:
    with refusals_shown(request):
        api.release_answers(course, request.user)
        messages.success(request, "The answers are released to this course's researchers.")
    return redirect("comparisons:release", course.pk)


@require_POST
@course_view(Role.INSTRUCTOR)
def revoke(request: Request, course: Course) -> HttpResponse:
    api.revoke_release(course)
    messages.success(request, "The release is revoked, and every copy here is deleted.")
    return redirect("comparisons:release", course.pk)


@require_GET
@course_view(Role.INSTRUCTOR)
def send_file(request: Request, course: Course) -> FileResponse:
    found = get_object_or_404(api.Release, course=course)
    return download(bytes(found.data), "released.csv")
