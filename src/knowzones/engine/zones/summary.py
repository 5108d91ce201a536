"""An assessment summed up for a reader: the three views, counts by zone, and doubtful cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import Zone

KNOWN = (Zone.VKS, Zone.DKS)
GAPS = (Zone.VNS, Zone.DNS)
READING_ORDER = (Zone.VKS, Zone.DKS, Zone.PKS, Zone.MIXED, Zone.PNS, Zone.DNS, Zone.VNS, Zone.NONE)

MEANINGS = {
    Zone.VKS: "Shown in the student's own answers.",
    Zone.DKS: "Not tested, but follows from what was shown.",
    Zone.PKS: "Not tested, and every prerequisite is known.",
    Zone.MIXED: "Some answers show it and others do not.",
    Zone.PNS: "Builds on something that is missing.",
    Zone.DNS: "May be the cause of a wrong answer.",
    Zone.VNS: "Wrong answers single this skill out.",
    Zone.NONE: "Nothing answered bears on it.",
}


@dataclass(frozen=True, eq=False)
class Counts:
    """How many cells are in each zone. The last axis of each array is indexed by `Zone`."""

    by_student: NDArray[np.int64]
    by_skill: NDArray[np.int64]  # Over the assessed students alone: an absence lowers no share.
    assessed: NDArray[np.bool_]  # The students who have any evidence.

    @classmethod
    def of(cls, zones: NDArray[np.uint8]) -> "Counts":
        assessed = (zones != Zone.NONE.value).any(axis=1)
        return cls(_count(zones, axis=1), _count(zones[assessed], axis=0), assessed)


def _count(zones: NDArray[np.uint8], axis: int) -> NDArray[np.int64]:
    return np.stack([np.count_nonzero(zones == zone, axis) for zone in range(len(Zone))], axis=1)


def uncertain(zones: NDArray[np.uint8], probabilities: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Where a known skill is less likely than not, or a gap is more likely known than not.

    The other zones make no claim about what the student knows, so nothing contradicts them.
    """
    rounded = probabilities.round(2)  # As shown: a reader is never told that 50% disagrees.
    return np.isin(zones, KNOWN) & (rounded < 0.5) | np.isin(zones, GAPS) & (rounded > 0.5)
