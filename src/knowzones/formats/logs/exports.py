"""What tutors' own exports need beyond the names of their columns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.tracing.log import Coded
from knowzones.formats.logs.columns import paired, relabelled, where
from knowzones.formats.logs.steps import JOINT, skills_in


def joined_skills(columns: Sequence[Coded]) -> Coded:
    """Transactions give each of a step's skills a column of its own."""
    joined, *others = columns
    for other in others:
        codes, pairs = paired(joined, other)
        joined = relabelled(codes, map(JOINT.join, pairs))
    return joined


def named_or_numbered(names: Coded, numbers: Coded) -> Coded:
    """ASSISTments has skills with a number and no name."""
    codes, pairs = paired(names, numbers)
    labels = (name if skills_in(name) else number.removesuffix(".0") for name, number in pairs)
    return relabelled(codes, labels)


def hinted_steps(
    first: NDArray[np.bool_], outcome: Coded, step: Sequence[Coded]
) -> NDArray[np.bool_]:
    """For each transaction, whether any attempt in its visit to the step asked for a hint."""
    order = np.lexsort([column.codes for column in step])
    visit = np.empty(len(order), np.intp)
    visit[order] = np.cumsum(first[order])
    return (np.bincount(visit, where(outcome, lambda text: text.casefold() == "hint")) > 0)[visit]
