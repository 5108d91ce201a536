"""Rows that belong together, and rows that are not data."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import SCHEMES
from knowzones.formats.table import quoted

Positions = NDArray[np.intp]


def group(*keys: NDArray[Any]) -> tuple[Positions, Positions]:
    """Number the rows' distinct keys as they appear: each row's group, each group's first row."""
    codes = np.zeros(len(keys[0]), np.intp)
    for key in keys:
        part, distinct = pd.factorize(key)
        codes = pd.factorize(codes * len(distinct) + part)[0]
    return codes, np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def first_repeat(*keys: NDArray[Any]) -> tuple[int, int] | None:
    """The first row whose keys an earlier row has, and that earlier row."""
    codes, firsts = group(*keys)
    repeats = np.flatnonzero(firsts[codes] != np.arange(len(codes)))
    return (repeats[0], firsts[codes[repeats[0]]]) if len(repeats) else None


def agreed(fields: Fields, role: str, values: NDArray[Any], questions: Positions) -> list[Any]:
    """The one value that the rows of each question give, or None where they give none."""
    given = np.flatnonzero(pd.notna(values) & (values != ""))
    codes, firsts = group(questions[given])
    earlier = given[firsts[codes]]
    for at in np.flatnonzero(values[given] != values[earlier])[:1]:
        cells, row = fields.cells(role), fields.table.rows[earlier[at]]
        cause = f"{quoted(cells[given[at]])} differs from {quoted(cells[earlier[at]])}"
        raise fields.error(f"{cause}, given for the same question in row {row}", given[at], role)
    found = dict(zip(questions[given[firsts]], values[given[firsts]].tolist(), strict=True))
    return [found.get(question) for question in range(questions.max() + 1)]


def leave_out_footer(fields: Fields) -> None:
    """Notes under the table, and a last row of totals."""
    table = fields.table
    footer = np.zeros(len(table), bool)
    end = len(table)
    while end > 1 and sum(map(bool, table.cells_of(end - 1))) == 1:
        end -= 1
    listed = [fields.table.columns[at] for at in fields.positions(*SCHEMES, "name")]
    set_off = False
    for index in range(end, len(table)):
        set_off |= table.rows[index] - table.rows[index - 1] > 1
        label = "".join(table.cells_of(index))
        column = next((cells for cells in listed if cells[index]), None)
        if column and sum(map(bool, table.cells_of(end - 1))) > 1:
            above = {column.values[code] for code in np.unique(column.codes[:end])} - {""}
            footer[index] = _is_stray(label, above, set_off)
        footer[index] |= set_off and " " in label
    fields.leave_out(footer, "a note under the table")
    label, *rest = filter(None, fields.table.cells_of(-1))
    if re.fullmatch(r"(grand )?totals?:?", label.casefold()) and not any(
        character.isalpha() for character in "".join(rest)
    ):
        fields.leave_out(fields.table.rows == fields.table.rows[-1], "totals")


def _is_stray(label: str, students: set[str], set_off: bool) -> bool:
    """Whether a line with one cell is a note, rather than a student who has no marks."""

    def shape(text: str) -> str:
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))

    coded = re.compile(r"[\d@]").search
    if not coded(label):
        return set_off or all(map(coded, students))
    return shape(label) not in set(map(shape, students)) and (set_off or " " in label)
