import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from knowzones.engine.statistics.criteria import evidence_grade
from knowzones.engine.statistics.nested import extra_sum_of_squares, likelihood_ratio
from knowzones.engine.statistics.precision import (
    PAPERS_SD,
    jackknife_error,
    runs_needed,
    wilson_interval,
)
from tests.studies.conftest import study_of


def test_run_counts():
    assert runs_needed(0.05, 0.05, PAPERS_SD) == 771
    assert runs_needed(0.05, 0.05) == 387


@pytest.mark.parametrize(("f", "left", "p"), [(659.6, 1, 0.03), (105.1, 2, 0.01)])
def test_the_p_values_that_baker_corbett_and_koedinger_print(f, left, p):
    test = extra_sum_of_squares(reduced=left + f * 26, full=left, extra=26, left=left)
    assert test.statistic == pytest.approx(f)
    assert round(test.p, 2) == p


def test_nested_tests_agree_with_statsmodels_on_a_linear_case():
    rng = np.random.default_rng(3)
    x = sm.add_constant(rng.normal(size=(30, 3)))
    y = x @ [1, 2, 0.4, 0] + rng.normal(size=30)
    full, reduced = sm.OLS(y, x).fit(), sm.OLS(y, x[:, :2]).fit()
    ours = extra_sum_of_squares(reduced.ssr, full.ssr, extra=2, left=26)
    assert ours == pytest.approx(full.compare_f_test(reduced)[:2])
    ours = likelihood_ratio(reduced.llf, full.llf, extra=2)
    assert ours == pytest.approx(full.compare_lr_test(reduced)[:2])


def test_a_full_model_that_fits_worse_by_chance_is_no_evidence():
    assert extra_sum_of_squares(1.0, 1.1, 1, 5) == (0, 1)
    assert likelihood_ratio(-10.0, -10.2, 1) == (0, 1)


def test_grades_of_evidence():
    grades = [evidence_grade(gap) for gap in (2, 2.1, 6.1, 10.1)]
    assert grades == ["weak", "positive", "strong", "very strong"]


def test_the_jackknife_of_a_mean_is_its_standard_error():
    values = np.array([2.0, 3, 5, 7, 11])
    assert jackknife_error((values.sum() - values) / 4) == pytest.approx(stats.sem(values))


def test_wilsons_interval_agrees_with_scipy():
    expected = stats.binomtest(3, 40).proportion_ci(method="wilson")
    assert wilson_interval(3, 40) == pytest.approx(expected)


def test_g_squared_and_the_likelihood_agree_with_scipy():
    data = study_of().data
    predicted = np.array([0.7, 0.3, 1e-12, 0.25, 0.75, 1e-12])
    counts, expected = [150, 50, 40, 160], [140, 60, 50, 150]
    g = stats.power_divergence(counts, expected, lambda_="log-likelihood").statistic
    assert data.g_squared(predicted) == pytest.approx(g)
    gain = data.log_likelihood(data.observed) - data.log_likelihood(predicted)
    assert 2 * gain == pytest.approx(g)
