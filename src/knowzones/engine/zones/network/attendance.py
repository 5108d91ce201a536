"""A student's latest evidence on a skill speaks of the present, whatever others have sat since.

Otherwise a resit for a few would turn everybody else's marks into old news, and credit them with
what the few had learnt. The network is one for all students, so such an answer is moved to a copy
of its item, which has the same rule and depends on the present.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.network.scores import Scores, answered_items
from knowzones.engine.zones.network.structure import Kind, Structure


@dataclass(frozen=True, eq=False)
class Attendance:
    structure: Structure  # With the copies.
    moves: list[tuple[int, int, NDArray[np.intp]]]  # An item, a copy, and the students who use it.

    @classmethod
    def of(cls, structure: Structure, scores: Scores) -> Self:
        earlier = np.flatnonzero(structure.kinds == Kind.EARLIER).tolist()
        if not earlier:
            return cls(structure, [])
        seen = _seen(structure, scores)
        present, since = np.arange(structure.nodes), np.zeros_like(seen)
        latest = np.zeros_like(seen)
        for node in earlier:
            [later] = structure.parents[node]
            present[node], since[node] = present[later], since[later] | seen[later]
            latest[node] = seen[node] & ~since[node]

        copies: list[tuple[int, tuple[int, ...]]] = []
        moves = []
        items = np.union1d(np.arange(len(structure.first_tags)), answered_items(scores))
        for item in items.tolist():
            parents = list(structure.parents_of(item))
            if not len(students := np.flatnonzero(latest[parents].any(axis=0))):
                continue
            moved = latest[parents][:, students].T
            patterns, pattern_of = np.unique(moved, axis=0, return_inverse=True)
            for at, pattern in enumerate(patterns):
                moves.append((item, len(scores) + len(copies), students[pattern_of.ravel() == at]))
                on = np.where(pattern, present[parents], parents)
                copies.append((item, tuple(sorted(on.tolist()))))
        return cls(structure.with_copies(copies), moves)

    def spread(self, values: Scores, blank: float = np.nan) -> Scores:
        """Items by students, with rows for the copies."""
        if not self.moves:
            return values
        values = np.pad(values, ((0, len(self.moves)), (0, 0)), constant_values=blank)
        for item, copy, students in self.moves:
            values[copy, students], values[item, students] = values[item, students], blank
        return values


def _seen(structure: Structure, scores: Scores) -> NDArray[np.bool_]:
    """Nodes by students: whether a tag on it has a score, or a mark of a question that tests it."""
    seen = np.zeros((structure.nodes, scores.shape[1]), bool)
    for mark, (first, end) in enumerate(pairwise([*structure.first_tags, len(scores)])):
        for tag in range(first, end):
            seen[structure.parents_of(tag)[0]] |= ~np.isnan(scores[[mark, tag]]).all(axis=0)
    return seen
