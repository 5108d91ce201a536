"""The class's zones as they stood after each exam, by today's links and maps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.assessment import Assessment
from knowzones.engine.zones.claims import GAPS, KNOWN, among
from knowzones.engine.zones.overview import totals
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.vocabulary import Zone


class Stage(NamedTuple):
    exam: str
    students: int  # With any evidence by then. The counts are of these alone.
    counts: NDArray[np.int64]  # Skills by `Zone`.
    closed: NDArray[np.int64]  # For each skill, the students who had a gap and now know it.
    opened: NDArray[np.int64]  # Those who knew it and now have a gap.


def history_of(assessment: Assessment) -> list[Stage]:
    """A stage for each exam that has evidence, oldest first."""
    evidence = assessment.evidence
    exam_of = np.array([question.exam for question in evidence.questions], np.intp)
    answered = np.isfinite(evidence.points).sum(axis=0) > 0
    answered[evidence.tags["question"]] = True
    sat = np.unique(exam_of[answered]).tolist()
    stages = []
    had_gap = knew = np.zeros(assessment.zones.shape, bool)
    for exam in sat:
        zones = assessment.zones
        if exam != sat[-1]:
            points = np.where(exam_of <= exam, evidence.points, np.nan)
            tags = evidence.tags[exam_of[evidence.tags["question"]] <= exam]
            zones = zones_of(replace(evidence, points=points, tags=tags), assessment.graph)
        knows, has_gap = among(zones, KNOWN), among(zones, GAPS)
        assessed = zones[(zones != Zone.NONE.value).any(axis=1)]
        counts = totals(assessed.T).astype(np.int64)
        closed, opened = (had_gap & knows).sum(axis=0), (knew & has_gap).sum(axis=0)
        stages.append(Stage(evidence.exams[exam], len(assessed), counts, closed, opened))
        knew, had_gap = knows, has_gap
    return stages
