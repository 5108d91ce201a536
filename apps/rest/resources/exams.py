from typing import Any

from rest_framework import serializers as s

from ...exams import api
from ...responses import api as responses
from ..operations import Call, Routes
from ..shapes import Asked, Number, Row, Text
from .courses import COURSE

routes = Routes(
    "Exams", "Exams, and their points.", {"exam": lambda call: api.exams_of(call.course)}
)
EXAM = COURSE + "exams/<id:exam_id>/"


class Exam(Row):
    question_count = s.IntegerField()
    unmapped_count = s.IntegerField(help_text="Questions that test no skill yet.")

    class Meta:
        model = api.Exam
        fields = ["id", "name", "date", "question_count", "unmapped_count"]


class StudentPoints(s.Serializer):
    identifiers = s.DictField(child=s.CharField(), help_text="By kind.")
    name = Text()
    points = s.DictField(child=Number(allow_null=True), help_text="By the question's name.")
    total = Number(allow_null=True, help_text="Null until every question has a mark.")


class NewExam(Asked):
    name = s.CharField()
    date = s.DateField(required=False, help_text="Today, unless given. The later exam decides.")


class ExamChanges(NewExam):
    name = s.CharField(required=False)
    date = s.DateField(required=False)


class Drawn(Asked):
    drawn = s.BooleanField(
        default=False, help_text="A question with no answer or mark was not asked of that student."
    )


class PointsLayout(Drawn):
    layout = s.ChoiceField(list(responses.POINTS_LAYOUTS))


@routes.get(COURSE + "exams/", lists=Exam)
def list_exams(call: Call) -> Any:
    """List the exams, oldest first."""
    return call.page(api.exams_of(call.course))


@routes.post(COURSE + "exams/", body=NewExam, gives=Exam, status=201)
def create_exam(call: Call) -> Any:
    """Create an exam."""
    return api.exams_of(call.course).get(pk=api.create_exam(call.course, **call.body).pk)


@routes.get(EXAM, gives=Exam)
def read_exam(call: Call, exam: api.Exam) -> Any:
    """Read an exam."""
    return exam


@routes.patch(EXAM, body=ExamChanges, gives=Exam)
def change_exam(call: Call, exam: api.Exam) -> Any:
    """Change an exam's name or date."""
    stored: dict[str, Any] = {"name": exam.name, "date": exam.date}
    api.update_exam(exam, **stored | call.body)
    return exam


@routes.delete(EXAM)
def delete_exam(call: Call, exam: api.Exam) -> None:
    """Delete an exam for good, with its questions, marks and tags."""
    api.delete_exam(exam)


@routes.get(EXAM + "points/", query=Drawn, lists=StudentPoints)
def list_points(call: Call, exam: api.Exam) -> Any:
    """List each student's points."""
    found = responses.points_of(exam, **call.query)
    names = [question.name for question in found.questions]
    return [
        {
            "identifiers": found.students[row].identifiers,
            "name": found.students[row].name,
            "points": dict(zip(names, found.points[row].tolist(), strict=True)),
            "total": found.totals[row],
        }
        for row in call.page(range(len(found.students)))
    ]


@routes.get(EXAM + "points/file", query=PointsLayout, file=True)
def export_points(call: Call, exam: api.Exam) -> Any:
    """Download the points for Canvas or Moodle, or as a workbook."""
    return responses.download_points(exam, **call.query)
