import math

import numpy as np
import pytest
from scipy import stats

from knowzones.engine.statistics import criteria, scores


def test_auc_is_the_mann_whitney_statistic_with_ties():
    rng = np.random.default_rng(0)
    right, chance = rng.random(200) < 0.6, rng.random(200).round(1)
    u = stats.mannwhitneyu(chance[right], chance[~right]).statistic
    assert scores.auc(right, chance) == pytest.approx(u / right.sum() / (~right).sum())


def test_answer_scores_by_hand():
    assert scores.answer_scores([1, 1, 1, 0], [0.8, 0.8, 0.4, 0.6]) == pytest.approx(
        {
            "accuracy": 0.5,
            "accuracy_right": 2 / 3,
            "accuracy_wrong": 0,
            "majority": 0.75,
            "auc": 2 / 3,
            "log_loss": -math.log(0.8 * 0.8 * 0.4 * 0.4) / 4,
            "rmse": math.sqrt(0.2),
        }
    )


def test_scores_that_need_both_answers_are_none_without_them():
    found = scores.answer_scores([1, 1], [0.9, 0.0])
    assert (found["auc"], found["accuracy_wrong"]) == (None, None)
    assert math.isfinite(found["log_loss"])


def test_criteria():
    errors = np.array([0.5, -1.0, 2.0])
    expected = stats.norm.logpdf(errors, scale=np.sqrt(np.mean(errors**2))).sum()
    assert criteria.gaussian_log_likelihood(5.25, 3) == pytest.approx(expected)
    assert criteria.aic(-10, 3) == 26
    assert criteria.bic(-10, 3, 100) == pytest.approx(20 + 3 * math.log(100))
