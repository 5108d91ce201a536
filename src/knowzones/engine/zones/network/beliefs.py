"""From scores and rules to beliefs about a block of students."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.network import answers
from knowzones.engine.zones.network.elimination import Elimination
from knowzones.engine.zones.network.kernels import Compact, Table
from knowzones.engine.zones.network.model import ABILITY_SHARES, logistic, logits
from knowzones.engine.zones.network.propagation import Propagation
from knowzones.engine.zones.network.structure import Structure

# Students taken together. Sums are added block by block, so threads cannot change a result.
BLOCK = 168


def blocks(students: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, students, BLOCK))


def thread_pool() -> ThreadPoolExecutor:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return ThreadPoolExecutor(min(len(usable) if usable else os.cpu_count() or 1, 8))


class Part:
    """A structure's first `nodes` nodes and some of its items, laid out for the kernels."""

    def __init__(
        self, structure: Structure, nodes: int, items: NDArray[np.intp], *, exact_within: float
    ) -> None:
        """Inference is exact if that takes at most `exact_within` products at each ability."""
        self.structure, self.nodes = structure, nodes
        self.items = items[np.argsort(structure.groups[items], kind="stable")]
        self.rules = np.concatenate([np.arange(nodes), structure.nodes + self.items])
        kept, self.groups = np.unique(structure.groups[self.items], return_inverse=True)
        factors = [*range(nodes), *(structure.nodes + kept)]
        self.parents = [structure.parents[factor] for factor in factors]
        self._starts = np.cumsum([0, *map(len, self.parents)])
        self._edges = np.array([parent for each in self.parents for parent in each], np.intp)
        self._exact = Elimination.plan(self.parents, nodes, exact_within)

    def chances(self, rules: Table) -> Table:
        """The part's rules by readiness by ability."""
        return logistic(logits(self.structure, rules)[self.rules].clip(-14, 14))

    def solver(self, students: int) -> Elimination | Propagation:
        shape = len(ABILITY_SHARES), self.nodes, students
        return self._exact or Propagation(self._starts, self._edges, shape)


class Beliefs(NamedTuple):
    """The first axis of each is ability and the last is students."""

    ability: Compact
    readiness: Compact  # For each factor, P(readiness | ability).
    known: Compact  # For each node, P(readiness and known | ability).
    log_likelihood: Table  # For each student.


class Block:
    def __init__(self, part: Part, scores: Compact) -> None:
        self._part = part
        scores = np.ascontiguousarray(scores[part.items])
        self._scores = np.nan_to_num(scores, nan=0.5), (~np.isnan(scores)).astype(np.float32)
        self._solver = part.solver(scores.shape[1])

    def beliefs(self, chances: Table) -> Beliefs:
        part, abilities, students = self._part, len(ABILITY_SHARES), self._scores[0].shape[1]
        potentials = np.ones((abilities, len(part.parents) - part.nodes, 3, students))
        likelihood = np.zeros((abilities, 2, students))
        likelihood[:, 0] = ABILITY_SHARES[:, None]
        answers.weigh(self._scores[0], part.groups, chances[part.nodes :], potentials, likelihood)
        readiness = np.empty((abilities, len(part.parents), 3, students), np.float32)
        known = np.empty((abilities, part.nodes, 3, students), np.float32)
        self._solver.solve(chances[: part.nodes], potentials, likelihood, readiness, known)

        joint = np.log(likelihood[:, 0]) + likelihood[:, 1]
        top = joint.max(axis=0)
        weights = np.exp(np.maximum(joint - top, -30))
        total = weights.sum(axis=0)
        return Beliefs((weights / total).astype(np.float32), readiness, known, top + np.log(total))

    def counts(self, chances: Table) -> Table:
        """Expected trials and successes, for each of the part's rules, readiness and ability."""
        part, beliefs = self._part, self.beliefs(chances)
        counts = np.empty((2, len(part.rules), 3, len(ABILITY_SHARES)))
        answers.count(*self._scores, part.nodes + part.groups, chances[part.nodes :], *beliefs[:3], counts)
        return counts
