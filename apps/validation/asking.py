"""What a run says of each question, and of what to ask each student next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knowzones.engine.zones.sampling import question_names
from knowzones.engine.zones.validation.telling import NextQuestion, NextSkill, Telling

from ..courses.api import Course, Student, search_students
from ..exams.api import Question
from ..inference.api import Result, question_rates

HIGH_GUESS, HIGH_SLIP = 0.5, 0.3


class Rates(NamedTuple):
    question: str
    skills: str
    marks: int
    guess: float
    slip: float
    remark: str


class Asks(NamedTuple):
    student: Student
    questions: list[NextQuestion]
    skills: list[NextSkill]


def rates_of(result: Result) -> list[Rates]:
    """Each marked question's guess and slip. The published method learns none."""
    evidence, learnt, found = result.assessment.evidence, question_rates(result), []
    names = question_names(evidence)
    for at, pk in enumerate(result.question_ids):
        if pk in learnt:
            guess, slip, marks = learnt[pk]
            remark = _remark(guess, slip)
            skills = ", ".join(map(str, evidence.questions[at].skills))
            found.append(Rates(names[at], skills, marks, round(guess, 4), round(slip, 4), remark))
    return found


def _remark(guess: float, slip: float) -> str:
    remarks = {"Easy to guess": guess > HIGH_GUESS, "Easy to slip on": slip > HIGH_SLIP}
    return ", ".join(words for words, holds in remarks.items() if holds).capitalize()


def students_to_ask(course: Course, result: Result, search: str = "") -> list[Student]:
    """Those who match the search and have any evidence."""
    found = search_students(course, search)
    return [s for s in found if s.pk in result.rows and result.assessed[result.rows[s.pk]]]


def what_to_ask(
    course: Course, result: Result, students: Sequence[Student], count: int = 1
) -> list[Asks]:
    """The most telling questions and skills for those of the students who are in the run."""
    students = [student for student in students if student.pk in result.rows]
    usable = Question.objects.filter(exam__course=course, voided=False)
    ids = set(usable.values_list("id", flat=True))
    without = [at for at, pk in enumerate(result.question_ids) if pk not in ids]
    rows = np.array([result.rows[student.pk] for student in students], np.intp)
    telling = Telling(result.assessment, rows, without)
    return [
        Asks(student, telling.questions(at, count), telling.skills(at, count))
        for at, student in enumerate(students)
    ]
