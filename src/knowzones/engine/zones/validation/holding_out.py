"""Answers set beside what was inferred without them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, part_of, silent
from knowzones.engine.zones import published
from knowzones.engine.zones.assessment import Assessment, Settings, infer
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.pieces import pieces_of
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.sampling import Rows, answered, assessed, drawn, only
from knowzones.engine.zones.vocabulary import Zone

TEACHERS = 400  # The most students that the model for the other half of the class learns from.

WEAKEST_FIRST = [Zone[name] for name in ("VNS", "DNS", "PNS", "MIXED", "NONE", "PKS", "DKS", "VKS")]
_STRENGTH = np.argsort(WEAKEST_FIRST)

CASE = np.dtype(
    [
        ("student", "i4"),
        ("question", "i4"),
        ("skill", "i4"),
        ("width", "i2"),  # How many skills the piece has.
        ("weakest", "?"),  # Whether this is the one of them that was inferred to be weakest.
        ("passed", "?"),
        ("zone", "u1"),
        ("known", "f4"),  # The inferred probability of knowing the skill.
        ("expected", "f4"),  # The inferred probability of passing the piece.
    ]
)
"""One skill of one held-out mark or tag."""


@dataclass(frozen=True, eq=False)
class Plan:
    """Rounds by questions: which are compared in each round, and which it may not see."""

    direct: bool
    compared: NDArray[np.bool_]
    hidden: NDArray[np.bool_]

    @classmethod
    def of(cls, evidence: Evidence) -> Plan:
        used = answered(evidence).any(axis=0)
        direct = np.array([question.purpose == "direct" for question in evidence.questions], bool)
        # Students learn, so a later exam says what they knew later.
        exam = np.array([question.exam for question in evidence.questions], np.intp)
        if (used & direct).any() and (used & ~direct).any():
            sat = np.unique(exam[used & direct])[:, None]
            # Direct questions that came before any open ones can only be set beside the first.
            later = exam > np.maximum(sat, exam[used & ~direct].min())
            return cls(True, direct & (exam == sat), direct | later)
        compared = np.flatnonzero(used)[:, None] == np.arange(len(direct))
        return cls(False, compared, compared | (exam > exam[used, None]))

    def turns(self, evidence: Evidence) -> NDArray[np.bool_]:
        """Students by rounds: whether the student has an answer to compare."""
        return answered(evidence).astype(np.float32) @ self.compared.T > 0


class _Inferred(NamedTuple):
    zones: NDArray[np.uint8]
    known: NDArray[np.float32]
    predictions: NDArray[np.float32] | None


def held_out(
    assessment: Assessment,
    settings: Settings,
    plan: Plan,
    turns: NDArray[np.bool_],
    progress: Progress = silent,
) -> NDArray[np.void]:
    """The cases of these turns, which are some or all of the plan's.

    Each half of the class is judged by a model learnt from the other, so that an answer cannot
    reach its own prediction even through a question's guess and slip.
    """
    evidence, graph = assessment.evidence, assessment.graph
    everyone = assessed(evidence)
    cases = [np.empty(0, CASE)]
    for half in (0, 1):
        judged = np.intersect1d(np.flatnonzero(turns.any(axis=1)), everyone[half::2])
        if not len(judged):
            continue
        own, taking = only(evidence, judged), turns[judged]
        masked = _masked(own, plan.hidden, taking)
        step = part_of(progress, half / 2, (half + 1) / 2)
        if assessment.model:
            # These load Numba, which a process that only reads results should not pay for.
            from knowzones.engine.zones.network.fitting import fit
            from knowzones.engine.zones.network.posterior import posterior

            teachers = only(evidence, drawn(everyone[1 - half :: 2], TEACHERS))
            model = fit(teachers, graph, part_of(step, 0, 0.3))
            whole = _masked(own, np.zeros_like(plan.hidden), taking)
            found = posterior(model, masked, part_of(step, 0.3, 1), whole=whole)
            inferred = _Inferred(zones_of(masked, graph), found.probabilities, found.predictions)
        else:
            again = infer(masked, settings, step)
            inferred = _Inferred(again.zones, again.probabilities, None)
        cases += _cases(assessment, settings, own, judged, plan, taking, inferred)
    return np.concatenate(cases)


def _masked(evidence: Evidence, hidden: NDArray[np.bool_], taking: NDArray[np.bool_]) -> Evidence:
    """A copy of each student for each round that they take part in, without its hidden answers."""
    students, rounds = np.nonzero(taking)
    copy, tags = _copies(taking), evidence.tags
    tag, seen_in = np.nonzero(taking[tags["student"]] & ~hidden.T[tags["question"]])
    tags = tags[tag]
    tags["student"] = copy[tags["student"], seen_in]
    points = np.where(hidden[rounds], np.nan, evidence.points[students])
    return replace(evidence, students=("",) * len(points), points=points, tags=tags)


def _copies(taking: NDArray[np.bool_]) -> Rows:
    """Students by rounds: the row of `_masked`, where there is one."""
    return np.cumsum(taking).reshape(taking.shape) - 1


def _cases(
    assessment: Assessment,
    settings: Settings,
    own: Evidence,
    judged: Rows,
    plan: Plan,
    taking: NDArray[np.bool_],
    inferred: _Inferred,
) -> list[NDArray[np.void]]:
    pieces, copy, found = pieces_of(own, assessment.graph), _copies(taking), []
    for piece, round_ in zip(*np.nonzero(plan.compared.T[pieces.question]), strict=True):
        question, skills = pieces.question[piece], pieces.skills[piece]
        students = np.flatnonzero((pieces.passed[piece] | pieces.failed[piece]) & taking[:, round_])
        copies = copy[students, round_]
        cells = np.ix_(copies, skills)
        zones, known = inferred.zones[cells], inferred.known[cells]
        cases = np.zeros(zones.shape, CASE)
        cases["student"], cases["passed"] = (
            judged[students, None],
            pieces.passed[piece, students, None],
        )
        cases["question"] = question
        cases["skill"], cases["width"] = skills, len(skills)
        cases["zone"], cases["known"] = zones, known
        cases["weakest"][
            np.arange(len(students)), (_STRENGTH[zones] + known / 2).argmin(axis=1)
        ] = 1
        if inferred.predictions is None or pieces.tagged[piece]:
            error = settings.error or published.error_of(own.questions[question], own=True)
            cases["expected"] = error + (1 - 2 * error) * known.min(axis=1, keepdims=True)
        else:
            cases["expected"] = inferred.predictions[copies, question, None]
        found.append(cases.ravel())
    return found
