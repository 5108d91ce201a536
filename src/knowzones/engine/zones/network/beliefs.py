"""From scores and rules to beliefs about a block of students."""

from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.cores import usable_cores
from knowzones.engine.zones.network import answers
from knowzones.engine.zones.network.elimination import Elimination
from knowzones.engine.zones.network.kernels import Compact, Table, Tables
from knowzones.engine.zones.network.model import ABILITY_SHARES, logistic, logits
from knowzones.engine.zones.network.propagation import Propagation
from knowzones.engine.zones.network.scores import Lessons
from knowzones.engine.zones.network.structure import Structure

# Students taken together. Sums are added block by block, so threads cannot change a result.
BLOCK = 168
LANES = 8  # A block is padded to whole vectors: one student left over costs as much as a vector.
MOST_THREADS = 8  # Each holds a block, which for a large graph is some tens of megabytes.


def block_count(students: int) -> int:
    """An even number, which two cores share equally, unless the class is too small to divide."""
    return min(students, 1) if students <= BLOCK // 2 else 2 * ceil(students / (2 * BLOCK))


def thread_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(usable_cores(), MOST_THREADS))


class Part:
    """A structure's first `nodes` nodes and some of its items, laid out for the kernels."""

    def __init__(
        self, structure: Structure, nodes: int, items: NDArray[np.intp], *, exact_within: float
    ) -> None:
        """Inference is exact if that takes at most `exact_within` products at each ability."""
        self.structure, self.nodes = structure, nodes
        self.items = items[np.argsort(structure.groups[items], kind="stable")]
        originals = structure.originals[self.items]
        self.rules = np.concatenate([np.arange(nodes), structure.nodes + originals])
        kept, self.groups = np.unique(structure.groups[self.items], return_inverse=True)
        factors = [*range(nodes), *(structure.nodes + kept)]
        self.parents = [structure.parents[factor] for factor in factors]
        self.tested = np.isin(np.arange(nodes), [at for on in self.parents[nodes:] for at in on])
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
    """The first axis of each is ability and the last is students, then padding of no ability."""

    ability: Compact
    readiness: Compact  # For each factor, P(readiness | ability).
    known: Compact  # For each node, P(readiness and known | ability).


class Block:
    def __init__(self, part: Part, scores: Compact) -> None:
        self._part, self._students = part, scores.shape[1]
        self._scores = _filled(scores[part.items])
        self._wanted = np.ones(part.nodes, np.bool_)
        self._solver = part.solver(self._scores.shape[1])

    def beliefs(self, chances: Table, rounds: int) -> Beliefs:
        part, abilities, students = self._part, len(ABILITY_SHARES), self._scores.shape[1]
        potentials = np.ones((abilities, len(part.parents) - part.nodes, 3, students))
        likelihood = np.zeros((abilities, 2, students))
        likelihood[:, 0] = ABILITY_SHARES[:, None]
        answers.weigh(self._scores, part.groups, chances[part.nodes :], potentials, likelihood)
        readiness = np.empty((abilities, len(part.parents), 3, students), np.float32)
        known = np.empty((abilities, part.nodes, 3, students), np.float32)
        given = chances[: part.nodes], self._wanted, potentials
        self._solver.solve(Tables(*given, likelihood, readiness, known), rounds)

        joint = np.log(likelihood[:, 0]) + likelihood[:, 1]
        weights = np.exp(np.maximum(joint - joint.max(axis=0), -30))
        weights /= weights.sum(axis=0)
        weights[:, self._students :] = 0
        return Beliefs(weights.astype(np.float32), readiness, known)


class TeachingBlock(Block):
    def __init__(self, part: Part, scores: Compact, lessons: Lessons) -> None:
        super().__init__(part, scores)
        self._wanted = part.tested  # Other nodes have no rule of their own to learn.
        self._lessons = [_filled(each[part.items]) for each in lessons]

    def counts(self, chances: Table, rounds: int) -> Table:
        """Expected trials and successes, for each of the part's rules, readiness and ability."""
        part, beliefs = self._part, self.beliefs(chances, rounds)
        counts = np.empty((2, len(part.rules), 3, len(ABILITY_SHARES)))
        factors = part.nodes + part.groups
        answers.count(*self._lessons, part.tested, factors, chances[part.nodes :], *beliefs, counts)
        return counts


def _filled(scores: Compact) -> Compact:
    """Blanks and padding become a half, which favours nothing."""
    padded = np.pad(scores, ((0, 0), (0, -scores.shape[1] % LANES)), constant_values=np.nan)
    return np.nan_to_num(np.ascontiguousarray(padded), nan=0.5)
