"""From every attempt's responses to one mark and one answer for each student and question."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from knowzones.formats.cells.dates import parse_moment
from knowzones.formats.cells.markup import plain_text
from knowzones.formats.cells.numbers import is_blank
from knowzones.formats.fields import DECIMAL_MARK, Fields
from knowzones.formats.layouts.maxima import settle_maxima
from knowzones.formats.layouts.results.preset import number
from knowzones.formats.layouts.rows import Positions, first_repeat
from knowzones.formats.layouts.students import named_only, read_students
from knowzones.formats.reading import AnswerEntry, Decision, Marks, QuestionEntry, Reading
from knowzones.formats.table import Cells, quoted
from knowzones.phrases import listed

BY_TIME = {"latest": "The latest", "first": "The first", "best": "The best"}
BY_ROW = {"latest": "The lowest row", "first": "The highest row", "best": "The best"}
ZEROS = {"unmarked": "Not yet: leave them unmarked", "marked": "Yes, the zeros are real"}
STAMPS_READ = 20  # Enough to date the exam.


@dataclass(frozen=True, eq=False)
class Responses:
    """Parallel arrays with one entry for each question in each attempt."""

    attempt: Positions  # The index in the table of the attempt's first row.
    question: Positions  # -1 where it is not known.
    points: NDArray[np.float64]
    text: NDArray[Any]

    @classmethod
    def of_grid(cls, points: NDArray[np.float64], answers: Sequence[Cells] = ()) -> Self:
        """From a row for each attempt and a column for each question."""
        attempt, question = np.indices(points.shape).reshape(2, -1)
        text = np.full(points.shape, "", dtype=object)
        for column, cells in enumerate(answers):
            text[:, column] = cells.map(plain_text)
        return cls(attempt, question, points.ravel(), text.ravel())


def without_placeholder_zeros(
    fields: Fields, questions: Sequence[QuestionEntry], responses: Responses
) -> Responses:
    """Some platforms give a written answer 0 until someone marks it."""
    known = responses.question >= 0
    earned = np.nan_to_num(responses.points[known]) != 0
    earners = np.bincount(responses.question[known], earned, len(questions))
    doubtful = [
        at
        for at in np.flatnonzero(earners == 0).tolist()
        if questions[at].maximum
        and len(set(responses.text[(responses.question == at) & (responses.points == 0)]) - {""})
        > 1
    ]
    if not doubtful:
        return responses
    names = listed([questions[at].name for at in doubtful])
    prompt = f"Every answer to {names} has 0 points. Have they been marked?"
    if fields.ask(Decision("zeros", prompt, ZEROS)) == "marked":
        return responses
    points = np.where(np.isin(responses.question, doubtful), np.nan, responses.points)
    return replace(responses, points=points)


def read_attempts(
    fields: Fields, questions: Sequence[QuestionEntry], responses: Responses
) -> Reading:
    table = fields.table
    students, student_of = read_students(fields)
    marked, answered = ~np.isnan(responses.points), responses.text != ""
    given = marked | answered
    if not given.any():
        raise table.header_error("there are no marks or answers under the header")
    counts = _counted(fields, student_of, responses, given)[responses.attempt] & given
    if unknown := int((counts & (responses.question < 0)).sum()):
        fields.notices.append(f"Marks left out, because their question is not known: {unknown:,}.")
    counts &= responses.question >= 0

    if unscored := [question.name for question in questions if question.maximum == 0]:
        fields.notices.append(f"Left out, as worth no points: {listed(unscored)}.")
    kept = np.array([question.maximum != 0 for question in questions], bool)
    if not kept.any():
        raise table.header_error("no question is worth any points")
    counts &= kept[responses.question]
    date = _date(fields)
    questions = [replace(entry, date=date) for entry in questions if entry.maximum != 0]
    student, question = student_of[responses.attempt], (kept.cumsum() - 1)[responses.question]

    marked &= counts
    rows = table.rows[responses.attempt[marked]]
    marks = Marks(student[marked], question[marked], responses.points[marked], rows)
    questions = settle_maxima(fields, questions, marks)
    answered &= counts
    columns = (column[answered].tolist() for column in (student, question, responses.text))
    if absent := sorted(set(range(len(students))) - set(student[counts].tolist())):
        names = listed([students[at].id for at in absent])
        fields.notices.append(f"No evidence, as absent or not marked at all: {names}.")
    if marks and (waiting := int((answered & ~marked).sum())):
        fields.notices.append(f"Answers that have no mark yet, which is not a zero: {waiting:,}.")
    within = _within_range(fields, questions, marks)
    cut = marks.points - within.points
    return Reading(
        table.file,
        students=students,
        questions=questions,
        marks=within or None,
        bonuses={
            (int(marks.student[at]), int(marks.question[at])): float(cut[at])
            for at in np.flatnonzero(cut)
        },
        answers=tuple(map(AnswerEntry, *columns, strict=True)),
    )


def _counted(
    fields: Fields, student_of: Positions, responses: Responses, given: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Which rows start an attempt that counts. One that holds nothing displaces no other."""
    table = fields.table
    counted = np.bincount(responses.attempt[given], minlength=len(table)) > 0
    several = np.bincount(student_of[counted], minlength=student_of.max() + 1) > 1
    rivals = np.flatnonzero(counted & several[student_of])
    if not len(rivals):
        return counted
    if named_only(fields) and (repeat := first_repeat(student_of[rivals])):
        again, first = rivals[list(repeat)]
        cause = f"row {table.rows[first]} has the same name. Add a column of IDs to tell them apart"
        raise table.error(cause, again)
    order = _order(fields, rivals)
    policy = fields.ask(
        Decision(
            "attempts",
            f"Which attempt counts, where a student has several ({several.sum():,} in all)?",
            BY_ROW if order is None else BY_TIME,
            answer="" if order is None else "latest",
        )
    )
    if order is not None:
        fields.notices.append(f"Of a student's several attempts, the {policy} counts.")
    order = rivals if order is None else order
    totals = np.bincount(responses.attempt, np.nan_to_num(responses.points), len(table))[rivals]
    keys = {"first": (-rivals, -order), "best": (order, totals)}.get(policy, (order,))
    ranked = rivals[np.lexsort(keys)]
    winners = dict(zip(student_of[ranked].tolist(), ranked.tolist(), strict=True))
    counted[rivals] = False
    counted[list(winners.values())] = True
    return counted


