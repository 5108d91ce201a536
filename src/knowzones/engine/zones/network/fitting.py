"""Learning the rules from a class, by expectation-maximisation with momentum."""

from functools import partial

import numpy as np

from knowzones.engine.progress import Progress, part_of, silent
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.network.attendance import Attendance
from knowzones.engine.zones.network.beliefs import Part, TeachingBlock, block_count, thread_pool
from knowzones.engine.zones.network.kernels import Compact, Indices, Table
from knowzones.engine.zones.network.learning import Learner
from knowzones.engine.zones.network.model import ABILITY_SHARES, Model, logistic, logits
from knowzones.engine.zones.network.scores import Lessons, answered_items, lessons_of, scores_of
from knowzones.engine.zones.network.structure import ONE_SHORT, READY, Kind, Structure, sittings_of

# A fixed number, so that one more mark never moves a result by ending the fit a step sooner.
STEPS = 28
ROUGH_STEPS = 18  # The first steps, which find the way from two blocks of students alone.
LAST_STEPS = 8  # Where some students missed the newest exam on a skill.
MOMENTUM = 0.75
EXACT_WITHIN = 3_000_000  # Products for each step and ability.
ENOUGH = 1500  # Answers to an item. Further students would barely change its rule.
MOST_MESSAGES = 6_000_000  # At each ability. They then take at most 330 MB.


def fit(evidence: Evidence, graph: SkillGraph, progress: Progress = silent) -> Model:
    sittings = sittings_of(evidence)
    structure = Structure.of(evidence, graph, sittings)
    scores, lessons = scores_of(evidence, structure), lessons_of(evidence, structure)
    attendance = Attendance.of(structure, scores)
    share = 0.7 if attendance.moves else 1
    students = _sample(lessons.scores, attendance.structure)
    part = _part(structure, lessons, students)
    learner = Learner(part, evidence.questions)
    first = part_of(progress, 0, share)
    counts = _teach(learner, part, scores, lessons, students, STEPS, ROUGH_STEPS, first)
    if attendance.moves:
        # So far a skill's rule describes those who sat its newest exam, and it must describe
        # everyone. Were questions learnt again too, a resit that the weakest pass would seem easy.
        learner.keep_to(Kind.SKILL)
        scores = attendance.spread(scores)
        lessons = Lessons(attendance.spread(lessons.scores), attendance.spread(lessons.weights, 0))
        part = _part(attendance.structure, lessons, students)
        _teach(learner, part, scores, lessons, students, LAST_STEPS, 0, part_of(progress, share, 1))

    marks = structure.kinds == Kind.MARK
    right = logistic(logits(structure, learner.rules))[marks]
    # One imagined student at each readiness gives a figure where the class has nobody.
    trials = counts[0, marks] + ABILITY_SHARES
    return Model(
        structure,
        sittings,
        learner.rules,
        guess=np.average(right[:, ONE_SHORT:], axis=(1, 2), weights=trials[:, ONE_SHORT:]),
        slip=1 - np.average(right[:, READY], axis=1, weights=trials[:, READY]),
        marks=np.count_nonzero(~np.isnan(evidence.points), axis=0),
    )


def _part(structure: Structure, lessons: Lessons, students: Indices) -> Part:
    items = answered_items(lessons.scores[:, students])
    affordable = EXACT_WITHIN / max(len(students), 100)
    return Part(structure, structure.observed, items, exact_within=affordable)


def _teach(
    learner: Learner,
    part: Part,
    scores: Compact,
    lessons: Lessons,
    students: Indices,
    steps: int,
    rough_steps: int,
    progress: Progress,
) -> Table:
    """Returns the last step's trials and successes."""
    counts = np.zeros((2, len(part.structure.kinds), 3, len(ABILITY_SHARES)))
    blocks = block_count(len(students))
    sample = [
        TeachingBlock(part, scores[:, some], Lessons(*(each[:, some] for each in lessons)))
        for some in (students[first::blocks] for first in range(blocks))
    ]
    with thread_pool() as pool:
        for step in range(steps if sample else 0):
            progress(step / steps, "Learning from the class")
            taken = sample[:2] if step < rough_steps else sample
            rounds = 2 if step in (0, rough_steps) else 1  # Messages start cold at those steps.
            chances = part.chances(learner.rules)
            count = partial(TeachingBlock.counts, chances=chances, rounds=rounds)
            # A copy overwrites its item's counts, but is only there once those are not needed.
            counts[:, part.rules] = sum(pool.map(count, taken))
            learner.step(*counts, momentum=MOMENTUM if 2 < step < steps - 2 else 0)
    return counts


def _sample(scores: Compact, structure: Structure) -> Indices:
    """As few students as leave each item `ENOUGH` answers, or as many as `MOST_MESSAGES` allows.

    They are evenly spaced in order of score, so they span the class however its file was sorted.
    """
    seen = ~np.isnan(scores)
    students = np.flatnonzero(seen.any(axis=0))
    ranked = students[np.argsort(np.nanmean(scores[:, students], axis=0), kind="stable")]
    needed = (ENOUGH / np.maximum(seen.sum(axis=1, keepdims=True), ENOUGH)).astype(np.float32)
    shares = (seen[:, ranked] * needed).max(axis=0, initial=0).astype(np.float64)
    messages = sum(map(len, structure.parents)) + 2 * structure.nodes
    shares *= MOST_MESSAGES / max(shares.sum() * messages, MOST_MESSAGES)
    chosen = ranked[np.diff(np.floor(shares.cumsum() + 0.5), prepend=0) > 0]
    return np.sort(chosen)  # So that one new mark does not deal the blocks afresh.
