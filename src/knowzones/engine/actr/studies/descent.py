"""A trust-region search that needs few simulations.

Simulating is dear and scoring a prediction is cheap. So each step simulates the slopes of the log
predictions, in which ACT-R's choices and latencies are nearly linear, minimises the loss on that
linear picture, and simulates the point that it found to see whether it really is better.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from knowzones.engine.actr.studies.observations import Observations
from knowzones.engine.statistics.agreement import Floats

NEGLIGIBLE = 0.1  # A gain in `Observations.loss` that is not worth another step.


class Visit(NamedTuple):
    point: Floats
    predicted: Floats
    loss: float


@dataclass(frozen=True)
class Descent:
    predict: Callable[[Floats], Floats]
    data: Observations
    objective: str
    worth: float = NEGLIGIBLE / 4  # The least gain that a move must promise to be simulated.

    def visit(self, point: Floats, predicted: Floats | None = None) -> Visit:
        predicted = self.predict(point) if predicted is None else predicted
        return Visit(point, predicted, float(self.data.loss(predicted, self.objective)))

    def best_of(self, points: list[Floats]) -> Visit:
        return min(map(self.visit, points), key=lambda visit: visit.loss)

    def run(self, at: Visit, *, steps: int, width: float, central: bool = False) -> Visit:
        radius = 0.25
        for _ in range(steps if len(at.point) else 0):
            before = at
            at, radius = self.step(at, self.slopes(at, width, central), radius, tries=4)
            if before.loss - at.loss < NEGLIGIBLE:
                break
        return at

    def slopes(self, at: Visit, width: float, central: bool = False) -> Floats:
        """d log(prediction) / d point, values by cells. Counts move in jumps: keep `width` wide."""
        slopes = np.empty((len(at.point), len(at.predicted)))
        for axis, here in enumerate(at.point):
            ends = np.clip([here - width, here + width], 0, 1)
            if not central:
                ends[int(here > 0.5)] = here
            low, high = (self._along(at, axis, end) for end in ends)
            slopes[axis] = np.log(high / low) / (ends[1] - ends[0])
        return slopes

    def step(self, at: Visit, slopes: Floats, radius: float, tries: int) -> tuple[Visit, float]:
        """A better visit if there is one within `radius`, and the radius to trust next."""
        for _ in range(tries):
            move, promised = self._best_move(at, slopes, radius)
            if promised < self.worth:
                break
            tried = self.visit((at.point + move).clip(0, 1))
            if tried.loss < at.loss:
                kept = (at.loss - tried.loss) / promised
                return tried, min(radius * (2 if kept > 0.7 else 1 if kept > 0.3 else 0.5), 0.5)
            radius = np.abs(move).max() / 3
        return at, radius

    def _along(self, at: Visit, axis: int, value: float) -> Floats:
        if value == at.point[axis]:
            return at.predicted
        point = at.point.copy()
        point[axis] = value
        return self.predict(point)

    def _best_move(self, at: Visit, slopes: Floats, radius: float) -> tuple[Floats, float]:
        nudge = 1e-6
        probes = np.vstack([np.zeros(len(at.point)), nudge * np.eye(len(at.point))])

        def loss_and_gradient(move: Floats) -> tuple[float, Floats]:
            moves = move + probes
            grown = at.predicted * np.exp((moves @ slopes).clip(-30, 30))
            predicted = grown / np.where(self.data.timed, 1, self.data.group_sums(grown))
            # The slight pull keeps values that change nothing from drifting to their bounds.
            losses = self.data.loss(predicted, self.objective) + 0.5 * (moves * moves).sum(-1)
            return losses[0], (losses[1:] - losses[0]) / nudge

        room = np.column_stack([np.maximum(-at.point, -radius), np.minimum(1 - at.point, radius)])
        # L-BFGS-B wakes BLAS's threads at every step, which on a busy machine takes most of a fit.
        found = minimize(
            loss_and_gradient,
            probes[0],
            method="TNC",
            jac=True,
            bounds=room,
            options={"maxfun": 60, "ftol": NEGLIGIBLE / 100},
        )
        return found.x, at.loss - found.fun
