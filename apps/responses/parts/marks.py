"""Stores a file's marks and answers. A blank has no entry, so it leaves a stored mark alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knowzones.phrases import counted

from ...courses.api import Course
from ..marks import (
    MarkChanges,
    check_maxima,
    compare_marks,
    discard_empty_answers,
    withdraw_marks,
    write_marks,
)
from ..models import Import
from .run import Later, Record, Run, refuse_if, tally


def apply(run: Run) -> Record | None:
    reading = run.reading
    if not (reading.marks or reading.answers):
        return None
    question_ids, student_ids, points, texts = _cells(run)
    columns = (column.tolist() for column in (question_ids, student_ids, points, texts))
    changes = compare_marks(zip(*columns, strict=True))

    moved = [
        old for old, row in zip(changes.replaced, changes.changed, strict=True) if old[1] != row[2]
    ]
    if marks := reading.marks:
        replaced = sum(old[1] is not None for old in moved)
        new = sum(row[2] is not None for row in changes.new) + len(moved) - replaced
        counts = {"new": new, "changed": replaced, "unchanged": len(marks) - new - replaced}
        run.effects.append(tally("mark", counts))
        if blanks := len(run.student_ids) * len(run.questions) - len(marks):
            run.effects.append(
                f"{counted(blanks, 'blank')}: a blank is never a zero, and erases nothing."
            )
    if reading.answers:
        run.effects.append(f"Stores the text of {counted(len(reading.answers), 'answer')}.")
    if by_hand := sum(old[1] is not None and old[3] is None for old in moved):
        run.warnings.append(f"This replaces {counted(by_hand, 'mark')} given by hand.")
    if run.rehearsal:
        changes = _bearing_on_maxima(run, changes)
    write_marks(changes, source=run.upload, author=run.upload.author)
    return {
        "students": np.unique(student_ids).tolist(),
        "questions": np.unique(question_ids).tolist(),
    }


def _bearing_on_maxima(run: Run, changes: MarkChanges) -> MarkChanges:
    """All that a rehearsal must write: the marks that make room for a lower maximum."""
    entries = zip(run.reading.questions, run.questions, strict=True)
    maxima = {question.pk: entry.maximum or 0 for entry, (question,) in entries}
    needed = MarkChanges()
    for row, old in zip(changes.changed, changes.replaced, strict=True):
        if (old[1] or 0) > maxima[row[0]]:
            needed.changed.append(row)
            needed.replaced.append(old)
    return needed


def _cells(run: Run) -> tuple[NDArray[Any], ...]:
    """Question, student, points and text of each mark or answer, in the order of the index."""
    marks, answers = run.reading.marks, run.reading.answers
    question_ids = np.array([question.pk for (question,) in run.questions])
    student_ids = np.array(run.student_ids)
    width = student_ids.max() + 1
    none = np.empty(0, np.intp)
    marked = question_ids[marks.question] * width + student_ids[marks.student] if marks else none
    at = np.array([answer[:2] for answer in answers], np.intp).reshape(-1, 2)
    answered = question_ids[at[:, 1]] * width + student_ids[at[:, 0]]
    cells, places = np.unique(np.concatenate([marked, answered]), return_inverse=True)
    points, texts = np.full(len(cells), None), np.full(len(cells), "", dtype=object)
    points[places[: len(marked)]] = marks.points if marks else none
    texts[places[len(marked) :]] = [answer.text for answer in answers]
    return *np.divmod(cells, width), points, texts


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
