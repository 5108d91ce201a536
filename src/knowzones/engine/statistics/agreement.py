"""How closely predictions follow observations. Cells lie along the last axis."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def correlation(observed: Floats, predicted: Floats) -> Floats:
    """Pearson's r, or 0 where either side does not vary."""
    x, y = (values - values.mean(-1, keepdims=True) for values in (observed, predicted))
    spread = np.sqrt((x * x).sum(-1) * (y * y).sum(-1))
    return (x * y).sum(-1) / np.where(spread > 1e-12, spread, np.inf)


def mean_absolute_deviation(observed: Floats, predicted: Floats) -> Floats:
    return np.abs(observed - predicted).mean(-1)


def squared_error(observed: Floats, predicted: Floats) -> Floats:
    return np.square(observed - predicted).sum(-1)
