"""Tables out, as CSV and XLSX. Text stays text when a spreadsheet opens them."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.errors import InputError

Target = str | PathLike[str] | IO[bytes]

# Text that a spreadsheet would run as a formula gets an apostrophe in front, which the reader takes
# off. Text that already has such apostrophes gets one more, so that it too comes back as it was.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
CELLS_AT_ONCE = 24_000  # Few enough to stay in the processor's cache.
SHEET_ROWS = 1_048_576


def write_csv(table: pd.DataFrame, target: Target) -> None:
    """Write UTF-8 to a path or a binary file. Each distinct value is formatted only once."""
    if isinstance(target, str | PathLike):
        with Path(target).open("wb") as file:
            return write_csv(table, file)
    header = ",".join(_field(str(name)) for name in table.columns)
    columns = [_distinct_fields(column) for _, column in table.items()]
    # Without a byte-order mark Excel garbles accents; with one, some scripts misname a column.
    plain = header.isascii() and all("".join(fields).isascii() for _, fields in columns)
    target.write(f"{header}\n".encode("utf-8" if plain else "utf-8-sig"))
    # Each field carries the separator after it, so a block of rows is one look-up and one join.
    ends = [","] * (len(columns) - 1) + ["\n"]
    pieces = [
        np.array([(field + end).encode() for field in fields], dtype=object)
        for (_, fields), end in zip(columns, ends, strict=False)
    ]
    rows = max(1, CELLS_AT_ONCE // len(ends))
    for start in range(0, len(table), rows):
        block = np.empty((min(rows, len(table) - start), len(ends)), dtype=object)
        for at, (codes, _) in enumerate(columns):
            block[:, at] = pieces[at][codes[start : start + rows]]
        target.write(b"".join(block.ravel().tolist()))
    return None


def write_xlsx(sheets: pd.DataFrame | Mapping[str, pd.DataFrame], target: Target) -> None:
    """Write one table, or several by sheet name, with numbers, dates and text typed as such."""
    import xlsxwriter  # Slow to load, and the commands write only CSV.

    if isinstance(sheets, pd.DataFrame):
        sheets = {"Sheet1": sheets}
    if any(len(table) >= SHEET_ROWS for table in sheets.values()):
        raise InputError(f"a worksheet holds at most {SHEET_ROWS:,} rows. Export CSV instead")
    settings = {
        "constant_memory": True,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd",
    }
    with xlsxwriter.Workbook(target, settings) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            # Left alone, XlsxWriter turns text that looks like a formula or an address into one.
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, [str(header) for header in table.columns], bold)
            cells = table.astype(object).where(table.notna(), None)
            for row, values in enumerate(cells.itertuples(index=False, name=None), 1):
                sheet.write_row(row, 0, values)


def _distinct_fields(column: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.object_]]:
    codes, values = pd.factorize(column)
    if column.dtype.kind in "biuf":
        # NumPy prints a float32 with its own digits, where Python would pad it out to a float64's.
        fields = np.asarray(values).astype(str).tolist()
    else:
        fields = [_field(value) if isinstance(value, str) else _field_of(value) for value in values]
    return codes, np.array([*fields, ""], dtype=object)  # A missing value has the code -1.


def _field_of(value: object) -> str:
    return str(value) if isinstance(value, int | float | np.number) else _field(str(value))


def _field(text: str) -> str:
    if FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
