"""The question, and the skill, whose answer would tell most about a student."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knowzones.engine.zones.assessment import Assessment
from knowzones.engine.zones.sampling import Rows, answered, only, question_names
from knowzones.engine.zones.vocabulary import Skill
from knowzones.errors import InputError


class NextQuestion(NamedTuple):
    question: str
    skills: str
    answered: bool  # If so, it is one like it that would tell this much.
    probability: float  # Of having all its skills.
    bits: float


class NextSkill(NamedTuple):
    concept: str
    level: int
    probability: float
    bits: float  # From a new question on it, with the course's median guess and slip.

    @property
    def skill(self) -> Skill:
        return Skill(self.concept, self.level)


class Telling:
    """The information in each question and skill, for some students of an assessment."""

    def __init__(self, assessment: Assessment, rows: Rows, without: Collection[int] = ()) -> None:
        """`without` holds the positions of questions that are not to be asked."""
        model, self._graph = assessment.model, assessment.graph
        if model is None:
            raise InputError("the most telling questions come from the network method")
        evidence, structure = only(assessment.evidence, rows), model.structure
        self._questions, self._names = evidence.questions, question_names(evidence)
        self._answered, self._known = answered(evidence), assessment.probabilities[rows]
        self._offered = np.setdiff1d(np.arange(len(self._questions)), list(without))
        self._ready = np.empty(evidence.points.shape)
        for question in range(len(self._questions)):
            # These leave out a skill that another of them requires, which would count twice.
            parents = structure.parents_of(question)
            skills = [self._graph.index[Skill._make(structure.names[at][:2])] for at in parents]
            self._ready[:, question] = self._known[:, skills].prod(axis=1)
        self._rates = model.guess, model.slip
        self._typical = [np.median(rate) if len(rate) else 0.5 for rate in self._rates]

    def questions(self, student: int, count: int) -> list[NextQuestion]:
        """`student` is a position in `rows`."""
        ready = self._ready[student]
        bits = information(ready, *self._rates)
        return [
            NextQuestion(
                self._names[at],
                ", ".join(map(str, self._questions[at].skills)),
                bool(self._answered[student, at]),
                *_rounded(ready[at], bits[at]),
            )
            for at in self._offered[np.argsort(-bits[self._offered], kind="stable")[:count]]
        ]

    def skills(self, student: int, count: int) -> list[NextSkill]:
        known = self._known[student]
        bits = information(known, *self._typical)
        return [
            NextSkill._make(self._graph.skills[at] + _rounded(known[at], bits[at]))
            for at in np.argsort(-bits, kind="stable")[:count]
        ]


def information(ready: ArrayLike, guess: ArrayLike, slip: ArrayLike) -> NDArray[np.float64]:
    """I(answer; readiness) = H(answer) - P(ready) H(slip) - P(not ready) H(guess), in bits."""
    ready, guess, slip = (np.asarray(each, float) for each in (ready, guess, slip))
    right = ready * (1 - slip) + (1 - ready) * guess
    return _entropy(right) - ready * _entropy(slip) - (1 - ready) * _entropy(guess)


def _entropy(chance: NDArray[np.float64]) -> NDArray[np.float64]:
    chance = chance.clip(1e-12, 1 - 1e-12)
    return -chance * np.log2(chance) - (1 - chance) * np.log2(1 - chance)


def _rounded(probability: float, bits: float) -> tuple[float, float]:
    return round(float(probability), 4), round(float(bits), 4)
