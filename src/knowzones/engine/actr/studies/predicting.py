"""A model's predictions for a study's cells, by running it in every condition."""

from collections import Counter
from dataclasses import replace
from enum import IntEnum
from functools import cache

import numpy as np

from knowzones.engine.actr.simulator import Simulator
from knowzones.engine.actr.studies.observations import TICK, Observations
from knowzones.engine.actr.studies.study import Study
from knowzones.engine.actr.tally import RunLimits, Usage
from knowzones.engine.progress import Progress, silent
from knowzones.engine.statistics.agreement import Floats

# A search visits absurd corners of its bounds, and must not linger where runs never end.
SEARCH_LIMITS = RunLimits(patience=5_000_000)


class Streams(IntEnum):
    """Each stage has random streams of its own, so a fit is never scored on those it chose."""

    SEARCH = 0
    POLISH = 1
    SCORE = 2
    RECOVER = 3
    COUNT = 4


class Predictor:
    """Called with a point in the unit cube. Every call reuses the same streams."""

    def __init__(
        self, study: Study, name: str, streams: Streams, runs: int, progress: Progress = silent
    ) -> None:
        self.entrant, self.data, self.runs = study.simulated[name], study.data, runs
        self.capped: Counter[str] = Counter()
        self._alive = lambda: progress(0.0, f"Running {name}")
        model, free = self.entrant.model, self.entrant.free
        vary = [parameter for one in free for parameter in one.parameters]
        self._yokes = np.array([len(one.parameters) for one in free], int)
        limits = RunLimits() if streams == Streams.SCORE else SEARCH_LIMITS
        self._simulators = {}
        for key, condition in study.conditions.items():
            # A condition may switch off a production that only some of the models have.
            off = [production for production in condition.off if production in model.productions]
            self._simulators[key] = Simulator(
                model, replace(condition, off=off), study.outcome, vary, limits
            )
        seeds = study.rng(streams).integers(2**62, size=len(study.conditions)).tolist()
        self._seeds = dict(zip(study.conditions, seeds, strict=True))
        self._cells_of = cache(self._find_cells)

    def __call__(self, point: Floats) -> Floats:
        return predictions(self.data, self.sums(point))

    def sums(self, point: Floats, batch: int = 0) -> Floats:
        """For each cell, the runs that fell in it and their seconds. Batches add up."""
        self._alive()
        values, sums = self._values(point), np.zeros((2, len(self.data.cells)))
        for key, simulator in self._simulators.items():
            tally = simulator.run(self.runs, self._seeds[key], values, first=batch * self.runs)
            for outcome, times in tally.outcomes.items():
                for position in self._cells_of(key, outcome):
                    sums[0, position] += times.runs
                    sums[1, position] += times.total / 1000
            for times in tally.capped.values():
                self.capped[key] += times.runs
                for position in self._cells_of(key, None):
                    sums[0, position] += times.runs
        return sums

    def usages(self, point: Floats) -> list[Usage]:
        self._alive()
        return [
            simulator.usage(self.runs, seed=self._seeds[key], values=self._values(point))
            for key, simulator in self._simulators.items()
        ]

    def refuse_endless(self, point: Floats) -> None:
        for key, simulator in self._simulators.items():
            given = self._seeds[key], self._values(point)
            simulator.refuse_endless(simulator.run(20, *given), *given)

    def _values(self, point: Floats) -> Floats:
        return self.entrant.values_at(point).repeat(self._yokes)

    def _find_cells(self, condition: str, labels: tuple[str, ...] | None) -> list[int]:
        """Where a run counts. One that hit a limit has no labels and no time worth averaging."""
        outcome, found = "/".join(labels or ()).lower(), []
        cells = self.data.cells
        for (name, given), positions in self.data.groups.items():
            if name == condition and given.holds(outcome):
                # The rest comes last in its group, and holds everything.
                found.append(next(at for at in positions if cells[at].event.holds(outcome)))
        for at in np.flatnonzero(self.data.timed).tolist() if labels else ():
            if cells[at].condition == condition and cells[at].event.holds(outcome):
                found.append(at)
        return found


def predictions(data: Observations, sums: Floats) -> Floats:
    """Half a run is added to each count, so that no observation is impossible.

    The time of an outcome that never came is put down as one tick.
    """
    runs, seconds = sums
    shares = (runs + 0.5) / np.maximum(data.group_sums(runs + 0.5), 0.5)
    return np.where(data.timed, np.maximum(seconds / np.maximum(runs, 1), TICK), shares)
