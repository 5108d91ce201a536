from typing import Any

from rest_framework import serializers as s

from ...courses import api
from ...responses.api import merge_students as merge
from ..operations import Call, Routes
from ..shapes import Asked, Id, Row, Search, Text
from .courses import COURSE

routes = Routes(
    "Students",
    "The roster. Students are added by uploading a roster or marks.",
    {"student": lambda call: call.course.students.all()},
)
STUDENT = COURSE + "students/<id:student_id>/"


class Identifier(Asked):
    kind = s.CharField(max_length=20, help_text="Such as id, email, login or canvas.")
    value = s.CharField()


class Student(Row):
    identifiers = Identifier(many=True)

    class Meta:
        model = api.Student
        fields = ["id", "code", "name", "section", "identifiers"]


class StudentChanges(Asked):
    name = Text(required=False)
    section = Text(required=False)
    identifiers = Identifier(many=True, required=False, help_text="They replace those held.")


class OtherStudent(Asked):
    other = Id(help_text="The record that is merged into this one, and then deleted.")


@routes.get(COURSE + "students/", query=Search, lists=Student)
def list_students(call: Call) -> Any:
    """List the students, or search their names, sections and identifiers."""
    students = api.search_students(call.course, call.query["search"])
    return call.page(students.prefetch_related("identifiers"))


@routes.get(STUDENT, gives=Student)
def read_student(call: Call, student: api.Student) -> Any:
    """Read a student's record."""
    return student


@routes.patch(STUDENT, body=StudentChanges, gives=Student)
def change_student(call: Call, student: api.Student) -> Any:
    """Correct a student's record."""
    identifiers = call.body.get("identifiers", student.identifiers.order_by("pk").values())
    api.edit_student(
        student,
        call.body.get("name", student.name),
        call.body.get("section", student.section),
        [(each["kind"], each["value"]) for each in identifiers],
    )
    return student


@routes.post(STUDENT + "merge/", body=OtherStudent, gives=Student)
def merge_students(call: Call, student: api.Student) -> Any:
    """Merge two records of one student, unless that would lose a mark."""
    merge(call.course, student.pk, call.body["other"])
    student.refresh_from_db()
    return student
