"""What the inner loops share. The last axis of every table is students, so loops vectorise.

Chances are multiplied rather than added as logarithms, since `exp` and `log` do not vectorise.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Table = NDArray[np.float64]
Compact = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Tables(NamedTuple):
    """What either kind of inference reads, and fills in. Ability is t and readiness r."""

    chances: Table  # [node, r, t]: P(known).
    wanted: Mask  # [node]: whether its rows of `readiness` and `known` must be filled.
    potentials: Table  # [t, group, r, student]: the likelihood of the group's answers, scaled.
    likelihood: Table  # [t, 2, student]: see `rescale`. Multiplied by P(all answers | t), scaled.
    readiness: Compact  # [t, factor, r, student]: filled with P(r | t, answers).
    known: Compact  # [t, node, r, student]: filled with P(r and known | t, answers).


# Each wrapper left out shortens the first run's compiling.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": True, "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = {"no_cpython_wrapper": True}
kernel = njit(nogil=True, cache=True, **_OPTIONS)
subroutine = njit(**_OPTIONS, **_INNER)  # Cached inside its callers.

STEP = 1e120
LOG_STEP = float(np.log(STEP))


@subroutine
def rescale(likelihood: Table) -> None:
    """Keep likelihood[0] in range. The value meant is that times exp(likelihood[1])."""
    for j in range(likelihood.shape[1]):
        value = likelihood[0, j]
        large, small = value > STEP, value < 1 / STEP
        likelihood[0, j] = value * (1 / STEP if large else STEP if small else 1.0)
        likelihood[1, j] += LOG_STEP if large else -LOG_STEP if small else 0.0
