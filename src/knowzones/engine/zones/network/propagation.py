"""Belief propagation at each ability in turn. A round costs one step for each link and student.

Every message is the odds that a node is lacking.
"""

from collections.abc import Sequence

import numpy as np

from knowzones.engine.zones.network.kernels import Compact, Indices, Table, kernel, rescale

ROUNDS = 5  # From a cold start. While fitting, each step goes on from the last for one round.
DAMP=True
MOST_ODDS = 1e12
MOST_EVIDENCE = 1e150


class Propagation:
    """One block of students' messages."""

    def __init__(self, starts: Indices, parents: Indices, shape: Sequence[int]) -> None:
        abilities, nodes, students = shape
        self._graph = starts, parents
        self._messages = np.ones((abilities, len(parents), students))
        self._above, self._below = np.ones((2, abilities, nodes, students))
        self._cold = True

    def solve(
        self,
        chances: Table,
        potentials: Table,
        likelihood: Table,
        readiness: Compact,
        known: Compact,
    ) -> None:
        state = self._messages, self._above, self._below
        first, last = (0, 2 * ROUNDS) if self._cold else (1, 2)
        _propagate(
            *self._graph, *state, first, last, chances, potentials, likelihood, readiness, known
        )
        self._cold = False


@kernel
def _propagate(
    starts: Indices,
    parents: Indices,
    messages: Table,
    above: Table,
    below: Table,
    first: int,
    last: int,
    chances: Table,
    potentials: Table,
    likelihood: Table,
    readiness: Compact,
    known: Compact,
) -> None:
    """Sweeps `first` to `last`: even ones go down from prerequisites, odd ones up from answers.

    The last gives P(readiness) for each factor, P(readiness and known) for each node, and the
    Bethe likelihood. `above` is what a node's parents say of it, `below` what all else does.
    """
    factors = len(starts) - 1
    abilities, nodes, students = above.shape
    widest = 0
    for factor in range(factors):
        widest = max(widest, starts[factor + 1] - starts[factor])
    odds = np.empty((widest, students))  # Of each parent, without this factor's own message.
    ready, short = np.empty(students), np.empty(students)
    own = np.empty((3, students))

    for t in range(abilities):
        sent, up, down, total = messages[t], below[t], above[t], likelihood[t]
        for sweep in range(first, last + 1):
            rising = sweep % 2 == 1
            for step in range(factors if rising or sweep == last else nodes):
                factor = factors - 1 - step if rising else step
                start = starts[factor]
                width = starts[factor + 1] - start
                for j in range(students):
                    ready[j], short[j] = 1.0, 0.0
                for at in range(width):
                    parent = parents[start + at]
                    for j in range(students):
                        lacking = down[parent, j] * up[parent, j] / sent[start + at, j]
                        lacking = min(max(lacking, 1 / MOST_ODDS), MOST_ODDS)
                        odds[at, j] = lacking
                        ready[j] *= 1 + lacking
                        short[j] += lacking
                for j in range(students):
                    ready[j] = 1 / ready[j]  # P(one short) is this times `short`.

                potential = own if factor < nodes else potentials[t, factor - nodes]
                if factor < nodes:
                    p0, p1, p2 = chances[factor, 0, t], chances[factor, 1, t], chances[factor, 2, t]
                    if not rising:
                        for j in range(students):
                            chance = p2 + ready[j] * (p0 - p2 + short[j] * (p1 - p2))
                            down[factor, j] = (1 - chance) / chance
                        if sweep < last:
                            continue
                    for r in range(3):
                        chance = chances[factor, r, t]
                        for j in range(students):
                            own[r, j] = chance + (1 - chance) * up[factor, j]

                if rising:
                    for at in range(width):
                        parent = parents[start + at]
                        _send(odds[at], ready, short, potential, sent[start + at], up[parent])
                    continue
                for at in range(width):
                    for j in range(students):
                        total[0, j] *= (1 + odds[at, j]) / (1 + odds[at, j] * sent[start + at, j])
                    if at % 4 == 3:
                        rescale(total)
                _believe(ready, short, potential, readiness[t, factor], total)
                if factor < nodes:
                    for r in range(3):
                        chance = chances[factor, r, t]
                        for j in range(students):
                            known[t, factor, r, j] = readiness[t, factor, r, j] * chance / own[r, j]


@kernel
def _send(
    odds: Table, ready: Table, short: Table, potential: Table, message: Table, below: Table
) -> None:
    """The message to a parent: E[potential | it is lacking] / E[potential | it is known]."""
    for j in range(len(odds)):
        none = min(ready[j] * (1 + odds[j]), 1.0)  # How many of the other parents are lacking.
        one = none * max(short[j] - odds[j], 0.0)
        more = max(1 - none - one, 0.0)
        if_known = potential[0, j] * none + potential[1, j] * one + potential[2, j] * more
        fresh = (potential[1, j] * none + potential[2, j] * (1 - none)) / if_known
        fresh = np.sqrt(fresh * message[j]) if DAMP else fresh
        below[j] = min(max(below[j] * fresh / message[j], 1 / MOST_EVIDENCE), MOST_EVIDENCE)
        message[j] = fresh


@kernel
def _believe(
    ready: Table, short: Table, potential: Table, readiness: Compact, likelihood: Table
) -> None:
    """P(r) is proportional to potential[r] times the chance of r from the parents."""
    for j in range(len(ready)):
        none = potential[0, j] * ready[j]
        one = potential[1, j] * ready[j] * short[j]
        more = potential[2, j] * max(1 - ready[j] * (1 + short[j]), 0.0)
        likelihood[0, j] *= none + one + more
        scale = 1 / (none + one + more)
        readiness[0, j], readiness[1, j], readiness[2, j] = none * scale, one * scale, more * scale
    rescale(likelihood)
