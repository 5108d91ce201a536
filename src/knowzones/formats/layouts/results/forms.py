"""Quizzes from Google Forms and Microsoft Forms, where a student's ID is one of the questions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import SCHEMES
from knowzones.formats.layouts.results.attempts import Responses, read_attempts
from knowzones.formats.layouts.results.drawn import numbered
from knowzones.formats.layouts.results.preset import (
    Guess,
    by_header,
    detail_of_student,
    has,
    keep_students,
    matches,
    number,
    preset,
)
from knowzones.formats.reading import IGNORE, Reading
from knowzones.formats.table import quoted

GOOGLE_MARK, MICROSOFT_MARK = r".*\[score\]", r"points -? ?.+"
POLITENESS = re.compile(r"^(please )?(enter |what is )?your ", re.IGNORECASE)


def _guess(mark: str, lead: Guess) -> Guess:
    def guess(header: Sequence[str]) -> list[str]:
        marks = [at for at in range(1, len(header)) if matches(mark, header[at])]
        start = marks[0] - 1 if marks else len(header)
        roles = lead(header[:start]) + [IGNORE] * (len(header) - start)
        for at in marks:
            detail = detail_of_student(POLITENESS.sub("", header[at - 1]))
            if detail == IGNORE:
                roles[at - 1 : at + 1] = "answer", "mark"
            elif detail not in roles or (detail == "name" and detail not in roles[:start]):
                roles[at - 1] = detail
            elif detail == "email" and not {*SCHEMES} - {"email"} & {*roles}:
                # A form that anyone may fill in records "anonymous", and has to ask.
                roles[roles.index(detail)], roles[at - 1] = IGNORE, detail
        return roles

    return guess


def read_form(fields: Fields) -> Reading:
    """Google writes a mark as "1.00 / 2", and as "-- / 2" until it is given."""
    fields.roles = [
        IGNORE if role == "mark" and fields.roles[at - 1] in SCHEMES else role
        for at, role in enumerate(fields.roles)
    ]
    keep_students(fields)
    table, positions = fields.table, fields.positions("mark")
    if not positions:
        raise table.header_error("no question has points")
    maxima = {}
    for at in positions:
        stated = {number(text.partition("/")[2].strip()) for text in table.columns[at].values}
        maxima[at] = max(stated - {None}, key=lambda value: value or 0, default=None)
    questions, scored = [], 0
    for at, maximum in maxima.items():
        scored += maximum != 0
        entry = numbered(fields, scored, text=table.header[at - 1], maximum=maximum)
        questions.append(replace(entry, name=quoted(entry.text)) if maximum == 0 else entry)
    points = fields.numbers("mark", lambda text: text.partition("/")[0].strip().replace("--", ""))
    answers = [fields.beside(at, -1, "answer") for at in positions]
    return read_attempts(fields, questions, Responses.of_grid(points, answers))


GOOGLE = preset(
    "google-forms",
    "Google Forms quiz",
    has(GOOGLE_MARK, r".*\[feedback\]"),
    _guess(GOOGLE_MARK, by_header({"time": "timestamp", "email": "username"})),
    read_form,
    ("mark", "answer", "time"),
)
MICROSOFT = preset(
    "microsoft-forms",
    "Microsoft Forms quiz",
    has(MICROSOFT_MARK, "feedback -? ?.+"),
    # Its ID counts the responses as they come in.
    _guess(MICROSOFT_MARK, by_header({"attempt": "id", "time": "completion time"})),
    read_form,
    ("mark", "answer", "attempt", "time"),
)
