"""Parts of a class, and questions by name."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence

Rows = NDArray[np.intp]


def answered(evidence: Evidence) -> NDArray[np.bool_]:
    """Students by questions: whether there is a mark or a tag."""
    found = ~np.isnan(evidence.points)
    found[evidence.tags["student"], evidence.tags["question"]] = True
    return found


def assessed(evidence: Evidence) -> Rows:
    return np.flatnonzero(answered(evidence).any(axis=1))


def drawn(rows: Rows, most: int) -> Rows:
    """At most `most` of the rows, at random but the same each time."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def only(evidence: Evidence, rows: Rows) -> Evidence:
    """The evidence of these students, who are distinct."""
    place = np.full(len(evidence.students), -1)
    place[rows] = np.arange(len(rows))
    tags = evidence.tags[place[evidence.tags["student"]] >= 0]
    tags["student"] = place[tags["student"]]
    students = tuple(evidence.students[row] for row in rows)
    return replace(evidence, students=students, points=evidence.points[rows], tags=tags)


def question_names(evidence: Evidence) -> list[str]:
    """Two exams may each have a Q1, so with several the exam is named too."""
    if len(evidence.exams) == 1:
        return [question.name for question in evidence.questions]
    return [f"{each.name} of {evidence.exams[each.exam]}" for each in evidence.questions]
