"""Predictions, from values that shrink toward the pooled one where a group has few rows.

A group's value is the sum of effects: one that all share, one for each column of the split and, in
a product, one for the combination. A normal prior draws each effect but the first toward 0, which
is also the effect of a label never seen. So a new student on a known item gets that item's value.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from .groups import Groups
from .kernels.descent import IDENTITY, LOGISTIC, Unknowns, descend
from .kernels.forest import Floats
from .kernels.two_state import two_state_predictions
from .layout import Layout
from .models import Parameter
from .practice import Practice, Rules
from .problem import Problem
from .scales import Scale
from .splits import NONE, Columns, Parameterization

Effects = Mapping[tuple[str, Columns], Floats]
"""By parameter and term: a number for each of that term's groups in some practice."""

SHARED_SPREAD, COMBINATION_SPREAD = 3.0, 0.5  # As multiples of one column's.
TOLERANCE = 1e-2
ROWS_TO_TRUST = 20  # A start from a group with so many rows is halfway to its own value.


@dataclass(frozen=True, eq=False)
class Predictor:
    rules: Rules
    splits: Parameterization
    scales: Mapping[str, Scale]
    effects: Effects
    groups: Mapping[Columns, Groups]
    outcomes: tuple[float, float, float]  # The least, the mean and the greatest in training.

    @classmethod
    def fit(cls, problem: Problem, scales: Mapping[str, Scale], start: Effects) -> Self:
        """The most probable effects. Those that `start` lacks begin at their prior's centre."""
        layout, practice = problem.layout, problem.layout.practice
        width = max((len(terms_of(split)) for _, split in layout.free), default=1)
        terms = np.full((len(layout.constants), width), -1, np.int32)
        ceiling = np.ones(len(layout.constants))
        places: dict[tuple[str, Columns], slice] = {}
        priors, end = [np.empty((0, 3))], 0
        for parameter, split in layout.free:
            scale, span = scales[parameter.role], layout.spans[parameter.name]
            ceiling[span] = scale.ceiling or 1.0
            for at, term in enumerate(terms_of(split)):
                grouping = practice.grouping(term)
                terms[span, at] = end + grouping.of_row[practice.grouping(split).example]
                places[parameter.name, term] = slice(end, end := end + grouping.groups.count)
                centre = 0.0 if term else scale.additive(scale.usual)
                spread = scale.spread * (SHARED_SPREAD, 1, COMBINATION_SPREAD)[min(len(term), 2)]
                prior = np.empty((grouping.groups.count, 3))
                prior[:, 0] = start.get((parameter.name, term), centre)
                prior[:, 1:] = centre, spread**-2
                priors.append(prior)
        x, centres, precisions = np.concatenate(priors).T.copy()
        slots, link = problem.informed, IDENTITY if problem.forest.latency else LOGISTIC
        unknowns = Unknowns(link, slots, ceiling[slots], terms[slots], centres, precisions)
        tolerance = max(TOLERANCE, 1e-6 * practice.observations)
        descend(problem.forest, unknowns, problem.scratch(), x, tolerance, np.empty((0, 0)))

        seen = practice.outcome[practice.observed]
        return cls(
            practice.rules,
            layout.splits,
            scales,
            {key: x[place] for key, place in places.items()},
            {term: practice.grouping(term).groups for _, term in places},
            (float(seen.min()), float(seen.mean(dtype=float)), float(seen.max())),
        )

    def effects_in(self, practice: Practice) -> Effects:
        """The same effects, for the groups of other rows."""
        found = {t: groups.find(practice.grouping(t).groups) for t, groups in self.groups.items()}
        return {key: np.append(own, 0.0)[found[key[1]]] for key, own in self.effects.items()}

    def values(self, layout: Layout) -> Floats:
        """A value for each slot of a layout of the same splits."""
        practice, values = layout.practice, layout.constants.copy()
        effects = self.effects_in(practice)
        for parameter, split in layout.free:
            example = practice.grouping(split).example
            total = np.zeros(len(example))
            for term in terms_of(split):
                total += effects[parameter.name, term][practice.grouping(term).of_row[example]]
            values[layout.spans[parameter.name]] = self.scales[parameter.role].value(total)
        return values

    def pooled(self, parameter: Parameter) -> float:
        """The value of a group never seen."""
        return float(self.scales[parameter.role].value(self.effects[parameter.name, NONE])[0])

    def predict(self, practice: Practice) -> Floats:
        """For each row of the practice, from the earlier rows of its sequence."""
        layout = Layout.of(practice, self.splits)
        values, slots = self.values(layout), layout.slots(practice.governed)
        if not practice.model.predicts_latency:
            return two_state_predictions(slots, layout.signs, practice.starts, values)
        least, per_letter, first, rate, helped, massed = (values[column] for column in slots.T)
        length, nhm, nhd, hm, hd = practice.covariates.T
        amount = helped * (massed * hm + hd) + massed * nhm + nhd
        # A few very slow answers can make a rate negative, which runs away on a long sequence.
        decay = np.exp(np.minimum(-rate * amount, 1.0))
        return (least + per_letter * length + first * decay).clip(*self.outcomes[::2])

    def predict_steps(self, practice: Practice) -> tuple[np.ndarray, Floats, np.ndarray]:
        """Each step, its prediction and its outcome. One of several skills gets their mean."""
        predicted = self.predict(practice)
        if practice.log.step is None:
            return practice.rows, predicted, practice.outcome
        steps, first, copies = np.unique(
            practice.log.step[practice.rows], return_index=True, return_inverse=True
        )
        return steps, np.bincount(copies, predicted) / np.bincount(copies), practice.outcome[first]


def terms_of(split: Columns) -> list[Columns]:
    return list(dict.fromkeys([NONE, *((column,) for column in split), split]))


def effects_near(layout: Layout, scales: Mapping[str, Scale], values: Floats) -> Effects:
    """A start for `Predictor.fit` from a value for each slot."""
    effects = {}
    for parameter, split in layout.free:
        rows = layout.practice.evidence(parameter, split)
        if not rows.any():
            continue
        scale, trust = scales[parameter.role], rows / (rows + ROWS_TO_TRUST)
        own = scale.additive(values[layout.spans[parameter.name]])
        # The median, since least squares can send a group with few rows very far.
        order = own.argsort()
        weights = trust[order].cumsum()
        shared = own[order[weights.searchsorted(weights[-1:] / 2)]]
        reach = 3 * scale.spread
        effects[parameter.name, split] = trust * (own - shared).clip(-reach, reach)
        effects[parameter.name, NONE] = shared
    return effects
