"""What a preset is made of: the headers that give its file away, and the role of each column."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from knowzones.formats.cells.numbers import parse_number
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import SCHEMES, Layout, Signature, role_of
from knowzones.formats.layouts.students import STUDENT_ROLES, leave_out_summaries, unidentified
from knowzones.formats.reading import IGNORE, Decision, Reading
from knowzones.formats.table import Cells
from knowzones.phrases import listed

Guess = Callable[[Sequence[str]], list[str]]
NUMBER = r"\d+(?:[.,]\d+)?"


def preset(
    name: str,
    title: str,
    signature: Signature,
    guess: Guess,
    read: Callable[[Fields], Reading],
    roles: tuple[str, ...],
) -> Layout:
    """`roles` are those besides the student's. The first is the one that the file must have."""
    kind = "roster" if roles[0] == "total" else "marks"
    optional = (*STUDENT_ROLES, *roles[1:])
    return Layout(name, kind, title, ("student", roles[0]), optional, read, guess, signature, True)


def matches(pattern: str, header: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, re.sub(r"[\s_]+", " ", header), re.IGNORECASE)


def has(*patterns: str) -> Signature:
    return lambda header, _: all(any(matches(p, text) for text in header) for p in patterns)


def by_header(patterns: Mapping[str, str]) -> Guess:
    """Each header's role by its pattern, or else as a detail of the student, or else none."""

    def role(text: str) -> str:
        named = next((role for role, p in patterns.items() if matches(p, text)), None)
        return named or detail_of_student(text)

    def guess(header: Sequence[str]) -> list[str]:
        roles = list(map(role, header))
        once = {*SCHEMES, "section"}
        return [IGNORE if r in once and r in roles[:at] else r for at, r in enumerate(roles)]

    return guess


def detail_of_student(header: str) -> str:
    return role_of(header) if role_of(header) in STUDENT_ROLES else IGNORE


def stated_maximum(fields: Fields, position: int, pattern: str) -> re.Match[str]:
    """The parts of a header that must state its question's maximum."""
    if parts := matches(pattern, fields.table.header[position]):
        return parts
    cause = f"the header of column {position + 1} does not say what the question is out of"
    raise fields.table.header_error(cause)


def check_order(fields: Fields, offsets: Mapping[str, int]) -> None:
    """Where headers repeat, only its place beside a mark says which question a column is about."""
    for role, offset in offsets.items():
        for at in set(fields.positions(role)) - {at + offset for at in fields.positions("mark")}:
            if fields.options.roles.get(at - offset) != IGNORE:
                cause = f"column {at + 1} is out of place. Keep the order in which it was exported"
                raise fields.table.header_error(cause)


def number(text: str) -> float | None:
    try:
        value = parse_number(text)
    except ValueError:
        return None
    return None if np.isnan(value) else value


def rewrite(fields: Fields, role: str, change: Callable[[str], str]) -> None:
    columns = dict(fields.table.columns)
    for position in fields.positions(role):
        columns[position] = Cells.of(columns[position].map(change))
    fields.table = replace(fields.table, columns=columns)


def keep_students(fields: Fields) -> None:
    """Leave out the rows of averages and, if the user agrees, those that identify nobody."""
    leave_out_summaries(fields)
    nobody, table = unidentified(fields), fields.table
    if nobody.all():
        raise table.header_error("no row identifies its student, as in an anonymous survey")
    if nobody.any():
        rows = listed([str(row) for row in table.rows[nobody]])
        fields.ask(
            Decision(
                "unidentified",
                f"These rows have no ID, e-mail address or login: {rows}.",
                {"leave": "Leave them out"},
                place=table.place(int(nobody.argmax())),
                remedy="To keep them, add an ID: a name alone identifies nobody.",
            )
        )
        fields.table = table.without(nobody)
