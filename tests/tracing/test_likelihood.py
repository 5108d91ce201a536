"""The kernels against sums over every path of hidden states, finite differences and SciPy."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, least_squares, minimize

import knowzones
from knowzones.engine.statistics.criteria import gaussian_log_likelihood
from knowzones.engine.tracing.checks import check_trace
from knowzones.engine.tracing.kernels import descent
from knowzones.engine.tracing.kernels.two_state import two_state_predictions
from knowzones.engine.tracing.layout import Layout
from knowzones.engine.tracing.problem import Problem
from knowzones.engine.tracing.settings import TraceSettings
from knowzones.formats.logs import read_log

SPLITS = {"all": "skill", "know": "level", "guess": "item", "forget": "condition+skill"}


def chance_of(rows, value):
    """Of one sequence's answers."""
    total = 0
    for states in product((0, 1), repeat=len(rows)):
        chance = 1
        for at, (row, known) in enumerate(zip(rows, states, strict=True)):
            if at == 0:
                rise = value("know", row)
            elif states[at - 1]:
                rise = 1 - value("forget", rows[at - 1])
            else:
                rise = value("learn", rows[at - 1])
            chance *= rise if known else 1 - rise
            if not np.isnan(row["correct"]):
                right = 1 - value("slip", row) if known else value("guess", row)
                chance *= right if row["correct"] else 1 - right
        total += chance
    return total


def look_up(result, column):
    table = {(row.parameter, row.group): row for row in result.parameters.itertuples()}

    def value(role, row):
        name = role if role in result.splits else f"{role}_{row['case']}"
        group = " + ".join(str(row[part]) for part in result.splits[name].split("+"))
        found = table.get((name, group)) or table[name, ""]
        return np.nan_to_num(getattr(found, column), nan=0.3)  # Any value would do.

    return value


def sequences(log):
    day = log["time"].dt.date
    spaced = day != day.groupby([log["student"], log["skill"]]).shift()
    case = np.where(log["help"], "help_", "nohelp_") + np.where(spaced, "distributed", "massed")
    rows = log.assign(case=case, at=np.arange(len(log))).groupby(["student", "skill"])
    return [sequence.to_dict("records") for _, sequence in rows]


@pytest.fixture
def ragged(simulated):
    log = simulated("bkt", students=24, skills=2, length=5).sample(frac=0.8, random_state=0)
    log["correct"] = log["correct"].where(np.arange(len(log)) % 6 > 0)
    return log.sort_values("time")


@pytest.mark.parametrize("model", ["bkt", "dbn"])
def test_likelihood_is_the_sum_over_every_path(ragged, model):
    result = knowzones.trace(ragged, model, SPLITS)
    value = look_up(result, "value")
    expected = sum(np.log(chance_of(rows, value)) for rows in sequences(ragged))
    assert result.log_likelihood == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("model", ["bkt", "dbn"])
def test_a_prediction_is_the_chance_given_earlier_rows(ragged, model):
    result = knowzones.trace(ragged, model, SPLITS)
    value, predicted = look_up(result, "shrunk"), result.predict(ragged)
    for rows in sequences(ragged):
        for at, row in enumerate(rows):
            right = chance_of([*rows[:at], row | {"correct": 1}], value)
            assert predicted[row["at"]] == pytest.approx(right / chance_of(rows[:at], value))


