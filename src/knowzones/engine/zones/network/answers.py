"""Kernels between answers and groups: what scores say of readiness, and what readiness expects."""

import numpy as np

from knowzones.engine.zones.network.kernels import Compact, Indices, Table, kernel, rescale

# No answers rule a readiness out further than this, which keeps every message finite.
FLOOR = 1e-9


@kernel
def weigh(
    scores: Compact,
    seen: Compact,
    groups: Indices,
    logit: Table,
    log_wrong: Table,
    potentials: Table,
    likelihood: Table,
) -> None:
    """potentials[t, group, r] * likelihood[t] = the product of p^score (1 - p)^(1 - score).

    The product is over the group's items, which must be adjacent, and p is an item's chance at
    readiness r and ability t. The largest potential of a group is 1.
    """
    items, students = scores.shape
    lift = np.empty((2, students))
    run = 0
    for item in range(items):
        group = groups[item]
        for r in range(2):
            gain = logit[item, r, 0] - logit[item, 2, 0]
            whole = np.exp(gain)
            for j in range(students):
                lift[r, j] = whole if scores[item, j] == 1 else 1.0
            for j in range(students):
                if scores[item, j] * (1 - scores[item, j]) > 0:
                    lift[r, j] = np.exp(gain * scores[item, j])
        run += 1
        due = run == 8 or item == items - 1 or groups[item + 1] != group
        for t in range(len(potentials)):
            for r in range(2):
                ratio = np.exp(log_wrong[item, r, t] - log_wrong[item, 2, t])
                for j in range(students):
                    potentials[t, group, r, j] *= lift[r, j] * (1 + seen[item, j] * (ratio - 1))
            right, wrong = logit[item, 2, t], log_wrong[item, 2, t]
            for j in range(students):
                likelihood[t, 1, j] += scores[item, j] * right + seen[item, j] * wrong
            if due:
                _normalise(potentials[t, group], likelihood[t])
        if due:
            run = 0


@kernel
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
    factors: Indices,
    weights: Compact,
    readiness: Compact,
    known: Compact,
    counts: Table,
) -> None:
    """counts[0, rule, r, t] = expected students at readiness r and ability t; [1] = their score."""
    nodes, students = known.shape[1], scores.shape[1]
    for t in range(len(weights)):
        for r in range(3):
            for node in range(nodes):
                trials = successes = np.float32(0)
                for j in range(students):
                    trials += weights[t, j] * readiness[t, node, r, j]
                    successes += weights[t, j] * known[t, node, r, j]
                counts[0, node, r, t], counts[1, node, r, t] = trials, successes
            for item in range(len(factors)):
                factor = factors[item]
                trials = successes = np.float32(0)
                for j in range(students):
                    weight = weights[t, j] * readiness[t, factor, r, j]
                    trials += weight * seen[item, j]
                    successes += weight * scores[item, j]
                counts[0, nodes + item, r, t], counts[1, nodes + item, r, t] = trials, successes
