"""A numeric column cut into ranges to split by."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from knowzones.engine.tracing.log import Coded
from knowzones.errors import InputError
from knowzones.formats.logs.columns import number_or_nan, relabelled
from knowzones.formats.table import quoted

MOST_BINS = 100


def binned(name: str, column: Coded, bins: int | Sequence[float]) -> tuple[Coded, list[float]]:
    """The column of ranges, and the values that it was cut at. A blank stays blank."""
    numbers = np.empty(len(column.labels))
    for code, label in enumerate(column.labels):
        try:
            numbers[code] = number_or_nan(label)
        except ValueError:
            cause = f"the column {quoted(name)} cannot be binned: {quoted(label)} is not a number"
            raise InputError(cause) from None
    if isinstance(bins, int | np.integer):
        if not 2 <= bins <= MOST_BINS:
            raise InputError(f"the column {quoted(name)} needs from 2 to {MOST_BINS} bins")
        known = ~np.isnan(numbers)
        values, rows = numbers[known], np.bincount(column.codes, minlength=len(numbers))[known]
        order = np.argsort(values)
        values, rows = values[order], rows[order]
        if len(set(values)) < 2:
            raise InputError(f"the column {quoted(name)} has too few numbers to be binned")
        # Cutting at values[i + 1] leaves below[i] rows beneath. Take the nearest to each share.
        below = np.cumsum(rows)[:-1]
        shares = np.arange(1, bins) * rows.sum() / bins
        bins = [values[np.abs(below - share).argmin() + 1] for share in shares]
    cuts = sorted(set(map(float, bins)))
    if not cuts or not np.isfinite(cuts).all():
        raise InputError(f"the column {quoted(name)} needs numbers to be cut at")
    ends = [f"{cut:.12g}" for cut in cuts]
    middle = [f"{low} to under {high}" for low, high in pairwise(ends)]
    ranges = [f"under {ends[0]}", *middle, f"{ends[-1]} and over", ""]
    places = np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers, side="right"))
    return relabelled(column.codes, (ranges[place] for place in places.tolist())), cuts
