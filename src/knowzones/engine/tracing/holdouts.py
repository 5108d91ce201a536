"""Which sequences are kept from a fit, so that it can be judged on them."""

import numpy as np

from knowzones.errors import InputError

from .practice import Mask, Practice

TEST_SHARE, VALIDATION_SHARE = 0.2, 0.25


def hold_out(
    practice: Practice, kind: str, folds: int, share: float, rng: np.random.Generator
) -> list[tuple[Practice, Practice]]:
    """For each fold, the rows to fit and the rows to predict. A lone fold holds out `share`."""
    students = practice.log.student.codes[practice.rows[practice.starts[:-1]]]
    if kind == "paper":
        masks = [_even_ranks(students, practice.lengths)]
    else:
        unit = np.arange(len(students))
        if kind == "student":
            unit = np.unique(students, return_inverse=True)[1]
        count = int(unit.max()) + 1
        rank = rng.permutation(count)[unit]
        lone = [rank < max(1, round(share * count))]
        masks = [rank % folds == fold for fold in range(folds)] if folds > 1 else lone
    parts = [practice.divide(mask) for mask in masks]
    if not all(kept.observations and held.observations for kept, held in parts):
        lack = {"paper": "skills for each student", "student": "students"}.get(kind, "sequences")
        into = f" in {folds} folds" if folds > 1 else ""
        cause = f"there are too few {lack} to fit some and hold out others{into}"
        raise InputError(cause, file=practice.log.name)
    return parts


def _even_ranks(students: np.ndarray, encounters: np.ndarray) -> Mask:
    """Each student's second, fourth, ... most practised skills."""
    order = np.lexsort((-encounters, students))
    rank = np.arange(len(order)) - students[order].searchsorted(students[order])
    held = np.empty(len(order), bool)
    held[order] = rank % 2 == 1
    return held
