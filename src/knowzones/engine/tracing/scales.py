"""Where each kind of parameter usually lies, and how far its groups usually differ."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .models import EMISSIONS
from .practice import Practice

MOST_STARTS = 32

# A usual value, and the range that starts are spread over, as shares of the parameter's ceiling.
SHARES = {
    "know": (0.4, 0.02, 0.98),
    "learn": (0.15, 0.002, 0.6),
    "forget": (0.03, 0.001, 0.3),
    "guess": (0.4, 0.02, 0.95),
    "slip": (0.25, 0.02, 0.9),
}


@dataclass(frozen=True)
class Scale:
    usual: float
    low: float
    high: float
    spread: float  # Between groups: in log-odds for a probability, else in the value's own unit.
    ceiling: float | None = None  # Only a probability has one.

    def value(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """From the scale on which effects add up."""
        return x if self.ceiling is None else self.ceiling / (1 + np.exp(-x.clip(-20, 20)))

    def additive(self, value: NDArray[np.float64] | float) -> NDArray[np.float64]:
        """The inverse of `value`, kept clear of the bounds, where a descent would crawl."""
        if self.ceiling is None:
            return np.asarray(value, float)
        share = np.clip(np.divide(value, self.ceiling), 0.01, 0.99)
        return np.log(share / (1 - share))


def scales_of(practice: Practice, bounded: bool) -> dict[str, Scale]:
    """By role."""
    if not practice.model.predicts_latency:
        scales = {}
        for role, (usual, low, high) in SHARES.items():
            ceiling = 0.5 if bounded and role in EMISSIONS else 1.0
            usual *= 0.5 if role in EMISSIONS else 1.0
            scales[role] = Scale(usual, low * ceiling, high * ceiling, 1.0, ceiling)
        return scales

    latency = practice.outcome[practice.observed].astype(float)
    covariates = practice.covariates[practice.observed].astype(float)
    mean, spread = float(latency.mean()), float(latency.std()) / 2 + 1e-6
    per_letter = spread / (1 + float(covariates[:, 0].mean()))
    rate = 1 / (1 + float(covariates[:, 1:].sum(axis=1).mean()))
    return {
        "E": Scale(mean - spread, mean - 3 * spread, mean, spread),
        "L": Scale(0.0, 0.0, per_letter, per_letter),
        "A": Scale(2 * spread, -spread, 4 * spread, spread),
        "b": Scale(2 * rate, rate / 4, 1.5, rate),
        "h": Scale(1.0, 0.1, 2.0, 0.5),
        "m": Scale(1.0, 0.1, 2.0, 0.5),
    }


def starting_values(scales: dict[str, Scale]) -> dict[str, NDArray[np.float64]]:
    """By role: the usual value, then a Halton sequence, which is even wherever it is cut off."""
    starts = {}
    for (role, scale), base in zip(scales.items(), (5, 7, 11, 2, 3, 13), strict=False):
        numbers = np.arange(1, MOST_STARTS) + 20  # The first points of such a sequence line up.
        places = base ** np.arange(6)
        shares = (numbers[:, None] // places % base / (places * base)).sum(axis=1)
        if role in ("learn", "forget", "b"):  # Rates differ by factors.
            values = scale.low * (scale.high / scale.low) ** shares
        else:
            values = scale.low + (scale.high - scale.low) * shares
        starts[role] = np.append(scale.usual, values)
    return starts
