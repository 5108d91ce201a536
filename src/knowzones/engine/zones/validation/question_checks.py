"""Questions whose answers their skills do not explain."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.sampling import question_names
from knowzones.engine.zones.validation.papers import (
    FEWEST,
    Paper,
    Table,
    foundations,
    mean,
    means_of,
    papers_of,
    rest_scores,
    threshold,
)

MARGIN = 0.03  # The least difference of correlations that matters.
# Outside these shares passing, a skill that nobody has, or everybody, explains a faint question.
MIDDLING = (0.4, 0.75)
FAINT = 0.1  # A correlation with the rest of the exam that tells nothing.
ONE_SIDED = (
    0.05  # A question that fewer than this share pass, or fail, has too little to correlate.
)


class QuestionCheck(NamedTuple):
    position: int
    question: str
    skills: str
    students: int
    overall: float  # Its correlation with the rest of the exam.
    own: float | None  # With the questions on its best skill, beyond overall strength.
    rival: str  # The other skill that it most clearly goes with better, if one can be tested.
    rival_correlation: float | None
    finding: str = ""  # "backwards", "unrelated", "other skill" or nothing.
    advice: str = ""


class _Tested(NamedTuple):
    check: QuestionCheck
    backwards: float  # Each of these three is in standard errors.
    unrelated: float
    mismapped: float
    rivals: int


def check_questions(evidence: Evidence, graph: SkillGraph) -> list[QuestionCheck]:
    """Each question that can be tested, with those that have a finding first."""
    tested = [each for p in papers_of(evidence, graph) for each in _tests(evidence, graph, p)]
    bar = threshold(2 * len(tested))
    rival_bar = threshold(2 * sum(each.rivals for each in tested))
    checks = []
    for check, backwards, unrelated, mismapped, _ in tested:
        if backwards > bar:
            finding = "backwards"
            advice = (
                "Students who did better on the rest of the exam did worse on this question. "
                "Check its key and its marking."
            )
        elif mismapped > rival_bar:
            finding = "other skill"
            advice = (
                f"Its answers follow those on {check.rival} more closely than those on its own "
                f"skills. Read it again: if it tests {check.rival}, map it to that. If not, look "
                "at the other questions on its skills."
            )
        elif unrelated > bar:
            finding = "unrelated"
            advice = (
                "Strong and weak students did equally well on this question, so its answers look "
                "like guesses. Check whether its wording is clear, and whether it has been taught."
            )
        else:
            finding = advice = ""
        checks.append(check._replace(finding=finding, advice=advice))
    return sorted(checks, key=lambda check: not check.finding)


def _tests(evidence: Evidence, graph: SkillGraph, paper: Paper) -> list[_Tested]:
    questions = np.unique(paper.questions)
    passed = means_of(questions[:, None] == paper.questions, paper.passed)
    rest = rest_scores(questions, passed)
    passed[np.isnan(rest)] = rest[np.isnan(passed)] = np.nan
    students = np.count_nonzero(~np.isnan(passed), axis=1)
    share = mean(passed, 1)
    usable = (students >= FEWEST) & (abs(share - 0.5) <= 0.5 - ONE_SIDED)
    passed, rest = _standard(passed), _standard(rest)
    overall = mean(passed * rest, 1)
    usable &= ~np.isnan(overall)
    if not usable.any():
        return []
    questions, students, overall = questions[usable], students[usable], overall[usable]
    middling = ((share > MIDDLING[0]) & (share < MIDDLING[1]))[usable]
    # What is left of each answer once the student's overall strength is allowed for.
    left = _standard(passed[usable] - overall[:, None] * rest[usable])

    asked = [evidence.questions[at].skills for at in questions]
    skills = list(dict.fromkeys(skill for each in asked for skill in each))
    tests = np.array([[skill in each for skill in skills] for each in asked])
    slope = np.arctanh(overall.clip(-0.999, 0.999))
    floor = min(FAINT, np.median(slope) / 3)  # Where no question tells much, none stands out.
    positions = [{graph.index[skill] for skill in each} for each in asked]
    own = _closest_mates(graph, positions, left, sound=slope > floor)
    others = means_of(tests.T, left)
    lead, z = _leads(left, own, others)
    z[tests] = np.nan
    with_own = mean(left * own, 1)

    names, found = question_names(evidence), []
    for row, at in enumerate(questions.tolist()):
        rivals = np.flatnonzero(~np.isnan(z[row]))
        rival = rivals[z[row, rivals].argmax()] if len(rivals) else None
        check = QuestionCheck(
            at,
            names[at],
            ", ".join(map(str, asked[row])),
            int(students[row]),
            round(float(overall[row]), 3),
            None if np.isnan(with_own[row]) else round(float(with_own[row]), 3),
            "" if rival is None else str(skills[rival]),
            None if rival is None else round(float(with_own[row] + lead[row, rival]), 3),
        )
        scale = np.sqrt(students[row] - 3)
        unrelated = (floor - slope[row]) * scale if middling[row] else 0
        # A question that goes with its own skills as well is explained by them.
        apart = rival is not None and with_own[row] < lead[row, rival]
        mismapped = float(z[row, rival]) if apart else 0
        found.append(_Tested(check, -slope[row] * scale, unrelated, mismapped, len(rivals)))
    return found


def _closest_mates(
    graph: SkillGraph, asked: list[set[int]], left: Table, *, sound: NDArray[np.bool_]
) -> Table:
    """For each question, the mean of its mates on whichever of its highest skills fits it best.

    A mate is `sound`, and tests that skill and nothing beyond the question. Any other would follow
    it only loosely even under a true map, so a question that lacks mates on one of them gets NaN.
    """
    below, found = foundations(graph), np.full(left.shape, np.nan)
    for row, skills in enumerate(asked):
        beneath = set().union(*(below[skill] - {skill} for skill in skills))
        within = [at for at, on in enumerate(asked) if at != row and on - beneath <= skills]
        mates = [
            [at for at in within if sound[at] and top in asked[at]]
            for top in sorted(skills - beneath)
        ]
        if mates and all(mates):
            means = np.array([mean(left[each], 0) for each in mates])
            found[row] = means[np.nan_to_num(mean(left[row] * means, 1), nan=-1).argmax()]
    return found


def _leads(left: Table, own: Table, others: Table) -> tuple[Table, Table]:
    """Questions by skills: the mean over students of left * (other - own), and its z above MARGIN.

    Means of correlations with single questions favour no skill for having many questions.
    """
    taking: NDArray[np.bool_] = ~np.isnan(left * own)
    present = (~np.isnan(others)).T.astype(float)
    left, own, others = np.where(taking, left, 0), np.nan_to_num(own), np.nan_to_num(others).T
    students = taking @ present
    students[students < FEWEST] = np.nan
    lead = (left @ others - (left * own) @ present) / students
    squares = left**2 @ others**2 - 2 * (left**2 * own) @ others + (left * own) ** 2 @ present
    variance = np.maximum(squares / students - lead**2, 1e-9) / (students - 1)
    return lead, (lead - MARGIN) / np.sqrt(variance)


def _standard(table: Table) -> Table:
    """Each row with mean 0 and variance 1, or NaN if it does not vary."""
    centred = table - mean(table, 1)[:, None]
    spread = np.sqrt(mean(centred**2, 1))
    return centred / np.where(spread > 1e-9, spread, np.nan)[:, None]
