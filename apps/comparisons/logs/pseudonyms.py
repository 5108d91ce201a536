"""A course's marks as a practice log that names nobody."""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from knowzones.engine.zones.pieces import ROUNDING
from knowzones.engine.zones.vocabulary import LEVEL_NAMES
from knowzones.formats.logs.steps import JOINT

from ...courses.api import Course
from ...responses.api import evidence_of, snapshot

SMALLEST_GROUP = 5


class Pseudonymous(NamedTuple):
    log: pd.DataFrame
    counts: dict[str, int]


def pseudonymous_log(course: Course) -> Pseudonymous:
    """One row for each mark on a mapped question, with pseudonyms drawn afresh and kept nowhere.

    Who missed an exam or sat a make-up is common knowledge. So a student is left out unless
    `SMALLEST_GROUP` sat just the same exams, and a question unless as many have a mark for it.
    """
    with snapshot():
        evidence = evidence_of(course).evidence
        dates = list(course.exams.values_list("date", flat=True))
    questions = evidence.questions
    marked = ~np.isnan(evidence.points)
    before = marked.any(axis=1).sum(), marked.any(axis=0).sum()
    exam_of = np.array([question.exam for question in questions], int)
    while True:  # Leaving out either may leave too few of the other.
        sat = [frozenset(exam_of[row].tolist()) for row in marked]
        alike = Counter(sat)
        common = np.array([alike[exams] >= SMALLEST_GROUP for exams in sat], bool)
        safe = marked & common[:, None] & (marked.sum(axis=0) >= SMALLEST_GROUP)
        if (safe == marked).all():
            break
        marked = safe

    students = np.flatnonzero(marked.any(axis=1)).tolist()
    random.SystemRandom().shuffle(students)
    pseudonym, question = np.nonzero(marked[students])
    points = evidence.points[students][pseudonym, question]
    pass_marks = np.array([q.maximum * (q.pass_share - ROUNDING) for q in questions])

    def each(values: list[str]) -> np.ndarray:
        return np.array(values, object)[question]

    log = pd.DataFrame(
        {
            "student": np.array([f"s{n + 1}" for n in range(len(students))], object)[pseudonym],
            "skill": each([JOINT.join(dict.fromkeys(c for c, _ in q.skills)) for q in questions]),
            "correct": (points >= pass_marks[question]).astype(int),
            "time": each([dates[q.exam].isoformat() for q in questions]),
            # Numbered, because a name such as "Make-up for Ana" could give a student away.
            "exam": each([f"exam{q.exam + 1}" for q in questions]),
            "item": each([f"q{n + 1}" for n in range(len(questions))]),
            "level": each([LEVEL_NAMES[max(level for _, level in q.skills)] for q in questions]),
        }
    )
    kept = len(students), int(marked.any(axis=0).sum())
    counts = {
        "answers": len(log),
        "students": kept[0],
        "questions": kept[1],
        "students_left_out": int(before[0] - kept[0]),
        "questions_left_out": int(before[1] - kept[1]),
    }
    return Pseudonymous(log, counts)
