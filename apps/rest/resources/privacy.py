from typing import Any

from rest_framework import serializers as s

from ...courses.api import Student, download
from ...privacy import api
from ..operations import Call, Routes
from ..shapes import Asked, Row
from .courses import COURSE
from .students import STUDENT

routes = Routes(
    "Privacy",
    "The audit log, and exporting and erasing what is held about students.",
    {"student": lambda call: call.course.students.all()},
)


class AuditEntry(Row):
    what = s.CharField()

    class Meta:
        model = api.Entry
        fields = ["id", "at", "course_id", "email", "kind", "action", "what", "address", "by_api"]


class EntryFilter(Asked):
    kind = s.ChoiceField(api.Entry.Kind.values, required=False)


class Confirmation(Asked):
    confirm = s.CharField(help_text="The student's code, or the course's name.")


@routes.get(COURSE + "audit/", query=EntryFilter, lists=AuditEntry)
def list_audit_log(call: Call) -> Any:
    """List the course's changes and exports, newest first."""
    return call.page(api.entries_of(call.course).filter(**call.query))


@routes.get("me/activity/", query=EntryFilter, lists=AuditEntry)
def list_activity(call: Call) -> Any:
    """List your own changes and exports, newest first."""
    return call.page(api.entries_by(call.user).filter(**call.query))


@routes.get(STUDENT + "export", file=True)
def export_student(call: Call, student: Student) -> Any:
    """Download all that is held about a student, as a zip."""
    return download(api.export_student(student), f"student-{student.pk}.zip")


@routes.post(STUDENT + "erase/", body=Confirmation)
def erase_student(call: Call, student: Student) -> None:
    """Erase a student for good. Waiting uploads and any release go too."""
    api.erase_student(student, call.body["confirm"])


@routes.post(COURSE + "delete/", body=Confirmation)
def delete_course(call: Call) -> None:
    """Delete a course and everything in it, for good."""
    api.delete_course(call.course, call.body["confirm"])
