"""ZipGrade's full export, from its website or its app."""

import re
from dataclasses import replace

import numpy as np

from knowzones.formats.fields import Fields
from knowzones.formats.layouts.results.attempts import Responses, read_attempts
from knowzones.formats.layouts.results.drawn import with_keys
from knowzones.formats.layouts.results.preset import by_header, has, keep_students, preset
from knowzones.formats.layouts.results.versions import names_by_version
from knowzones.formats.reading import IGNORE, QuestionEntry, Reading

COLUMNS = {
    "student": "(custom|external) ?id",
    "zipgrade": "(student|zipgrade) ?id",
    "section": "quiz ?class",
    "time": "quiz ?created",
    "version": "key ?version",
    "answer": r"stu ?\d+",
    "key": r"(pri ?)?key ?\d+",
    "mark": r"(points|earned ?pt) ?\d+",
    "outof": r"poss ?pt ?\d+",
    "status": r"mark ?\d+",
}


def read_full(fields: Fields) -> Reading:
    if not any(fields.cells("student").values):  # The ID that students bubble in is the school's.
        roles = {"student": IGNORE, "zipgrade": "student"}
        fields.roles = [roles.get(role, role) for role in fields.roles]
    keep_students(fields)
    table = fields.table

    def by_number(role: str) -> dict[str, int]:
        return {"Q" + re.sub(r"\D", "", table.header[at]): at for at in fields.positions(role)}

    answers, keys = by_number("answer"), by_number("key")
    names = list(answers)

    def texts(role: str) -> np.ndarray:
        columns = {name: table.columns[at] for name, at in by_number(role).items()}
        return np.column_stack([columns.get(n, fields.cells("")).map(str.upper) for n in names])

    def numbers(role: str) -> np.ndarray:
        columns = dict(zip(by_number(role), fields.numbers(role).T, strict=False))
        return np.column_stack([columns.get(n, np.full(len(table), np.nan)) for n in names])

    right_answers, worth, points = texts("key"), numbers("outof"), numbers("mark")
    if "mark" in fields.roles:
        # The file marks an answer C when it earned the key's points.
        worth = np.where(np.isnan(worth) & (texts("status") == "C"), points, worth)
    elif keys:
        points = np.where(right_answers != "", (texts("answer") == right_answers) * worth, np.nan)
        fields.notices.append("The file has no points, so each answer is marked by its key.")

    versions = fields.cells("version")
    renamed = names_by_version(
        table.file, dict.fromkeys(sorted(versions.values), names), fields.ask
    )
    order = {n: at for at, n in enumerate(dict.fromkeys(n for v in renamed.values() for n in v))}
    places = np.array([[order[name] for name in renamed[version]] for version in versions.values])
    responses = Responses.of_grid(points, [table.columns[at] for at in answers.values()])
    responses = replace(responses, question=places[versions.codes].ravel())
    maxima = np.full(len(order), np.nan)
    np.fmax.at(maxima, responses.question, worth.ravel())
    questions = [
        QuestionEntry(name, table.header_row, None if np.isnan(top) else top, aliases=(name[1:],))
        for name, top in zip(order, maxima.tolist(), strict=True)
    ]
    questions = with_keys(questions, responses, right_answers.ravel())
    return read_attempts(fields, questions, responses)


FULL = preset(
    "zipgrade",
    "ZipGrade, full format",
    has(COLUMNS["answer"], COLUMNS["key"]),
    by_header(COLUMNS),
    read_full,
    ("answer", *COLUMNS),
)
