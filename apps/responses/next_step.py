"""Where an instructor goes once an import is done."""

from collections.abc import Sequence
from typing import NamedTuple

from django.urls import reverse

from knowzones.phrases import counted

from ..courses.api import Course
from .models import Answer, Import


class Step(NamedTuple):
    url: str
    advice: str = ""


def next_step(course: Course, imports: Sequence[Import]) -> Step:
    if all(each.kind == "concepts" for each in imports):
        return Step(reverse("graphs:graph", args=[course.pk]))
    exam_ids = {pk for each in imports for pk in each.changes.get("questions", {}).get("exams", ())}
    for exam in course.exams.filter(pk__in=exam_ids):
        if unmapped := exam.questions.filter(skills=None, voided=False).count():
            return Step(
                reverse("exams:exam", args=[course.pk, exam.pk]),
                f"Next, type the concepts of {counted(unmapped, 'question')} here, "
                "or upload a map.",
            )
    answers = Answer.objects.filter(question__exam__course=course)
    if not (answers.filter(question__exam__in=exam_ids) if exam_ids else answers).exists():
        return Step(reverse("responses:uploads", args=[course.pk]), "Next, upload the marks.")
    return Step(reverse("courses:course", args=[course.pk]))
