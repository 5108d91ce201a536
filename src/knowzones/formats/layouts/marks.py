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
from knowzones.formats.layouts.students import STUDENT_ROLES, leave_out_summaries, read_students
from knowzones.formats.reading import IGNORE, Marks, QuestionEntry, Reading, StudentEntry
from knowzones.formats.table import quoted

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
    if repeat := first_repeat(student_of):
        again, first = repeat
        student = quoted(students[student_of[again]].id)
        cause = f"student {student} is listed twice, here and in row {table.rows[first]}"
        raise table.error(cause, again)
    questions = [
        QuestionEntry(name, table.header_row, maximum if maximum > 0 else None)
        for name, maximum in zip(names, maxima.tolist(), strict=True)
    ]
    grid = fields.numbers("points")
    index, question = np.nonzero(~np.isnan(grid))
    marks = Marks(index, question, grid[index, question], table.rows[index])
    return checked(fields, students, questions, marks, np.array(fields.positions("points")))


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
    columns = np.full(len(questions), fields.roles.index("score"))
    return checked(fields, students, questions, marks, columns)


def checked(
    fields: Fields,
    students: tuple[StudentEntry, ...],
    questions: Sequence[QuestionEntry],
    marks: Marks,
    column_of: Positions,
) -> Reading:
    """Hold every mark between 0 and its maximum. `column_of` is where each question's marks are."""
    table = fields.table
    if not marks:
        raise table.header_error("there are no marks under the header")
    questions = settle_maxima(fields, questions, marks)
    maxima = np.array([question.maximum or np.inf for question in questions])[marks.question]
    if fields.is_open(DECIMAL_MARK):
        maxima[:] = np.inf  # Until then, 1.500 may be either side of a mark.
    for at in np.flatnonzero((marks.points < 0) | (marks.points > maxima))[:1]:
        points, question = marks.points[at], marks.question[at]
        cause = f"{points:.15g} is above the maximum of {maxima[at]:.15g}"
        if points < 0:
            cause = f"{points:.15g} is negative, and a mark cannot be below 0"
        index = int(np.searchsorted(table.rows, marks.row[at]))
        raise table.error(cause, index, int(column_of[question]))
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
