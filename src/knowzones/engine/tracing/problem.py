"""A parameterization and its rows in the form that the kernels take."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.statistics.criteria import gaussian_log_likelihood

from .kernels.descent import Scratch
from .kernels.forest import connect, merge
from .kernels.likelihood import Floats, Nodes, squared_error, two_state_cost
from .layout import Layout
from .practice import stable_order


@dataclass(frozen=True, eq=False)
class Problem:
    """Its parts share no free value, so each can be solved alone."""

    layout: Layout
    nodes: Nodes
    node_bounds: NDArray[np.int64]  # Part p has the nodes from `node_bounds[p]` to the next.
    informed: NDArray[np.int32]  # The free slots that some row informs, part by part.
    slot_bounds: NDArray[np.int64]  # The same, within `informed`.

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
            nodes, bounds = Nodes(True, slots[order], np.empty(0, np.int32), facts[order]), parts
        else:
            example, back, facts, bounds = merge(slots, layout.signs, starts, order, parts)
            nodes = Nodes(False, slots.take(example, axis=0), back, facts)

        read = np.zeros(len(of_slot), bool)
        read[nodes.slots.ravel()] = True
        read[: layout.first_free] = False
        informed = np.flatnonzero(read).astype(np.int32)
        informed = informed[stable_order(of_slot[informed].astype(np.int64))]
        slot_bounds = np.append(of_slot[informed].searchsorted(labels), len(informed))
        return cls(layout, nodes, bounds, informed, slot_bounds)

    @property
    def parts(self) -> int:
        return len(self.node_bounds) - 1

    def part(self, number: int) -> tuple[Nodes, NDArray[np.int32]]:
        own = slice(self.node_bounds[number], self.node_bounds[number + 1])
        latency, slots, back, facts = self.nodes
        informed = self.informed[self.slot_bounds[number] : self.slot_bounds[number + 1]]
        return Nodes(latency, slots[own], back[own], facts[own]), informed

    def scratch(self, nodes: Nodes) -> Scratch:
        """Room for one thread to work on these nodes, or on fewer."""
        values = self.layout.constants.copy()
        states = np.zeros((len(nodes.back) + 1, 5))
        return Scratch(values, np.zeros((len(values), 2)), np.zeros(len(values)), states)

    def log_likelihood(self, values: Floats) -> float:
        _, sums, _, states = self.scratch(self.nodes)
        if self.nodes.latency:
            error = squared_error(self.nodes, values, sums)
            return gaussian_log_likelihood(error, len(self.nodes.slots))
        return -two_state_cost(self.nodes, values, sums, states)
