"""From a table's rows to the log's: in order of time, and one for each skill of each answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.engine.tracing.log import Coded

JOINT = "~~"
NO_SKILL = {"", ".", "NA", "NaN", "NULL"}  # As DataShop, R, pandas and SQL write it.


@dataclass(frozen=True, eq=False)
class Steps:
    rows: NDArray[Any] | slice  # For each row of the log, the row of the table that it comes from.
    skill: Coded
    step: NDArray[np.int32] | None = None
    step_of_source_row: NDArray[np.int32] | None = None
    repeats: int = 0


def skills_in(cell: str) -> list[str]:
    names = (name.strip() for name in cell.split(JOINT))
    return list(dict.fromkeys(name for name in names if name not in NO_SKILL))


def first_copies(student: Coded, answer_ids: NDArray[np.uint64]) -> NDArray[np.intp]:
    """For each row, the first row with the same student and answer ID. A blank ID has no copies."""
    rows = np.arange(len(answer_ids))
    codes, distinct = pd.factorize(answer_ids + student.codes.astype(np.uint64))
    first = np.full(len(distinct), len(rows))
    np.minimum.at(first, codes, rows)
    return np.where(answer_ids == 0, rows, first[codes])


def arrange(
    kept: NDArray[np.bool_],
    student: Coded,
    skill: Coded,
    time: NDArray[np.float64] | None,
    first_copy: NDArray[np.intp] | None,
) -> Steps:
    lists = [skills_in(label) for label in skill.labels]
    in_order = time is None or _in_order(student.codes, time)
    plain = all(names == [label] for names, label in zip(lists, skill.labels, strict=True))
    if in_order and plain and first_copy is None and kept.all():
        return Steps(slice(None), skill)

    rows = np.flatnonzero(kept).astype(np.int32)
    answer = np.arange(len(kept), dtype=np.int32) if first_copy is None else first_copy
    if first_copy is not None:
        rows = rows[np.argsort(answer[rows], kind="stable")]
    if time is not None and not in_order:
        rows = rows[np.argsort(time[answer[rows]], kind="stable")]
    step_of = np.full(len(kept), -1, np.int32)
    step_of[rows] = np.cumsum(np.diff(answer[rows], prepend=-1) != 0, dtype=np.int32) - 1

    numbers: dict[str, int] = {}
    flat = [numbers.setdefault(name, len(numbers)) for names in lists for name in names]
    counts = np.array([len(names) for names in lists], np.int32)
    places = (np.cumsum(counts, dtype=np.int32) - counts)[skill.codes[rows]]
    if counts.max() > 1:
        each = counts[skill.codes[rows]]
        places = np.repeat(places - (np.cumsum(each) - each), each) + np.arange(each.sum())
        rows = np.repeat(rows, each)
    codes = np.array(flat, np.int32)[places]

    repeats = 0
    if first_copy is not None:
        new = ~pd.Index(step_of[rows].astype(np.int64) * len(numbers) + codes).duplicated()
        rows, codes = rows[new], codes[new]
        repeats = int(kept.sum() - np.count_nonzero(np.diff(rows, prepend=-1)))
    step = step_of[rows]
    one_each = step[-1] == len(step) - 1
    return Steps(rows, Coded(codes, list(numbers)), None if one_each else step, step_of, repeats)


def _in_order(student: NDArray[Any], time: NDArray[np.float64]) -> bool:
    """A quick look for the two usual cases: sorted by time, or by student and then time."""
    back = time[1:] < time[:-1]
    grouped = (student[1:] >= student[:-1]).all()
    return bool(not back.any() or (grouped and (student[1:] != student[:-1])[back].all()))
