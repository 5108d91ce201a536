"""Which fitted values the data pins down, and which it cannot tell apart."""

from typing import NamedTuple

import numpy as np

from knowzones.engine.actr.studies.observations import Observations
from knowzones.engine.actr.studies.study import Free, Simulated
from knowzones.engine.statistics.agreement import Floats

BOUNDS_ALONE = 12.0  # The information in knowing only the bounds: 1 / the variance of a uniform.
ENTANGLED = 15.0  # How many times its variance grows when the other values are free to follow.


class Estimate(NamedTuple):
    name: str
    value: float
    error: float | None  # Approximate. None where `flag` says why it would mean nothing.
    flag: str


def estimates(
    entrant: Simulated, data: Observations, point: Floats, predicted: Floats, slopes: Floats
) -> list[Estimate]:
    """From the Fisher information at the fit: sum of weight * slope * slope over the cells."""
    freedom = max(int(data.timed.sum()) - len(point), 1)
    variance = max(float(data.time_error(predicted)) / freedom, 1e-6)
    weights = np.where(data.timed, predicted**2 / variance, data.totals * predicted)
    information = (slopes * weights) @ slopes.T + BOUNDS_ALONE * np.eye(len(point))
    covariance = np.linalg.inv(information)
    errors = np.sqrt(covariance.diagonal())
    correlations = np.abs(covariance / np.outer(errors, errors)) - np.eye(len(point))

    found = []
    for at, (free, value) in enumerate(zip(entrant.free, entrant.values_at(point), strict=True)):
        partners = [other for other in entrant.free if _one_utility(free, other)]
        if not partners and errors[at] > 0.1 and errors[at] ** 2 * information[at, at] > ENTANGLED:
            closest = correlations[at] >= 0.8 * correlations[at].max()
            partners = [entrant.free[other] for other in np.flatnonzero(closest)]
        flag = ""
        if partners:
            flag = f"cannot be told apart from {'; '.join(map(str, partners))}"
        elif information[at, at] < 3 * BOUNDS_ALONE:
            flag = "hardly changes the predictions here"
        elif not 0.005 < point[at] < 0.995:
            flag = f"on its {'lower' if point[at] < 0.5 else 'upper'} bound"
        error = None if flag else float(errors[at] * (free.high - free.low))
        found.append(Estimate(str(free), float(value), error, flag))
    return found


def _one_utility(one: Free, other: Free) -> bool:
    """P and C act only through P * G - C, whatever the data."""
    return one is not other and any(
        {a.name, b.name} == {"p", "c"} and a.of == b.of
        for a in one.parameters
        for b in other.parameters
    )
