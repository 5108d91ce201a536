"""A student's dashboard and report, the class's reports, and the links that share them."""

from typing import Any

import pandas as pd
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from knowzones.engine.zones.vocabulary import LEVEL_NAMES

from ...courses.api import Course, Request, Role, Student, course_view, download_table
from ...inference.api import Result, status_of
from .. import sharing
from ..classroom import classroom_of
from ..figures import skill_at
from ..live import live_page
from ..ordering import Person, naturally, roster_of
from ..picture import picture_of
from ..profile import Profile
from ..sheet import sheet_of, sheets_of

REPORTS_AT_ONCE = 300


class ShareForm(forms.Form):
    days = forms.IntegerField(
        label="Days until it expires", initial=30, min_value=1, max_value=sharing.MOST_DAYS
    )


@course_view(Role.INSTRUCTOR)
def dashboard(request: Request, course: Course, student_id: int) -> HttpResponse:
    student = get_object_or_404(course.students, pk=student_id)

    def context(result: Result | None) -> dict[str, Any]:
        roster = roster_of(course)
        place = [person.id for person in roster].index(student.pk)
        profile = None
        row = result.rows.get(student.pk) if result else None
        room = classroom_of(course, result)
        if room and row is not None and room.result.assessed[row]:
            profile = Profile(room, row, skill_at(request.GET))
        return {
            "person": roster[place],
            "previous": roster[place - 1] if place else None,
            "next": roster[place + 1] if place + 1 < len(roster) else None,
            "place": place + 1,
            "class_size": len(roster),
            "profile": profile,
            "picture": profile and picture_of(profile),
            "levels": LEVEL_NAMES,
        }

    return live_page(request, course, "dashboards/student.html", context)


@course_view(Role.INSTRUCTOR)
def report(request: Request, course: Course, student_id: int) -> HttpResponse:
    """Posting makes a link. It is in this answer only, and so is never stored in a session."""
    student = get_object_or_404(course.students, pk=student_id)
    form, link = ShareForm(request.POST or None), ""
    if form.is_valid():
        (path,) = sharing.share_reports([student], days=form.cleaned_data["days"], by=request.user)
        link = request.build_absolute_uri(path)
    links = sharing.share_links_of(course).filter(student=student).select_related("created_by")
    context = _report(course, student) | {"form": form, "link": link, "links": links}
    return render(request, "dashboards/report.html", context)


@course_view(Role.INSTRUCTOR)
def reports(request: Request, course: Course) -> HttpResponseBase:
    """Posting makes a link for each student of the section, and answers with their table."""
    status, section = status_of(course), request.GET.get("section", "")
    form = ShareForm(request.POST or None)
    if form.is_valid():
        return _links_file(request, course, section, form.cleaned_data["days"])
    context: dict[str, Any] = {"course": course, "status": status, "form": form}
    if room := classroom_of(course, status.result):
        people = [person for row, person in room.people.items() if room.result.assessed[row]]
        chosen = [person for person in people if section in ("", person.section)]
        page = Paginator(chosen, REPORTS_AT_ONCE).get_page(request.GET.get("page"))
        context |= {
            "sections": sorted({person.section for person in people} - {""}, key=naturally),
            "page": page,
            "sheets": list(sheets_of(room, list(page))),
        }
    context |= {"section": section, "shared": sharing.share_links_of(course).count()}
    return render(request, "dashboards/reports.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def revoke(
    request: Request, course: Course, student_id: int | None = None, link_id: int | None = None
) -> HttpResponse:
    sharing.revoke_share_links(course, student_id=student_id, link_id=link_id)
    if student_id is None:
        messages.success(request, "Every link to a student's report is revoked.")
        return redirect("dashboards:reports", course.pk)
    messages.success(request, "The link is revoked.")
    return redirect("dashboards:report", course.pk, student_id)


@login_not_required
@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    link = sharing.find_share_link(token)
    context = _report(link.student.course, link.student) | {"link": link} if link else {}
    response = render(request, "dashboards/shared.html", context, status=200 if link else 404)
    response.headers["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _report(course: Course, student: Student) -> dict[str, Any]:
    status = status_of(course)
    room = classroom_of(course, status.result)
    person = Person(student.pk, student.code, student.name, student.section)
    sheet = room and sheet_of(room, person)
    return {"course": course, "status": status, "person": person, "sheet": sheet}


def _links_file(request: Request, course: Course, section: str, days: int) -> HttpResponseBase:
    everyone = course.students.order_by("code")
    students = list(everyone.filter(section=section) if section else everyone)
    paths = sharing.share_reports(students, days=days, by=request.user)
    rows = [
        (student.code, student.name, student.section, request.build_absolute_uri(path))
        for student, path in zip(students, paths, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["student", "name", "section", "link"])
    return download_table(table, "report-links", "xlsx" if "xlsx" in request.POST else "csv")
