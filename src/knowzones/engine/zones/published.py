"""The `published` probabilities: Bayes' rule on each skill alone (Aboalela 2017)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knowzones.engine.zones.cohorts import Cohort, count, pack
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
    students, asked = tally.students, tally.pieces.question.tolist()
    passed = pack(tally.pieces.passed)
    own_error, inferred_error = (
        [error or error_of(evidence.questions[at], own=own) for at in asked]
        for own in (True, False)
    )
    result = np.empty((len(graph), students), np.float32)
    for skill, borrowed in enumerate(_pieces_borrowed(graph, tally)):
        # There are at most four error rates. Whole counts at each let evidence cancel exactly.
        at_error: dict[float, Uses] = defaultdict(dict)
        for piece, cohort in borrowed.items():
            at_error[inferred_error[piece]][piece] = cohort
        for piece, passing, failing, _ in tally.counted[skill]:
            uses = at_error[own_error[piece]]
            uses[piece] = uses.get(piece, 0) | passing | failing

        weight, all_passes, all_pieces = np.zeros((3, students))
        for wrong, uses in at_error.items():
            passes = count((cohort & passed[piece] for piece, cohort in uses.items()), students)
            pieces = count(uses.values(), students)
            weight += (pieces - 2 * passes) * log_odds(wrong)
            all_passes += passes
            all_pieces += pieces
        result[skill] = posterior(
            _rate(all_passes, all_pieces) if prior == "rate" else prior, weight
        )
    return result.T


def _rate(passes: NDArray[np.float64], pieces: NDArray[np.float64]) -> NDArray[np.float64]:
    """The share of passes among the pieces that a skill uses, or even odds with none."""
    return np.divide(passes, pieces, out=np.full(len(pieces), PRIOR), where=pieces > 0)


def _pieces_borrowed(graph: SkillGraph, tally: Tally) -> Iterator[Uses]:
    """For each skill's untested students, the nearest pieces above it, else those of its needs."""
    everyone = (1 << tally.students) - 1
    own = [{each.piece: each.passed | each.failed for each in on} for on in tally.counted]
    above: list[Uses] = [{} for _ in own]
    for skill in reversed(graph.order):
        lenders = (uses[other] for other in graph.required_by[skill] for uses in (own, above))
        above[skill] = _borrow(lenders, everyone ^ tally.tested[skill])

    for skill, found in enumerate(above):
        lacking = everyone ^ reduce(or_, found.values(), tally.tested[skill])
        lenders = (uses[need] for need in graph.needs[skill] for uses in (own, above))
        yield _borrow([found, _borrow(lenders, lacking)], everyone) if lacking else found


def _borrow(lenders: Iterable[Uses], borrowers: Cohort) -> Uses:
    """The lenders' pieces, each once, for the borrowers alone."""
    uses: Uses = {}
    for lender in lenders if borrowers else ():
        for piece, students in lender.items():
            uses[piece] = uses[piece] | students if piece in uses else students
    return {piece: taking for piece, students in uses.items() if (taking := students & borrowers)}
