"""Columns gathered block by block into a few bytes a row. Each distinct cell is parsed once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.engine.tracing.log import Coded
from knowzones.formats.cells.numbers import decimal_mark, is_blank, parse_number
from knowzones.formats.logs.tables import LogTable
from knowzones.formats.sheets import Block
from knowzones.formats.table import quoted


class Column(ABC):
    def __init__(self, table: LogTable, position: int) -> None:
        self.table, self.position = table, position
        self.needs = {position}
        self.parts: list[NDArray[Any]] = []

    @abstractmethod
    def convert(self, block: Block) -> NDArray[Any]: ...

    def values(self) -> NDArray[Any]:
        if len(self.parts) > 1:
            self.parts = [np.concatenate(self.parts)]
        return self.parts[0]

    def parse_each(
        self,
        block: Block,
        codes: NDArray[np.intp],
        texts: Iterable[tuple[int, str]],
        parse: Callable[[str], Any],
    ) -> list[Any]:
        """Parse distinct texts, given with their codes. A failure names its first row."""
        parsed = []
        for code, text in texts:
            try:
                parsed.append(parse(text))
            except ValueError as error:
                row = block.rows[np.argmax(codes == code)]
                raise self.table.error(f"{quoted(text)} {error}", row, self.position) from error
        return parsed


class Labels(Column):
    def __init__(self, table: LogTable, position: int) -> None:
        super().__init__(table, position)
        self.numbers: dict[str, int] = {}

    def convert(self, block: Block) -> NDArray[Any]:
        codes, texts = distinct(block, self.position)
        numbers = self.numbers
        return np.array([numbers.setdefault(t, len(numbers)) for t in texts], np.int32)[codes]

    def coded(self) -> Coded:
        return Coded(self.values(), list(self.numbers))


class Parsed(Column):
    """Cells that each stand for a small whole number."""

    def __init__(self, table: LogTable, position: int, parse: Callable[[str], int]) -> None:
        super().__init__(table, position)
        self.parse = parse

    def convert(self, block: Block) -> NDArray[Any]:
        codes, texts = distinct(block, self.position)
        return np.array(self.parse_each(block, codes, enumerate(texts), self.parse), np.int8)[codes]


class Numbers(Column):
    def convert(self, block: Block) -> NDArray[Any]:
        cells = block.columns[self.position]
        if cells.dtype.kind == "m":
            return cells / np.timedelta64(1, "s")
        if cells.dtype.kind in "iuf":
            return np.where(np.isfinite(cells), cells, np.nan)
        codes, texts = distinct(block, self.position)
        return self.numbers_in(block, codes, texts)[codes]

    def numbers_in(self, block: Block, codes: NDArray[np.intp], texts: list[str]) -> NDArray[Any]:
        numbers = pd.to_numeric(np.array(texts, object), errors="coerce").astype(float)
        slow = np.flatnonzero(~np.isfinite(numbers)).tolist()
        mark = ""
        if any("," in texts[code] for code in slow):  # Then 1.234 and 1,234 are in doubt.
            slow, shown = list(range(len(texts))), set(map(decimal_mark, texts)) - {""}
            mark = shown.pop() if len(shown) == 1 else ""
        parse = partial(number_or_nan, decimal=mark)
        numbers[slow] = self.parse_each(block, codes, ((at, texts[at]) for at in slow), parse)
        return numbers


class Digests(Column):
    """Identifiers that are only ever compared, and too many to keep as text. A blank is 0."""

    def convert(self, block: Block) -> NDArray[Any]:
        codes, texts = distinct(block, self.position)
        ids = np.array(texts, object)
        return (pd.util.hash_array(ids, categorize=False) * (ids != ""))[codes]


def distinct(block: Block, position: int) -> tuple[NDArray[np.intp], list[str]]:
    """A code for each row, and the text of each code."""
    codes, cells = pd.factorize(block.columns[position])
    texts = list(map(block.text, cells if cells.dtype.kind in "mM" else cells.tolist()))
    if codes.min() < 0:
        codes[codes < 0] = len(texts)
        texts.append("")
    return codes, texts


def paired(left: Coded, right: Coded) -> tuple[NDArray[np.intp], list[tuple[str, str]]]:
    """A code for each row, and the two labels of each code."""
    width = len(right.labels)
    codes, pairs = pd.factorize(left.codes.astype(np.int64) * width + right.codes)
    return codes, [(left.labels[n // width], right.labels[n % width]) for n in pairs.tolist()]


def gather(table: LogTable, columns: Sequence[Column]) -> int:
    """Fill the columns in one pass over the table, and return its number of rows."""
    count = 0
    for block in table.blocks({at for column in columns for at in column.needs}):
        if len(block.rows):
            count += len(block.rows)
            for column in columns:
                column.parts.append(column.convert(block))
    if not count:
        raise table.error("there are no rows under the header")
    return count


def is_missing(text: str) -> bool:
    return text == "." or is_blank(text)


def number_or_nan(text: str, decimal: str = "") -> float:
    return np.nan if is_missing(text) else parse_number(text, decimal)


def relabelled(codes: NDArray[Any], labels: Iterable[str]) -> Coded:
    """A column from labels that may repeat."""
    numbers: dict[str, int] = {}
    merged = np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int32)
    return Coded(merged[codes], list(numbers))


def where(column: Coded, test: Callable[[str], bool]) -> NDArray[np.bool_]:
    passed = np.fromiter(map(test, column.labels), bool, len(column.labels))
    return passed[column.codes] if passed.any() else np.zeros(len(column.codes), bool)


def taken(column: Coded, rows: NDArray[Any] | slice) -> Coded:
    """The chosen rows, without the labels that they do not use."""
    if isinstance(rows, slice):
        return column
    codes = column.codes[rows]
    used = np.zeros(len(column.labels), bool)
    used[codes] = True
    labels = [column.labels[code] for code in np.flatnonzero(used).tolist()]
    return Coded((np.cumsum(used, dtype=np.int32) - 1)[codes], labels)
