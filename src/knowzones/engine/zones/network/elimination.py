"""Exact inference, by summing out one node at a time. Its cost doubles with each node that a step
has to hold together, so it is for courses that are small or sparsely linked.

A plan is a list of sums of products over the rows of one table. The table starts with six rows for
each node's rule (readiness, then lacking or known) and three for each group's potential.
"""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np

from knowzones.engine.zones.network.kernels import (
    Compact,
    Indices,
    Mask,
    Table,
    Tables,
    kernel,
    rescale,
)


class Step(NamedTuple):
    scope: list[int]  # The node summed out, then those that share an input with it.
    inputs: list[int]  # Factors; after them, the results of earlier steps.


class Elimination(NamedTuple):
    steps: Indices  # Each one's first row of results, rows of results, inputs, place in `terms`.
    terms: Indices  # For each step and state of its scope, the row of each input.
    rows: int

    @classmethod
    def plan(
        cls, parents: Sequence[tuple[int, ...]], nodes: int, most_products: float
    ) -> Elimination | None:
        """None if a student would cost more than `most_products` at each ability."""
        scopes = [[*each, at] if at < nodes else list(each) for at, each in enumerate(parents)]
        order = _order(scopes, nodes, most_products)
        if order is None:
            return None
        sizes = [6] * nodes + [3] * (len(parents) - nodes)
        firsts = np.cumsum([0, *sizes, *(1 << len(step.scope) - 1 for step in order)]).tolist()
        steps, terms, place = [], [np.empty(0, np.intp)], 0
        for scope, inputs in order:
            states = np.arange(1 << len(scope))
            known = {node: states >> bit & 1 for bit, node in enumerate(scope)}
            rows = np.empty((len(states), len(inputs)), np.intp)
            for column, at in enumerate(inputs):
                if at >= len(parents):
                    row = sum(known[node] << bit for bit, node in enumerate(scopes[at]))
                else:
                    row = np.minimum(sum(1 - known[node] for node in parents[at]), 2)
                    row = 2 * row + known[at] if at < nodes else row
                rows[:, column] = firsts[at] + row
            steps.append((firsts[len(scopes)], len(states) // 2, len(inputs), place))
            scopes.append(scope[1:])
            terms.append(rows.ravel())
            place += rows.size
        return cls(np.array(steps, np.intp).reshape(-1, 4), np.concatenate(terms), firsts[-1])

    def solve(self, tables: Tables, rounds: int) -> None:
        """One round is all that it ever needs."""
        _eliminate(*self, *tables)


def _order(factors: list[list[int]], nodes: int, most_products: float) -> list[Step] | None:
    """Always the node with the fewest neighbours next."""
    neighbours: list[set[int]] = [set() for _ in range(nodes)]
    inputs: list[list[int]] = [[] for _ in range(nodes)]
    for at, scope in enumerate(factors):
        for node in scope:
            neighbours[node].update(scope)
            inputs[node].append(at)
    queue = [(len(near), node) for node, near in enumerate(neighbours)]
    heapify(queue)
    steps: list[Step] = []
    used: set[int] = set()
    while queue:
        size, node = heappop(queue)
        if size != len(neighbours[node]):
            continue  # Queued again since, or already summed out.
        others = sorted(neighbours[node] - {node})
        neighbours[node].clear()
        step = Step([node, *others], [at for at in inputs[node] if at not in used])
        most_products -= len(step.inputs) << min(size, 60)
        if most_products < 0:
            return None
        for other in others:
            neighbours[other].update(others)
            neighbours[other].remove(node)
            inputs[other].append(len(factors) + len(steps))
            heappush(queue, (len(neighbours[other]), other))
        used.update(step.inputs)
        steps.append(step)
    return steps


@kernel
def _eliminate(
    steps: Indices,
    terms: Indices,
    rows: int,
    chances: Table,
    wanted: Mask,
    potentials: Table,
    likelihood: Table,
    readiness: Compact,
    known: Compact,
) -> None:
    """Forward, each result row is the sum of two products. Backward, each row's posterior
    probability is divided between its two products, and added to that of each row in them.
    """
    abilities, groups, _, students = potentials.shape
    nodes = len(chances)
    value, posterior = np.empty((rows, students)), np.empty((rows, students))
    absent = np.empty((rows, students))  # The part of a result in which the node is lacking.
    product, total = np.empty(students), np.empty(students)

    for t in range(abilities):
        for r in range(3):
            for node in range(nodes):
                row, chance = 6 * node + 2 * r, chances[node, r, t]
                for j in range(students):
                    value[row, j], value[row + 1, j] = 1 - chance, chance
            for group in range(groups):
                for j in range(students):
                    value[6 * nodes + 3 * group + r, j] = potentials[t, group, r, j]

        for step in range(len(steps)):
            first, results, inputs = steps[step, 0], steps[step, 1], steps[step, 2]
            for j in range(students):
                total[j] = 0.0
            for row in range(first, first + results):
                place = steps[step, 3] + 2 * (row - first) * inputs
                for j in range(students):
                    absent[row, j], product[j] = 1.0, 1.0
                for at in range(place, place + inputs):
                    lacking, having = terms[at], terms[at + inputs]
                    for j in range(students):
                        absent[row, j] *= value[lacking, j]
                        product[j] *= value[having, j]
                for j in range(students):
                    both = absent[row, j] + product[j] + 1e-150
                    value[row, j] = both
                    absent[row, j] /= both
                    total[j] += both
            for j in range(students):
                likelihood[t, 0, j] *= total[j]
                total[j] = 1 / total[j]
            rescale(likelihood[t])
            for row in range(first, first + results):
                for j in range(students):
                    value[row, j] *= total[j]

        for row in range(rows):
            for j in range(students):
                posterior[row, j] = 0.0
        for step in range(len(steps) - 1, -1, -1):
            first, results, inputs = steps[step, 0], steps[step, 1], steps[step, 2]
            for row in range(first, first + results):
                place = steps[step, 3] + 2 * (row - first) * inputs
                for j in range(students):
                    whole = 1.0 if results == 1 else posterior[row, j]
                    product[j] = whole * absent[row, j]
                    total[j] = whole - product[j]
                for at in range(place, place + inputs):
                    lacking, having = terms[at], terms[at + inputs]
                    for j in range(students):
                        posterior[lacking, j] += product[j]
                    for j in range(students):
                        posterior[having, j] += total[j]

        for r in range(3):
            for node in range(nodes):
                row = 6 * node + 2 * r
                for j in range(students if wanted[node] else 0):
                    readiness[t, node, r, j] = posterior[row, j] + posterior[row + 1, j]
                    known[t, node, r, j] = posterior[row + 1, j]
            for group in range(groups):
                for j in range(students):
                    readiness[t, nodes + group, r, j] = posterior[6 * nodes + 3 * group + r, j]
