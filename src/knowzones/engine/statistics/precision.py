"""How many runs a simulated figure needs, and how far it can be trusted."""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike

Z_95 = 1.959964
PAPERS_SD = math.sqrt(0.5)  # The bound that Baker, Corbett and Koedinger use for a proportion.
LARGEST_SD = 0.5  # No proportion's is larger.
PRECISIONS, ALPHAS = (0.002, 0.5), (0.0001, 0.5)  # The least and the most that may be asked for.


def runs_needed(precision: float = 0.05, alpha: float = 0.05, sd: float = LARGEST_SD) -> int:
    """The least n with n >= (t(n - 1, alpha / 2) * sd / precision)^2."""
    from scipy.special import stdtrit  # Slow to load, and `simulate` needs only the interval.

    def enough(n: int) -> bool:
        return bool(n >= (stdtrit(n - 1, alpha / 2) * sd / precision) ** 2)

    return bisect_left(range(2**53), True, lo=2, key=enough)


def wilson_interval(count: float, total: float) -> tuple[float, float]:
    """The 95% interval of a proportion."""
    middle = count + Z_95**2 / 2
    reach = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4)
    return max(middle - reach, 0) / (total + Z_95**2), min((middle + reach) / (total + Z_95**2), 1)


def jackknife_error(left_out: ArrayLike) -> float:
    """The standard error of a statistic, from its values with each batch left out in turn."""
    values = np.asarray(left_out, float)
    return float(values.std() * math.sqrt(len(values) - 1))
