"""What each zone claims about a student, and where the probability disagrees."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import Zone

KNOWN = (Zone.VKS, Zone.DKS)
GAPS = (Zone.VNS, Zone.DNS)

# From surely known to surely not, which is how a divided bar reads best.
MEANINGS = {
    Zone.VKS: "Shown in the student's own answers.",
    Zone.DKS: "Not tested, but follows from what was shown.",
    Zone.PKS: "Not tested, and every prerequisite is known.",
    Zone.NONE: "The answers do not say either way.",
    Zone.MIXED: "Some answers show it and others do not.",
    Zone.PNS: "Builds on something that is missing.",
    Zone.DNS: "May be the cause of a wrong answer.",
    Zone.VNS: "Wrong answers single this skill out.",
}
READING_ORDER = tuple(MEANINGS)


def among(zones: NDArray[np.uint8], wanted: tuple[Zone, ...]) -> NDArray[np.bool_]:
    """`np.isin` as one look-up, which is far quicker on a single student's row."""
    return _members(wanted)[zones]


@cache
def _members(wanted: tuple[Zone, ...]) -> NDArray[np.bool_]:
    return np.isin(np.arange(len(Zone)), wanted)


def uncertain(zones: NDArray[np.uint8], probabilities: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Where a zone is on the known side and its probability under a half, or the other way round.

    Mixed evidence and no evidence take no side. Nor does ready to learn: it speaks of the
    prerequisites, and holds whether or not the skill itself has been learnt yet.
    """
    rounded = probabilities.round(2)  # As shown: a reader is never told that 50% disagrees.
    too_low = among(zones, KNOWN) & (rounded < 0.5)
    too_high = among(zones, (*GAPS, Zone.PNS)) & (rounded > 0.5)
    return too_low | too_high
