"""What rules of each kind are like: a normal distribution, itself learnt from the class."""

from typing import NamedTuple

import numpy as np

from knowzones.engine.zones.network.kernels import Table
from knowzones.engine.zones.network.model import HIGH, LOW
from knowzones.engine.zones.network.structure import Kind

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
    Kind.SKILL: Expectation((-3.0, 1.0, 0.3, 1.3), (0.7, 1.0, 0.3, 0.5), (0.7, 1.0, 0.3, 0.4), 0.3),
    Kind.EARLIER: Expectation((-2.2, 1.0, 0, 0.3), (0.3, 0.7, 0.1, 0.2), (0.3, 0.5, 0.1, 0.1), 0),
    Kind.MARK: Expectation((-1.4, 1.8, 0.3, 0.4), (0.4, 0.4, 0.4, 0.4), (1.7, 1.7, 0.5, 0.35), 0.7),
    Kind.TAG: Expectation((-2.2, 2.2, 0, 0.1), (0.3, 0.3, 0.1, 0.1), (0.5, 0.5, 0.1, 0.1), 0.3),
}
# The expected spread counts for as much as this many rules of the class.
SPREAD_WEIGHT = 20


class Family:
    """The rules of one kind."""

    def __init__(self, kind: Kind) -> None:
        expected = EXPECTED[kind]
        self.mean = self._expected_mean = np.array(expected.mean, float)
        self.covariance = self._expected_covariance = expected.covariance
        self._sureness = np.diag(1 / np.square(expected.doubt))

    def learn(self, rules: Table, gradient: Table, information: Table) -> Table:
        """One Newton step for the rules and their mean together, then an EM step for the spread."""
        precision = np.linalg.inv(self.covariance)
        uncertainty = np.linalg.inv(information + precision)
        pull = gradient + np.einsum("nij,nj->ni", information, rules)
        alone = np.einsum("nij,nj->ni", uncertainty, pull)
        pooled = len(rules) * precision - precision @ uncertainty.sum(axis=0) @ precision
        self.mean = np.linalg.solve(
            pooled + self._sureness,
            precision @ alone.sum(axis=0) + self._sureness @ self._expected_mean,
        )
        rules = alone + uncertainty @ (precision @ self.mean)
        apart = rules - self.mean
        scatter = np.einsum("ni,nj->ij", apart, apart) + uncertainty.sum(axis=0)
        scatter += SPREAD_WEIGHT * self._expected_covariance
        self.covariance = scatter / (len(rules) + SPREAD_WEIGHT)
        return rules
