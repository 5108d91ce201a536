"""Links that a class contradicts, by knowing a concept without its prerequisite."""

from typing import NamedTuple

import numpy as np

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.validation.papers import (
    FEWEST,
    Paper,
    Table,
    foundations,
    mean,
    papers_of,
    rest_scores,
    threshold,
)
from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, Skill

END = 0.2  # The share of the class, at its bottom and top, that shows guessing and slipping.
SPREAD = 0.15  # How far a question's guess or slip may lie above its exam's median.
TOLERANCE = 0.01  # In the mean of the statistic: about three students in a hundred.


class LinkCheck(NamedTuple):
    prerequisite: str
    concept: str
    level: int
    students: int  # With answers on both sides.
    lacking: int  # Those who failed most of the prerequisite's questions.
    succeeding: int  # Those of them who passed most of the concept's.
    z: float
    contradicted: bool = False
    advice: str = ""


def check_links(evidence: Evidence, graph: SkillGraph) -> list[LinkCheck]:
    """Each link that can be tested, by the latest exam that can, with the most doubtful first.

    For each student, multiply their success on the concept above guessing by their failure on the
    prerequisite above slipping. Only one who has the concept without the prerequisite makes both
    factors positive on average, so a sound link leaves the class's mean near zero or below it.
    """
    below = foundations(graph)
    checks: dict[Link, LinkCheck] = {}
    for paper in papers_of(evidence, graph):
        rows_on: dict[int, list[int]] = {}
        for row, skills in enumerate(paper.skills):
            for skill in skills:
                rows_on.setdefault(skill, []).append(row)
        rest = rest_scores(paper.questions, paper.passed)
        guesses, slips = _luck(paper.passed, rest), _luck(1 - paper.passed, -rest)
        for link in evidence.links:
            need = graph.index[Skill(link.prerequisite, UNDERSTAND)]
            # A failure speaks of the prerequisite only if the question asks for nothing beyond it.
            before = [r for r in rows_on.get(need, ()) if below[need].issuperset(paper.skills[r])]
            after = [
                row
                for skill in graph.levels[graph.index[Skill(link.concept, link.level)]]
                if graph.skills[skill].level >= link.level
                for row in rows_on.get(skill, ())
                if need not in paper.skills[row]
            ]
            if before and after and (check := _check(link, paper, before, after, guesses, slips)):
                checks[link] = check
    bar = threshold(len(checks))
    return [
        check._replace(contradicted=True, advice=_advice(check)) if check.z > bar else check
        for check in sorted(checks.values(), key=lambda check: -check.z)
    ]


def _luck(outcome: Table, rest: Table) -> Table:
    """Each row's rate of the outcome among the students lowest in `rest`, and its variance.

    Some of them earn the outcome, so the rate errs high, which is the cautious side.
    """
    rest = np.where(np.isnan(outcome), np.nan, rest)
    counts = np.ceil(np.count_nonzero(~np.isnan(rest), axis=1) * END).astype(int)
    lowest = rest <= np.sort(rest)[np.arange(len(rest)), np.maximum(counts - 1, 0), None]
    students = lowest.sum(axis=1) + 2
    rate = (np.where(lowest, outcome, 0).sum(axis=1) + 1) / students
    rate = np.minimum(rate, np.median(rate) + SPREAD)
    return np.array([rate, rate * (1 - rate) / students])


def _check(
    link: Link, paper: Paper, before: list[int], after: list[int], guesses: Table, slips: Table
) -> LinkCheck | None:
    failing, passing = 1 - paper.passed[before], paper.passed[after]
    lack, sensitivity = _lack(failing - slips[0, before, None])
    success = mean(passing - guesses[0, after, None], 0)
    both = ~np.isnan(lack * success)
    if (students := int(both.sum())) < FEWEST:
        return None
    lack, success = lack[both], success[both]
    product = lack * success
    variance = (
        product.var(ddof=1) / students
        + lack.mean() ** 2 * guesses[1, after].mean() / len(after)
        + (success * sensitivity[both]).mean() ** 2 * slips[1, before].mean() / len(before)
    )
    z = (product.mean() - TOLERANCE) / np.sqrt(variance + students**-2.0)
    lacking = both & (mean(failing, 0) > 0.5)
    succeeding = lacking & (mean(passing, 0) > 0.5)
    return LinkCheck(*link, students, int(lacking.sum()), int(succeeding.sum()), round(float(z), 2))


def _lack(excess: Table) -> tuple[Table, Table]:
    """Each student's failure above slipping, and how fast that falls as the slip is raised.

    Where there are several answers it is the mean product of two, which a single slip leaves
    near zero.
    """
    answers, single = np.count_nonzero(~np.isnan(excess), axis=0), mean(excess, 0)
    pairs = (answers * single**2 - mean(excess**2, 0)) / np.maximum(answers - 1, 1)
    return np.where(answers > 1, pairs, single), np.where(answers > 1, 2 * single, 1)


def _advice(check: LinkCheck) -> str:
    need, concept = check.prerequisite, check.concept
    return (
        f"Of the {check.lacking:,} students who failed most of what was asked on {need}, "
        f"{check.succeeding:,} passed most of what was asked on {concept}: more than slips and "
        f"lucky guesses explain. Remove or reverse the link, unless the questions on {need} ask "
        f"for more than understanding it, or those on {concept} can be answered without it."
    )
