"""The error of the learning decomposition, and its gradient."""

import math

import numpy as np
from numba import njit

from .forest import Floats, Forest

LARGEST_EXPONENT = 30.0


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
def squared_error(forest: Forest, values: Floats, sums: Floats) -> float:
    """Of latency = E + L length + A exp(-b (h m HM + h HD + m NHM + NHD)).

    Adds to `sums[slot]` half the gradient, and the squared derivatives of the predictions.
    """
    slots, facts = forest.steps.view(np.uint32), forest.facts
    total = 0.0
    for at in range(forest.bounds[0, 0], forest.bounds[-1, 0]):
        node = np.uintp(at)
        least, per_letter = values[slots[node, 0]], values[slots[node, 1]]
        first, rate = values[slots[node, 2]], values[slots[node, 3]]
        helped, massed = values[slots[node, 4]], values[slots[node, 5]]
        with_help = massed * facts[node, 3] + facts[node, 4]
        practice = helped * with_help + massed * facts[node, 1] + facts[node, 2]
        decay = math.exp(max(-LARGEST_EXPONENT * 10, min(-rate * practice, LARGEST_EXPONENT)))
        error = least + per_letter * facts[node, 0] + first * decay - facts[node, 5]
        total += error * error
        fall = -first * decay
        derivatives = (
            1.0,
            np.float64(facts[node, 0]),
            decay,
            fall * practice,
            fall * rate * with_help,
            fall * rate * (helped * facts[node, 3] + facts[node, 1]),
        )
        for role in range(6):
            sums[slots[node, role], 0] += error * derivatives[role]
            sums[slots[node, role], 1] += derivatives[role] * derivatives[role]
    return total
