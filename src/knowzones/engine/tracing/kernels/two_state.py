"""The two-state model's cost (minus the log-likelihood), its gradient, and its predictions."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .forest import Floats, Forest, Ints

# Known to known, unknown to known, known to unknown, unknown to unknown.
Matrix = tuple[float, float, float, float]
CHANCE, DERIVATIVE = 0, 4  # Where each of a word's matrices begins in its row of `words`.

# A long run of right answers must not take "unknown" down to 0, from which nothing returns.
FLOOR = 1e-100


@njit(nogil=True, cache=True, error_model="numpy")
def two_state_cost(
    forest: Forest, values: Floats, sums: Floats, words: Floats, states: Floats
) -> float:
    """Scaled forward-backward, with each word as a matrix from the states before to those after.

    Adds to `sums[slot]` the gradient and the expected number of rows that depend on the slot.
    The scratch `words` holds each word's matrix, and the log-likelihood's derivative by it.
    """
    bounds, total = forest.bounds, 0.0
    for part in range(len(bounds) - 1):
        steps = forest.steps[bounds[part, 0] : bounds[part + 1, 0]]
        pairs = forest.pairs[bounds[part, 1] : bounds[part + 1, 1]]
        _multiply_out(steps, pairs, values, words)
        total -= _walk(forest.tree[bounds[part, 2] : bounds[part + 1, 2]], words, states)
        _hand_back(steps, pairs, values, words, sums)
    return total


@njit(nogil=True, cache=True, fastmath={"contract"})
def _multiply_out(steps: Ints, pairs: Ints, values: Floats, words: Floats) -> None:
    for step in range(len(steps)):
        rise, fall, if_known, if_unknown = _chances(steps, step, values)
        to_known = (1 - fall) * if_known, rise * if_known
        _set(words, step, (*to_known, fall * if_unknown, (1 - rise) * if_unknown))
    for pair in range(len(pairs)):
        first, second = _get(words, pairs[pair, 0], CHANCE), _get(words, pairs[pair, 1], CHANCE)
        _set(words, len(steps) + pair, _times(second, first))


@njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract"})
def _walk(tree: Ints, words: Floats, states: Floats) -> float:
    """The log-likelihood. `states` has a row for each node, after one for before any practice."""
    states[0, 0], states[0, 1] = 0.0, 1.0
    total, product = 0.0, 1.0
    for node in range(len(tree)):
        own, parent, through = np.uintp(node + 1), np.uint32(tree[node, 1]), tree[node, 2]
        m = _get(words, tree[node, 0], CHANCE)
        known = m[0] * states[parent, 0] + m[1] * states[parent, 1]
        unknown = m[2] * states[parent, 0] + m[3] * states[parent, 1]
        chance = known + unknown + FLOOR
        scale = 1 / chance
        states[own, 0], states[own, 1] = known * scale + FLOOR, unknown * scale + FLOOR
        states[own, 2] = states[own, 3] = tree[node, 3]
        states[own, 4] = scale
        if through > 1:
            total += through * math.log(chance)
        else:  # Logarithms are the slowest step, so many nodes share one.
            product *= chance
            if product < FLOOR:
                total, product = total + math.log(product), 1.0

    for at in range(len(tree) - 1, -1, -1):
        row, own = np.uintp(at), np.uintp(at + 1)
        word, parent = tree[row, 0], np.uint32(tree[row, 1])
        m = _get(words, word, CHANCE)
        was_known, was_unknown = states[parent, 0], states[parent, 1]
        known, unknown = states[own, 2] * states[own, 4], states[own, 3] * states[own, 4]
        states[parent, 2] += m[0] * known + m[2] * unknown
        states[parent, 3] += m[1] * known + m[3] * unknown
        to_known = known * was_known, known * was_unknown
        _credit(words, word, (*to_known, unknown * was_known, unknown * was_unknown))
    return total + math.log(product)


@njit(nogil=True, cache=True, fastmath={"contract"})
def _hand_back(steps: Ints, pairs: Ints, values: Floats, words: Floats, sums: Floats) -> None:
    """The chain rule, from pairs to their words and from steps to their values."""
    for pair in range(len(pairs) - 1, -1, -1):
        first, second = pairs[pair, 0], pairs[pair, 1]
        derivative = _get(words, len(steps) + pair, DERIVATIVE)
        _credit(words, first, _times(_transposed(_get(words, second, CHANCE)), derivative))
        _credit(words, second, _times(derivative, _transposed(_get(words, first, CHANCE))))
    for step in range(len(steps)):
        rise, fall, if_known, if_unknown = _chances(steps, step, values)
        rises, falls = np.uint32(steps[step, 0]), np.uint32(steps[step, 1])
        guesses, slips, sign = np.uint32(steps[step, 2]), np.uint32(steps[step, 3]), steps[step, 4]
        kk, ku, uk, uu = _get(words, step, DERIVATIVE)
        known, unknown = kk * (1 - fall) + ku * rise, uk * fall + uu * (1 - rise)
        sums[rises, 0] -= ku * if_known - uu * if_unknown
        sums[rises, 1] += ku * if_known * rise + uu * if_unknown * (1 - rise)
        sums[falls, 0] += kk * if_known - uk * if_unknown
        sums[falls, 1] += kk * if_known * (1 - fall) + uk * if_unknown * fall
        sums[guesses, 0] -= sign * unknown
        sums[guesses, 1] += unknown * if_unknown
        sums[slips, 0] += sign * known
        sums[slips, 1] += known * if_known


@njit(inline="always")
def _chances(steps: Ints, step: int, values: Floats) -> tuple[float, float, float, float]:
    """To rise, to fall, and of the step's answer if known and if unknown."""
    # Unsigned positions spare Numba its test for negative ones, a large part of the time.
    rise, fall = values[np.uint32(steps[step, 0])], values[np.uint32(steps[step, 1])]
    guess, slip = values[np.uint32(steps[step, 2])], values[np.uint32(steps[step, 3])]
    sign = steps[step, 4]
    middle = 1 - 0.5 * abs(sign)
    return rise, fall, middle + sign * (0.5 - slip), middle + sign * (guess - 0.5)


@njit(inline="always")
def _get(words: Floats, word: int, at: int) -> Matrix:
    row = np.uint32(word)
    return words[row, at], words[row, at + 1], words[row, at + 2], words[row, at + 3]


@njit(inline="always")
def _set(words: Floats, word: int, chance: Matrix) -> None:
    row = np.uint32(word)
    for cell in range(4):
        words[row, CHANCE + cell], words[row, DERIVATIVE + cell] = chance[cell], 0.0


@njit(inline="always")
def _credit(words: Floats, word: int, derivative: Matrix) -> None:
    row = np.uint32(word)
    for cell in range(4):
        words[row, DERIVATIVE + cell] += derivative[cell]


@njit(inline="always")
def _times(a: Matrix, b: Matrix) -> Matrix:
    top = a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3]
    return *top, a[2] * b[0] + a[3] * b[2], a[2] * b[1] + a[3] * b[3]


@njit(inline="always")
def _transposed(a: Matrix) -> Matrix:
    return a[0], a[2], a[1], a[3]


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
