"""The groups into which a split divides rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .log import Coded


@dataclass(frozen=True, eq=False)
class Groups:
    """Group g has the label `columns[c].labels[columns[c].codes[g]]` in column c."""

    count: int
    columns: Sequence[Coded]

    def names(self) -> list[str]:
        parts = [[column.labels[code] for code in column.codes.tolist()] for column in self.columns]
        return [" + ".join(labels) for labels in zip(*parts, strict=True)] or [""]

    def find(self, others: Groups) -> NDArray[np.int32]:
        """The position here of each of `others`, which may be of another log; -1 where absent."""
        together = []
        for own, other in zip(self.columns, others.columns, strict=True):
            theirs = other.codes
            if other.labels is not own.labels:
                code_of = {label: code for code, label in enumerate(own.labels)}
                theirs = np.array([code_of.get(label, len(code_of)) for label in other.labels])
                theirs = theirs[other.codes]
            together.append((np.concatenate([own.codes, theirs]), len(own.labels) + 1))
        numbers, count = _number(together, self.count + others.count)
        position = np.full(count, -1, np.int32)
        position[numbers[: self.count]] = np.arange(self.count)
        return position[numbers[self.count :]]


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: Groups
    of_row: NDArray[np.int32]
    example: NDArray[np.int32]  # A row of each group.

    @classmethod
    def of(cls, columns: Sequence[Coded], rows: NDArray[np.int32]) -> Grouping:
        coded = [(column.codes[rows], len(column.labels)) for column in columns]
        of_row, count = _number(coded, len(rows))
        example = np.zeros(count, np.int32)
        example[of_row] = np.arange(len(rows), dtype=np.int32)
        members = [Coded(column.codes[rows[example]], column.labels) for column in columns]
        return cls(Groups(count, members), of_row, example)


def _number(columns: Sequence[tuple[np.ndarray, int]], rows: int) -> tuple[NDArray[np.int32], int]:
    """Numbers the distinct combinations from 0. Each column comes with a bound on its codes."""
    numbers, count = np.zeros(rows, np.int32), 1
    for codes, bound in columns:
        keys = codes if count == 1 else numbers.astype(np.int64) * bound + codes
        if count * bound <= 8 * rows:  # A table of all possible keys is much faster than a sort.
            present = np.zeros(count * bound, bool)
            present[keys] = True
            numbers, count = (present.cumsum(dtype=np.int32) - 1)[keys], int(present.sum())
        else:
            distinct, inverse = np.unique(keys, return_inverse=True)
            numbers, count = inverse.astype(np.int32), len(distinct)
    return numbers, count
