"""The cost of a set of values (minus their log-likelihood), its gradient, and predictions."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A long run of right answers must not take "unknown" down to 0, from which nothing returns.
FLOOR = 1e-100
LARGEST_EXPONENT = 30.0


class Nodes(NamedTuple):
    """The rows that a cost is taken over.

    Two states: `slots` are those of the chance to rise into this row (know or learn), to fall into
    it, to guess and to slip; `back` and `facts` are as `forest.merge` gives them.
    Latency: `slots` are of E, L, A, b, h and m; `facts` are length, NHM, NHD, HM, HD, latency.
    """

    latency: bool
    slots: NDArray[np.int32]
    back: NDArray[np.int32]
    facts: NDArray[np.float32]


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
def two_state_cost(nodes: Nodes, values: Floats, sums: Floats, states: Floats) -> float:
    """Scaled forward-backward over a prefix tree.

    Adds to `sums[slot]` the gradient and the expected number of rows that depend on the slot.
    `states` is scratch: a row for each node and one before them, the state ahead of any practice.
    """
    # Unsigned positions spare Numba its test for negative ones, a large part of the time.
    slots, back, facts = nodes.slots.view(np.uint32), nodes.back, nodes.facts
    states[0, 0], states[0, 1] = 0.0, 1.0
    total, product = 0.0, 1.0
    for at in range(len(back)):
        node, own = np.uintp(at), np.uintp(at + 1)
        parent = np.uintp((at + 1 - back[node]) * (back[node] != 0))
        rise, fall, sign = values[slots[node, 0]], values[slots[node, 1]], facts[node, 0]
        known = states[parent, 0] * (1 - fall) + states[parent, 1] * rise
        unknown = states[parent, 0] * fall + states[parent, 1] * (1 - rise)
        middle = 1 - 0.5 * abs(sign)  # The sign is 1 if right, -1 if wrong, 0 if not observed.
        known *= middle + sign * (0.5 - values[slots[node, 3]])
        unknown *= middle + sign * (values[slots[node, 2]] - 0.5)
        chance = known + unknown + FLOOR
        scale = 1 / chance
        states[own, 0], states[own, 1] = known * scale + FLOOR, unknown * scale + FLOOR
        states[own, 2] = states[own, 3] = facts[node, 2]
        states[own, 4] = scale
        if facts[node, 1] > 1:
            total += facts[node, 1] * math.log(chance)
        else:  # Logarithms are the slowest step, so many rows share one.
            product *= chance
            if product < FLOOR:
                total, product = total + math.log(product), 1.0

    for at in range(len(back) - 1, -1, -1):
        node, own = np.uintp(at), np.uintp(at + 1)
        parent = np.uintp((at + 1 - back[node]) * (back[node] != 0))
        rises, falls = slots[node, 0], slots[node, 1]
        guesses, slips = slots[node, 2], slots[node, 3]
        rise, fall, sign = values[rises], values[falls], facts[node, 0]
        was_known, was_unknown = states[parent, 0], states[parent, 1]
        known = was_known * (1 - fall) + was_unknown * rise
        unknown = was_known * fall + was_unknown * (1 - rise)
        after_known = states[own, 2] * states[own, 4]
        after_unknown = states[own, 3] * states[own, 4]
        middle = 1 - 0.5 * abs(sign)
        via_known = after_known * (middle + sign * (0.5 - values[slips]))
        via_unknown = after_unknown * (middle + sign * (values[guesses] - 0.5))
        from_known = (1 - fall) * via_known + fall * via_unknown
        from_unknown = rise * via_known + (1 - rise) * via_unknown
        states[parent, 2] += from_known
        states[parent, 3] += from_unknown
        sums[rises, 0] -= was_unknown * (via_known - via_unknown)
        sums[rises, 1] += was_unknown * from_unknown
        sums[falls, 0] += was_known * (via_known - via_unknown)
        sums[falls, 1] += was_known * from_known
        sums[guesses, 0] -= sign * unknown * after_unknown
        sums[guesses, 1] += unknown * via_unknown
        sums[slips, 0] += sign * known * after_known
        sums[slips, 1] += known * via_known
    return -total - math.log(product)


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
def squared_error(nodes: Nodes, values: Floats, sums: Floats) -> float:
    """Of latency = E + L length + A exp(-b (h m HM + h HD + m NHM + NHD)).

    Adds to `sums[slot]` half the gradient, and the squared derivatives of the predictions.
    """
    slots, facts = nodes.slots.view(np.uint32), nodes.facts
    total = 0.0
    for at in range(len(slots)):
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


@njit(nogil=True, cache=True, error_model="numpy")
def two_state_predictions(
    slots: NDArray[np.int32], signs: NDArray[np.int8], starts: NDArray[np.int64], values: Floats
) -> Floats:
    """P(right) = P(known) (1 - slip) + P(unknown) guess, given the sequence's earlier rows."""
    predictions = np.empty(len(signs))
    for sequence in range(len(starts) - 1):
        known, unknown = 0.0, 1.0
        for row in range(starts[sequence], starts[sequence + 1]):
            rise, fall = values[slots[row, 0]], values[slots[row, 1]]
            guess, slip = values[slots[row, 2]], values[slots[row, 3]]
            known, unknown = (
                known * (1 - fall) + unknown * rise,
                known * fall + unknown * (1 - rise),
            )
            predictions[row] = known * (1 - slip) + unknown * guess
            if signs[row]:
                known = known * (1 - slip if signs[row] > 0 else slip) + FLOOR
                unknown = unknown * (guess if signs[row] > 0 else 1 - guess) + FLOOR
                known, unknown = known / (known + unknown), unknown / (known + unknown)
    return predictions
