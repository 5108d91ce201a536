"""A table of text, held by column as codes into the column's distinct values.

Marks and logs repeat a few values many times, so a cell is parsed once for each distinct value
and the result is spread over the rows by indexing.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from knowzones.errors import InputError


@dataclass(frozen=True, eq=False)
class Cells:
    codes: NDArray[np.intp]
    values: list[str]  # Distinct, in order of first appearance.

    @classmethod
    def of(cls, raw: NDArray[Any], to_text: Callable[[Any], str] = str) -> Self:
        codes, distinct = pd.factorize(raw, use_na_sentinel=False)
        texts = np.array([to_text(value) for value in distinct], dtype=object)
        merged, values = pd.factorize(texts)
        return cls(merged[codes], values.tolist())

    def __getitem__(self, index: int) -> str:
        return self.values[self.codes[index]]

    def map(self, parse: Callable[[str], Any], dtype: DTypeLike = object) -> NDArray[Any]:
        return np.fromiter(map(parse, self.values), dtype, len(self.values))[self.codes]

    def groups(self, key: Callable[[str], Hashable]) -> NDArray[np.intp]:
        """A number for each row, the same where `key` is."""
        numbers: dict[Hashable, int] = {}
        return self.map(lambda text: numbers.setdefault(key(text), len(numbers)), np.intp)

    def take(self, keep: NDArray[np.bool_]) -> Self:
        codes, used = pd.factorize(self.codes[keep])
        return type(self)(codes, [self.values[code] for code in used.tolist()])


@dataclass(frozen=True, eq=False)
class Table:
    """The rows under a header, less the empty ones. Columns go by position: headers repeat."""

    file: str
    header: tuple[str, ...]
    header_row: int
    rows: NDArray[np.intp]  # Each row's number, as a spreadsheet shows it.
    columns: Mapping[int, Cells]
    decimal_point: bool  # Whether the type of file vouches that 1.234 is not 1234.

    def __len__(self) -> int:
        return len(self.rows)

    def cells_of(self, index: int) -> tuple[str, ...]:
        return tuple(cells[index] for cells in self.columns.values())

    def without(self, drop: NDArray[np.bool_]) -> Self:
        if not drop.any():
            return self
        columns = {position: cells.take(~drop) for position, cells in self.columns.items()}
        return replace(self, rows=self.rows[~drop], columns=columns)

    def place(self, index: int, position: int | None = None) -> str:
        row = f"row {self.rows[index]}"
        if position is None:
            return row
        return f"{row}, column {self.header[position] or position + 1}"

    def error(self, cause: str, index: int, position: int | None = None) -> InputError:
        return InputError(cause, file=self.file, place=self.place(index, position))

    def header_error(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, place=f"row {self.header_row}")


def quoted(text: str) -> str:
    """A cell as a message shows it."""
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"
