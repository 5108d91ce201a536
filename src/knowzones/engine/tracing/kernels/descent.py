"""Minimises a cost by L-BFGS, scaled by the information in each value so that it starts like EM."""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .forest import Floats, Forest
from .latency import squared_error
from .two_state import two_state_cost

# How an unconstrained number x becomes a value.
IDENTITY = 0
ANGLE = 1  # ceiling sin(x)^2. A bound is reached at a finite x, where the cost is smooth.
LOGISTIC = 2  # ceiling / (1 + exp(-x)). Effects add up on this scale.
MARGIN = 1e-10  # Keeps a probability off its bounds, so that no answer is impossible.

MEMORY = 10
MOST_STEPS = 600
SAME_HEIGHT, SAME_ANGLE = 0.05, 0.03


class Unknowns(NamedTuple):
    """The value in `slots[i]` is the link of the sum of `x[terms[i]]`, where -1 is no term.

    Each x has a normal prior of that centre and precision; a precision of 0 is no prior.
    """

    link: int
    slots: NDArray[np.int32]
    ceiling: Floats
    terms: NDArray[np.int32]
    centre: Floats
    precision: Floats


class Scratch(NamedTuple):
    values: Floats  # Comes with the constants in place.
    sums: Floats
    slopes: Floats
    words: Floats
    states: Floats


@njit(nogil=True, cache=True, error_model="numpy")
def cost(
    forest: Forest, unknowns: Unknowns, scratch: Scratch, x: Floats, gradient: Floats, scale: Floats
) -> float:
    """Minus the log of likelihood times prior. Fills in its gradient and rough curvature."""
    link, slots, ceiling, terms, centre, precision = unknowns
    values, sums, slopes, words, states = scratch
    for i in range(len(slots)):
        value, slope, span = 0.0, 1.0, ceiling[i] - 2 * MARGIN
        for term in range(terms.shape[1]):
            if terms[i, term] >= 0:
                value += x[terms[i, term]]
        if link == ANGLE:
            value, slope = MARGIN + span * math.sin(value) ** 2, span * math.sin(2 * value)
        elif link == LOGISTIC:
            share = 1 / (1 + math.exp(-max(value, -50.0)))
            value, slope = MARGIN + span * share, span * share * (1 - share)
        values[slots[i]], slopes[slots[i]] = value, slope
        sums[slots[i], 0] = sums[slots[i], 1] = 0.0

    weight = 1.0
    if forest.latency:
        rows = forest.bounds[-1, 0] - forest.bounds[0, 0]
        weight = 1 / (squared_error(forest, values, sums) / rows + 1e-10)
        total = -0.5 * rows * math.log(weight)
    else:
        total = two_state_cost(forest, values, sums, words, states)

    for j in range(len(x)):
        gradient[j], scale[j] = precision[j] * (x[j] - centre[j]), precision[j] + 1e-3
        total += 0.5 * gradient[j] * (x[j] - centre[j])
    for i in range(len(slots)):
        value, slope, information = values[slots[i]], slopes[slots[i]], sums[slots[i], 1] * weight
        if link == ANGLE:
            information = 4 * ceiling[i] * information + 1
        elif link == LOGISTIC:
            information *= slope * slope / (value * (1 - value))
        for term in range(terms.shape[1]):
            if terms[i, term] >= 0:
                gradient[terms[i, term]] += weight * sums[slots[i], 0] * slope
                scale[terms[i, term]] += information
    return total


@njit(nogil=True, cache=True, fastmath=True)
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@njit(nogil=True, cache=True)
def _add(into: Floats, base: Floats, times: float, other: Floats) -> None:
    for j in range(len(into)):
        into[j] = base[j] + times * other[j]


@njit(nogil=True, cache=True, error_model="numpy")
def descend(
    forest: Forest, unknowns: Unknowns, scratch: Scratch, x: Floats, tolerance: float, found: Floats
) -> float:
    """Moves `x` downhill until three steps in a row each gain less than `tolerance`.

    It gives up, with an infinite cost, on coming close to a row of `found`, the optima so far.
    """
    size = len(x)
    moves, changes = np.empty((MEMORY, size)), np.empty((MEMORY, size))
    curvatures, shares = np.empty(MEMORY), np.empty(MEMORY)
    gradient, scale, direction = np.empty(size), np.empty(size), np.empty(size)
    trial, next_gradient = np.empty(size), np.empty(size)
    height = cost(forest, unknowns, scratch, x, gradient, scale)
    stored, stalls, stretch = 0, 0, 1.0
    for _ in range(MOST_STEPS):
        _add(direction, gradient, 0.0, gradient)
        oldest = max(0, stored - MEMORY)
        for k in range(stored - 1, oldest - 1, -1):
            at = k % MEMORY
            shares[at] = _dot(moves[at], direction) / curvatures[at]
            _add(direction, direction, -shares[at], changes[at])
        for j in range(size):
            direction[j] *= stretch / scale[j]
        for k in range(oldest, stored):
            at = k % MEMORY
            share = shares[at] - _dot(changes[at], direction) / curvatures[at]
            _add(direction, direction, share, moves[at])

        promised, step, reached = _dot(gradient, direction), 1.0, math.inf
        while step * promised > 1e-4 * tolerance:
            _add(trial, x, -step, direction)
            reached = cost(forest, unknowns, scratch, trial, next_gradient, scale)
            if reached <= height - 1e-4 * step * promised:
                break
            best = 0.5 * step * promised / (reached - height + step * promised)  # Of a parabola.
            step *= min(best, 0.5) if best > 0.1 else 0.1
        if not reached < height:
            break

        curvature, spread = 0.0, 0.0
        for j in range(size):
            change = next_gradient[j] - gradient[j]
            curvature -= step * direction[j] * change
            spread += change * change / scale[j]
        if curvature > 1e-10 * spread:
            at = stored % MEMORY
            _add(moves[at], trial, -1.0, x)
            _add(changes[at], next_gradient, -1.0, gradient)
            curvatures[at], stretch, stored = curvature, curvature / spread, stored + 1
            stalls = stalls + 1 if height - reached < tolerance else 0
        else:  # The slope is steepening: what was learnt of the curvature no longer holds.
            stored, stretch = 0, 4 * stretch * step
        _add(x, trial, 0.0, trial)
        gradient, next_gradient, height = next_gradient, gradient, reached
        if stalls == 3:
            break
        for optimum in range(len(found) if unknowns.link == ANGLE else 0):
            gap = 0.0
            for j in range(size):
                gap = max(gap, abs(abs(math.sin(x[j])) - abs(math.sin(found[optimum, j]))))
            if gap < SAME_ANGLE:
                return math.inf
    return height


@njit(nogil=True, cache=True)
def best_start(
    forest: Forest,
    unknowns: Unknowns,
    scratch: Scratch,
    starts: Floats,
    least: int,
    tolerance: float,
) -> int:
    """Descends from rows of `starts`, overwriting them, and tells which row holds the lowest end.

    It tries `least` of them, and as many more for each further optimum that turns up.
    """
    heights = np.empty(len(starts))
    best, ends, optima = 0, 0, 0
    for start in range(len(starts)):
        if start and start >= least * optima:
            break
        _add(starts[ends], starts[start], 0.0, starts[start])
        height = descend(forest, unknowns, scratch, starts[ends], tolerance, starts[:ends])
        if height < math.inf:
            new = True
            for earlier in range(ends):
                new = new and abs(heights[earlier] - height) > SAME_HEIGHT
            heights[ends] = height
            best = ends if height < heights[best] else best
            ends, optima = ends + 1, optima + new
    return best
