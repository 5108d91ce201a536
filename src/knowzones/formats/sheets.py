"""The one table reader: delimited text or a workbook, perhaps gzipped, told apart by content.

A sheet shows its `head` cheaply, so that a caller can find the header and choose columns before
it asks for the `table`.
"""

import csv
import datetime
import gzip
import html
import io
import re
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import charset_normalizer
import clevercsv
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from knowzones.errors import InputError
from knowzones.formats.source import LIMITS, Limits, Source
from knowzones.formats.table import Cells, Table
from knowzones.formats.writing import FORMULA

HEAD_ROWS = 40
BLOCK_CELLS = 2_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = [",", ";", "\t"]
GZIP, ZIP, XLS = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\s*<(?:\?xml|!doctype|html|table)": "a web page or XML",
    rb'\s*(?:\[\s*)?\{\s*"': "JSON",
}
SAVE_AS = "Save the table as CSV or XLSX"
OTHER_PDFS = (
    "For a question paper, give its Word or Markdown source, or type its questions. "
    "Scanned answers are added on their exam's page"
)
ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>/]*>(?:<f[^<]*(?:</f>)?)?<v>([^<]*)')

Errors = Mapping[tuple[int, int], str]  # By row and column, from 1.


class Block(NamedTuple):
    """Some rows of a table, with their cells as the file or the DataFrame held them."""

    rows: NDArray[Any]  # What messages call each row.
    columns: Mapping[int, NDArray[Any]]
    text: Callable[[Any], str]  # Turns a cell into tidy text.


class Sheet(ABC):
    decimal_point: bool

    def __init__(self, file: str, name: str, limits: Limits) -> None:
        self.file, self.name, self.limits = file, name, limits

    @abstractmethod
    def _records(self) -> Iterable[Sequence[Any]]: ...

    @abstractmethod
    def _columns(self, positions: Collection[int] | None) -> Mapping[int, NDArray[Any]]: ...

    @abstractmethod
    def _text(self, cell: Any) -> str: ...

    @cached_property
    def head(self) -> dict[int, tuple[str, ...]]:
        """The first rows that are not empty, by number, all of one width."""
        filled = {}
        for number, record in enumerate(self._records(), 1):
            self.limits.check("rows", number, self.file)
            self.limits.check("columns", len(record), self.file)
            if any(cells := tuple(map(self._text, record))):
                filled[number] = cells
                if len(filled) == HEAD_ROWS:
                    break
        width = max(map(len, filled.values()), default=0)
        return {number: cells + ("",) * (width - len(cells)) for number, cells in filled.items()}

    def table(self, header_row: int, positions: Collection[int] | None = None) -> Table:
        """What stands under `header_row`, a key of `head`: every column, or those chosen."""
        columns = {
            position: Cells.of(raw[header_row:], self._text)
            for position, raw in self._columns(positions).items()
        }
        header = self.head[header_row]
        header += ("",) * (max(columns) + 1 - len(header))
        rows = np.arange(len(next(iter(columns.values())).codes)) + header_row + 1
        empty, header_again = np.ones((2, len(rows)), bool)
        for position, cells in columns.items():
            empty &= cells.map("".__eq__, bool)
            header_again &= cells.map(header[position].__eq__, bool)
        table = Table(self.file, header, header_row, rows, columns, self.decimal_point)
        return table.without(empty | header_again)

    def blocks(self) -> Iterator[Block]:
        """Every row from the first, for a table too long to hold as text all at once."""
        columns = self._columns(None)
        yield Block(np.arange(len(columns[0])) + 1, columns, self._text)


