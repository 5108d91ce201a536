"""What people did, as a vector of cells, and how well a vector of predictions accounts for it.

Counts in one condition under one `given` form a multinomial group. A prediction is a probability
within its group, or a mean time in seconds. Predictions may be stacked along leading axes.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.statistics.agreement import (
    Floats,
    correlation,
    mean_absolute_deviation,
    squared_error,
)
from knowzones.engine.statistics.criteria import gaussian_log_likelihood

OBJECTIVES = ("likelihood", "r2-mad")
TICK = 0.001  # Of a model's clock, in seconds.


@dataclass(frozen=True)
class Event:
    """A named set of outcomes. With no outcomes it stands for every run."""

    name: str = ""
    outcomes: frozenset[str] = frozenset()

    def holds(self, outcome: str) -> bool:
        return not self.outcomes or outcome in self.outcomes

    def within(self, other: Self) -> bool:
        return not other.outcomes or bool(self.outcomes and self.outcomes <= other.outcomes)


@dataclass(frozen=True)
class Cell:
    condition: str
    event: Event
    given: Event = Event()
    timed: bool = False
    rest: bool = False  # Whatever the group's other cells leave over. It is fitted, but not shown.

    def __str__(self) -> str:
        event = self.event.name + (f" given {self.given.name}" if self.given.name else "")
        return f"{self.condition}: {event}" if event else self.condition


@dataclass(frozen=True, eq=False)
class Observations:
    cells: tuple[Cell, ...]
    values: Floats  # Counts, or mean times.

    @cached_property
    def timed(self) -> NDArray[np.bool_]:
        return np.array([cell.timed for cell in self.cells])

    @cached_property
    def shown(self) -> NDArray[np.bool_]:
        return np.array([not cell.rest for cell in self.cells])

    @cached_property
    def measures(self) -> dict[str, NDArray[np.bool_]]:
        """The shown cells of each unit that the data has."""
        masks = {"proportion": self.shown & ~self.timed, "time": self.timed}
        return {name: mask for name, mask in masks.items() if mask.any()}

    @cached_property
    def groups(self) -> dict[tuple[str, Event], list[int]]:
        groups: dict[tuple[str, Event], list[int]] = {}
        for position, cell in enumerate(self.cells):
            if not cell.timed:
                groups.setdefault((cell.condition, cell.given), []).append(position)
        return groups

    def group_sums(self, values: Floats) -> Floats:
        """For each cell the sum over its group, and 0 for a time."""
        return (values @ self._membership) @ self._membership.T

    @cached_property
    def totals(self) -> Floats:
        return self.group_sums(self.values)

    @cached_property
    def observed(self) -> Floats:
        """The values in the units of predictions."""
        return self.values / np.where(self.timed, 1, self.totals)

    @property
    def size(self) -> int:
        """The n of BIC: mean times, and people, each once however many steps they reached."""
        people = sum(
            self.totals[positions[0]]
            for (condition, given), positions in self.groups.items()
            if not any(c == condition and g != given and given.within(g) for c, g in self.groups)
        )
        return round(people + self.timed.sum())

    @property
    def free_cells(self) -> int:
        """The shown cells, less one for each group whose shown proportions must sum to 1."""
        unshown = self.values * ~self.shown
        return int(self.shown.sum()) - sum(not unshown[at].any() for at in self.groups.values())

    def g_squared(self, predicted: Floats) -> Floats:
        """2 sum(count * ln(observed share / predicted share))."""
        seen = self._seen
        return 2 * np.log(self.observed[seen] / predicted[..., seen]) @ self.values[seen]

    def log_likelihood(self, predicted: Floats) -> float:
        """Multinomial for counts (less its constant), and normal with one variance for times."""
        total = float(np.log(predicted[self._seen]) @ self.values[self._seen])
        if times := int(self.timed.sum()):
            total += gaussian_log_likelihood(float(self.time_error(predicted)), times)
        return total

    def time_error(self, predicted: Floats) -> Floats:
        """Never under a tick for each time: an exact match would be infinitely likely."""
        error = squared_error(self.values[self.timed], predicted[..., self.timed])
        return np.maximum(error, self.timed.sum() * TICK**2)

    def loss(self, predicted: Floats, objective: str) -> Floats:
        """What a fit minimises. Under either objective a gain of 0.1 is negligible."""
        if objective == "r2-mad":
            pairs = [(self.observed[at], predicted[..., at]) for at in self.measures.values()]
            # Keeping r's sign stops a fit from prizing predictions that run against the data.
            misses = [
                1 - (r := correlation(*pair)) * np.abs(r) + mean_absolute_deviation(*pair)
                for pair in pairs
            ]
            return 1000 * np.sum(misses, axis=0)
        loss = self.g_squared(predicted)
        if times := self.timed.sum():
            loss = loss + times * np.log(self.time_error(predicted) / times)
        return loss

    def expected(self, predicted: Floats) -> Self:
        """The data that these predictions would give on average."""
        return replace(self, values=predicted * np.where(self.timed, 1, self.totals))

    def resampled(self, predicted: Floats, rng: np.random.Generator) -> Self:
        """Data drawn from predictions: groups keep their sizes, and times their scatter."""
        values = predicted.copy()
        for at in self.groups.values():
            shares = predicted[at] / predicted[at].sum()
            values[at] = rng.multinomial(round(self.totals[at[0]]), shares)
        if times := self.timed.sum():
            values[self.timed] += rng.normal(0, np.sqrt(self.time_error(predicted) / times), times)
        return replace(self, values=values)

    @cached_property
    def _seen(self) -> NDArray[np.bool_]:
        return ~self.timed & (self.values > 0)

    @cached_property
    def _membership(self) -> Floats:
        membership = np.zeros((len(self.cells), len(self.groups)))
        for group, positions in enumerate(self.groups.values()):
            membership[positions, group] = 1
        return membership
