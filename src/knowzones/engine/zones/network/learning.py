"""From expected counts to better rules: the maximisation step of fitting."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Question
from knowzones.engine.zones.network.beliefs import Part
from knowzones.engine.zones.network.kernels import Table
from knowzones.engine.zones.network.model import ABILITIES, HIGH, LOW, NEAR, SLOPE, logistic, logits
from knowzones.engine.zones.network.priors import Family, offsets, stretches
from knowzones.engine.zones.network.structure import ONE_SHORT, READY, UNREADY, Kind

LONGEST_STEP = 1.0
# Answers cannot tell a skill picked up without its prerequisites from a lucky guess, and left to
# itself the fit calls them all guesses.
LEAST_LOW = -3.5  # Of a skill: 3%.
# Without these, ability alone could explain the answers, and "known" would come to mean nothing.
LEAST_GAIN = 1.0  # From low to high.
LEAST_SLOPE = 0.8  # Of a skill.
SKILLS_FIRST = 2.0  # A skill's least slope, as a multiple of the marks' mean slope.
STEEPEST_SKILL, STEEPEST_ANSWER = 4.0, 1.5

# What each of (low, high, near, slope) adds to a logit, by readiness and ability.
_TERMS = np.zeros((4, 3, len(ABILITIES)))
_TERMS[LOW, ONE_SHORT] = _TERMS[LOW, UNREADY] = _TERMS[HIGH, READY] = _TERMS[NEAR, ONE_SHORT] = 1
_TERMS[SLOPE] = ABILITIES
_PRODUCTS = _TERMS[:, None] * _TERMS


class Learner:
    """A rule with no answers of its own is its family's mean: the data cannot tell it apart."""

    def __init__(self, part: Part, questions: Sequence[Question]) -> None:
        self._structure = structure = part.structure
        self._families = {kind: Family(kind) for kind in Kind}
        self._informed: NDArray[np.bool_] = np.zeros(len(structure.kinds), bool)
        self._informed[structure.nodes + part.items] = True
        self._informed[: part.nodes] = part.tested
        self._offsets = offsets(structure, questions)
        means = np.array([family.mean for family in self._families.values()])
        self.rules = means[structure.kinds] + self._offsets
        self._last = self.rules
        self._stretch = stretches(structure, part.items)

    def keep_to(self, kind: Kind) -> None:
        """From now on, the rules of the other kinds stay as they are."""
        self._families = {kind: self._families[kind]}

    def step(self, trials: Table, successes: Table, *, momentum: float) -> None:
        structure = self._structure
        chance = logistic(logits(structure, self.rules))
        gradient = np.einsum("nrt,irt->ni", successes - trials * chance, _TERMS)
        information = np.einsum("nrt,ijrt->nij", trials * chance * (1 - chance), _PRODUCTS)
        narrow = structure.widths < 2
        gradient[narrow, NEAR] = information[narrow, NEAR] = information[narrow, :, NEAR] = 0

        plain = self.rules - self._offsets
        target = plain.copy()
        for kind, family in self._families.items():
            members = structure.kinds == kind
            if (own := members & self._informed).any():
                learnt = family.learn(
                    plain[own], gradient[own], information[own], self._stretch[own]
                )
                target[members] = family.mean
                target[own] = learnt
        target += self._offsets
        longest = np.abs(target - self.rules).max(axis=1, keepdims=True, initial=LONGEST_STEP)
        reached = _limited(
            self.rules + (target - self.rules) * LONGEST_STEP / longest, structure.kinds
        )
        self.rules = _limited(reached + momentum * (reached - self._last), structure.kinds)
        self._last = reached


def _limited(rules: Table, kinds: NDArray[np.intp]) -> Table:
    """The nearest rules within the limits. Neither knowledge nor ability lowers a chance."""
    skills, marks = kinds == Kind.SKILL, kinds == Kind.MARK
    rules[skills, LOW] = np.maximum(rules[skills, LOW], LEAST_LOW)
    lacking = np.maximum(LEAST_GAIN - (rules[:, HIGH] - rules[:, LOW]), 0) / 2
    rules[:, LOW] -= lacking
    rules[:, HIGH] += lacking
    rules[:, NEAR] = rules[:, NEAR].clip(0, rules[:, HIGH] - rules[:, LOW])
    rules[:, SLOPE] = rules[:, SLOPE].clip(0, np.where(skills, STEEPEST_SKILL, STEEPEST_ANSWER))
    least = max(LEAST_SLOPE, SKILLS_FIRST * rules[marks, SLOPE].sum() / max(marks.sum(), 1))
    rules[skills, SLOPE] = np.maximum(rules[skills, SLOPE], least)
    return rules
