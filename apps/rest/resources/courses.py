from typing import Any

from rest_framework import serializers as s

from ...courses import api
from ...demo.api import demo_for
from ...planning.api import copy_course as copy
from ..operations import ANY_MEMBER, Call, Routes
from ..shapes import Asked, Row, Text

routes = Routes("Courses", "Your account, and the courses in which you have a role.")
COURSE = "courses/<id:course_id>/"


class Account(Row):
    class Meta:
        model = api.User
        fields = ["id", "name", "email"]


class Course(s.Serializer):
    id = s.IntegerField(source="course.pk")
    name = s.CharField(source="course.name")
    term = Text(source="course.term")
    simulated = s.BooleanField(source="course.simulated")
    revision = s.IntegerField(
        source="course.revision", help_text="Rises with each change that could alter a zone."
    )
    created_at = s.DateTimeField(source="course.created_at")
    role = s.ChoiceField(api.Role.values, help_text="Yours.")


class NewCourse(Asked):
    name = s.CharField(max_length=200)
    term = Text(max_length=100, default="")


class CourseChanges(Asked):
    name = s.CharField(max_length=200, required=False)
    term = Text(max_length=100, required=False)


class CourseCopy(NewCourse):
    first_exam = s.DateField(required=False, help_text="Later exams move with it.")


@routes.get("me/", gives=Account)
def read_account(call: Call) -> Any:
    """Whose token this is."""
    return call.user


@routes.get("courses/", lists=Course)
def list_courses(call: Call) -> Any:
    """List your courses, newest first."""
    return call.page(api.memberships_of(call.user))


@routes.post("courses/", body=NewCourse, gives=Course, status=201)
def create_course(call: Call) -> Any:
    """Create a course, with you as its instructor."""
    return api.membership_in(call.user, api.create_course(call.user, **call.body).pk)


@routes.post("demo/", gives=Course, work=True)
def open_demo(call: Call) -> Any:
    """Get your copy of the demo course, whose data are simulated."""
    return api.membership_in(call.user, demo_for(call.user).pk)


@routes.get(COURSE, roles=ANY_MEMBER, gives=Course)
def read_course(call: Call) -> Any:
    """Read a course."""
    return call.member


@routes.patch(COURSE, body=CourseChanges, gives=Course)
def change_course(call: Call) -> Any:
    """Change a course's name or term."""
    course = call.course
    api.rename_course(course, **{"name": course.name, "term": course.term} | call.body)
    return call.member


@routes.post(COURSE + "copy/", body=CourseCopy, gives=Course, status=201, work=True)
def copy_course(call: Call) -> Any:
    """Copy a course for a new term, without its students."""
    return api.membership_in(call.user, copy(call.course, call.user, **call.body).pk)
