"""A practice log as the engine takes it: a few bytes for each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knowzones.errors import InputError

UNOBSERVED = -1


@dataclass(frozen=True, eq=False)
class Coded:
    """A column of text: row i holds `labels[codes[i]]`. Labels are distinct; a blank is ""."""

    codes: NDArray[np.signedinteger[Any]]  # Of any width, and never negative.
    labels: Sequence[str]


@dataclass(frozen=True, eq=False)
class Log:
    """One row for each encounter of a student with a skill.

    Each student's rows are in order of time; different students' rows may be interleaved.

    A step is one answer. An answer that exercises several skills has a row for each of them, never
    two for one skill, and those rows share a `step`.
    """

    student: Coded
    skill: Coded
    correct: NDArray[np.int8]  # 1, 0 or UNOBSERVED.
    day: NDArray[np.int32] | None = None  # Equal within a calendar day.
    help: NDArray[np.bool_] | None = None
    latency: NDArray[np.floating[Any]] | None = None  # In seconds; NaN where not measured.
    length: NDArray[np.floating[Any]] | None = None  # NaN where not known.
    columns: Mapping[str, Coded] = field(default_factory=dict)  # What else can be split by.
    step: NDArray[np.int32] | None = None  # Numbered from 0. None: row i is step i.
    # For each row of the user's table its step, or -1 if it was left out. None: row i is step i.
    step_of_source_row: NDArray[np.int32] | None = None
    name: str = "log"  # For messages.

    def __len__(self) -> int:
        return len(self.correct)

    @property
    def column_names(self) -> list[str]:
        """Everything that a parameter can be split by."""
        helped = ["help"] if self.help is not None else []
        return list(dict.fromkeys(["student", "skill", *helped, *self.columns]))

    def column(self, name: str) -> Coded:
        if name == "help" and self.help is not None:
            return Coded(self.help.view(np.int8), ("0", "1"))
        columns = {**self.columns, "student": self.student, "skill": self.skill}
        if name not in columns:
            raise InputError(f"there is no column “{name}” to split by", file=self.name)
        return columns[name]
