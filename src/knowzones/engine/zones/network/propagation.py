"""Belief propagation at each ability in turn. A round costs one step for each link and student."""

import numpy as np

from knowzones.engine.zones.network.kernels import (
    Compact,
    Indices,
    Mask,
    Table,
    Tables,
    kernel,
    rescale,
    subroutine,
)

# Undamped messages arrive soonest, but on a loop they can swing for ever.
UNDAMPED_SWEEPS = 4
# Limits that keep every product finite.
MOST_ODDS = 1e12
MOST_EVIDENCE = 1e150


class Propagation:
    """One block of students' messages. Each call goes on from where the last one left them."""

    def __init__(self, starts: Indices, parents: Indices, shape: tuple[int, int, int]) -> None:
        abilities, _, students = shape
        self._graph = starts, parents
        # A sweep waits on memory more than on arithmetic, so only `below` has double precision.
        messages = np.ones((abilities, len(parents), students), np.float32)
        self._state = messages, np.ones(shape, np.float32), np.ones(shape)
        self._first_sweep = 0

    def solve(self, tables: Tables, rounds: int) -> None:
        _propagate(*self._graph, *self._state, self._first_sweep, 2 * rounds, *tables)
        self._first_sweep = 1


@kernel
def _propagate(
    starts: Indices,
    parents: Indices,
    messages: Compact,
    above: Compact,
    below: Table,
    first: int,
    last: int,
    chances: Table,
    wanted: Mask,
    potentials: Table,
    likelihood: Table,
    readiness: Compact,
    known: Compact,
) -> None:
    """Sweeps `first` to `last`: even ones go down from prerequisites, odd ones up from answers.

    The last also fills in the beliefs and the Bethe likelihood. A message is the factor by which a
    child favours its parent being known. `above` and `below` are the odds that a node is lacking,
    by its parents and by its children.
    """
    factors = len(starts) - 1
    abilities, nodes, students = above.shape
    widest = 0
    for factor in range(factors):
        widest = max(widest, starts[factor + 1] - starts[factor])
    odds = np.empty((widest, students))  # That each parent is lacking, apart from this factor.
    ready, short = np.empty(students), np.empty(students)  # P(one short) is their product.
    own, spare = np.empty((3, students)), np.empty((3, students), np.float32)

    for t in range(abilities):
        sent, up, down, total = messages[t], below[t], above[t], likelihood[t]
        for sweep in range(first, last + 1):
            rising, damped = sweep % 2 == 1, sweep > UNDAMPED_SWEEPS
            for step in range(factors if rising or sweep == last else nodes):
                factor = factors - 1 - step if rising else step
                start = starts[factor]
                width = starts[factor + 1] - start
                if rising and not width:
                    continue
                for j in range(students):
                    ready[j], short[j] = 1.0, 0.0
                for at in range(width):
                    parent = parents[start + at]
                    for j in range(students):
                        lacking = up[parent, j] * down[parent, j] * sent[start + at, j]
                        lacking = min(max(lacking, 1 / MOST_ODDS), MOST_ODDS)
                        odds[at, j] = lacking
                        ready[j] = min(ready[j] * (1 + lacking), MOST_EVIDENCE)
                        short[j] += lacking
                for j in range(students):
                    ready[j] = 1 / ready[j]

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
                potential = own if factor < nodes else potentials[t, factor - nodes]

                if rising:
                    for at in range(width):
                        old, theirs = sent[start + at], up[parents[start + at]]
                        _send(odds[at], ready, short, potential, old, theirs, damped)
                    continue
                for at in range(width):
                    for j in range(students):
                        message = sent[start + at, j]
                        total[0, j] *= (1 + odds[at, j]) * message / (message + odds[at, j])
                    if at % 4 == 3:
                        rescale(total)
                kept = factor >= nodes or wanted[factor]
                _believe(ready, short, potential, readiness[t, factor] if kept else spare, total)
                if kept and factor < nodes:
                    for r in range(3):
                        chance = chances[factor, r, t]
                        for j in range(students):
                            known[t, factor, r, j] = readiness[t, factor, r, j] * chance / own[r, j]


@subroutine
def _send(
    odds: Table,
    ready: Table,
    short: Table,
    potential: Table,
    message: Compact,
    below: Table,
    damped: bool,
) -> None:
    """The message to a parent: E[potential | it is known] / E[potential | it is lacking]."""
    for j in range(len(odds)):
        none = min(ready[j] * (1 + odds[j]), 1.0)  # How many of the other parents are lacking.
        one = none * max(short[j] - odds[j], 0.0)
        more = max(1 - none - one, 0.0)
        if_known = potential[0, j] * none + potential[1, j] * one + potential[2, j] * more
        fresh = if_known / (potential[1, j] * none + potential[2, j] * (1 - none))
        fresh = np.sqrt(fresh * message[j]) if damped else fresh
        below[j] = min(max(below[j] * message[j] / fresh, 1 / MOST_EVIDENCE), MOST_EVIDENCE)
        message[j] = fresh


@subroutine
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
