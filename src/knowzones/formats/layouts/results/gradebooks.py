"""Gradebooks: one total for each assignment. They give no evidence, but serve as a roster."""

import re
from collections.abc import Sequence

import numpy as np

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.maxima import POSSIBLE
from knowzones.formats.layouts.results.brightspace import student_roles, unmark_ids
from knowzones.formats.layouts.results.canvas import lead_roles, leave_out_test_student
from knowzones.formats.layouts.results.preset import (
    NUMBER,
    by_header,
    has,
    keep_students,
    matches,
    number,
    preset,
)
from knowzones.formats.layouts.students import labelled, read_students
from knowzones.formats.reading import IGNORE, Assignment, Reading
from knowzones.phrases import listed

TOTALS_ONLY = (
    "One total for an assignment says nothing of any concept: "
    "export the marks for each question as well"
)
CANVAS_COLUMN = r"(.*?) ?\(\d+\)"
BLACKBOARD_COLUMN = rf"(.*?) ?\[Total Pts: (?:up to )?({NUMBER})[^\]]*\] ?\|\d+"
BRIGHTSPACE_COLUMN = rf"(.*?) Points Grade(?: <.*?MaxPoints:({NUMBER}).*>)?"
MOODLE_COLUMN = r"(?!course total)(.*?) \((?:real|percentage|letter)\)()"
GRADESCOPE_MAXIMUM = r"(.*?) (?:- )?max points"
POSTING = re.compile(r"manual posting.*|muted")


def _read(fields: Fields, columns: Sequence[tuple[str, float | None]]) -> Reading:
    """`columns` has the name and maximum of each total. A letter or "EX" is no total."""
    keep_students(fields)
    students, student_of = read_students(fields)
    firsts = np.unique(student_of, return_index=True)[1]
    assignments = tuple(
        Assignment(name, maximum, tuple(fields.table.columns[at].map(number)[firsts]))
        for at, (name, maximum) in zip(fields.positions("total"), columns, strict=True)
    )
    names = [f"{name} (out of {top:g})" if top else name for name, top, _ in assignments]
    fields.notices.append(
        f"This file holds totals only, for {listed(names)}, so it serves as a roster. "
        f"{TOTALS_ONLY}."
    )
    return Reading(fields.table.file, students=students, assignments=assignments)


def _from_headers(fields: Fields, pattern: str) -> Reading:
    headers = [fields.table.header[at] for at in fields.positions("total")]
    found = [(matches(pattern, text), text) for text in headers]
    return _read(fields, [(m[1], number(m[2] or "")) if m else (text, None) for m, text in found])


def guess_canvas(header: Sequence[str]) -> list[str]:
    roles = lead_roles(["name" if matches("student", text) else text for text in header])
    lead = next((at + 1 for at, role in enumerate(roles) if role == "section"), 0)
    rest = header[lead:]
    # A file made for import has no ids in its headers.
    numbered = any(matches(CANVAS_COLUMN, text) for text in rest)
    totals = [bool(matches(CANVAS_COLUMN, text) if numbered else text) for text in rest]
    return roles[:lead] + ["total" if total else IGNORE for total in totals]


def read_canvas(fields: Fields) -> Reading:
    table, possible = fields.table, labelled(fields, POSSIBLE)
    columns = []
    for at in fields.positions("total"):
        parts = matches(CANVAS_COLUMN, table.header[at])
        maximum = number(table.columns[at][int(possible.argmax())]) if possible.any() else None
        columns.append((parts[1] if parts else table.header[at], maximum))
    fields.table = table.without(possible | labelled(fields, POSTING))
    leave_out_test_student(fields)
    return _read(fields, columns)


def guess_gradescope(header: Sequence[str]) -> list[str]:
    roles = by_header({"outof": GRADESCOPE_MAXIMUM})(header)
    names = _gradescope_maxima(header)
    return ["total" if _title(t) in names else r for t, r in zip(header, roles, strict=True)]


def _title(header: str) -> str:
    return name_key(header.replace("_", " "))


def _gradescope_maxima(header: Sequence[str]) -> dict[str, int]:
    found = (matches(GRADESCOPE_MAXIMUM, text) for text in header)
    return {name_key(parts[1]): at for at, parts in enumerate(found) if parts}


def read_gradescope(fields: Fields) -> Reading:
    table = fields.table
    stated = _gradescope_maxima(table.header)
    maxima = {name: number(max(table.columns[at].values)) for name, at in stated.items()}
    names = [table.header[at] for at in fields.positions("total")]
    return _read(fields, [(name, maxima.get(_title(name))) for name in names])


def read_brightspace(fields: Fields) -> Reading:
    unmark_ids(fields)
    return _from_headers(fields, BRIGHTSPACE_COLUMN)


CANVAS = preset(
    "canvas-gradebook",
    "Canvas gradebook",
    has("student|last ?name", "id", "sis login id", "section"),
    guess_canvas,
    read_canvas,
    ("total",),
)
GRADESCOPE = preset(
    "gradescope-course",
    "Gradescope, course grades",
    has(GRADESCOPE_MAXIMUM, ".+ submission time"),
    guess_gradescope,
    read_gradescope,
    ("total", "outof"),
)
BLACKBOARD = preset(
    "blackboard-grade-center",
    "Blackboard Grade Center",
    has(BLACKBOARD_COLUMN),
    by_header({"total": BLACKBOARD_COLUMN}),
    lambda fields: _from_headers(fields, BLACKBOARD_COLUMN),
    ("total",),
)
BRIGHTSPACE = preset(
    "brightspace-grades",
    "Brightspace grades",
    has(BRIGHTSPACE_COLUMN, "end.of.line indicator"),
    by_header({"total": BRIGHTSPACE_COLUMN} | student_roles),
    read_brightspace,
    ("total",),
)
MOODLE = preset(
    "moodle-gradebook",
    "Moodle gradebook",
    has(MOODLE_COLUMN, "last downloaded from this course|course total.*"),
    by_header({"total": MOODLE_COLUMN}),
    lambda fields: _from_headers(fields, MOODLE_COLUMN),
    ("total",),
)
