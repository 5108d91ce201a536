"""An assessment, tied to the course's students and questions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.assessment import Assessment
from knowzones.engine.zones.history import Stage, history_of
from knowzones.engine.zones.overview import Overview
from knowzones.engine.zones.reasons import Basis, basis
from knowzones.engine.zones.reteaching import Reteaching
from knowzones.engine.zones.vocabulary import Zone


@dataclass(frozen=True, eq=False)
class Result:
    assessment: Assessment
    student_ids: tuple[int, ...]  # In the order of the assessment's rows.
    question_ids: tuple[int, ...]

    @cached_property
    def rows(self) -> dict[int, int]:
        """Each student's row, by their id."""
        return {student_id: row for row, student_id in enumerate(self.student_ids)}

    @cached_property
    def overview(self) -> Overview:
        return Overview.of(self.assessment)

    @cached_property
    def reteaching(self) -> Reteaching:
        return Reteaching(self.assessment.graph, self.assessment.zones)

    def study_order(self, row: int) -> list[int]:
        return self.reteaching.study_order(row, self.assessment.probabilities[row])

    @cached_property
    def history(self) -> list[Stage]:
        return history_of(self.assessment)

    @cached_property
    def basis(self) -> Basis:
        return basis(self.assessment)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Why the probabilities deserve less trust than usual, if they do."""
        return self.assessment.notes

    @cached_property
    def assessed(self) -> NDArray[np.bool_]:
        """For each row, whether the student has any evidence."""
        return np.count_nonzero(self.assessment.zones != Zone.NONE.value, axis=1) > 0

    def without(self, student_id: int) -> Result:
        row, before = self.rows[student_id], self.assessment
        tags = before.evidence.tags[before.evidence.tags["student"] != row]
        tags["student"] -= tags["student"] > row
        evidence = replace(
            before.evidence,
            students=before.evidence.students[:row] + before.evidence.students[row + 1 :],
            points=np.delete(before.evidence.points, row, 0),
            tags=tags,
        )
        after = replace(
            before,
            evidence=evidence,
            zones=np.delete(before.zones, row, 0),
            probabilities=np.delete(before.probabilities, row, 0),
        )
        return Result(after, tuple(i for i in self.rows if i != student_id), self.question_ids)
