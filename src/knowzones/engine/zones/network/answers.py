"""Kernels between answers and groups: what scores say of readiness, and what readiness expects."""

import numpy as np

from knowzones.engine.zones.network.kernels import (
    Compact,
    Indices,
    Mask,
    Table,
    kernel,
    rescale,
    subroutine,
)

# No answers rule a readiness out further than this, which keeps every message finite.
FLOOR = 1e-9


@kernel
def weigh(
    scores: Compact, groups: Indices, chances: Table, potentials: Table, likelihood: Table
) -> None:
    """potentials[t, group, r] * likelihood[t] = the product of s p + (1 - s)(1 - p).

    The product is over the group's items, which must be adjacent: s is an item's score, a half for
    a blank, and p its chance at readiness r and ability t. A group's largest potential is 1.
    """
    items, students = scores.shape
    for t in range(len(potentials)):
        run = 0
        for item in range(items):
            group = groups[item]
            for r in range(3):
                chance = chances[item, r, t]
                for j in range(students):
                    potentials[t, group, r, j] *= 1 - chance + scores[item, j] * (2 * chance - 1)
            run += 1
            if run == 12 or item == items - 1 or groups[item + 1] != group:
                _normalise(potentials[t, group], likelihood[t])
                run = 0


@subroutine
def _normalise(potential: Table, likelihood: Table) -> None:
    for j in range(potential.shape[1]):
        top = max(potential[0, j], potential[1, j], potential[2, j])
        likelihood[0, j] *= top
        scale = 1 / top
        potential[0, j] = max(potential[0, j] * scale, FLOOR)
        potential[1, j] = max(potential[1, j] * scale, FLOOR)
        potential[2, j] = max(potential[2, j] * scale, FLOOR)
    rescale(likelihood)


@kernel
def count(
    scores: Compact,
    seen: Compact,
    wanted: Mask,
    factors: Indices,
    chances: Table,
    weights: Compact,
    readiness: Compact,
    known: Compact,
    counts: Table,
) -> None:
    """counts[0, rule, r, t] = expected students at readiness r and ability t; [1] = successes."""
    nodes, students = known.shape[1], scores.shape[1]
    for t in range(len(weights)):
        for r in range(3):
            for node in range(nodes):
                trials = successes = np.float32(0)
                for j in range(students if wanted[node] else 0):
                    trials += weights[t, j] * readiness[t, node, r, j]
                    successes += weights[t, j] * known[t, node, r, j]
                counts[0, node, r, t], counts[1, node, r, t] = trials, successes
            for item in range(len(factors)):
                factor, chance = factors[item], chances[item, r, t]
                right, wrong = np.float32(chance), np.float32(1 - chance)
                trials = successes = np.float32(0)
                for j in range(students):
                    weight = weights[t, j] * readiness[t, factor, r, j] * seen[item, j]
                    hit, miss = scores[item, j] * right, (np.float32(1) - scores[item, j]) * wrong
                    trials += weight
                    successes += weight * hit / (hit + miss)
                counts[0, nodes + item, r, t], counts[1, nodes + item, r, t] = trials, successes
