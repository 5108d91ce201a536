"""The page on which a student's record is corrected, or merged with another."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from knowzones.errors import InputError
from knowzones.formats.points import SCHEME_HEADERS

from ..courses.api import Course, Person, Request, Role, Student, course_view, edit_student, match
from .merging import merge_students

OFFERED = ("id", "email", "login", "canvas")


class StudentForm(forms.Form):
    name = forms.CharField(max_length=255, required=False)
    section = forms.CharField(max_length=255, required=False)

    def __init__(self, student: Student, data: Any = None) -> None:
        super().__init__(data, initial={"name": student.name, "section": student.section})
        held = list(student.identifiers.order_by("pk").values_list("kind", "value"))
        held += [(kind, "") for kind in OFFERED if kind not in dict(held)]
        self.kinds = {f"{kind}-{at}": kind for at, (kind, _) in enumerate(held)}
        for name, (kind, value) in zip(self.kinds, held, strict=True):
            label = SCHEME_HEADERS.get(kind, kind)
            self.fields[name] = forms.CharField(
                label=label, initial=value, max_length=255, required=False
            )

    def identifiers(self) -> list[tuple[str, str]]:
        return [(kind, self.cleaned_data[name]) for name, kind in self.kinds.items()]


class MergeForm(forms.Form):
    other = forms.CharField(label="The other record’s ID, e-mail address or login", max_length=255)


@course_view(Role.INSTRUCTOR)
def student(request: Request, course: Course, student_id: int) -> HttpResponse:
    record = get_object_or_404(course.students, pk=student_id)
    posted = request.POST if request.method == "POST" else None
    merging = "other" in request.POST
    form = StudentForm(record, None if merging else posted)
    merge_form = MergeForm(posted if merging else None)
    try:
        if form.is_valid():
            given = form.cleaned_data
            edit_student(record, given["name"], given["section"], form.identifiers())
            messages.success(request, f"Saved {record.code}.")
            return redirect("courses:students", course.pk)
        if merge_form.is_valid():
            other = _known_as(course, merge_form.cleaned_data["other"])
            merge_students(course, record.pk, other.pk)
            messages.success(request, f"{other.code} has been merged into {record.code}.")
            return redirect("courses:students", course.pk)
    except InputError as error:
        (merge_form if merging else form).add_error(None, str(error))
    context = {"course": course, "student": record, "form": form, "merge_form": merge_form}
    return render(request, "responses/student.html", context)


def _known_as(course: Course, identifier: str) -> Student:
    found = course.students.filter(code=identifier).first()
    if found := found or match(course, [Person({"id": identifier})])[0].student:
        return found
    raise InputError(f"No student of this course is known as {identifier}.")