def _order(fields: Fields, indexes: Positions) -> NDArray[Any] | None:
    """A number for each attempt that is higher for a later one, if the file says."""
    numbers, times = fields.cells("attempt"), fields.cells("time")
    if None not in (stated := [number(numbers[index]) for index in indexes]):
        return np.array(stated)
    moments = [parse_moment(times[index]) for index in indexes]
    if None in moments or len(set(moments)) == 1:
        return None
    return np.array(moments, "datetime64[s]").astype(np.int64)


def _date(fields: Fields) -> datetime.date | None:
    stamps = [text for text in fields.cells("time").values[:STAMPS_READ] if not is_blank(text)]
    dates = [moment.date() for moment in map(parse_moment, stamps) if moment]
    if stamps and not dates:
        words = "is not one certain date, so the exam's date is not taken from this file"
        fields.notices.append(f"{quoted(stamps[0])} {words}.")
    return min(dates, default=None)


def _within_range(fields: Fields, questions: Sequence[QuestionEntry], marks: Marks) -> Marks:
    """Platforms allow bonus points and penalties, which a share of the maximum cannot hold."""
    maxima = np.array([question.maximum or np.inf for question in questions])[marks.question]
    points = marks.points.clip(0, maxima)
    outside = np.flatnonzero(points != marks.points)
    if not len(outside) or fields.is_open(DECIMAL_MARK):
        return marks
    at = outside[0]
    limit = "below 0" if marks.points[at] < 0 else f"above the maximum of {maxima[at]:.15g}"
    name = quoted(questions[marks.question[at]].name)
    more = f", and {len(outside) - 1:,} more marks are out of range" * (len(outside) > 1)
    fields.ask(
        Decision(
            "range",
            f"{marks.points[at]:.15g} for {name} is {limit}{more}.",
            {"clip": "For zones, count a bonus as full marks and a penalty as 0. Totals keep both"},
            place=f"row {marks.row[at]}",
        )
    )
    return replace(marks, points=points)
