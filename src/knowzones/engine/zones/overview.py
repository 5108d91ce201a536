"""An assessment summed up: by skill, by student and by zone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.assessment import Assessment
from knowzones.engine.zones.cohorts import blocks
from knowzones.engine.zones.vocabulary import Zone


@dataclass(frozen=True, eq=False)
class Overview:
    """The last axis of each count is indexed by `Zone`."""

    skill_counts: NDArray[np.int64]  # Each skill's students in each zone.
    student_counts: NDArray[np.int64]  # Each student's skills in each zone.
    student_sums: NDArray[np.float64]  # The sum of those skills' probabilities.
    skill_means: NDArray[np.float64]  # Each skill's mean probability.

    @classmethod
    def of(cls, assessment: Assessment) -> Self:
        students, skills = assessment.zones.shape
        by_skill = np.zeros((skills, len(Zone)), np.int64)
        by_student = np.zeros((students, len(Zone)), np.int64)
        sums = np.zeros(by_student.shape)
        for block in blocks(students):
            zones, probabilities = assessment.zones[block], assessment.probabilities[block]
            by_skill += totals(zones.T).astype(np.int64)
            by_student[block] = totals(zones)
            sums[block] = totals(zones, probabilities.ravel())
        means = assessment.probabilities.mean(axis=0, dtype=np.float64)
        return cls(by_skill, by_student, sums, means)

    @property
    def student_means(self) -> NDArray[np.float64]:
        """Each student's mean probability over all skills."""
        return self.student_sums.sum(axis=1) / self.student_counts.sum(axis=1)

    @property
    def student_zone_means(self) -> NDArray[np.float64]:
        """Each student's mean probability in each zone; NaN where the zone is empty."""
        return self.student_sums / np.where(self.student_counts, self.student_counts, np.nan)

    @property
    def zone_counts(self) -> NDArray[np.int64]:
        return self.student_counts.sum(axis=0)

    @property
    def zone_means(self) -> NDArray[np.float64]:
        """The class's mean probability in each zone; NaN where the zone is empty."""
        return self.student_sums.sum(axis=0) / np.where(self.zone_counts, self.zone_counts, np.nan)


def totals(
    zones: NDArray[np.uint8], weights: NDArray[np.float32] | None = None
) -> NDArray[np.number]:
    """For each row and zone, the number of its cells, or the sum of their weights."""
    bins = zones + np.arange(len(zones))[:, None] * len(Zone)
    return np.bincount(bins.ravel(), weights, len(zones) * len(Zone)).reshape(-1, len(Zone))
