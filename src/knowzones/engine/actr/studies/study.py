"""A study: rival models, the conditions they run in, the data, and how hard to try."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from knowzones.engine.actr.model import Condition, Model
from knowzones.engine.actr.parameters import Parameter
from knowzones.engine.actr.studies.observations import Observations
from knowzones.engine.statistics.agreement import Floats
from knowzones.engine.statistics.precision import PAPERS_SD, runs_needed


@dataclass(frozen=True)
class Free:
    """One fitted value. Several parameters may be yoked to it."""

    parameters: tuple[Parameter, ...]
    low: float
    high: float

    def __str__(self) -> str:
        return ", ".join(map(str, self.parameters))


@dataclass(frozen=True)
class Simulated:
    """A model that is run and fitted here."""

    model: Model
    free: tuple[Free, ...] = ()
    overruled: Mapping[str, int] = field(default_factory=dict)  # By `Item.name` in the count.
    ancestors: tuple[str, ...] = ()  # The models that it is nested in, nearest first.

    @property
    def fitted(self) -> int:
        return len(self.free)

    def values_at(self, point: Floats) -> Floats:
        """Fits move in the unit cube, where every free value runs from 0 to 1."""
        low, high = self._bounds
        return low + point * (high - low)

    def point_at(self, values: Floats) -> Floats:
        low, high = self._bounds
        return np.nan_to_num((values - low) / (high - low), nan=0.5).clip(0, 1)

    @property
    def _bounds(self) -> Floats:
        return np.array([[free.low for free in self.free], [free.high for free in self.free]])


@dataclass(frozen=True, eq=False)
class Tabled:
    """A model that was run and fitted elsewhere."""

    predictions: Floats
    parameters: int
    fitted: int


@dataclass(frozen=True, eq=False)
class Study:
    title: str
    entrants: Mapping[str, Simulated | Tabled]
    conditions: Mapping[str, Condition]
    data: Observations
    simulated_data: bool = False
    outcome: tuple[str, ...] = ("answer",)
    objective: str = "likelihood"
    count: str = "paper"  # Which count of parameters AIC and BIC use: this or "fitted".
    precision: float = 0.05
    alpha: float = 0.05
    starts: int = 6
    runs: int | None = None  # For each condition, at each step of the search.
    final_runs: int = 200_000
    recovery: int = 40  # Data sets drawn from each model.
    seed: int = 0
    notices: tuple[str, ...] = ()

    @property
    def simulated(self) -> dict[str, Simulated]:
        return {name: one for name, one in self.entrants.items() if isinstance(one, Simulated)}

    @property
    def search_runs(self) -> int:
        """Unless set: the paper's number, or more where the data is sharper than that."""
        sharp = min(5 * round(self.data.totals.max()), 20_000)
        return self.runs or max(runs_needed(self.precision, self.alpha, PAPERS_SD), sharp)

    def rng(self, *purpose: int) -> np.random.Generator:
        """A generator that depends on the seed and the purpose alone, never on the worker."""
        return np.random.default_rng([self.seed, *purpose])
