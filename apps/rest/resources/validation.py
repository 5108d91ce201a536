from typing import Any

import pandas as pd
from rest_framework import serializers as s

from knowzones.verbs.validation import check_tables, matching_tables

from ...courses.api import Student
from ...exams.api import exams_of
from ...inference.api import status_of
from ...validation import api
from ..operations import Call, Routes
from ..shapes import Asked, Id, Number, Search, Skill, Text, Texts
from ..tables import TableRow, page_of_table
from .courses import COURSE
from .exams import Exam, NewExam
from .jobs import Job
from .students import STUDENT

routes = Routes(
    "Validation",
    "How far the zones and the instructor's model can be trusted, and what to ask next.",
    {"student": lambda call: call.course.students.all()},
)


class Standing(s.Serializer):
    created_at = s.DateTimeField(source="stored.created_at", allow_null=True)
    outdated = s.BooleanField(help_text="The course has changed since.")
    job = s.IntegerField(source="job.pk", allow_null=True, help_text="One that runs, or failed.")


class ClassValidation(Standing):
    tables = Texts()


class Comparison(Skill):
    """Three probabilities that one student knows one skill."""

    zone = s.CharField(help_text="As inferred without the questions.")
    questions = Text()
    inferred = Number(allow_null=True)
    direct = Number(allow_null=True)
    combined = Number(allow_null=True)


class StudentValidation(Standing):
    findings = Comparison(many=True, allow_null=True)


class NextQuestion(s.Serializer):
    question = s.CharField()
    skills = Text()
    answered = s.BooleanField(help_text="If so, one like it would tell this much.")
    probability = Number()
    bits = Number()


class NextSkill(Skill):
    probability = Number()
    bits = Number()


class Asks(s.Serializer):
    student_id = s.IntegerField(source="student.pk")
    questions = NextQuestion(many=True)
    skills = NextSkill(many=True)


class Reach(s.Serializer):
    level = s.IntegerField()
    verified = s.IntegerField()
    derived = s.IntegerField()
    potential = s.IntegerField()
    footprint = s.IntegerField()
    skills = s.IntegerField(help_text="In the whole course.")


class Choice(s.Serializer):
    question = s.CharField()
    skills = Text()
    adds = s.IntegerField()
    footprint = s.IntegerField(help_text="With the questions before it.")


class Design(s.Serializer):
    offered = s.IntegerField()
    footprint = Reach(many=True)
    choices = Choice(many=True)
    question_ids = s.ListField(child=s.IntegerField(), help_text="Of the choices.")


class HowManyEach(Search):
    count = s.IntegerField(min_value=1, max_value=20, default=1)


class Bank(Asked):
    exam = Id(required=False, help_text="Take questions from this exam alone.")
    count = Id(required=False, help_text="How many to choose.")


class Draft(NewExam):
    question_ids = s.ListField(child=Id(), max_length=1000)


@routes.get(COURSE + "validation/", gives=ClassValidation)
def read_validation(call: Call) -> Any:
    """Read how the matching study and the checks of the model stand."""
    study = api.class_study(call.course)
    return study._asdict() | {"tables": list(_tables(study))}


@routes.post(COURSE + "validation/", gives=Job, status=202, work=True)
def validate(call: Call) -> Any:
    """Start the matching study and the checks, on the newest zones."""
    return api.start_study(call.course, call.user)


@routes.get(COURSE + "validation/tables/<slug:name>/", lists=TableRow)
def list_findings(call: Call, name: str) -> Any:
    """List the rows of one of the `tables`."""
    return page_of_table(call, _tables(api.class_study(call.course)).get(name))


@routes.get(STUDENT + "validation/", gives=StudentValidation)
def read_student_validation(call: Call, student: Student) -> Any:
    """Compare what was inferred for a student with what they showed directly."""
    return api.student_study(call.course, student)


@routes.post(STUDENT + "validation/", gives=Job, status=202, work=True)
def validate_student(call: Call, student: Student) -> Any:
    """Start the study of one student."""
    return api.start_study(call.course, call.user, student)


@routes.get(COURSE + "next-questions/", query=HowManyEach, lists=Asks)
def list_next_questions(call: Call) -> Any:
    """List what it would tell most to ask each student. It takes the network method."""
    result = status_of(call.course).result
    if not (result and result.assessment.model):
        return call.page([])
    page = call.page(api.students_to_ask(call.course, result, call.query["search"]))
    return api.what_to_ask(call.course, result, page, call.query["count"]) if page else []


@routes.get(COURSE + "design/", query=Bank, gives=Design, work=True)
def design_exam(call: Call) -> Any:
    """Find how many skills some questions reach, or choose those that reach most."""
    exam = call.query.get("exam")
    return api.design(call.course, exam and call.course.exams.get(pk=exam), call.query.get("count"))


@routes.post(COURSE + "design/", body=Draft, gives=Exam, status=201)
def make_draft(call: Call) -> Any:
    """Make a new exam from copies of some questions."""
    return exams_of(call.course).get(pk=api.make_draft(call.course, **call.body).pk)


def _tables(study: api.Standing[api.ClassFindings]) -> dict[str, pd.DataFrame]:
    found = study.findings
    return matching_tables(found.matching) | check_tables(found.checks) if found else {}
