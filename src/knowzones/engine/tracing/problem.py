"""A parameterization and its rows in the form that the kernels take."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.statistics.criteria import gaussian_log_likelihood

from .kernels.descent import Scratch
from .kernels.forest import Floats, Forest, compress, connect
from .kernels.latency import squared_error
from .kernels.two_state import two_state_cost
from .layout import Layout
from .practice import stable_order


@dataclass(frozen=True, eq=False)
class Problem:
    """Its parts share no free value, so each can be solved alone."""

    layout: Layout
    forest: Forest
    rows: NDArray[np.int64]  # How many each part has.
    informed: NDArray[np.int32]  # The free slots that some row informs, part by part.
    slot_bounds: NDArray[np.int64]  # Where each part begins in `informed`.

    @classmethod
    def of(cls, layout: Layout) -> Self:
        practice, latency = layout.practice, layout.practice.model.predicts_latency
        slots, starts = layout.slots(practice.informing), practice.starts
        if latency:  # No state runs from row to row, so each is a sequence to itself.
            slots, starts = slots[practice.observed], np.arange(practice.observations + 1)
        of_sequence, of_slot = connect(slots, starts, layout.first_free, len(layout.constants))
        order = stable_order(of_sequence.astype(np.int64))
        labels, parts = np.unique(of_sequence[order], return_index=True)
        parts = np.append(parts, len(order))
        if latency:
            facts = np.column_stack([practice.covariates, practice.outcome])[practice.observed]
            bounds, none = np.outer(parts, [1, 0, 0]), np.empty((0, 0), np.int32)
            forest = Forest(True, slots[order], none, none, facts[order], bounds)
        else:
            steps, pairs, tree, bounds = compress(slots, layout.signs, starts, order, parts)
            forest = Forest(False, steps, pairs, tree, np.empty((0, 0), np.float32), bounds)

        read = np.zeros(len(of_slot), bool)
        read[forest.steps[:, : slots.shape[1]]] = True
        read[: layout.first_free] = False
        informed = np.flatnonzero(read).astype(np.int32)
        informed = informed[stable_order(of_slot[informed].astype(np.int64))]
        slot_bounds = np.append(of_slot[informed].searchsorted(labels), len(informed))
        rows = np.add.reduceat(np.diff(starts)[order], parts[:-1])
        return cls(layout, forest, rows, informed, slot_bounds)

    @property
    def parts(self) -> int:
        return len(self.rows)

    def part(self, number: int) -> tuple[Forest, NDArray[np.int32]]:
        informed = self.informed[self.slot_bounds[number] : self.slot_bounds[number + 1]]
        return self.forest._replace(bounds=self.forest.bounds[number : number + 2]), informed

    def scratch(self) -> Scratch:
        """Room for one thread to work on any of the parts."""
        values = self.layout.constants.copy()
        steps, pairs, nodes = np.diff(self.forest.bounds, axis=0).max(axis=0)
        words, states = np.empty((steps + pairs, 8)), np.zeros((nodes + 1, 5))
        return Scratch(values, np.zeros((len(values), 2)), np.zeros(len(values)), words, states)

    def log_likelihood(self, values: Floats) -> float:
        _, sums, _, words, states = self.scratch()
        if self.forest.latency:
            error = squared_error(self.forest, values, sums)
            return gaussian_log_likelihood(error, len(self.forest.steps))
        return -two_state_cost(self.forest, values, sums, words, states)
