"""Marks: wide, with a column for each question, or long, with a row for each mark."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knowzones.formats.fields import DECIMAL_MARK, Fields
from knowzones.formats.layouts.layout import Layout, header_key, role_of
from knowzones.formats.layouts.maxima import settle_maxima, take_row_of_maxima
from knowzones.formats.layouts.questions import header_names, read_questions
from knowzones.formats.layouts.rows import Positions, first_repeat
from knowzones.formats.layouts.students import (
    STUDENT_ROLES,
    leave_out_summaries,
    named_only,
    read_students,
)
from knowzones.formats.reading import IGNORE, Decision, Marks, QuestionEntry, Reading, StudentEntry
from knowzones.formats.table import quoted
from knowzones.phrases import listed

MOST_ASKED = 20  # With more students listed twice, the wrong column identifies them.
NOT_QUESTIONS = re.compile(
    r"sum|average|avg|mean|percent(age)?|(final|letter)?grade|rank|timestamp|overall|result"
)


def guess_wide(header: Sequence[str]) -> list[str]:
    def guess(text: str) -> str:
        role = role_of(text)
        if role in {"score", "max", "exam", "date", "grader", "pass", "level"}:
            return IGNORE
        return role or (IGNORE if NOT_QUESTIONS.fullmatch(header_key(text)) else "points")

    roles = list(map(guess, header))
    if not header[0] and WIDE.missing(roles) == ["student"]:
        roles[0] = "student"  # R and pandas leave the header of the row names empty.
    return roles


def read_wide(fields: Fields) -> Reading:
    names = header_names(fields, "points", "question")
    maxima = take_row_of_maxima(fields)
    leave_out_summaries(fields)
    table = fields.table
    students, student_of = read_students(fields)
    counted = _rows_that_count(fields, students, student_of)
    questions = [
        QuestionEntry(name, table.header_row, maximum if maximum > 0 else None)
        for name, maximum in zip(names, maxima.tolist(), strict=True)
    ]
    grid = fields.numbers("points")
    index, question = np.nonzero(~np.isnan(grid) & counted[:, None])
    marks = Marks(student_of[index], question, grid[index, question], table.rows[index])
    columns = np.array(fields.positions("points"))[question]
    return checked(fields, students, questions, marks, columns)


def _rows_that_count(
    fields: Fields, students: Sequence[StudentEntry], student_of: Positions
) -> NDArray[np.bool_]:
    """One row for each student: where there are several, the user says which."""
    table, counted = fields.table, np.ones(len(student_of), bool)
    repeated = np.flatnonzero(np.bincount(student_of) > 1)
    for student in repeated.tolist():
        indexes, who = np.flatnonzero(student_of == student), students[student].id
        rows = table.rows[indexes]
        cause = f"student {quoted(who)} is listed twice, here and in row {rows[0]}"
        if named_only(fields) or len(repeated) > MOST_ASKED:
            raise table.error(cause, indexes[1])
        choices = {
            str(row): f"Row {row}: {listed([cell or 'blank' for cell in table.cells_of(at)], 12)}"
            for at, row in zip(indexes.tolist(), rows, strict=True)
        }
        decision = Decision(
            f"twice:{who}",
            f"{cause}. Which row counts?",
            choices,
            place=table.place(indexes[1]),
            remedy="If they are two students, correct the ID.",
        )
        counted[indexes] = rows == int(fields.ask(decision) or rows[0])
    return counted


def read_long(fields: Fields) -> Reading:
    leave_out_summaries(fields)
    table = fields.table
    students, student_of = read_students(fields)
    questions, question_of = read_questions(fields)
    points = fields.numbers("score")[:, 0]
    if repeat := first_repeat(student_of, question_of):
        again, first = repeat
        student, question = students[student_of[again]], questions[question_of[again]]
        cause = f"student {quoted(student.id)} is listed twice for {quoted(question.name)}"
        raise table.error(f"{cause}, here and in row {table.rows[first]}", again)
    given: NDArray[np.bool_] = ~np.isnan(points)
    marks = Marks(student_of[given], question_of[given], points[given], table.rows[given])
    columns = np.full(len(marks), fields.roles.index("score"))
    return checked(fields, students, questions, marks, columns)


def checked(
    fields: Fields,
    students: tuple[StudentEntry, ...],
    questions: Sequence[QuestionEntry],
    marks: Marks,
    column_of: Positions,
) -> Reading:
    """Hold every mark between 0 and its maximum. `column_of` is where each mark stands."""
    table = fields.table
    if not marks:
        raise table.header_error("there are no marks under the header")
    questions = settle_maxima(fields, questions, marks)
    maxima = np.array([question.maximum or np.inf for question in questions])[marks.question]
    if fields.is_open(DECIMAL_MARK):
        maxima[:] = np.inf  # Until then, 1.500 may be either side of a mark.
    for at in np.flatnonzero((marks.points < 0) | (marks.points > maxima))[:1]:
        points = marks.points[at]
        cause = (
            f"{points:.15g} is above the maximum of {maxima[at]:.15g}. Correct the mark or the "
            "maximum. If it includes a bonus, write the maximum: zones count both as full marks"
        )
        if points < 0:
            cause = f"{points:.15g} is negative, and a mark cannot be below 0"
        index = int(np.searchsorted(table.rows, marks.row[at]))
        raise table.error(cause, index, int(column_of[at]))
    return Reading(table.file, students=students, questions=questions, marks=marks)


WIDE = Layout(
    "marks-wide",
    "marks",
    "Marks, a column for each question",
    required=("student", "points"),
    optional=STUDENT_ROLES,
    read=read_wide,
    guess=guess_wide,
)
LONG = Layout(
    "marks-long",
    "marks",
    "Marks, a row for each mark",
    required=("student", "question", "score"),
    optional=(*STUDENT_ROLES, "max", "exam", "date"),
    read=read_long,
)