@pytest.mark.parametrize(
    ("model", "link"),
    [
        ("bkt", descent.ANGLE),
        ("dbn", descent.ANGLE),
        ("dbn", descent.LOGISTIC),
        ("decomposition", descent.IDENTITY),
    ],
)
def test_gradient_matches_finite_differences(simulated, model, link):
    request = check_trace(read_log(simulated(model, skills=2)).log, TraceSettings(model=model))
    problem = Problem.of(Layout.of(request.practice, request.splits))
    assert model != "bkt" or len(problem.forest.pairs)
    count = len(problem.informed)
    terms = np.stack([np.arange(count), np.arange(count) % 2 * (count + 1) - 1], 1, dtype=np.int32)
    prior = np.full(count + 1, 0.3)
    unknowns = descent.Unknowns(link, problem.informed, np.full(count, 0.8), terms, prior, prior)

    def cost(x):
        gradient, scratch = np.empty(len(x)), problem.scratch()
        return descent.cost(problem.forest, unknowns, scratch, x, gradient, x.copy()), gradient

    x = np.random.default_rng(0).uniform(0.2, 0.5, count + 1)
    expected = approx_fprime(x, lambda x: cost(x)[0], 1e-7)
    assert cost(x)[1] == pytest.approx(expected, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("model", ["bkt", "dbn"])
def test_long_sequences_are_as_likely_in_words_as_row_by_row(simulated, model):
    log = simulated(model, students=30, skills=2, length=301).sample(frac=0.97, random_state=0)
    log["correct"] = log["correct"].where(np.arange(len(log)) % 50 > 0)
    result = knowzones.trace(log.sort_values("time"), model, {"all": "skill"})
    layout, values = result._fit.layout, result._fit.values
    assert len(Problem.of(layout).forest.tree) < 0.55 * len(log)
    slots = layout.slots(layout.practice.informing)
    right = two_state_predictions(slots, layout.signs, layout.practice.starts, values)
    chances = np.select([layout.signs > 0, layout.signs < 0], [right, 1 - right], 1)
    assert result.log_likelihood == pytest.approx(np.log(chances).sum(), abs=1e-6)


def test_the_fit_is_as_likely_as_scipys_best(simulated):
    log = simulated(students=150, skills=1, length=6)
    answers = log["correct"].to_numpy().reshape(-1, 6)

    def cost(values):
        known, learn, guess, slip = values
        total = 0
        for column in answers.T:
            if_known = known * np.where(column, 1 - slip, slip)
            chance = if_known + (1 - known) * np.where(column, guess, 1 - guess)
            total -= np.log(chance).sum()
            known = if_known / chance * (1 - learn) + learn
        return total

    bounds = [(1e-6, 1 - 1e-6)] * 2 + [(1e-6, 0.5)] * 2
    starts = np.random.default_rng(0).uniform(0.05, 0.45, (5, 4))
    best = min(minimize(cost, start, bounds=bounds).fun for start in starts)
    assert knowzones.trace(log).log_likelihood == pytest.approx(-best, abs=1e-4)


def test_decomposition_matches_scipy(simulated):
    log = simulated("decomposition", {"A": "skill"})
    rows = pd.DataFrame([row for sequence in sequences(log) for row in sequence])
    cases = pd.get_dummies(rows["case"], dtype=int)
    earlier = cases.groupby([rows["student"], rows["skill"]]).cumsum() - cases
    hd, hm, nhd, nhm = earlier.to_numpy().T

    def errors(x):
        least, per_letter, *first, b, h, m = x
        decay = np.exp(-b * (h * m * hm + h * hd + m * nhm + nhd))
        curve = np.array(first)[rows["skill"]] * decay
        return least + per_letter * rows["length"] + curve - rows["latency"]

    peer = least_squares(errors, np.ones(9), ftol=1e-14, xtol=1e-14)
    result = knowzones.trace(log, "decomposition", {"all": "none", "A": "skill"})
    assert result.parameters["value"].tolist() == pytest.approx(peer.x, abs=1e-3)
    assert result.log_likelihood == pytest.approx(gaussian_log_likelihood(2 * peer.cost, len(log)))
    assert result.predict(log) == pytest.approx(errors(peer.x) + rows["latency"], abs=0.05)


def test_a_very_long_run_of_right_answers_can_still_be_outweighed():
    log = pd.DataFrame({"student": "a", "skill": "x", "correct": [1] * 3000 + [0] * 3000})
    constants = {"know": 0.5, "learn": 0.1, "guess": 0.2, "slip": 0.1}
    result = knowzones.trace(log, splits=constants)
    assert np.isfinite(result.log_likelihood)
    assert result.predict(log)[-1] < 0.5
