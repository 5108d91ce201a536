"""Everything that inference reads. Files and the database are both turned into this."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import Link, Skill

PASS_SHARE = 0.6

TAG = np.dtype([("student", "i4"), ("question", "i4"), ("skill", "i2"), ("shown", "?")])
"""A grader's verdict. `skill` is a position in that question's `skills`."""


@dataclass(frozen=True)
class Question:
    name: str
    skills: tuple[Skill, ...]
    maximum: float = 1.0
    pass_share: float = PASS_SHARE
    format: str = ""  # "choice", "unclear" or ""
    purpose: str = ""  # "open", "direct" or ""
    exam: int = 0  # A position in `Evidence.exams`.


@dataclass(frozen=True, eq=False)
class Evidence:
    students: tuple[str, ...]
    questions: tuple[Question, ...]
    points: NDArray[np.float64]  # Students by questions; NaN is no evidence.
    tags: NDArray[np.void] = field(default_factory=lambda: np.empty(0, TAG))
    links: tuple[Link, ...] = ()
    exams: tuple[str, ...] = ("",)  # Oldest first.
