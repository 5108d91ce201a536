"""Who each row is about."""

import re

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.rows import Positions, group
from knowzones.formats.reading import StudentEntry
from knowzones.formats.table import Cells, quoted

STUDENT_ROLES = ("email", "name", "section")
SUMMARY = re.compile(
    r"((class|overall|group|grand) )?(totals?|sum|average|avg|mean|median|count|minimum"
    r"|highest|lowest|st(andar)?d\.? ?dev(iation)?)( (score|marks?|points))?:?"
)
# What a spreadsheet leaves of a long number that it has shortened for display.
ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")


def labelled(fields: Fields, label: re.Pattern[str]) -> NDArray[np.bool_]:
    """The rows that have such a label where the student should stand, or beside that gap."""

    def matches(cells: Cells) -> NDArray[np.bool_]:
        return cells.map(lambda text: bool(label.fullmatch(text.casefold())), bool)

    identity = fields.cells(_identifying_role(fields))
    found, unnamed = matches(identity), ~identity.map(bool, bool)
    if unnamed.any():
        for cells in fields.table.columns.values():
            found |= unnamed & matches(cells)
    return found


def leave_out_summaries(fields: Fields) -> None:
    fields.leave_out(labelled(fields, SUMMARY), "totals or averages, not a student")
    if not len(fields.table):
        raise fields.table.header_error("there are no students under the header")


def read_students(fields: Fields) -> tuple[tuple[StudentEntry, ...], Positions]:
    """The students, and each row's position among them."""
    role, table = _identifying_role(fields), fields.table
    parts = [table.columns[position] for position in fields.positions("name")]
    if role == "name":
        fields.notices.append("There is no column of IDs, so students are told apart by name.")
        names = [" ".join(row).strip() for row in zip(*(p.map(str) for p in parts), strict=True)]
        if "" in names:
            raise fields.error("this row has no student", names.index(""), role)
        identities = Cells.of(np.array(names, dtype=object))
    else:
        identities = Cells.of(fields.names(role))
    for text in filter(ROUNDED.fullmatch, identities.values):
        cause = f"{quoted(text)} is an ID that a spreadsheet has rounded. Save the column as text"
        raise fields.error(cause, int(identities.map(text.__eq__, bool).argmax()), role)

    codes, firsts = group(identities.groups(name_key))
    emails, sections = fields.cells("email"), fields.cells("section")
    students = []
    for index in firsts.tolist():
        identifiers = {"email" if role == "email" else "id": identities[index]}
        if emails[index]:
            identifiers["email"] = emails[index]
        name = " ".join(filter(None, (part[index] for part in parts)))
        section = (sections[index],) if sections[index] else ()
        students.append(StudentEntry(identifiers, int(table.rows[index]), name, section))
    return tuple(students), codes


def _identifying_role(fields: Fields) -> str:
    return next(role for role in ("student", "email", "name") if role in fields.roles)
