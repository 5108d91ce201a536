"""A course's questions as a bank, and a draft exam made from some of them."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knowzones.engine.zones import evidence as engine
from knowzones.engine.zones.validation.footprint import Bank, Choice, Reach
from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError

from ..courses.api import Course, changing
from ..exams import api as exams
from ..graphs.api import links_of

# The choice is made while the page waits, in time proportional to the product of these.
MOST_CHOSEN, MOST_OFFERED = 60, 1_000


class Design(NamedTuple):
    offered: int  # The mapped questions that are not voided.
    footprint: list[Reach]
    choices: list[Choice]
    question_ids: list[int]  # Of the choices.


def design(course: Course, exam: exams.Exam | None = None, count: int | None = None) -> Design:
    """The footprint of an exam or of the whole course, or of its best `count` questions."""
    if count and count > MOST_CHOSEN:
        raise InputError(f"choose at most {MOST_CHOSEN} questions here, not {count:,}")
    names = dict(course.exams.values_list("id", "name"))
    ages = {pk: age for age, pk in enumerate(names)}
    stored = exams.Question.objects.filter(exam__in=names).only("name", "exam", "voided")
    skills = exams.skills_of(stored)
    mapped = sorted((q for q in stored if skills[q.pk]), key=lambda q: ages[q.exam_id])
    questions = tuple(engine.Question(q.name, skills[q.pk], exam=ages[q.exam_id]) for q in mapped)
    points = np.empty((0, len(questions)))
    bank = Bank(
        engine.Evidence((), questions, points, links=links_of(course), exams=tuple(names.values()))
    )
    among = [
        at for at, q in enumerate(mapped) if not q.voided and (not exam or q.exam_id == exam.pk)
    ]
    if count and len(among) > MOST_OFFERED:
        raise InputError(
            f"this page chooses from at most {MOST_OFFERED:,} questions, so pick one exam"
        )
    choices = bank.best(among, count) if count is not None and among else []
    asked = [choice.position for choice in choices]
    return Design(
        len(among), bank.footprint(asked or among), choices, [mapped[a].pk for a in asked]
    )


def make_draft(
    course: Course, name: str, question_ids: Sequence[int], date: datetime.date | None = None
) -> exams.Exam:
    """A new exam with a copy of each question and its skills, and none of its marks."""
    with changing(course):
        stored = exams.Question.objects.filter(exam__course=course).select_related("exam")
        found = stored.in_bulk(question_ids)
        if not question_ids or len(found) < len(set(question_ids)):
            raise InputError("Some of these questions are no longer in the course. Choose again.")
        skills = exams.skills_of(found.values())
        draft, copies, taken = exams.create_exam(course, name, date), {}, set()
        for position, pk in enumerate(dict.fromkeys(question_ids), 1):
            copy = found[pk]
            stem, number = copy.name[:240], 1
            while name_key(copy.name) in taken:  # Two exams may each have a Q1.
                number += 1
                copy.name = f"{stem} ({number})"
            taken.add(name_key(copy.name))
            copy.pk, copy.exam, copy.position = None, draft, position
            copy.save(force_insert=True)
            copies[copy] = skills[pk]
        exams.set_skills(course, copies)
    return draft
