"""From a file that is one table to a `Reading`."""

from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np

from knowzones.errors import InputError
from knowzones.formats.fields import Fields
from knowzones.formats.graphs.headerless import read_headerless
from knowzones.formats.graphs.outcomes import read_outcomes
from knowzones.formats.layouts import LAYOUTS
from knowzones.formats.layouts.layout import REPEATABLE, ROLES
from knowzones.formats.layouts.results.gradebooks import TOTALS_ONLY
from knowzones.formats.layouts.rows import leave_out_footer
from knowzones.formats.reading import IGNORE, KINDS, Column, Reading, SampleRow
from knowzones.formats.recognition import Match, recognise
from knowzones.formats.sheets import open_sheets
from knowzones.formats.source import ReadOptions, Source
from knowzones.formats.table import quoted
from knowzones.phrases import listed

SAMPLE_ROWS = 8
CONTENTS = (
    *("students", "questions", "marks", "answers", "map", "tags"),
    *("assignments", "rubric", "comments", "attempts"),
    *("links", "skipped", "bonuses"),
)


def preview_table(source: Source, options: ReadOptions) -> Reading:
    reading, fields = Reading(source.name), None
    try:
        sheets = open_sheets(source, options.encoding)
        reading = replace(reading, sheets=tuple(sheet.name for sheet in sheets if sheet.name))
        if outcomes := read_outcomes(sheets, options):
            return outcomes
        match = recognise(source.name, sheets, options)
        if not (match.fits or match.layout.preset) and (
            graph := read_headerless(match.sheet, options)
        ):
            return replace(graph, sheets=reading.sheets, sheet=match.sheet.name)
        reading = _described(reading, match, options)
        _check_header(match, options)
        fields = _fields(match, options)
        contents = match.layout.read(fields)
        reading = replace(reading, **{part: getattr(contents, part) for part in CONTENTS})
    except InputError as error:
        reading = replace(reading, error=error)
    if fields:
        notices = (*reading.notices, *fields.notices)
        reading = replace(reading, notices=notices, decisions=tuple(fields.decisions.values()))
    return reading


def _described(reading: Reading, match: Match, options: ReadOptions) -> Reading:
    sheet, header_row, layout, roles = match
    kind = options.kind or (layout.kind if match.fits else "")
    kindred = [other for other in LAYOUTS if kind in ("", other.kind) and not other.preset]
    offered = layout.roles if layout.preset else {role for other in kindred for role in other.roles}
    columns = tuple(
        Column(at, header, role if role in offered else IGNORE)
        for at, (header, role) in enumerate(zip(sheet.head[header_row], roles, strict=True))
    )
    below = (SampleRow(row, cells) for row, cells in sheet.head.items() if row > header_row)
    reading = replace(
        reading,
        sheet=sheet.name,
        header_row=header_row,
        columns=columns,
        roles={role: label for role, label in ROLES.items() if role in offered},
        sample=tuple(islice(below, SAMPLE_ROWS)),
    )
    if not (match.fits or layout.preset):
        return reading
    notices = []
    if len(reading.sheets) > 1:
        notices.append(f"Read the sheet {quoted(sheet.name)}, one of {len(reading.sheets)}.")
    if header_row > min(sheet.head):
        notices.append(f"The header is in row {header_row}. What stands above it is left out.")
    ignored = [
        quoted(header) if header else f"{at + 1} (no header)"
        for at, header, role in columns
        if role == IGNORE and (header or any(row.cells[at] for row in reading.sample))
    ]
    if ignored and not layout.preset:
        notices.append(f"Ignored the column{'s' * (len(ignored) > 1)} {listed(ignored)}.")
    return replace(
        reading, kind=layout.kind, format=layout.name, title=layout.title, notices=tuple(notices)
    )


def _check_header(match: Match, options: ReadOptions) -> None:
    sheet, header_row, layout, roles = match
    header = sheet.head[header_row]
    repeated = [role for role, n in Counter(roles).items() if n > 1 and role not in REPEATABLE]
    if options.kind not in ("", layout.kind):
        cause = f"this file holds {KINDS[layout.kind]}, not {KINDS[options.kind]}"
        if "total" in layout.required and options.kind == "marks":
            cause = f"this file holds totals only. {TOTALS_ONLY}"
    elif missing := layout.missing(roles):
        needed = {"points": "each question", "mark": "marks", "ticks": "each concept"}
        names = " or ".join(needed.get(role, quoted(role)) for role in missing)
        found = listed([quoted(text) for text in header if text])
        cause = f"there is no column for {names}, needed for {KINDS[layout.kind]}"
        cause += f". The header has {found}"
    elif foreign := [at for at, role in enumerate(roles) if role not in layout.roles]:
        cause = f"the column {quoted(header[foreign[0]])} has no place in “{layout.title}”"
    elif repeated:
        both = [quoted(header[at]) for at, role in enumerate(roles) if role == repeated[0]]
        cause = f"only one column can be the {repeated[0]}, but there are {listed(both)}"
    else:
        return
    raise InputError(cause, file=sheet.file, place=f"row {header_row}")


def _fields(match: Match, options: ReadOptions) -> Fields:
    table = match.sheet.table(match.header_row)
    fields = Fields(table, match.roles, options)
    if len(table) > 1:
        leave_out_footer(fields)
    table = fields.table
    if not len(table):
        raise table.header_error("there are no rows under the header")
    # A stray separator, such as a decimal comma, shifts the rest of its row to the wrong columns.
    last_named = max(at for at, text in enumerate(table.header) if text)
    for position, cells in table.columns.items():
        if position > last_named and position not in options.roles and any(cells.values):
            index = int(np.argmax(cells.map(bool, bool)))
            cause = f"{quoted(cells[index])} stands beyond the last column of the header"
            raise table.error(f"{cause}. Look for a stray separator in this row", index)
    return fields
