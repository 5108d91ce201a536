"""Whether a model fits better than one nested in it by more than its extra values explain."""

import math
from typing import NamedTuple

from scipy.special import chdtrc, fdtrc


class Test(NamedTuple):
    statistic: float
    p: float


def extra_sum_of_squares(reduced: float, full: float, extra: int, left: int) -> Test:
    """F = ((SSE_reduced - SSE_full) / extra) / (SSE_full / left), on (extra, left) degrees.

    `extra` is how many more values the full model fits, and `left` the cells less all it fits.
    """
    gain = max(reduced - full, 0.0) / extra
    statistic = gain / (full / left) if full else math.inf if gain else 0.0
    return Test(statistic, float(fdtrc(extra, left, statistic)))


def likelihood_ratio(reduced: float, full: float, extra: int) -> Test:
    """Twice the gain in log-likelihood, against chi-squared on `extra` degrees of freedom."""
    statistic = 2 * max(full - reduced, 0.0)
    return Test(statistic, float(chdtrc(extra, statistic)))
