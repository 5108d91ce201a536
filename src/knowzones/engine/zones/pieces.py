"""Marks and tags as pieces of evidence, each passed or failed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph

# In binary, 0.55 * 100 is a little over 55. A mark exactly at the pass share must pass.
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Pieces:
    """Every piece of every exam for some students. Rows are pieces, and columns students.

    The first rows are the questions, in order, for answers with no tags. The rest are tags.
    """

    question: NDArray[np.intp]
    exam: NDArray[np.intp]
    tagged: NDArray[np.bool_]
    skills: list[tuple[int, ...]]
    passed: NDArray[np.bool_]
    failed: NDArray[np.bool_]


def pieces_of(evidence: Evidence, graph: SkillGraph, students: slice = slice(None)) -> Pieces:
    questions = evidence.questions
    start, stop, _ = students.indices(len(evidence.students))
    tags = evidence.tags[(evidence.tags["student"] >= start) & (evidence.tags["student"] < stop)]
    columns = tags["student"] - start
    rows, examples = _tag_rows(tags)

    points = evidence.points[students]
    pass_marks = np.array([each.maximum * (each.pass_share - ROUNDING) for each in questions])
    passed, failed = np.zeros((2, len(questions) + len(examples), len(points)), bool)
    passed[: len(questions)] = (points >= pass_marks).T
    failed[: len(questions)] = (points < pass_marks).T
    passed[tags["question"], columns] = failed[tags["question"], columns] = False
    passed[len(questions) + rows, columns] = tags["shown"]
    failed[len(questions) + rows, columns] = ~tags["shown"]

    skills = [tuple(graph.index[skill] for skill in each.skills) for each in questions]
    tag_skills = [(skills[at][skill],) for at, skill in examples[["question", "skill"]].tolist()]
    question = np.concatenate([np.arange(len(questions)), examples["question"]])
    return Pieces(
        question=question,
        exam=np.array([each.exam for each in questions], np.intp)[question],
        tagged=np.arange(len(question)) >= len(questions),
        skills=[*(tuple(dict.fromkeys(each)) for each in skills), *tag_skills],
        passed=passed,
        failed=failed,
    )


def repeats(keys: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many times each key has come before."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    counts = np.empty_like(order)
    counts[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered)
    return counts


def _tag_rows(tags: NDArray[np.void]) -> tuple[NDArray[np.intp], NDArray[np.void]]:
    """Each tag's row, and a tag from each row. A second grader's tag takes a row of its own."""

    def paired(major: NDArray[np.intp], minor: NDArray[np.intp]) -> NDArray[np.intp]:
        return major.astype(np.intp) * (int(minor.max(initial=0)) + 1) + minor

    subject = paired(tags["question"], tags["skill"])
    keys = paired(subject, repeats(paired(subject, tags["student"])))
    _, first, rows = np.unique(keys, return_index=True, return_inverse=True)
    return rows, tags[first]
