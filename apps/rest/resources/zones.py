from dataclasses import replace
from typing import Any

import numpy as np
from django.http import Http404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from knowzones.engine.zones import vocabulary
from knowzones.engine.zones.assessment import METHODS
from knowzones.engine.zones.reasons import explain
from knowzones.verbs.assess import DECIMALS

from ...courses.api import Student, download_table
from ...inference import api
from ..operations import Call, Routes
from ..shapes import Asked, Id, Level, Link, Number, Skill, Text, Texts
from .courses import COURSE
from .jobs import Job
from .students import STUDENT

routes = Routes(
    "Zones",
    "What each student knows. Zones are inferred again after every change; reading gives the "
    "newest that are finished, and `assessment/` says whether those are current.",
    {"student": lambda call: call.course.students.all()},
)
ZONES = [zone.name for zone in vocabulary.Zone]


@extend_schema_field(
    {
        "oneOf": [
            {"type": "number", "minimum": 0, "maximum": 1},
            {"type": "string", "enum": ["rate"]},
        ]
    }
)
class Prior(Number):
    def to_internal_value(self, data: Any) -> Any:
        return data if data == "rate" else super().to_internal_value(data)

    def to_representation(self, value: Any) -> Any:
        return value


class Method(s.Serializer):
    method = s.ChoiceField(METHODS)
    prior = Prior()
    error = Number(allow_null=True)


class MethodChanges(Asked):
    method = s.ChoiceField(METHODS, required=False)
    prior = Prior(required=False, help_text="For the published method.")
    error = Number(allow_null=True, required=False, help_text="For the published method.")


class Run(s.Serializer):
    id = s.UUIDField()
    revision = s.IntegerField(help_text="Of the course, as this run saw it.")
    settings = Method()
    version = s.CharField()
    created_at = s.DateTimeField()


class Assessment(s.Serializer):
    state = s.ChoiceField([state.value for state in api.State])
    error = Text()
    run = Run(allow_null=True)
    notes = Texts(help_text="Why the probabilities deserve less trust than usual, if they do.")


class Zone(Skill):
    student_id = s.IntegerField()
    student = s.CharField(help_text="The student's code.")
    zone = s.ChoiceField(ZONES)
    probability = Number(allow_null=True)
    basis = Text(help_text="The reason, in words.")


class SkillSummary(Skill):
    students = s.DictField(child=s.IntegerField(), help_text="How many are in each zone.")
    probability = Number(allow_null=True, help_text="The mean.")


class Evidence(s.Serializer):
    question_id = s.IntegerField()
    skill = Skill()
    passed = s.BooleanField()
    points = Number(allow_null=True)
    tagged = s.BooleanField()


class Step(s.Serializer):
    required = Skill()
    skill = Skill()
    link = Link(allow_null=True, help_text="Null for a lower level of the same concept.")


class Reason(Skill):
    zone = s.ChoiceField(ZONES)
    probability = Number(allow_null=True)
    words = Text()
    contradiction = Text()
    evidence = Evidence(many=True)
    chain = Step(many=True, help_text="From the evidence to this skill.")


class QuestionRates(s.Serializer):
    question_id = s.IntegerField()
    guess = Number()
    slip = Number()
    marks = s.IntegerField()


class ZoneFilter(Asked):
    student_id = Id(required=False)
    concept = s.CharField(required=False, help_text="Its name.")
    level = Level(required=False)
    zone = s.ChoiceField(ZONES, required=False)


class TableFormat(Asked):
    format = s.ChoiceField(["csv", "xlsx"], default="csv")


@routes.get(COURSE + "assessment/", gives=Assessment)
def read_assessment(call: Call) -> Any:
    """Read whether the zones are current."""
    status = api.status_of(call.course)
    return vars(status) | {"notes": result.notes if (result := status.result) else ()}


@routes.post(COURSE + "assess/", gives=Job, status=202, work=True)
def assess(call: Call) -> Any:
    """Get a job whose zones will take in every change so far."""
    return api.refresh(call.course)


@routes.get(COURSE + "method/", gives=Method)
def read_method(call: Call) -> Any:
    """Read how probabilities are computed."""
    return api.settings_of(call.course)


@routes.patch(COURSE + "method/", body=MethodChanges, gives=Method)
def change_method(call: Call) -> Any:
    """Change how probabilities are computed. Zones are the same under every method."""
    settings = replace(api.settings_of(call.course), **call.body)
    api.change_settings(call.course, settings)
    return settings


@routes.get(COURSE + "zones/", query=ZoneFilter, lists=Zone)
def list_zones(call: Call) -> Any:
    """List the zone of each student and skill."""
    if not (result := api.status_of(call.course).result):
        return call.page([])
    table = api.zones_table(result)
    students = np.repeat(result.student_ids, len(result.assessment.graph.skills))
    table = table.assign(student_id=students)
    if name := call.query.get("concept"):
        spellings = {vocabulary.name_key(each): each for each in table["concept"].cat.categories}
        call.query["concept"] = spellings.get(vocabulary.name_key(name), name)
    for column, value in call.query.items():
        table = table[table[column] == value]
    return table.iloc[call.page(range(len(table)))].to_dict("records")


@routes.get(COURSE + "zones/file", query=TableFormat, file=True)
def export_zones(call: Call) -> Any:
    """Download every zone, as `knowzones assess` writes them."""
    if not (result := api.status_of(call.course).result):
        raise Http404
    return download_table(api.zones_table(result), "zones", call.query["format"])


@routes.get(COURSE + "zones/skills/", lists=SkillSummary)
def list_skills(call: Call) -> Any:
    """List how the class stands on each skill."""
    if not (result := api.status_of(call.course).result):
        return call.page([])
    skills, overview = result.assessment.graph.skills, result.overview
    return [
        skills[at]._asdict()
        | {
            "students": {zone.name: overview.skill_counts[at, zone] for zone in vocabulary.Zone},
            "probability": overview.skill_means[at],
        }
        for at in call.page(range(len(skills)))
    ]


@routes.get(COURSE + "zones/questions/", lists=QuestionRates)
def list_question_rates(call: Call) -> Any:
    """List the guess and slip that the network method learnt for each question."""
    result = api.status_of(call.course).result
    rates = api.question_rates(result) if result else {}
    return call.page([{"question_id": pk, **each._asdict()} for pk, each in rates.items()])


@routes.get(STUDENT + "reasons/", lists=Reason)
def list_reasons(call: Call, student: Student) -> Any:
    """List a student's zones, each with the answers and links that it rests on."""
    result = api.status_of(call.course).result
    if not result or (row := result.rows.get(student.pk)) is None:
        return call.page([])
    reasons, probabilities = explain(result.assessment, row), result.assessment.probabilities[row]
    return [
        reason._asdict()
        | reason.skill._asdict()
        | {
            "zone": reason.zone.name,
            "probability": round(float(probabilities[at]), DECIMALS),
            "evidence": [
                piece._asdict() | {"question_id": result.question_ids[piece.position]}
                for piece in reason.pieces
            ],
        }
        for at, reason in call.page(list(enumerate(reasons)))
    ]
