"""What rules of each kind are like: a normal distribution, itself learnt from the class."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Question
from knowzones.engine.zones.network.kernels import Table
from knowzones.engine.zones.network.model import HIGH, LOW
from knowzones.engine.zones.network.structure import Kind, Structure

Figures = tuple[float, float, float, float]  # Low, high, near, slope.


class Expectation(NamedTuple):
    """What is assumed of a kind of rule before any class is seen."""

    mean: Figures
    doubt: Figures  # How far a class's mean may be from that, as standard deviations.
    spread: Figures  # How far one rule may be from its class's mean.
    alike: float  # The correlation of low and high: a hard question is hard for everyone.

    @property
    def covariance(self) -> Table:
        covariance = np.diag(np.square(self.spread))
        shared = self.alike * self.spread[LOW] * self.spread[HIGH]
        covariance[LOW, HIGH] = covariance[HIGH, LOW] = shared
        return covariance


EXPECTED = {
    Kind.SKILL: Expectation((-2.6, 0.9, 0.3, 1.4), (1.2, 1.5, 0.3, 0.5), (0.7, 1.0, 0.3, 0.4), 0.3),
    Kind.EARLIER: Expectation((-1.8, 0.8, 0, 0.3), (0.3, 0.7, 0.1, 0.2), (0.3, 0.5, 0.1, 0.1), 0),
    Kind.MARK: Expectation((-1.5, 1.8, 0.3, 0.4), (0.4, 0.4, 0.4, 0.4), (1.7, 1.7, 0.5, 0.35), 0.7),
    Kind.TAG: Expectation((-2.2, 2.2, 0, 0.1), (0.3, 0.3, 0.1, 0.1), (0.5, 0.5, 0.1, 0.1), 0.3),
}
# The expected spread counts for as much as this many rules of the class.
SPREAD_WEIGHT = 20
GUESSABLE = 0.5  # Added to `low` for a multiple-choice or unclear question: 18% becomes 27%.


class Family:
    """The rules of one kind."""

    def __init__(self, kind: Kind) -> None:
        expected = EXPECTED[kind]
        self.mean = self._expected_mean = np.array(expected.mean, float)
        self.covariance = self._expected_covariance = expected.covariance
        self._sureness = np.diag(1 / np.square(expected.doubt))

    def learn(self, rules: Table, gradient: Table, information: Table, stretch: Table) -> Table:
        """One Newton step for the rules and their mean together, then an EM step for the spread.

        `stretch` multiplies the family's standard deviations, for each rule.
        """
        scale = stretch[:, :, None] * stretch[:, None, :]
        precision = np.linalg.inv(self.covariance) / scale
        uncertainty = np.linalg.inv(information + precision).astype(np.float64, copy=False)
        following = uncertainty @ precision  # How far each rule moves when the mean does.
        alone = _times(uncertainty, gradient + _times(information, rules))
        self.mean = np.linalg.solve(
            (precision - precision @ following).sum(axis=0) + self._sureness,
            _times(precision, alone).sum(axis=0) + self._sureness @ self._expected_mean,
        )
        rules = alone + following @ self.mean
        apart = rules - self.mean
        scatter = ((apart[:, :, None] * apart[:, None, :] + uncertainty) / scale).sum(axis=0)
        scatter += SPREAD_WEIGHT * self._expected_covariance
        self.covariance = scatter / (len(rules) + SPREAD_WEIGHT)
        return rules


def offsets(structure: Structure, questions: Sequence[Question]) -> Table:
    """For each rule, how far from its family's mean it is expected to be."""
    offset = np.zeros((len(structure.kinds), 4))
    offset[structure.kinds == Kind.MARK, LOW] = [GUESSABLE * bool(q.format) for q in questions]
    return offset


def stretches(structure: Structure, answered: NDArray[np.intp]) -> Table:
    """For each rule, its standard deviations as multiples of its family's.

    Answers cannot tell a rare skill from one whose questions are all hard. The skill takes the
    blame: the fewer questions it has, the more of their variance in difficulty moves to it.
    """
    parents = [structure.parents_of(item) for item in answered]
    asked = np.bincount([node for each in parents for node in each], minlength=structure.nodes)
    fewest = np.array([asked[list(each)].min(initial=len(parents)) for each in parents])
    stretch = np.ones((len(structure.kinds), 4))
    stretch[: structure.nodes, HIGH] = np.sqrt(1 + 3 / np.maximum(asked, 1) ** 2)
    stretch[structure.nodes + answered, LOW : HIGH + 1] = np.sqrt(1 - 0.9 / fewest**2)[:, None]
    return stretch


def _times(matrices: Table, vectors: Table) -> Table:
    return np.einsum("nij,nj->ni", matrices, vectors)
