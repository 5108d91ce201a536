"""A course's stored marks, tags, maps and links, as the engine reads them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones import evidence as engine
from knowzones.engine.zones.vocabulary import Link, Skill

from ..courses.api import Course
from ..exams.api import Question, QuestionSkill
from .bulk import ROWS_AT_ONCE, array_of, snapshot
from .models import Answer, Tag


class CourseEvidence(NamedTuple):
    evidence: engine.Evidence
    student_ids: tuple[int, ...]  # In the order of `evidence.students`.
    question_ids: tuple[int, ...]  # In the order of `evidence.questions`.


def evidence_of(course: Course) -> CourseEvidence:
    """Everything that zones are inferred from, as it stood at one moment.

    Unmapped questions are left out. A voided question keeps its skills and gives no evidence.
    To learn which revision was read, read it inside the same `snapshot()`.
    """
    with snapshot():
        names = concept_names(course)
        skills = skills_by_question(course, names)
        students = dict(course.students.order_by("id").values_list("id", "code"))
        exams = dict(course.exams.values_list("id", "name"))
        age = {exam_id: position for position, exam_id in enumerate(exams)}
        stored = Question.objects.filter(exam__course=course).defer("text")
        questions = sorted((q for q in stored if q.pk in skills), key=lambda q: age[q.exam_id])
        links = course.links.order_by("id").values_list("prerequisite", "concept", "level")
        student_ids = np.fromiter(students, "i8")
        evidence = engine.Evidence(
            students=tuple(students.values()),
            questions=tuple(
                engine.Question(
                    name=q.name,
                    skills=tuple(skills[q.pk]),
                    maximum=q.maximum or 1.0,
                    pass_share=q.pass_share,
                    format=q.format,
                    purpose=q.purpose,
                    exam=age[q.exam_id],
                )
                for q in questions
            ),
            points=_points(student_ids, questions),
            tags=_tags(course, student_ids, questions, skills, names),
            links=tuple(dict.fromkeys(Link(names[a], names[b], level) for a, b, level in links)),
            exams=tuple(exams.values()) or ("",),
        )
    return CourseEvidence(evidence, tuple(students), tuple(q.pk for q in questions))


def concept_names(course: Course) -> dict[int, str]:
    """Each concept's present name: for a merged one, its successor's."""
    concepts = {row[0]: row[1:] for row in course.concepts.values_list("id", "name", "merged_into")}
    names = {}
    for pk, (name, successor) in concepts.items():
        while successor:
            name, successor = concepts[successor]
        names[pk] = name
    return names


def skills_by_question(course: Course, names: dict[int, str]) -> dict[int, list[Skill]]:
    skills: dict[int, list[Skill]] = defaultdict(list)
    tested = QuestionSkill.objects.filter(question__exam__course=course)
    for question, concept, level in tested.values_list("question", "concept", "level"):
        if (skill := Skill(names[concept], level)) not in skills[question]:
            skills[question].append(skill)
    return dict(skills)


def _points(student_ids: NDArray[np.int64], questions: list[Question]) -> NDArray[np.float64]:
    points = np.full((len(student_ids), len(questions)), np.nan)
    # Points say nothing until it is known what they are out of.
    usable = sorted((q.pk, at) for at, q in enumerate(questions) if q.maximum and not q.voided)
    step = max(ROWS_AT_ONCE // max(len(student_ids), 1), 1)
    for start in range(0, len(usable), step):
        ids, columns = np.array(usable[start : start + step]).T
        answers = Answer.objects.filter(question__in=ids.tolist())
        marks = array_of(answers, student="i8", question="i8", points="f8")
        rows = np.searchsorted(student_ids, marks["student"])
        points[rows, columns[np.searchsorted(ids, marks["question"])]] = marks["points"]
    return points


def _tags(
    course: Course,
    student_ids: NDArray[np.int64],
    questions: list[Question],
    skills: dict[int, list[Skill]],
    names: dict[int, str],
) -> NDArray[np.void]:
    places = {
        (question.pk, *skill): (column, position)
        for column, question in enumerate(questions)
        if not question.voided
        for position, skill in enumerate(skills[question.pk])
    }
    rows = {student: row for row, student in enumerate(student_ids.tolist())}
    stored = Tag.objects.filter(concept__course=course, judgement__current=True).values_list(
        "judgement__answer__student", "judgement__answer__question", "concept", "level", "shown"
    )
    tags = (
        (rows[student], *place, shown)
        for student, question, concept, level, shown in stored.order_by("id")
        if (place := places.get((question, names[concept], level)))
    )
    return np.fromiter(tags, engine.TAG)
