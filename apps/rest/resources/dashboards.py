from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from knowzones.engine.zones.vocabulary import UNDERSTAND, Skill

from ...courses.api import Student, download_table
from ...dashboards import api
from ...graphs.api import Concept, concepts_of
from ...inference.api import status_of
from ..operations import Call, Routes
from ..shapes import Asked, Id, Level, Row, Text
from ..tables import TableRow, page_of_table
from .courses import COURSE
from .graphs import CONCEPT
from .students import STUDENT
from .zones import TableFormat

routes = Routes(
    "Dashboards",
    f"The tables of the class ({', '.join(api.CLASS_TABLES)}), of a skill "
    f"({', '.join(api.SKILL_TABLES)}) and of a student, and links to students' reports.",
    {
        "student": lambda call: call.course.students.all(),
        "concept": lambda call: concepts_of(call.course),
        "share": lambda call: api.share_links_of(call.course),
    },
)
TABLE = COURSE + "class/<slug:name>/"


class Share(Row):
    class Meta:
        model = api.ShareLink
        fields = ["id", "student", "created_at", "expires_at"]


class ReportLink(s.Serializer):
    link = s.CharField(help_text="It needs no account, and cannot be looked up again.")


class Lifetime(Asked):
    days = s.IntegerField(min_value=1)


class ClassShares(Lifetime):
    section = Text(default="", help_text="Only for the students of this section.")


class StudentLink(ReportLink):
    student = s.IntegerField()


class StudentLinks(s.Serializer):
    links = StudentLink(many=True)


class OfStudent(Asked):
    student = Id(source="student_id", required=False)


class OfLevel(Asked):
    level = Level(default=UNDERSTAND)


@routes.get(TABLE, lists=TableRow)
def list_class_table(call: Call, name: str) -> Any:
    """List the rows of a table, such as `reteach`."""
    return page_of_table(call, _table(call, name))


@routes.get(TABLE + "file", query=TableFormat, file=True)
def export_class_table(call: Call, name: str) -> Any:
    """Download a table."""
    return download_table(_table(call, name), name, call.query["format"])


@routes.get(CONCEPT + "class/<slug:name>/", query=OfLevel, lists=TableRow)
def list_skill_table(call: Call, concept: Concept, name: str) -> Any:
    """List how the `students` or the `questions` fare on one skill."""
    room, skill = _room(call), Skill(concept.name, call.query["level"])
    if name not in api.SKILL_TABLES or skill not in room.graph.index:
        raise Http404
    return page_of_table(call, api.SKILL_TABLES[name](room, skill))


@routes.get(STUDENT + "zones/", lists=TableRow)
def list_student_table(call: Call, student: Student) -> Any:
    """List a student's zones in teaching order, with the order in which to study them."""
    room = _room(call)
    if (row := room.result.rows.get(student.pk)) is None:
        raise Http404
    return page_of_table(call, api.student_table(room, row))


@routes.get(COURSE + "shares/", query=OfStudent, lists=Share)
def list_shares(call: Call) -> Any:
    """List the links to students' reports that still work."""
    return call.page(api.share_links_of(call.course).filter(**call.query))


@routes.post(COURSE + "shares/", body=ClassShares, gives=StudentLinks, status=201, work=True)
def share_reports(call: Call) -> Any:
    """Make a link for each student."""
    everyone, section = call.course.students.order_by("code"), call.body["section"]
    students = list(everyone.filter(section=section) if section else everyone)
    paths = api.share_reports(students, days=call.body["days"], by=call.user)
    links = map(call.request.build_absolute_uri, paths)
    pairs = zip(students, links, strict=True)
    return {"links": [{"student": student.pk, "link": link} for student, link in pairs]}


@routes.delete(COURSE + "shares/", query=OfStudent)
def revoke_shares(call: Call) -> None:
    """Revoke every link, or every link to one student's report."""
    api.revoke_share_links(call.course, **call.query)


@routes.post(STUDENT + "shares/", body=Lifetime, gives=ReportLink, status=201)
def share_report(call: Call, student: Student) -> Any:
    """Make a link to a student's report."""
    [path] = api.share_reports([student], days=call.body["days"], by=call.user)
    return {"link": call.request.build_absolute_uri(path)}


@routes.delete(COURSE + "shares/<id:share_id>/")
def revoke_share(call: Call, share: api.ShareLink) -> None:
    """Revoke a link to a report."""
    api.revoke_share_links(call.course, link_id=share.pk)


def _table(call: Call, name: str) -> Any:
    if name not in api.CLASS_TABLES:
        raise Http404
    return api.CLASS_TABLES[name](_room(call))


def _room(call: Call) -> api.Classroom:
    if room := api.classroom_of(call.course, status_of(call.course).result):
        return room
    raise Http404
