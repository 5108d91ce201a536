"""Marks and tags as soft evidence: a score from 0, wrong, to 1, right."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.network.structure import Structure

Scores = NDArray[np.float32]  # Items by students; NaN is no evidence.

# Were scores in proportion to marks, 50% against a pass share of 60% would say next to nothing, and
# a class that earns partial credit everywhere would seem to know everything.
STEEPNESS = 3


class Lessons(NamedTuple):
    """What the items' rules are learnt from. Both are items by students."""

    scores: Scores
    weights: NDArray[np.float32]


def scores_of(evidence: Evidence, structure: Structure) -> Scores:
    """What students are judged by. As for zones, tags stand in for an answer's mark."""
    scores = _marks_and_tags(evidence, structure)
    scores[evidence.tags["question"], evidence.tags["student"]] = np.nan
    return scores


def lessons_of(evidence: Evidence, structure: Structure) -> Lessons:
    """Graders mostly tag the answers that lost marks, and the rules must not learn that choice.

    So a mark's rule is learnt from every answer, tagged or not. A tag's rule is learnt from tags
    weighted to the class's own mix of answers.
    """
    scores, tags = _marks_and_tags(evidence, structure), evidence.tags
    marks = scores[: len(evidence.questions)]
    tagged, faulted = np.zeros((2, *marks.shape), bool)
    tagged[tags["question"], tags["student"]] = True
    faulted[tags["question"][~tags["shown"]], tags["student"][~tags["shown"]]] = True
    np.copyto(marks, ~faulted, where=tagged & np.isnan(marks))

    weights = (~np.isnan(scores)).astype(np.float32)
    asked = np.repeat(np.arange(len(marks)), [len(each.skills) for each in evidence.questions])
    weights[len(marks) :] *= _balance(marks, tagged)[asked]
    return Lessons(scores, weights)


def answered_items(scores: Scores) -> NDArray[np.intp]:
    return np.flatnonzero(~np.isnan(scores).all(axis=1))


def _marks_and_tags(evidence: Evidence, structure: Structure) -> Scores:
    students, tags = len(evidence.students), evidence.tags
    scores = np.full((len(structure.groups), students), np.nan, np.float32)
    for at, question in enumerate(evidence.questions):
        scores[at] = _mark_scores(evidence.points[:, at] / question.maximum, question.pass_share)

    # Two graders judge one piece of work, so their tags are averaged and count once.
    items = structure.first_tags[tags["question"]] + tags["skill"]
    cells, cell = np.unique(items * students + tags["student"], return_inverse=True)
    scores.flat[cells] = np.bincount(cell, tags["shown"]) / np.bincount(cell)
    return scores


def _mark_scores(shares: NDArray[np.float64], pass_share: float) -> NDArray[np.float64]:
    """An S from no marks (0) through the pass share (a half) to full marks (1)."""
    middle = min(max(pass_share, 1e-6), 1 - 1e-6)
    straight = np.interp(shares, (0, middle, 1), (0, 0.5, 1))
    return straight**STEEPNESS / (straight**STEEPNESS + (1 - straight) ** STEEPNESS)


def _balance(marks: Scores, tagged: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Weights at which a question's failed, passed and perfect answers are equally often tagged.

    If one of those kinds is never tagged they are all 0, and its tags keep the typical rule.
    """
    kinds = [marks < 0.5, (marks >= 0.5) & (marks < 1), marks == 1]
    sizes = np.array([kind.sum(axis=1, keepdims=True) for kind in kinds])
    chosen = np.array([(kind & tagged).sum(axis=1, keepdims=True) for kind in kinds])
    shares = np.divide(chosen, sizes, out=np.ones(sizes.shape), where=sizes > 0)
    weights = np.divide(shares.min(axis=0), shares, out=np.zeros(shares.shape), where=shares > 0)
    return np.select(kinds, list(weights.astype(np.float32)))
