"""Stores a file's marks. A blank has no entry, so it leaves a stored mark alone."""

from itertools import repeat

import numpy as np

from ...courses.api import Course
from ..marks import check_maxima, compare_marks, discard_empty_answers, withdraw_marks, write_marks
from ..models import Import
from .run import Later, Record, Run, counted, refuse_if, tally


def apply(run: Run) -> Record | None:
    marks = run.reading.marks
    if not marks:
        return None
    question_ids = np.array([question.pk for (question,) in run.questions])[marks.question]
    student_ids = np.array(run.student_ids)[marks.student]
    order = np.lexsort((student_ids, question_ids))  # The order of the table's index.
    columns = (column[order].tolist() for column in (question_ids, student_ids, marks.points))
    changes = compare_marks(zip(*columns, repeat("")))

    replaced = sum(points is not None for _, points, _, _ in changes.replaced)
    new = len(marks) - replaced - changes.same
    run.effects.append(tally("mark", {"new": new, "changed": replaced, "unchanged": changes.same}))
    if blanks := len(run.student_ids) * len(run.questions) - len(marks):
        run.effects.append(
            f"{counted(blanks, 'blank')}: a blank is never a zero, and erases nothing."
        )
    if by_hand := sum(old[1] is not None and old[3] is None for old in changes.replaced):
        run.warnings.append(f"This replaces {counted(by_hand, 'mark')} given by hand.")
    if run.rehearsal:
        changes.new.clear()
    write_marks(changes, source=run.upload, author=run.upload.author)
    return {
        "students": np.unique(student_ids).tolist(),
        "questions": np.unique(question_ids).tolist(),
    }


def undo(upload: Import, record: Record, later: Later) -> None:
    students, questions = set(record["students"]), set(record["questions"])
    refuse_if(
        later,
        lambda other: students & set(other["students"]) and questions & set(other["questions"]),
        "has marks for the same students and questions",
    )
    withdraw_marks(upload, questions)


def check(record: Record) -> None:
    check_maxima(record["questions"])


def tidy(course: Course, undone: list[Record], applied: list[Record]) -> None:
    discard_empty_answers({pk for record in undone for pk in record["questions"]})
