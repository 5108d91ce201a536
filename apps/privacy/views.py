from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from knowzones.errors import InputError

from ..courses.api import Course, Request, Role, course_view, download, download_table
from ..scans.api import Paper
from . import api

PAGE_SIZE = 100


class Confirmation(forms.Form):
    confirm = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, request: Request, words: str) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.fields["confirm"].label = f"To confirm, type {words}"


@course_view(Role.INSTRUCTOR)
@require_safe
def audit(request: Request, course: Course) -> HttpResponseBase:
    entries = api.entries_of(course)
    if "download" in request.GET:
        return download_table(api.as_table(entries), "audit", "csv")
    return render(request, "privacy/audit.html", _listing(request, entries))


@require_safe
def activity(request: Request) -> HttpResponse:
    return render(request, "privacy/activity.html", _listing(request, api.entries_by(request.user)))


@course_view(Role.INSTRUCTOR)
@require_safe
def export_student(request: Request, course: Course, student_id: int) -> FileResponse:
    data = api.export_student(get_object_or_404(course.students, pk=student_id))
    return download(data, f"student-{student_id}.zip")


@course_view(Role.INSTRUCTOR)
def erase_student(request: Request, course: Course, student_id: int) -> HttpResponse:
    student = get_object_or_404(course.students, pk=student_id)
    form = Confirmation(request, student.code)
    if form.is_valid():
        try:
            api.erase_student(student, form.cleaned_data["confirm"])
        except InputError as error:
            form.add_error("confirm", str(error))
        else:
            messages.success(request, "The student has been erased.")
            return redirect("courses:students", course.pk)
    unmatched = Paper.objects.filter(scan__exam__course=course, student=None).count()
    context = {"course": course, "student": student, "form": form, "unmatched": unmatched}
    return render(request, "privacy/erase.html", context)


@course_view(Role.INSTRUCTOR)
def delete_course(request: Request, course: Course) -> HttpResponse:
    form = Confirmation(request, course.name)
    if form.is_valid():
        try:
            api.delete_course(course, form.cleaned_data["confirm"])
        except InputError as error:
            form.add_error("confirm", str(error))
        else:
            messages.success(request, "The course has been deleted.")
            return redirect("courses:home")
    return render(request, "privacy/delete.html", {"course": course, "form": form})


def _listing(request: Request, entries: QuerySet[api.Entry]) -> dict[str, Any]:
    if (kind := request.GET.get("kind")) in api.Entry.Kind.values:
        entries = entries.filter(kind=kind)
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    return {"page": page, "kind": kind, "kinds": api.Entry.Kind.choices}
