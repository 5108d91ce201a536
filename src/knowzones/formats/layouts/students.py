"""Who each row is about."""

import re

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.cells.numbers import is_blank
from knowzones.formats.fields import Fields, parse_name
from knowzones.formats.layouts.layout import SCHEMES, header_key
from knowzones.formats.layouts.rows import Positions, group
from knowzones.formats.reading import StudentEntry
from knowzones.formats.table import Cells, quoted

STUDENT_ROLES = (*SCHEMES, "name", "section")
SUMMARY = re.compile(
    r"((class|overall|group|grand) )?(totals?|sum|average|avg|mean|median|count|minimum"
    r"|highest|lowest|st(andar)?d\.? ?dev(iation)?)( (score|marks?|points))?:?"
)
# What a spreadsheet leaves of a long number that it has shortened for display.
ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
FAMILY_NAME = re.compile(r"(last|family|sur)name")


def labelled(fields: Fields, label: re.Pattern[str]) -> NDArray[np.bool_]:
    """The rows that have such a label where the student should stand, or beside that gap."""

    def matches(cells: Cells) -> NDArray[np.bool_]:
        return cells.map(lambda text: bool(label.fullmatch(text.casefold())), bool)

    found, unnamed = matches(fields.cells(_identifying_roles(fields)[0])), unidentified(fields)
    if unnamed.any():
        for cells in fields.table.columns.values():
            found |= unnamed & matches(cells)
    return found


def unidentified(fields: Fields) -> NDArray[np.bool_]:
    identifiers = (_identifiers(fields, role) for role in _identifying_roles(fields))
    return ~np.any([cells.map(bool, bool) for cells in identifiers], axis=0)


def named_only(fields: Fields) -> bool:
    return _identifying_roles(fields) == ["name"]


def leave_out_summaries(fields: Fields) -> None:
    fields.leave_out(labelled(fields, SUMMARY), "totals or averages, not a student")
    if not len(fields.table):
        raise fields.table.header_error("there are no students under the header")


def read_students(fields: Fields) -> tuple[tuple[StudentEntry, ...], Positions]:
    """The students, and each row's position among them. Rows that share an identifier are one."""
    roles, table = _identifying_roles(fields), fields.table
    if named_only(fields):
        fields.notices.append("There is no column of IDs, so students are told apart by name.")
    for index in np.flatnonzero(unidentified(fields))[:1]:
        raise fields.error("the cell is empty, so this row has no student", index, roles[0])
    columns = {role: _identifiers(fields, role) for role in roles}
    for role, cells in columns.items():
        for text in filter(ROUNDED.fullmatch, cells.values):
            cause = f"{quoted(text)} is an ID that a spreadsheet has rounded"
            index = int(cells.map(text.__eq__, bool).argmax())
            raise fields.error(f"{cause}. Save the column as text", index, role)

    codes, firsts = group(*(cells.codes for cells in columns.values()))
    found: list[tuple[int, dict[str, str]]] = []  # Each one's first row, and identifiers by role.
    owners: dict[tuple[str, str], int] = {}
    student_of = []
    for index in firsts.tolist():
        given = {role: text for role, cells in columns.items() if (text := cells[index])}
        keys = [(role, name_key(text)) for role, text in given.items()]
        shared = next((key for key in keys if key in owners), None)
        if shared is None:
            found.append((index, {}))
        at = owners[shared] if shared else len(found) - 1
        first, known = found[at]
        main, key = keys[0]
        if shared and name_key(known.get(main, key)) != key:
            cause = f"{quoted(given[shared[0]])} is also in row {table.rows[first]}"
            raise fields.error(f"{cause}, but beside another ID", index, shared[0])
        found[at] = first, given | known
        owners |= dict.fromkeys(keys, at)
        student_of.append(at)

    names, sections = _names(fields), fields.cells("section")
    split = {text: _sections(text, sections.values) for text in sections.values}
    students = tuple(
        StudentEntry(
            {SCHEMES.get(role, "id"): known[role] for role in roles if role in known},
            int(table.rows[index]),
            names[index],
            split[sections[index]],
        )
        for index, known in found
    )
    return students, np.array(student_of, np.intp)[codes]


def _identifying_roles(fields: Fields) -> list[str]:
    return [role for role in SCHEMES if role in fields.roles] or ["name"]


def _identifiers(fields: Fields, role: str) -> Cells:
    if role == "name":
        return _names(fields)
    only = len(_identifying_roles(fields)) == 1 and role != "email"

    def identifier(text: str) -> str:
        # "NA" could be a login, but not an address, nor a second identifier.
        unknown = (is_blank(text) and not only) or (
            role == "email" and text.casefold() == "anonymous"
        )
        return "" if unknown or not text else parse_name(text, role)

    cells = Cells.of(fields.parse(role, identifier))
    # A data frame turns a column of numbers that has a gap into 17.0, 18.0.
    if all(re.fullmatch(r"\d+\.0|", text) for text in cells.values):
        return Cells(cells.codes, [text.removesuffix(".0") for text in cells.values])
    return cells


def _names(fields: Fields) -> Cells:
    table = fields.table
    positions = fields.positions("name")
    positions.sort(key=lambda at: bool(FAMILY_NAME.fullmatch(header_key(table.header[at]))))
    parts = [table.columns[position] for position in positions] or [fields.cells("name")]
    codes, firsts = group(*(part.codes for part in parts))
    names = [" ".join(" ".join(part[at] for part in parts).split()) for at in firsts.tolist()]
    return Cells.of(np.array(names, dtype=object)[codes])


def _sections(text: str, column: list[str]) -> tuple[str, ...]:
    """A list of sections is told from a name with "and" in it by a part that also stands alone."""
    parts = re.split(r",? and |[,;] ", text)
    return tuple(filter(None, parts if any(part in column for part in parts) else [text]))
