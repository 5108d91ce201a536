"""Marks and tags as soft evidence: a score from 0, wrong, to 1, right."""

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.network.structure import Structure


def scores_of(evidence: Evidence, structure: Structure) -> NDArray[np.float32]:
    """Items by students; NaN is no evidence. As for zones, tags stand in for an answer's mark."""
    students, tags = len(evidence.students), evidence.tags
    scores = np.full((len(structure.groups), students), np.nan, np.float32)
    for at, question in enumerate(evidence.questions):
        scores[at] = _mark_scores(evidence.points[:, at] / question.maximum, question.pass_share)
    scores[tags["question"], tags["student"]] = np.nan

    # Two graders judge one piece of work, so their tags are averaged and count once.
    items = structure.first_tags[tags["question"]] + tags["skill"]
    cells, cell = np.unique(items * students + tags["student"], return_inverse=True)
    scores.flat[cells] = np.bincount(cell, tags["shown"]) / np.bincount(cell)
    return scores


def counted_marks(evidence: Evidence) -> NDArray[np.bool_]:
    """Students by questions: where there is a mark, and no tag stands in for it."""
    marked = ~np.isnan(evidence.points)
    marked[evidence.tags["student"], evidence.tags["question"]] = False
    return marked


def answered_items(scores: NDArray[np.float32]) -> NDArray[np.intp]:
    return np.flatnonzero(~np.isnan(scores).all(axis=1))


def _mark_scores(shares: NDArray[np.float64], pass_share: float) -> NDArray[np.float64]:
    """Straight lines from no marks (0) through the pass share (a half) to full marks (1)."""
    middle = min(max(pass_share, 1e-6), 1 - 1e-6)
    return np.interp(shares, (0, middle, 1), (0, 0.5, 1))
