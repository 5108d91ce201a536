"""What is learnt from a class. Every skill and every answer follows a rule of one form:

logit P(known, or right) = (high if ready, low + near if one short, else low) + slope * ability
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.network.structure import ONE_SHORT, READY, Sitting, Structure

LOW, HIGH, NEAR, SLOPE = range(4)

ABILITIES = np.linspace(-3, 3, 9)
ABILITY_SHARES = np.exp(-(ABILITIES**2) / 2) / np.exp(-(ABILITIES**2) / 2).sum()


@dataclass(frozen=True, eq=False)
class Model:
    """It applies to any evidence with the questions and links that it was learnt from."""

    structure: Structure
    sittings: frozenset[Sitting]  # What `structure` was built with.
    rules: NDArray[np.float64]  # Rules by (low, high, near, slope).
    guess: NDArray[np.float64]  # For each question: P(right | lacks one of its skills or more).
    slip: NDArray[np.float64]  # For each question: P(wrong | knows all of its skills).
    marks: NDArray[np.int64]  # For each question, how many marks those two were learnt from.


def logits(structure: Structure, rules: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rules by readiness by ability."""
    levels = np.repeat(rules[:, [LOW]], 3, axis=1)
    levels[:, READY] = rules[:, HIGH]
    # One short of a single parent is none of it.
    levels[:, ONE_SHORT] += rules[:, NEAR] * (structure.widths > 1)
    return levels[:, :, None] + rules[:, SLOPE, None, None] * ABILITIES


def logistic(logit: NDArray[np.float64]) -> NDArray[np.float64]:
    return 1 / (1 + np.exp(-logit))
