"""One exam's outcomes as the checks read them. No model is fitted, since the model is on trial."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.pieces import pieces_of

Table = NDArray[np.float64]

FEWEST = 20  # Students behind any test.
FALSE_ALARM = 0.05  # The chance of any at all, in one kind of check of a sound course.


class Paper(NamedTuple):
    """Rows are marks and tags, and columns students. NaN is no evidence."""

    questions: NDArray[np.intp]
    skills: list[tuple[int, ...]]
    passed: Table


def papers_of(evidence: Evidence, graph: SkillGraph) -> Iterator[Paper]:
    """Oldest first. Students learn between exams, so answers are compared only within one."""
    pieces = pieces_of(evidence, graph)
    seen = pieces.passed | pieces.failed
    for exam in range(len(evidence.exams)):
        rows = np.flatnonzero((pieces.exam == exam) & seen.any(axis=1))
        if len(set(pieces.question[rows])) > 1:
            # Two graders' tags on one answer are one outcome.
            subjects = [(int(pieces.question[row]), pieces.skills[row]) for row in rows]
            place = {subject: at for at, subject in enumerate(dict.fromkeys(subjects))}
            members = np.arange(len(place))[:, None] == [place[each] for each in subjects]
            passed = means_of(members, np.where(seen[rows], pieces.passed[rows], np.nan))
            yield Paper(np.array([at for at, _ in place]), [on for _, on in place], passed)


def foundations(graph: SkillGraph) -> list[set[int]]:
    """For each skill, itself and all that it requires, however remotely."""
    below: list[set[int]] = [set() for _ in graph.skills]
    for skill in graph.order:
        below[skill] = {skill}.union(*(below[each] for each in graph.requires[skill]))
    return below


def mean(table: Table, axis: int) -> Table:
    """Of what is not NaN, and NaN where all is."""
    with np.errstate(invalid="ignore"):
        return np.nansum(table, axis) / np.count_nonzero(~np.isnan(table), axis)


def means_of(members: NDArray[np.bool_], table: Table) -> Table:
    """For each row of `members`, each student's mean over those rows of `table`."""
    weights = members.astype(float)
    with np.errstate(invalid="ignore"):
        return weights @ np.nan_to_num(table) / (weights @ ~np.isnan(table))


def rest_scores(questions: NDArray[np.intp], passed: Table) -> Table:
    """For each row, how far above the class each student is on the other questions."""
    return means_of(questions[:, None] != questions, passed - mean(passed, 1)[:, None])


def threshold(tests: int) -> float:
    """The standard errors that one of so many one-sided tests must exceed (Bonferroni)."""
    return NormalDist().inv_cdf(1 - FALSE_ALARM / max(tests, 1))
