"""A class list."""

import re
from collections.abc import Sequence
from dataclasses import replace

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.cells.numbers import PLAIN
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import Layout, header_key, named_roles, role_of
from knowzones.formats.layouts.students import (
    STUDENT_ROLES,
    leave_out_summaries,
    named_only,
    read_students,
)
from knowzones.formats.reading import IGNORE, Reading

# The numbers that a class list may hold without being a table of marks.
NOT_MARKS = re.compile(
    r"(paper|seat|phone|roll)(number|no)?|(class)?year|units|credits?|level|term|crn|sec(id)?"
    r"|(rotating)?section(id)?|numericid"
)


def is_roster(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    roles = list(map(role_of, header))
    others = [
        at
        for at, role in enumerate(roles)
        if role not in STUDENT_ROLES and not NOT_MARKS.fullmatch(header_key(header[at]))
    ]
    described = len(set(roles) & set(STUDENT_ROLES)) > 1 or not others
    return described and not any(PLAIN.match(row[at]) for row in rows for at in others)


def guess(header: Sequence[str]) -> list[str]:
    roles = named_roles(header, {*STUDENT_ROLES, "question", "concept"})
    return [
        IGNORE if role == "section" and role in roles[:at] else role
        for at, role in enumerate(roles)
    ]


def read_roster(fields: Fields) -> Reading:
    if named_only(fields):
        cause = "a roster needs a column of IDs, e-mail addresses or logins"
        raise fields.table.header_error(f"{cause}, since two students may share a name")
    leave_out_summaries(fields)
    students, student_of = read_students(fields)
    # A registrar lists a student once for each section.
    sections = [dict.fromkeys(student.sections) for student in students]
    rows, cells = fields.table.rows, fields.cells("section")
    for index, at in enumerate(student_of.tolist()):
        if rows[index] != students[at].row:
            parts = (fields.table.columns[n][index] for n in fields.positions("name"))
            if any(name_key(part) not in name_key(students[at].name) for part in parts):
                cause = f"row {students[at].row} has the same ID, but another name"
                raise fields.table.error(cause, index)
            sections[at][cells[index]] = None
    if repeats := len(rows) - len(students):
        fields.notices.append(f"Rows that repeat a student, who is listed once: {repeats:,}.")
    merged = zip(students, sections, strict=True)
    return Reading(
        fields.table.file,
        students=tuple(replace(each, sections=tuple(filter(None, own))) for each, own in merged),
    )


ROSTER = Layout(
    "roster",
    "roster",
    "Roster",
    required=("student",),
    optional=STUDENT_ROLES,
    read=read_roster,
    guess=guess,
    signature=is_roster,
)
