"""What each student's own pieces say of each skill."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.cohorts import Cohort, pack
from knowzones.engine.zones.pieces import Pieces, repeats


class Counted(NamedTuple):
    """The students for whom a piece counts toward one skill."""

    piece: int
    passed: Cohort
    failed: Cohort
    singled_out: Cohort  # Those of `failed` for whom the failure points at this skill.


class Tally:
    """Counts of pieces, from the latest exam with a piece on the skill.

    The counts have a row for each skill that a question tests, and a column for each student.
    """

    def __init__(self, pieces: Pieces, skills: int) -> None:
        self.pieces = pieces
        self.students = pieces.passed.shape[1]
        # A piece bears on each of its skills. The tables below have a row for each such pair.
        self._piece = np.repeat(np.arange(len(pieces.skills)), [len(on) for on in pieces.skills])
        self._skill = np.array([skill for on in pieces.skills for skill in on], np.intp)
        self._skills = skills
        self._asked, row = np.unique(self._skill, return_inverse=True)
        by_skill = _Groups(row, len(self._asked))
        by_piece = _Groups(self._piece, len(pieces.skills))

        passed, failed = pieces.passed[self._piece], pieces.failed[self._piece]
        if pieces.exam.any():
            exam = pieces.exam[self._piece, None].astype(np.int16)
            latest = by_skill.reduce(np.maximum, exam * (passed | failed), np.int16(0))
            current = exam == latest[row]
            passed &= current
            failed &= current
        self.passes, self.failures = by_skill.count(passed), by_skill.count(failed)

        # Division rounds correctly, so equal fractions compare as equal.
        shares = np.divide(
            self.passes, np.maximum(self.passes + self.failures, 1), dtype=np.float32
        )
        share = shares[row]
        lowest = share == by_piece.reduce(np.minimum, share, np.float32(1))[self._piece]
        singled_out = failed & lowest & (by_piece.count(lowest) == 1)[self._piece]
        self.singled_out = by_skill.count(singled_out)
        self._outcomes = passed, failed, singled_out

    def by_skill(self, condition: NDArray[np.bool_]) -> list[Cohort]:
        """For each skill of the graph, the students whose counts meet a condition."""
        cohorts = [0] * self._skills
        for skill, students in zip(self._asked.tolist(), pack(condition), strict=True):
            cohorts[skill] = students
        return cohorts

    @cached_property
    def tested(self) -> list[Cohort]:
        """For each skill, the students with a piece on it."""
        return self.by_skill(self.passes + self.failures > 0)

    @cached_property
    def counted(self) -> list[list[Counted]]:
        """For each skill, the pieces that count for anyone, in the order of the questions."""
        order = np.argsort(self.pieces.question[self._piece], kind="stable")
        outcomes = (pack(outcome[order]) for outcome in self._outcomes)
        counted: list[list[Counted]] = [[] for _ in range(self._skills)]
        for skill, piece, passed, failed, singled_out in zip(
            self._skill[order].tolist(), self._piece[order].tolist(), *outcomes, strict=True
        ):
            if passed or failed:
                counted[skill].append(Counted(piece, passed, failed, singled_out))
        return counted


class _Groups:
    """Reduces a table's rows by group, taking one row from every group at each step.

    `ufunc.at` and `ufunc.reduceat` do the same, but an element at a time.
    """

    def __init__(self, group_of_row: NDArray[np.intp], groups: int) -> None:
        turn = repeats(group_of_row)
        steps = np.split(np.argsort(turn, kind="stable"), np.cumsum(np.bincount(turn))[:-1])
        self._steps = [(rows, group_of_row[rows]) for rows in steps]
        self._groups = groups

    def reduce(self, combine: np.ufunc, table: NDArray[Any], initial: np.generic) -> NDArray[Any]:
        result = np.full((self._groups, table.shape[1]), initial)
        for rows, groups in self._steps:
            result[groups] = combine(result[groups], table[rows])
        return result

    def count(self, table: NDArray[np.bool_]) -> NDArray[np.unsignedinteger]:
        return self.reduce(np.add, table, np.min_scalar_type(len(self._steps)).type(0))
