"""Blackboard's Download Results: a row for each student, or for each student and question."""

from dataclasses import replace

import numpy as np

from knowzones.formats.fields import Fields
from knowzones.formats.layouts.results.attempts import Responses, read_attempts
from knowzones.formats.layouts.results.drawn import by_wording
from knowzones.formats.layouts.results.preset import (
    by_header,
    check_order,
    has,
    keep_students,
    number,
    preset,
)
from knowzones.formats.layouts.rows import group
from knowzones.formats.layouts.students import read_students
from knowzones.formats.reading import Reading

COLUMNS = {
    "item": r"question id",
    "wording": r"question( \d+)?",
    "answer": r"answer( \d+)?",
    "outof": r"possible points( \d+)?",
    "mark": r"auto score( \d+)?",
    "manual": r"manual score( \d+)?",
}


def read_results(fields: Fields) -> Reading:
    check_order(fields, {"wording": -3, "answer": -2, "outof": -1, "manual": 1})
    keep_students(fields)
    positions = fields.positions("mark")

    def beside(offset: int, role: str) -> np.ndarray:
        return np.column_stack([fields.beside(at, offset, role).map(str) for at in positions])

    def numbers(offset: int, role: str) -> np.ndarray:
        columns = dict(zip(fields.positions(role), fields.numbers(role).T, strict=False))
        blank = np.full(len(fields.table), np.nan)
        return np.column_stack([columns.get(at + offset, blank) for at in positions])

    manual = numbers(1, "manual")
    automatic = fields.numbers(
        "mark", lambda text: "" if number(text) is None and text[:1].isalpha() else text
    )
    if overruled := int((~np.isnan(manual) & ~np.isnan(automatic) & (manual != automatic)).sum()):
        fields.notices.append(f"Manual scores that replace an automatic one: {overruled:,}.")
    answers = [fields.beside(at, -2, "answer") for at in positions]
    responses = Responses.of_grid(np.where(np.isnan(manual), automatic, manual), answers)
    responses.text[responses.text == "<Unanswered>"] = ""
    if "item" in fields.roles and len(positions) == 1:
        responses = _from_long(fields, responses)
    wordings, maxima = beside(-3, "wording").ravel(), numbers(-1, "outof").ravel()
    return read_attempts(fields, *by_wording(fields, responses, wordings, maxima))


def _from_long(fields: Fields, responses: Responses) -> Responses:
    """A student's second row for a question belongs to a second attempt."""
    _, student_of = read_students(replace(fields, notices=[]))
    position = fields.cells("item").codes
    seen: dict[tuple[int, int], int] = {}
    repeats = []
    for cell in zip(student_of.tolist(), position.tolist(), strict=True):
        seen[cell] = seen.get(cell, 0) + 1
        repeats.append(seen[cell])
    attempts, firsts = group(student_of, np.array(repeats))
    return replace(responses, attempt=firsts[attempts], question=position)


RESULTS = preset(
    "blackboard-results",
    "Blackboard, Download Results",
    has(COLUMNS["mark"], COLUMNS["manual"]),
    by_header(COLUMNS),
    read_results,
    ("mark", *COLUMNS),
)
