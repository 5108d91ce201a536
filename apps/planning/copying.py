"""A course again for a new term: what the instructor made, and nothing about any student."""

import datetime
from typing import Any

from django.db import transaction
from django.db.models import Model, QuerySet

from ..courses.api import Course, User, changing, create_course, lock
from ..exams.api import Question, QuestionSkill
from ..graphs.api import Occurrence
from ..inference.api import change_settings, settings_of


@transaction.atomic
def copy_course(
    course: Course,
    instructor: User,
    name: str,
    term: str = "",
    first_exam: datetime.date | None = None,
) -> Course:
    """Copy the graph, exams, questions, maps and method. `instructor` is the only member.

    The exams keep their distance from one another, with the first on `first_exam` if given.
    """
    lock(course)
    copy = create_course(instructor, name, term, simulated=course.simulated)
    with changing(copy):
        ids: dict[type[Model], dict[int, int]] = {Course: {course.pk: copy.pk}}
        # Each table after those that it points at.
        _copy(course.concepts.filter(deleted=False), ids)
        _copy(course.headings.all(), ids)
        _copy(Occurrence.objects.filter(heading__course=course), ids)
        _copy(course.links.all(), ids)
        _copy(course.relations.all(), ids)
        _copy(course.images.all(), ids)
        exams = _copy(course.exams.all(), ids)
        _copy(Question.objects.filter(exam__course=course), ids)
        _copy(QuestionSkill.objects.filter(question__exam__course=course), ids)
        if first_exam and exams:
            shift = first_exam - min(exam.date for exam in exams)
            for exam in exams:
                exam.date += min(shift, datetime.date.max - exam.date)
                exam.save(update_fields=["date"])
        change_settings(copy, settings_of(course))
    return copy


def _copy[Row: Model](rows: QuerySet[Row], ids: dict[type[Model], dict[int, int]]) -> list[Row]:
    """Save the rows anew, pointing at the copies of what they pointed at, and note their ids."""
    model, copies = rows.model, list(rows.order_by("pk"))
    keys: list[Any] = [field for field in model._meta.concrete_fields if field.is_relation]
    inward = [key for key in keys if key.related_model is model]
    old_ids = [row.pk for row in copies]
    pointers = [(row, key, getattr(row, key.attname)) for row in copies for key in inward]
    for row in copies:
        row.pk = None
        for key in keys:
            # A key into a table that is not copied, or not yet, must not reach the old course.
            setattr(row, key.attname, ids.get(key.related_model, {}).get(getattr(row, key.attname)))
    model._base_manager.bulk_create(copies, batch_size=200)
    ids[model] = {old: row.pk for old, row in zip(old_ids, copies, strict=True)}
    if inward:
        for row, key, old in pointers:
            setattr(row, key.attname, ids[model].get(old))
        model._base_manager.bulk_update(copies, [key.name for key in inward], batch_size=200)
    return copies
