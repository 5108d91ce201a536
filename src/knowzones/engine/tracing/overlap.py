"""Whether a test log repeats rows that were fitted, which would flatter its scores."""

import numpy as np
from numpy.typing import NDArray

from .log import Coded
from .practice import Practice

UNLIKE_CHANCE = 20  # Matching outcomes, other than the commonest, that no coincidence explains.


def overlap_notices(fitted: Practice, test: Practice) -> list[str]:
    """Outcomes must match as well as names: two logs may number their students alike."""
    _, ours, theirs = np.intersect1d(
        _sequence_keys(fitted, fitted), _sequence_keys(test, fitted), return_indices=True
    )
    lengths = np.minimum(fitted.lengths[ours], test.lengths[theirs])
    sequence = np.arange(len(lengths)).repeat(lengths)
    offset = np.arange(len(sequence)) - (lengths.cumsum() - lengths)[sequence]
    learnt = fitted.outcome[fitted.starts[ours][sequence] + offset]
    tested = test.outcome[test.starts[theirs][sequence] + offset]
    both = ~np.isnan(learnt + tested)
    repeated = tested[both & (learnt == tested)]
    commonest = np.unique(repeated, return_counts=True)[1].max(initial=0)
    if len(repeated) - commonest < UNLIKE_CHANCE or len(repeated) < 0.99 * both.sum():
        return []
    return [
        f"{len(repeated):,} of the test log's {test.observations:,} observed rows are also in the "
        "fitted log, so the test scores are better than unseen data would give."
    ]


def _sequence_keys(practice: Practice, like: Practice) -> NDArray[np.int64]:
    """A number for each sequence's student and skill in `like`; negative if it lacks either."""
    first = practice.rows[practice.starts[:-1]]
    student = _recoded(practice.log.student, like.log.student)[practice.log.student.codes[first]]
    skill = _recoded(practice.log.skill, like.log.skill)[practice.log.skill.codes[first]]
    return np.where((student < 0) | (skill < 0), -1, skill * len(like.log.student.labels) + student)


def _recoded(column: Coded, like: Coded) -> NDArray[np.int64]:
    codes = {label: code for code, label in enumerate(like.labels)}
    return np.array([codes.get(label, -1) for label in column.labels], np.int64)
