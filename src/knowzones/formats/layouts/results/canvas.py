"""Canvas's student analysis, from Classic Quizzes and from New Quizzes."""

import re
from collections.abc import Sequence

import numpy as np

from knowzones.formats.cells.markup import plain_text
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.results.attempts import (
    Responses,
    read_attempts,
    without_placeholder_zeros,
)
from knowzones.formats.layouts.results.drawn import numbered
from knowzones.formats.layouts.results.preset import (
    NUMBER,
    by_header,
    check_order,
    has,
    keep_students,
    matches,
    number,
    preset,
    rewrite,
    stated_maximum,
)
from knowzones.formats.reading import IGNORE, Reading

QUESTION = re.compile(r"(\d+):\s*(.*)", re.DOTALL)
TEST_STUDENT = {"test student", "student, test", "student test"}
UNMARKED = re.compile(r"not ?graded|ungraded|grading|pending|waiting", re.IGNORECASE)
lead_roles = by_header(
    {"canvas": "id", "attempt": "attempt", "time": "submitted", IGNORE: "section ?(sis ?)?ids?"}
)


def leave_out_test_student(fields: Fields) -> None:
    parts = [fields.table.columns[at].map(str.casefold) for at in fields.positions("name")]
    named = [" ".join(name) in TEST_STUDENT for name in zip(*parts, strict=True)]
    if any(named):
        without_id = ~fields.cells("student").map(bool, bool)
        fields.leave_out(np.array(named) & without_id, "Canvas's test student")


def _mark_columns(header: Sequence[str]) -> list[int]:
    """The fixed headers are translated, but each "101: text" is always followed by a number."""
    return [
        at
        for at in range(1, len(header))
        if QUESTION.match(header[at - 1]) and matches(NUMBER, header[at])
    ]


def guess_classic(header: Sequence[str]) -> list[str]:
    roles, marks = lead_roles(header), _mark_columns(header)
    if marks and marks[0] > 6 and matches("id", header[1]):
        roles[0] = "name"
    # Half of a pair is enough, so that a damaged header loses no question unnoticed.
    loose = [at + 1 for at, text in enumerate(header[:-1]) if QUESTION.match(text)]
    for at in {*marks, *loose, *(at for at, text in enumerate(header) if matches(NUMBER, text))} - {
        0
    }:
        roles[at - 1 : at + 1] = "answer", "mark"
    return roles


def read_classic(fields: Fields) -> Reading:
    leave_out_test_student(fields)
    keep_students(fields)
    rewrite(fields, "answer", lambda text: text.replace("\\,", ","))
    header, positions = fields.table.header, fields.positions("mark")
    questions = []
    for count, at in enumerate(positions, 1):
        parts = QUESTION.match(header[at - 1])
        own, text = parts.groups() if parts else ("", "")
        maximum = number(stated_maximum(fields, at, NUMBER)[0])
        aliases = header[at - 1], own, own and f"Q{own}"
        questions.append(
            numbered(fields, count, *aliases, text=text, source_id=own, maximum=maximum)
        )
    points, answers = fields.numbers("mark"), [fields.beside(at, -1, "answer") for at in positions]
    responses = without_placeholder_zeros(fields, questions, Responses.of_grid(points, answers))
    return read_attempts(fields, questions, responses)


def guess_new(header: Sequence[str]) -> list[str]:
    roles = lead_roles(header)
    for at, text in enumerate(header):
        if matches(r"item ?id(\.\d+)?", text):
            roles[at] = "item"
        elif matches(r"earned ?points(\.\d+)?", text) and 0 < at < len(header) - 1:
            roles[at - 1 : at + 2] = "answer", "mark", "status"
    return roles


def read_new(fields: Fields) -> Reading:
    check_order(fields, {"item": -3})
    leave_out_test_student(fields)
    keep_students(fields)
    positions, points = fields.positions("mark"), fields.numbers("mark")
    questions = []
    for column, at in enumerate(positions):
        unmarked = fields.beside(at, 1, "status").map(
            lambda text: bool(UNMARKED.search(text)), bool
        )
        points[unmarked, column] = np.nan
        own = max(fields.beside(at, -3, "item").values)
        text = plain_text(fields.table.header[at - 1])
        questions.append(numbered(fields, column + 1, own, text=text, source_id=own))
    answers = [fields.beside(at, -1, "answer") for at in positions]
    return read_attempts(fields, questions, Responses.of_grid(points, answers))


CLASSIC = preset(
    "canvas-classic",
    "Canvas Classic Quizzes, student analysis",
    lambda header, _: bool(_mark_columns(header)),
    guess_classic,
    read_classic,
    ("mark", "answer", "attempt", "time"),
)
NEW = preset(
    "canvas-new-quizzes",
    "Canvas New Quizzes, student analysis",
    has("item ?id", "item ?type", "earned ?points"),
    guess_new,
    read_new,
    ("mark", "answer", "item", "status", "attempt", "time"),
)
