"""What each question is out of. The highest mark seen is never taken for it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError
from knowzones.formats.cells.numbers import parse_number
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import SCHEMES
from knowzones.formats.layouts.students import SUMMARY, labelled
from knowzones.formats.reading import Decision, Marks, QuestionEntry
from knowzones.formats.table import quoted
from knowzones.phrases import listed

POSSIBLE = re.compile(
    r"(out of|(points|marks) (possible|available)|possible( points)?"
    r"|max(imum)?\.?[ _](points|marks|possible)):?"
)
MAX = re.compile(r"max(imum)?\.?( score| mark)?:?")
MIN = re.compile(r"min\.?:?")
MAX_ROW = {
    "maxima": "What each question is out of",
    "student": "A student",
    "summary": "The highest marks: leave it out",
}


def take_row_of_maxima(fields: Fields) -> NDArray[np.float64]:
    """Take out of wide marks the row that says what each question is out of, if there is one."""
    table = fields.table
    stated, summaries = labelled(fields, POSSIBLE), labelled(fields, SUMMARY)
    maxes, mins = labelled(fields, MAX), labelled(fields, MIN)
    students = ~(stated | summaries | maxes | mins)
    # Max and Min are also people. They are statistics when they stand with others at the foot.
    foot = np.arange(len(table)) > np.flatnonzero(students).max(initial=0)
    statistics = foot & (maxes | mins) & (foot.sum() > 1)
    for index in np.flatnonzero(maxes & ~statistics).tolist():
        label = next(text for text in table.cells_of(index) if MAX.fullmatch(text.casefold()))
        may_be_name = label == "Max" and not re.search(r"[\d@]", "".join(_identities(fields)))
        if may_be_name and 0 < index < len(table) - 1:
            continue
        answer = fields.ask(
            Decision(
                f"row:{table.rows[index]}",
                f"What is the row {quoted(label)}?",
                MAX_ROW,
                answer="maxima" if index == 0 and not may_be_name else "",
                place=table.place(index),
                remedy="Call it “Points possible” or “Highest”, or give the student's full name.",
            )
        )
        stated[index], statistics[index] = answer == "maxima", answer == "summary"

    maxima = np.full(len(fields.positions("points")), np.nan)
    if stated.any():
        index, *others = np.flatnonzero(stated).tolist()
        if others:
            raise table.error(f"row {table.rows[index]} has already given the maxima", others[0])
        maxima = replace(fields, table=table.without(~stated)).numbers("points")[0]
        for column in np.flatnonzero(maxima <= 0)[:1]:
            position = fields.positions("points")[column]
            raise table.error("a maximum must be above 0", index, position)
        fields.notices.append(f"Row {table.rows[index]} gives each question's maximum.")
    fields.table = table.without(stated)
    fields.leave_out(statistics[~stated], "the highest or lowest marks, not a student")
    return maxima


def settle_maxima(
    fields: Fields, questions: Sequence[QuestionEntry], marks: Marks
) -> tuple[QuestionEntry, ...]:
    """A maximum comes from the file, the map or the user. Failing those, 0s and 1s are out of 1."""
    known = {name_key(name): maximum for name, maximum in fields.options.maxima.items()}
    graded = set(np.unique(marks.question[(marks.points != 0) & (marks.points != 1)]).tolist())
    marked = set(np.unique(marks.question).tolist())
    settled, assumed = [], []
    for at, question in enumerate(questions):
        names = question.full_name, question.name, *question.aliases
        given = (known[key] for key in map(name_key, names) if key in known)
        maximum = question.maximum or next(given, None)
        if not maximum and at in marked and not graded:
            maximum = 1.0
        elif not maximum and at in marked:
            maximum = _ask_maximum(fields, question, default="" if at in graded else "1")
            if maximum == 1 and at not in graded:
                assumed.append(question.name)
        settled.append(replace(question, maximum=maximum))
    if assumed:
        fields.notices.append(f"Taken as out of 1, since no mark is higher: {listed(assumed)}.")
    return tuple(settled)


def _ask_maximum(fields: Fields, question: QuestionEntry, default: str) -> float | None:
    name = question.full_name
    answer = fields.ask(
        Decision(
            f"max:{name}",
            f"What is the maximum mark for {name}?",
            answer=default,
            place=f"row {question.row}",
            remedy="Give it in a “max” column of the map, or with the marks.",
        )
    )
    if not answer:
        return None
    try:
        if (maximum := parse_number(answer)) > 0:
            return maximum
    except ValueError:
        pass
    cause = f"the maximum for {name} must be a number above 0, not {quoted(answer)}"
    raise InputError(cause, file=fields.table.file)


def _identities(fields: Fields) -> list[str]:
    return [text for role in SCHEMES for text in fields.cells(role).values]
