"""A log arranged for a model: sequence by sequence, with what each row can tell."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .groups import Grouping
from .log import UNOBSERVED, Log
from .models import CASES, EMISSIONS, TRANSITIONS, Model, Parameter
from .splits import Columns, Split

Mask = NDArray[np.bool_]
CODES_KEPT = 50_000_000  # Of groupings, which a search asks for again and again.


@dataclass(frozen=True)
class Rules:
    """How rows are read. They are settled on the training log and hold for every other."""

    model: Model
    latency_limit: float | None = None
    help_informs_answers: bool = True
    usual_length: float = 0.0  # Stands in where a row has none.


@dataclass(frozen=True, eq=False)
class Practice:
    """Sequence s, one student on one skill, is `rows[starts[s] : starts[s + 1]]` of the log."""

    log: Log
    rules: Rules
    rows: NDArray[np.int32]
    starts: NDArray[np.int64]
    outcome: NDArray[np.float32]  # The answer or the latency; NaN where it was not observed.
    _groupings: dict[Columns, Grouping] = field(default_factory=dict, init=False)
    _informing: dict[Parameter, Mask] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, log: Log, rules: Rules) -> Self:
        keys = log.skill.codes.astype(np.int64) * len(log.student.labels) + log.student.codes
        rows = stable_order(keys)
        keys = keys[rows]
        starts = np.concatenate([[0], np.flatnonzero(keys[1:] != keys[:-1]) + 1, [len(rows)]])
        if not rules.model.predicts_latency:
            outcome = log.correct[rows].astype(np.float32)
            outcome[outcome == UNOBSERVED] = np.nan
        elif log.latency is None:
            outcome = np.full(len(rows), np.nan, np.float32)
        else:
            outcome = log.latency[rows].astype(np.float32)
            outcome[outcome >= (rules.latency_limit or np.inf)] = np.nan
        return cls(log, rules, rows, starts, outcome)

    def divide(self, held_out: Mask) -> tuple[Self, Self]:
        """The sequences that are not held out, and those that are."""
        kept, held = self._only(~held_out), self._only(held_out)
        if self.log.step is not None:
            # An answer that is to be predicted under one skill must not be learnt under another.
            kept.outcome[np.isin(self.log.step[kept.rows], self.log.step[held.rows])] = np.nan
        return kept, held

    @property
    def model(self) -> Model:
        return self.rules.model

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    @cached_property
    def observed(self) -> Mask:
        return ~np.isnan(self.outcome)

    @cached_property
    def observations(self) -> int:
        return int(np.count_nonzero(self.observed))

    @cached_property
    def case(self) -> NDArray[np.int8]:
        """Each row's position in `CASES`."""
        distributed = np.zeros(len(self.rows), np.int8)
        if self.log.day is not None:
            day = self.log.day[self.rows]
            distributed[1:] = day[1:] != day[:-1]
        distributed[self.starts[:-1]] = 1
        if self.log.help is None:
            return distributed
        return distributed + np.int8(2) * self.log.help[self.rows]

    @cached_property
    def covariates(self) -> NDArray[np.float32]:
        """For each row its length, then the number of earlier encounters in each of `CASES`."""
        length = np.zeros(len(self.rows)) if self.log.length is None else self.log.length[self.rows]
        counts = [self.count_earlier(self.case == case) for case in range(len(CASES))]
        length = np.where(np.isnan(length), self.rules.usual_length, length)
        return np.stack([length, *counts], axis=1, dtype=np.float32, casting="unsafe")

    def count_earlier(self, counted: Mask) -> NDArray[np.int32]:
        """For each row, how many of the `counted` rows come before it in its sequence."""
        before = counted.cumsum(dtype=np.int32) - counted
        return before - before[self.starts[:-1]].repeat(self.lengths)

    def grouping(self, columns: Columns) -> Grouping:
        grouping = self._groupings.get(columns)
        if grouping is None:
            grouping = Grouping.of([self.log.column(name) for name in columns], self.rows)
            if len(self._groupings) < max(4, CODES_KEPT // len(self.rows)):
                self._groupings[columns] = grouping
        return grouping

    def governed(self, parameter: Parameter) -> Mask:
        """The rows of the parameter's case."""
        if parameter.case is None:
            return np.ones(len(self.rows), bool)
        if parameter.role in EMISSIONS and not self.rules.help_informs_answers:
            return self.case % 2 == parameter.case
        return self.case == parameter.case

    def informing(self, parameter: Parameter) -> Mask:
        """The rows whose value of the parameter changes the likelihood."""
        if parameter not in self._informing:
            self._informing[parameter] = self.governed(parameter) & self._telling(parameter.role)
        return self._informing[parameter]

    def evidence(self, parameter: Parameter, columns: Columns) -> NDArray[np.int64]:
        """How many rows inform the parameter in each group."""
        grouping = self.grouping(columns)
        informing = grouping.of_row[self.informing(parameter)]
        return np.bincount(informing, minlength=grouping.groups.count)

    def size(self, parameter: Parameter, split: Split) -> int:
        """The number of free values. One that no row informs is not counted."""
        if not isinstance(split, tuple):
            return 0
        return int(np.count_nonzero(self.evidence(parameter, split)))

    @cached_property
    def _followed(self) -> Mask:
        """Whether an observed row comes later in the sequence."""
        if self.observations == len(self.rows):
            followed = np.ones(len(self.rows), bool)
            followed[self.starts[1:] - 1] = False
            return followed
        so_far = self.observed.cumsum(dtype=np.int32)
        return so_far < so_far[self.starts[1:] - 1].repeat(self.lengths)

    def _telling(self, role: str) -> Mask:
        if role == "know":
            first = np.zeros(len(self.rows), bool)
            first[self.starts[:-1]] = True
            return first & (self.observed | self._followed)
        if role in TRANSITIONS:
            return self._followed
        # Each of these multiplies some of the covariates, and does nothing where they are 0.
        multiplied = {"L": [0], "b": [1, 2, 3, 4], "h": [3, 4], "m": [1, 3]}.get(role)
        if multiplied:
            return self.observed & self.covariates[:, multiplied].any(axis=1)
        return self.observed

    def _only(self, sequences: Mask) -> Self:
        rows = sequences.repeat(self.lengths)
        starts = np.concatenate([[0], self.lengths[sequences].cumsum()])
        return replace(self, rows=self.rows[rows], starts=starts, outcome=self.outcome[rows])


def stable_order(keys: NDArray[np.int64]) -> NDArray[np.int32]:
    """As a stable `argsort`. Sorting keys that carry their positions is several times faster."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return keys.argsort(kind="stable").astype(np.int32)
    packed = keys << bits
    packed |= np.arange(len(keys), dtype=np.int32)
    packed.sort()
    packed &= (1 << bits) - 1
    return packed.astype(np.int32)
