"""The `published` probabilities: Bayes' rule on each skill alone (Aboalela 2017)."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knowzones.engine.zones.cohorts import Cohort, unpack
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.tally import Tally

Prior = float | Literal["rate"]
Uses = dict[int, Cohort]  # The students for whom a skill uses each piece.

PRIOR = 0.5
OWN_ERROR = 0.1
INFERRED_ERROR = 0.2
FORMAT_ERROR = 0.03


def error_of(question: Question, *, own: bool) -> float:
    """The chance that a piece from this question misleads about a skill."""
    return (OWN_ERROR if own else INFERRED_ERROR) + (FORMAT_ERROR if question.format else 0)


def log_odds(chance: ArrayLike) -> NDArray[np.float64]:
    with np.errstate(divide="ignore"):
        return np.log(chance) - np.log1p(np.negative(chance))


def posterior(prior: ArrayLike, weight: ArrayLike) -> NDArray[np.float64]:
    """logistic(log_odds(prior) + weight). A pass weighs log_odds(1 - e), a failure log_odds(e)."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-(log_odds(prior) + np.asarray(weight))))


def probabilities(
    evidence: Evidence, graph: SkillGraph, tally: Tally, *, prior: Prior, error: float | None
) -> NDArray[np.float32]:
    """Students by skills."""
    pieces = tally.pieces
    own_weight, inferred_weight = (
        -log_odds([error or error_of(each, own=own) for each in evidence.questions])
        for own in (True, False)
    )
    signs = pieces.passed.astype(np.int8) - pieces.failed
    tested = tally.passes + tally.failures > 0
    result = np.empty(tested.shape, np.float32)
    for skill, uses in enumerate(_pieces_used(graph, tally)):
        rows = list(uses)
        used = unpack(list(uses.values()), tally.students).view(np.int8) * signs[rows]
        asked = pieces.question[rows]
        own, inferred = np.einsum("wp,ps->ws", [own_weight[asked], inferred_weight[asked]], used)
        weight = np.where(tested[skill], own, inferred)
        result[skill] = posterior(_rate(used) if prior == "rate" else prior, weight)
    return result.T


def _rate(used: NDArray[np.int8]) -> NDArray[np.float64]:
    """The share of passes among the pieces that a skill uses, or even odds with none."""
    total = np.count_nonzero(used, axis=0)
    return np.divide((used > 0).sum(axis=0), total, out=np.full(len(total), PRIOR), where=total > 0)


def _pieces_used(graph: SkillGraph, tally: Tally) -> Iterable[Uses]:
    """For each skill its own pieces, else the nearest above it, else those of its needs."""
    everyone = (1 << tally.students) - 1
    uses = [{each.piece: each.passed | each.failed for each in own} for own in tally.counted]
    for skill in reversed(graph.order):
        untested = everyone ^ tally.tested[skill]
        _borrow(uses[skill], (uses[above] for above in graph.required_by[skill]), untested)

    for skill, found in enumerate(uses):
        lacking = everyone
        for students in found.values():
            lacking &= ~students
        completed = dict(found)
        _borrow(completed, (uses[need] for need in graph.needs[skill]), lacking)
        yield completed


def _borrow(uses: Uses, lenders: Iterable[Uses], borrowers: Cohort) -> None:
    if borrowers:
        for lender in lenders:
            for piece, students in lender.items():
                if taking := students & borrowers:
                    uses[piece] = uses.get(piece, 0) | taking
