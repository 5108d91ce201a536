"""A course's exams."""

import datetime

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError

from ..courses.api import Course, changing
from ..graphs.api import discard_unused, tidy_name
from .models import Exam, QuestionSkill


def exams_of(course: Course) -> QuerySet[Exam]:
    """Oldest first, each with `question_count` and `unmapped_count`, which skips voided ones."""
    unmapped = Q(questions__skills=None, questions__voided=False)
    return course.exams.order_by("date", "id").annotate(
        question_count=Count("questions", distinct=True),
        unmapped_count=Count("questions", filter=unmapped),
    )


def find_exam(course: Course, name: str) -> Exam | None:
    return next((e for e in course.exams.all() if name_key(e.name) == name_key(name)), None)


def create_exam(course: Course, name: str, date: datetime.date | None = None) -> Exam:
    """An exam with no questions yet, held today unless `date` says otherwise."""
    with changing(course):
        return course.exams.create(name=_free_name(course, name), date=date or timezone.localdate())


def update_exam(exam: Exam, *, name: str, date: datetime.date) -> None:
    with changing(exam.course):
        exam.name, exam.date = _free_name(exam.course, name, keeper=exam), date
        exam.save(update_fields=["name", "date"])


def delete_exam(exam: Exam) -> None:
    """Delete the exam with its questions, their marks, and the concepts that only it used."""
    with changing(exam.course):
        skills = QuestionSkill.objects.filter(question__exam=exam)
        tested = set(skills.values_list("concept", flat=True))
        exam.delete()
        discard_unused(exam.course, tested)


def _free_name(course: Course, name: str, keeper: Exam | None = None) -> str:
    """Files say which exam they belong to by its name, so no two may share one."""
    name = tidy_name(name, "exam")
    if (holder := find_exam(course, name)) and holder != keeper:
        raise InputError(f"This course already has an exam named “{holder.name}”.")
    return name
