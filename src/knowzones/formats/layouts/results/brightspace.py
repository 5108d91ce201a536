"""Brightspace's attempt details, which have a row for each option of each question."""

from dataclasses import replace

import numpy as np

from knowzones.formats.cells.markup import plain_text
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.results.attempts import (
    Responses,
    read_attempts,
    without_placeholder_zeros,
)
from knowzones.formats.layouts.results.drawn import by_wording
from knowzones.formats.layouts.results.preset import by_header, has, keep_students, preset, rewrite
from knowzones.formats.layouts.rows import group
from knowzones.formats.layouts.students import read_students
from knowzones.formats.reading import IGNORE, Reading

student_roles = {"student": "org ?defined ?id"}
COLUMNS = {
    "attempt": "attempt #",
    "time": "attempt start",
    "item": "q #",
    "wording": "q text",
    "answer": "answer",
    "chosen": "answer match",
    "score": "score",
    "max": "out of",
    IGNORE: "section #",  # Of the quiz, not of the class.
}


def unmark_ids(fields: Fields) -> None:
    """Brightspace writes # before an ID, so that a spreadsheet keeps its zeros."""
    for role in ("student", "login"):
        rewrite(fields, role, lambda text: text.removeprefix("#"))


def read_details(fields: Fields) -> Reading:
    unmark_ids(fields)
    keep_students(fields)
    _, student_of = read_students(replace(fields, notices=[]))
    attempts, starts = group(student_of, fields.cells("attempt").codes)
    position = fields.cells("item").codes
    cells, firsts = group(attempts, position)
    scores = fields.numbers("score")[:, 0]
    points = np.full(len(firsts), np.nan)
    np.fmax.at(points, cells, scores)
    for index in np.flatnonzero(scores < points[cells])[:1]:
        cause = "the rows of this question give different scores for one attempt"
        raise fields.error(cause, index, "score")

    parts: list[list[str]] = [[] for _ in firsts]
    options = zip(
        fields.cells("answer").map(plain_text), fields.cells("chosen").map(plain_text), strict=True
    )
    for cell, (option, chosen) in zip(cells.tolist(), options, strict=True):
        if chosen.casefold() == "checked":
            parts[cell].append(option)
        elif chosen.casefold() != "unchecked" and (option or chosen):
            parts[cell].append(" => ".join(filter(None, (option, chosen))))
    texts = np.array([", ".join(own) for own in parts], dtype=object)
    responses = Responses(starts[attempts[firsts]], position[firsts], points, texts)
    wordings, maxima = fields.cells("wording").map(str), fields.numbers("max")[:, 0]
    questions, responses = by_wording(fields, responses, wordings[firsts], maxima[firsts])
    return read_attempts(fields, questions, without_placeholder_zeros(fields, questions, responses))


ATTEMPTS = preset(
    "brightspace-attempts",
    "Brightspace, attempt details",
    has("q #", "answer match"),
    by_header(COLUMNS | student_roles),
    read_details,
    ("score", *COLUMNS),
)