class TextSheet(Sheet):
    def __init__(self, file: str, text: str, limits: Limits) -> None:
        super().__init__(file, "", limits)
        # A spreadsheet does not show this line, so it is not counted as a row.
        if declared := re.match(r'"?sep=([ -~\t])"?[,;\t]*(?:\r\n?|\n)', text, re.IGNORECASE):
            self.separator, text = declared[1], text[declared.end() :]
        else:
            self.separator = _separator_of(text)
        self.decimal_point = self.separator == ","
        self.data = text.encode(errors="replace")
        self.lines = max(self.data.count(b"\n"), self.data.count(b"\r"))
        limits.check("rows", self.lines - 1, file)

    def _records(self) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline="")
        records = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            yield from records
        except (csv.Error, ValueError) as error:
            cause = "a cell is too long. Look for a quotation mark that is never closed"
            raise InputError(cause, file=self.file, place=f"row {records.line_num}") from error

    def _columns(self, positions: Collection[int] | None) -> dict[int, NDArray[Any]]:
        width = max(map(len, islice(self._records(), max(self.head))))
        self.limits.check("cells", self.lines * len(positions or range(width)), self.file)
        try:
            frame = self._parse(width, positions)
        except pd.errors.ParserError:
            frame = self._parse_ragged(positions)
        return {int(position): frame[position].to_numpy() for position in frame.columns}

    def blocks(self) -> Iterator[Block]:
        # One column to spare shows the caller a row that has a separator too many.
        width = max(map(len, islice(self._records(), max(self.head)))) + 1
        try:
            for frame in self._parse(width, None, chunksize=BLOCK_CELLS // width):
                columns = {at: frame[at].to_numpy() for at in range(width)}
                yield Block(frame.index.to_numpy() + 1, columns, self._text)
        except pd.errors.ParserError as error:
            row = re.search(r"in line (\d+)", str(error))
            cause = "this row has more cells than the header"
            raise InputError(
                cause if row else "a quotation mark is opened and never closed",
                file=self.file,
                place=f"row {row[1]}" if row else "",
            ) from error

    def _parse_ragged(self, positions: Collection[int] | None) -> pd.DataFrame:
        """A row further down is longer than those of the head, or a quotation never ends."""
        widths = [len(record) for record in self._records()]
        self.limits.check("columns", max(widths), self.file)
        self.limits.check("cells", len(widths) * max(widths), self.file)
        try:
            return self._parse(max(widths), positions)
        except pd.errors.ParserError as error:
            cause = "a quotation mark is opened and never closed"
            raise InputError(cause, file=self.file, place=f"row {len(widths)}") from error

    def _parse(self, width: int, positions: Collection[int] | None, **reading: Any) -> Any:
        # The C parser makes one string for each distinct value of a block, not one for each cell.
        return pd.read_csv(
            io.BytesIO(self.data),
            sep=self.separator,
            header=None,
            names=range(width),
            usecols=sorted(positions) if positions else None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            **reading,
        )

    def _text(self, cell: str) -> str:
        if cell.startswith("'") and FORMULA.match(cell):
            cell = cell[1:]
        elif cell.startswith('="') and cell.endswith('"'):  # How exports keep leading zeros.
            cell = cell[2:-1]
        return _tidy(cell)


class Worksheet(Sheet):
    decimal_point = True

    def __init__(
        self, file: str, name: str, limits: Limits, book: CalamineWorkbook, errors: Errors
    ) -> None:
        super().__init__(file, name, limits)
        self.book, self.errors = book, errors

    @cached_property
    def _grid(self) -> list[list[Any]]:
        with _opening_workbook(self.file):
            sheet = self.book.get_sheet_by_name(self.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            self.limits.check("rows", last_row, self.file)
            self.limits.check("cells", last_row * (last_column + 1), self.file)
            grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            for (row, column), error in self.errors.items():
                grid[row - 1][column - 1] = error
            return grid

    def _records(self) -> list[list[Any]]:
        return self._grid

    def _columns(self, positions: Collection[int] | None) -> dict[int, NDArray[Any]]:
        grid = np.array(self._grid, dtype=object)
        return {at: grid[:, at] for at in sorted(positions or range(grid.shape[1]))}

    def _text(self, cell: Any) -> str:
        if isinstance(cell, int | float):  # TRUE is 1, and student 123 is not 123.0.
            return f"{cell:.0f}" if cell % 1 == 0 else f"{cell:.15g}"
        return cell.isoformat() if isinstance(cell, datetime.date) else _tidy(str(cell))


def open_sheets(source: Source, encoding: str = "", limits: Limits = LIMITS) -> list[Sheet]:
    """A workbook's visible sheets, or the single sheet of a text file."""
    file, data = source.name, source.data
    limits.check("size", len(data), file)
    if data.startswith(GZIP):
        data = _gunzip(data, file, limits)
    if data.startswith((ZIP, XLS)):
        return _worksheets(data, file, limits)
    if data.startswith(b"%PDF-"):
        raise InputError(f"this is a PDF, not a table. {SAVE_AS}. {OTHER_PDFS}", file=file)
    for signature, what in NOT_TABLES.items():
        if re.match(signature, data[:1000], re.IGNORECASE):
            raise InputError(f"this is {what}, not a table. {SAVE_AS}", file=file)
    return [TextSheet(file, decode(data, encoding, file), limits)]


def _gunzip(data: bytes, file: str, limits: Limits) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.unpacked_size + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("the gzip file is damaged or cut short", file=file) from error
    limits.check("unpacked_size", len(unpacked), file)
    return unpacked


def decode(data: bytes, encoding: str, file: str) -> str:
    try:
        if encoding:
            text = data.decode(encoding)
        else:
            match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=10).best()
            text = "\0" if match is None else str(match)
    except (LookupError, ValueError) as error:
        raise InputError(f"cannot be read in the encoding {encoding}", file=file) from error
    if "\0" in text:
        cause = "this is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252"
        raise InputError(f"{cause}. {SAVE_AS}, or name its encoding", file=file)
    return text.lstrip("\ufeff")


def _separator_of(text: str) -> str:
    lines = [line[:500] for line in text[:200_000].splitlines() if line.strip()][:HEAD_ROWS]
    # Only the separator is in question, so quoted text and other punctuation are masked.
    sample = re.sub(r"[^,;\t\n\d.]+", "x", re.sub(r'"[^"]*"', "x", "\n".join(lines)))
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    return (dialect and dialect.delimiter) or ","


def _worksheets(data: bytes, file: str, limits: Limits) -> list[Sheet]:
    errors: dict[str, Errors] = {}
    with _opening_workbook(file):
        if data.startswith(ZIP):
            archive = zipfile.ZipFile(io.BytesIO(data))
            _check_archive(archive, file, limits)
            errors = _error_cells(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [
        Worksheet(file, sheet.name, limits, book, errors.get(sheet.name, {}))
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible
    ]


def _check_archive(archive: zipfile.ZipFile, file: str, limits: Limits) -> None:
    limits.check("unpacked_size", sum(part.file_size for part in archive.infolist()), file)
    # Calamine allocates the whole rectangle, so one stray cell far out could exhaust memory.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            filled = re.findall(rb'<c r="([A-Z]{1,3})(\d+)"[^>/]*>', archive.read(name))
            width = max(map(_column_number, {letters for letters, _ in filled}), default=0)
            limits.check("cells", width * int(filled[-1][1]) if filled else 0, file)


def _error_cells(archive: zipfile.ZipFile) -> dict[str, Errors]:
    """Each sheet's cells like #DIV/0!, which calamine gives as empty."""

    def attributes(part: str, tag: str) -> list[dict[str, str]]:
        elements = re.findall(rf"<{tag} ([^>]*)>", archive.read(part).decode())
        return [dict(re.findall(r'(\w+)="([^"]*)"', element)) for element in elements]

    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = attributes("xl/_rels/workbook.xml.rels", "Relationship")
    parts = {link["Id"]: "xl/" + link["Target"].removeprefix("/xl/") for link in links}
    errors: dict[str, Errors] = {}
    for sheet in attributes("xl/workbook.xml", "sheet"):
        if sheet["id"] in parts and b't="e"' in (xml := archive.read(parts[sheet["id"]])):
            errors[html.unescape(sheet["name"])] = {
                (int(row), _column_number(letters)): error.decode()
                for letters, row, error in ERROR_CELL.findall(xml)
            }
    return errors


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


@contextmanager
def _opening_workbook(file: str) -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in calamine's Rust is no `Exception`.
        cause = "this is not a workbook, or it is damaged or locked with a password"
        raise InputError(f"{cause}. {SAVE_AS}", file=file) from error


def _tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text))
    return text.strip()
