"""A file or a DataFrame as a header, the roles of its columns, and blocks of rows."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from knowzones.errors import InputError
from knowzones.formats.layouts.layout import header_key
from knowzones.formats.logs.layouts import REQUIRED, LogLayout, layout_of, skill_models
from knowzones.formats.logs.options import LogOptions
from knowzones.formats.sheets import Block, Sheet, open_sheets
from knowzones.formats.source import Limits, Source
from knowzones.formats.table import quoted
from knowzones.phrases import listed

Given = str | PathLike[str] | pd.DataFrame | Source

LOG_LIMITS = Limits(size=4_000_000_000, unpacked_size=4_000_000_000, rows=100_000_000, cells=10**8)
SAMPLE_ROWS = 6


@dataclass(frozen=True, eq=False)
class LogTable:
    file: str
    header: tuple[str, ...]
    options: LogOptions
    blocks: Callable[[Collection[int]], Iterator[Block]]  # Holding at least the columns asked for.
    sample: Sequence[Sequence[str]] = ()
    sheets: Sequence[str] = ()
    notices: Sequence[str] = ()

    @cached_property
    def layout(self) -> LogLayout:
        return layout_of(self.header)

    @cached_property
    def skill_models(self) -> dict[str, list[int]]:
        return skill_models(self.header)

    @cached_property
    def skill_model(self) -> str:
        """The one in use, or "" if the skill is an ordinary column."""
        wanted, models = self.options.skill_model, list(self.skill_models)
        if "skill" in self.options.columns:
            position = self.find(self.options.columns["skill"])
            return next((name for name in models if position in self.skill_models[name]), "")
        if (position := _find(models, wanted or "Default")) is None and wanted:
            known = (
                f"It has {listed(models, 60)}" if models else "Only DataShop's exports have them"
            )
            raise self.error(f"there is no skill model {quoted(wanted)}. {known}")
        return models[position or 0] if models else ""

    @cached_property
    def roles(self) -> dict[str, int]:
        """The position of each role's column: the user's choice, or else the layout's."""
        named = {role: self.position(name) for role, name in self.options.columns.items() if name}
        guessed = self.layout.positions(self.header)
        if self.skill_model:
            guessed["skill"] = self.skill_models[self.skill_model][0]
        return named | {
            role: position
            for role, position in guessed.items()
            if role not in self.options.columns
            and (position not in named.values() or role in ("time", "step"))
        }

    @property
    def missing(self) -> list[str]:
        return [role for role in REQUIRED if role not in self.roles]

    def find(self, name: str) -> int | None:
        return _find(self.header, name)

    def position(self, name: str) -> int:
        if (position := self.find(name)) is None:
            raise self.error(f"there is no column {quoted(name)}. {self.header_in_words}")
        return position

    @property
    def header_in_words(self) -> str:
        return f"The header has {listed([quoted(text) for text in self.header if text], 40)}"

    def error(self, cause: str, row: object = None, position: int = 0) -> InputError:
        return InputError(cause, file=self.file, place=self.place(row, position))

    def place(self, row: object, position: int) -> str:
        return "" if row is None else f"row {row}, column {self.header[position] or position + 1}"


def open_log(
    given: Given, options: LogOptions | None = None, name: str = "log", limits: Limits = LOG_LIMITS
) -> LogTable:
    """Find the header, and read nothing below the first rows. Messages call a DataFrame `name`."""
    options = options or LogOptions()
    if isinstance(given, pd.DataFrame):
        named_index = any(level and level not in given.columns for level in given.index.names)
        frame = given.reset_index(allow_duplicates=True) if named_index else given
        header = tuple(str(column).strip() for column in frame.columns)
        return LogTable(name, header, options, partial(_frame_blocks, frame))
    source = given if isinstance(given, Source) else Source.of(given, limits=limits)
    sheets = open_sheets(source, options.encoding, limits)
    names = [sheet.name for sheet in sheets if sheet.name]
    if options.sheet and options.sheet not in names:
        raise InputError(f"there is no sheet {quoted(options.sheet)}", file=source.name)
    wanted = [sheet for sheet in sheets if options.sheet in ("", sheet.name)]
    heads = [(sheet, row) for sheet in wanted for row in sheet.head]
    if not heads:
        raise InputError("the file is empty", file=source.name)
    sheet, row = max(heads, key=lambda head: _header_likeness(head[0], head[1], options.columns))
    notices = []
    if len(names) > 1:
        notices.append(f"Read the sheet {quoted(sheet.name)}, one of {len(names)}.")
    if row > min(sheet.head):
        notices.append(f"The header is in row {row}. What stands above it is left out.")
    width = max(at for at, text in enumerate(sheet.head[row]) if text) + 1
    sample = [cells[:width] for number, cells in sheet.head.items() if number > row]
    header = sheet.head[row][:width]
    blocks = partial(_sheet_blocks, sheet, row, header)
    return LogTable(source.name, header, options, blocks, sample[:SAMPLE_ROWS], names, notices)


def _header_likeness(sheet: Sheet, row: int, named: Mapping[str, str]) -> tuple[int, bool]:
    """How many needed columns a row names, and whether it is wider than a title would be."""
    cells = sheet.head[row]
    found = {*layout_of(cells).positions(cells), *(["skill"] if skill_models(cells) else [])}
    found |= {role for role, name in named.items() if _find(cells, name) is not None}
    widest = max(sum(map(bool, other)) for other in sheet.head.values())
    count = len(found.intersection(REQUIRED))
    # One match may be chance: a cell that says "correct", or a student called "user".
    return count * (count > 1), sum(map(bool, cells)) > widest / 2


def _find(names: Sequence[str], name: str) -> int | None:
    if name and name in names:
        return names.index(name)
    key = header_key(name)
    return next((at for at, other in enumerate(names) if key and header_key(other) == key), None)


def _sheet_blocks(
    sheet: Sheet, header_row: int, header: Sequence[str], positions: Collection[int]
) -> Iterator[Block]:
    for rows, columns, text in sheet.blocks():
        keep = rows > header_row
        for position in range(len(header), len(columns)):
            for index in np.flatnonzero(keep & (columns[position] != "")):
                if cell := text(columns[position][index]):
                    raise InputError(
                        f"{quoted(cell)} stands beyond the last column of the header. "
                        "Look for a stray separator in this row",
                        file=sheet.file,
                        place=f"row {rows[index]}",
                    )
        for nothing in (("",) * len(header), header):  # An empty row, or the header again.
            same = np.flatnonzero(columns[0] == nothing[0])
            for position, cell in enumerate(nothing):
                same = same[columns[position][same] == cell]
            keep[same] = False
        chosen = slice(None) if keep.all() else keep
        yield Block(rows[chosen], {at: columns[at][chosen] for at in positions}, text)


def _frame_blocks(frame: pd.DataFrame, positions: Collection[int]) -> Iterator[Block]:
    columns = {}
    for position in positions:
        column = frame.iloc[:, position]
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            column = column.astype(str)  # Read like text with an offset, which keeps the local day.
        columns[position] = np.asarray(column.array)
    yield Block(frame.index.to_numpy(), columns, _frame_text)


def _frame_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, float | np.floating):  # A gap in a column turns student 17 into 17.0.
        return f"{cell:.0f}" if cell % 1 == 0 else f"{cell:.15g}"
    return str(int(cell) if isinstance(cell, bool | np.bool_) else cell)
