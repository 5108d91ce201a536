"""Fits one parameterization to a log."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knowzones.engine.progress import Progress, silent
from knowzones.engine.statistics import criteria, scores

from .kernels.forest import Floats
from .layout import Layout
from .log import Coded, Log
from .maximum import most_likely
from .models import MODELS
from .practice import Practice, Rules
from .predictor import Effects, Predictor, effects_near
from .problem import Problem
from .scales import scales_of
from .splits import NONE, Parameterization, completed


@dataclass(frozen=True, eq=False)
class Fit:
    layout: Layout
    values: Floats  # Of greatest likelihood, by slot.
    size: int
    log_likelihood: float
    predictor: Predictor

    @property
    def aic(self) -> float:
        return criteria.aic(self.log_likelihood, self.size)

    @property
    def bic(self) -> float:
        return criteria.bic(self.log_likelihood, self.size, self.layout.practice.observations)


def fit(
    practice: Practice,
    splits: Parameterization,
    bounded: bool,
    start: Effects | None = None,
    *,
    threads: int = 1,
    progress: Progress = silent,
) -> Fit:
    """From the effects of a similar fit where there is one, and else from many starts."""
    layout, scales = Layout.of(practice, splits), scales_of(practice, bounded)
    problem = Problem.of(layout)
    if start is None:
        values = most_likely(problem, scales, None, threads, progress)
        predictor = Predictor.fit(problem, scales, effects_near(layout, scales, values))
    else:
        predictor = Predictor.fit(problem, scales, start)
        values = most_likely(problem, scales, predictor.values(layout))
    return Fit(layout, values, len(problem.informed), problem.log_likelihood(values), predictor)


def fit_predictor(
    practice: Practice, splits: Parameterization, bounded: bool, start: Effects | None
) -> Predictor:
    """As `fit(...).predictor`, sparing the maximum likelihood where it is not needed."""
    if start is None:
        return fit(practice, splits, bounded).predictor
    problem = Problem.of(Layout.of(practice, splits))
    return Predictor.fit(problem, scales_of(practice, bounded), start)


def score(predictor: Predictor, practice: Practice) -> dict[str, Any]:
    """How well the observed steps are predicted. `baseline_rmse` is that of the training mean."""
    _, predicted, outcome = predictor.predict_steps(practice)
    observed = ~np.isnan(outcome)
    predicted, outcome = predicted[observed], outcome[observed]
    if not practice.model.predicts_latency:
        return {"rows": len(outcome), **scores.answer_scores(outcome, predicted)}
    return {
        "rows": len(outcome),
        "rmse": scores.rmse(outcome, predicted),
        "baseline_rmse": scores.rmse(outcome, predictor.outcomes[1]),
    }


def predict_log(predictor: Predictor, log: Log) -> Floats:
    """For each row of the user's table. A row that was left out gets the training mean."""
    steps, predicted, _ = predictor.predict_steps(Practice.of(log, predictor.rules))
    source = log.step_of_source_row
    count = 1 + max(int(steps.max()), -1 if source is None else int(source.max()))
    by_step = np.full(count + 1, predictor.outcomes[1])
    by_step[steps] = predicted
    return by_step[:-1] if source is None else by_step[source]


def warm_up() -> None:
    """Compile or load every kernel."""
    one = Coded(np.zeros(3, np.int8), ["a"])
    model = MODELS["bkt"]
    practice = Practice.of(Log(one, one, np.array([0, 1, 1], np.int8)), Rules(model))
    fit(practice, completed(model, {}, NONE), True).predictor.predict(practice)
