"""Learning the rules from a class, by expectation-maximisation with momentum."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.network.beliefs import Block, Part, blocks, thread_pool
from knowzones.engine.zones.network.kernels import Compact, Table
from knowzones.engine.zones.network.model import (
    ABILITIES,
    ABILITY_SHARES,
    HIGH,
    LOW,
    NEAR,
    SLOPE,
    Model,
    logistic,
    logits,
)
from knowzones.engine.zones.network.priors import Family, stretches
from knowzones.engine.zones.network.scores import scores_of
from knowzones.engine.zones.network.structure import (
    ONE_SHORT,
    READY,
    UNREADY,
    Kind,
    Structure,
    sittings_of,
)

# A fixed number, so that one more mark moves a result a little and never by a jump.
STEPS = 30
MOMENTUM = 0.75
LONGEST_STEP = 1.0
LEAST_GAIN = 1.0  # From low to high: knowing never lowers a chance.
EXACT_WITHIN = 3_000_000  # Products for each step and ability.
LEAST_SLOPE = 0.8
ENOUGH = 1500  # Answers to an item. Further students would barely change its rule.

# What each of (low, high, near, slope) adds to a logit, by readiness and ability.
_TERMS = np.zeros((3, len(ABILITIES), 4))
_TERMS[ONE_SHORT, :, LOW] = _TERMS[UNREADY, :, LOW] = 1
_TERMS[READY, :, HIGH] = _TERMS[ONE_SHORT, :, NEAR] = 1
_TERMS[:, :, SLOPE] = ABILITIES
_PRODUCTS = _TERMS[..., :, None] * _TERMS[..., None, :]


def fit(evidence: Evidence, graph: SkillGraph, progress: Progress = silent) -> Model:
    sittings = sittings_of(evidence)
    structure = Structure.of(evidence, graph, sittings)
    scores = _sample(scores_of(evidence, structure))
    answered = np.flatnonzero(~np.isnan(scores).all(axis=1))
    affordable = EXACT_WITHIN / max(scores.shape[1], 100)
    part = Part(structure, structure.observed, answered, exact_within=affordable)
    learner = _Learner(part)
    counts = np.zeros((2, len(structure.kinds), 3, len(ABILITIES)))
    sample = [Block(part, scores[:, rows]) for rows in blocks(scores.shape[1])]
    with thread_pool() as pool:
        for step in range(STEPS if sample else 0):
            progress(step / STEPS, "Learning from the class")
            count = partial(Block.counts, chances=part.chances(learner.rules))
            counts[:, part.rules] = sum(pool.map(count, sample))
            learner.step(*counts, momentum=MOMENTUM if 2 < step < STEPS - 2 else 0)

    marks = structure.kinds == Kind.MARK
    right = logistic(logits(structure, learner.rules))[marks]
    # One imagined student at each readiness gives a figure where the class has nobody.
    trials = counts[0, marks] + ABILITY_SHARES
    untagged = ~np.isnan(evidence.points)
    untagged[evidence.tags["student"], evidence.tags["question"]] = False
    return Model(
        structure,
        sittings,
        learner.rules,
        guess=np.average(right[:, ONE_SHORT:], axis=(1, 2), weights=trials[:, ONE_SHORT:]),
        slip=1 - np.average(right[:, READY], axis=1, weights=trials[:, READY]),
        marks=untagged.sum(axis=0),
    )


def _sample(scores: Compact) -> Compact:
    """Evenly spaced students, as few as leave the typical item `ENOUGH` answers."""
    seen = ~np.isnan(scores)
    students = np.flatnonzero(seen.any(axis=0))
    if not len(students):
        return scores[:, students]
    answers = seen.sum(axis=1)
    size = min(len(students), round(len(students) * ENOUGH / np.median(answers[answers > 0])))
    # In order of score, so that the sample spans the class however its file was sorted.
    ranked = students[np.argsort(np.nanmean(scores[:, students], axis=0), kind="stable")]
    return scores[:, ranked[((np.arange(size) + 0.5) * len(students) / size).astype(np.intp)]]


class _Learner:
    """A rule with no answers of its own is its family's mean: the data cannot tell it apart."""

    def __init__(self, part: Part) -> None:
        self._structure = structure = part.structure
        self._families = {kind: Family(kind) for kind in Kind}
        self._informed: NDArray[np.bool_] = np.zeros(len(structure.kinds), bool)
        self._informed[structure.nodes + part.items] = True
        self._informed[[node for group in part.parents[part.nodes :] for node in group]] = True
        self.rules = np.array([self._families[kind].mean for kind in Kind])[structure.kinds]
        self._last = self.rules
        self._stretch = stretches(structure, part.items)

    def step(self, trials: Table, successes: Table, *, momentum: float) -> None:
        structure = self._structure
        chance = logistic(logits(structure, self.rules))
        gradient = np.einsum("nrt,rti->ni", successes - trials * chance, _TERMS)
        information = np.einsum("nrt,rtij->nij", trials * chance * (1 - chance), _PRODUCTS)
        narrow = structure.widths < 2
        gradient[narrow, NEAR] = information[narrow, NEAR] = information[narrow, :, NEAR] = 0

        target = self.rules.copy()
        for kind, family in self._families.items():
            members = structure.kinds == kind
            if (own := members & self._informed).any():
                learnt = family.learn(self.rules[own], gradient[own], information[own], self._stretch[own])
                target[members] = family.mean
                target[own] = learnt
        longest = np.abs(target - self.rules).max(axis=1, keepdims=True, initial=LONGEST_STEP)
        reached = _monotone(self.rules + (target - self.rules) * LONGEST_STEP / longest, structure.kinds)
        self.rules = _monotone(reached + momentum * (reached - self._last), structure.kinds)
        self._last = reached


def _monotone(rules: Table, kinds: NDArray[np.intp]) -> Table:
    """The nearest rules by which neither knowledge nor ability lowers a chance."""
    lacking = np.maximum(LEAST_GAIN - (rules[:, HIGH] - rules[:, LOW]), 0) / 2
    rules[:, LOW] -= lacking
    rules[:, HIGH] += lacking
    rules[:, NEAR] = rules[:, NEAR].clip(0, rules[:, HIGH] - rules[:, LOW])
    rules[:, SLOPE] = rules[:, SLOPE].clip(np.where(kinds == Kind.SKILL, LEAST_SLOPE, 0), 4)
    return rules
