"""Gives each value of a parameterization a slot, and each row the slots that it reads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .models import Parameter
from .practice import Mask, Practice
from .splits import Parameterization

ZERO = 0  # The slot of the constant 0, read wherever a value would change nothing.


@dataclass(frozen=True, eq=False)
class Layout:
    """The constants come first, then a slot for each group of each free parameter."""

    practice: Practice
    splits: Parameterization
    spans: Mapping[str, slice]
    constants: NDArray[np.float64]  # A value for every slot; 0 in the free ones.
    first_free: int

    @classmethod
    def of(cls, practice: Practice, splits: Parameterization) -> Self:
        fixed = {name: split for name, split in splits.items() if not isinstance(split, tuple)}
        spans = {name: slice(slot, slot + 1) for slot, name in enumerate(fixed, 1)}
        end = first_free = len(fixed) + 1
        for name, split in splits.items():
            if isinstance(split, tuple):
                spans[name] = slice(end, end + practice.grouping(split).groups.count)
                end = spans[name].stop
        constants = np.zeros(end)
        constants[1:first_free] = list(fixed.values())
        return cls(practice, splits, spans, constants, first_free)

    @property
    def free(self) -> list[tuple[Parameter, tuple[str, ...]]]:
        splits = [(p, self.splits[p.name]) for p in self.practice.model.parameters]
        return [(parameter, split) for parameter, split in splits if isinstance(split, tuple)]

    def slots(self, rows_of: Callable[[Parameter], Mask]) -> NDArray[np.int32]:
        """As in the steps of a `Forest`. Outside a parameter's rows, the slot is `ZERO`."""
        practice = self.practice
        by_role: dict[str, NDArray[np.int32]] = {}
        for parameter in practice.model.parameters:
            split, first = self.splits[parameter.name], np.int32(self.spans[parameter.name].start)
            slots = practice.grouping(split).of_row + first if isinstance(split, tuple) else first
            # A constant is read even by rows that do not inform it, which lets more of them merge.
            rows = rows_of(parameter) if isinstance(split, tuple) else practice.governed(parameter)
            if parameter.role in by_role:
                by_role[parameter.role] += slots * rows
            else:
                by_role[parameter.role] = slots * rows
        if practice.model.predicts_latency:
            return np.stack(list(by_role.values()), axis=1)

        # The step into a row is the earlier row's. Into the first, it is from unknown by `know`.
        table, firsts = np.empty((len(practice.rows), 4), np.int32), practice.starts[:-1]
        table[1:, 0], table[1:, 1] = by_role["learn"][:-1], by_role["forget"][:-1]
        table[firsts, 0], table[firsts, 1] = by_role["know"][firsts], ZERO
        table[:, 2], table[:, 3] = by_role["guess"], by_role["slip"]
        return table

    @property
    def signs(self) -> NDArray[np.int8]:
        """1 for a right answer, -1 for a wrong one, 0 for none."""
        outcome = self.practice.outcome
        return (outcome == 1).view(np.int8) - (outcome == 0).view(np.int8)
