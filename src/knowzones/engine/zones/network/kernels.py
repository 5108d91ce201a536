"""What the inner loops share. The last axis of every table is students, so loops vectorise.

Chances are multiplied rather than added as logarithms, since `exp` and `log` do not vectorise.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Table = NDArray[np.float64]
Compact = NDArray[np.float32]
Indices = NDArray[np.intp]

kernel = njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})

STEP = 1e120
LOG_STEP = float(np.log(STEP))


@kernel
def rescale(likelihood: Table) -> None:
    """Keep likelihood[0] in range. The value meant is that times exp(likelihood[1])."""
    for j in range(likelihood.shape[1]):
        value = likelihood[0, j]
        large, small = value > STEP, value < 1 / STEP
        likelihood[0, j] = value * (1 / STEP if large else STEP if small else 1.0)
        likelihood[1, j] += LOG_STEP if large else -LOG_STEP if small else 0.0
