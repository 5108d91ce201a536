"""What must be right without being asked for."""

import numpy as np
import pandas as pd
import pytest

import knowzones
from knowzones import InputError


def values(result, parameter):
    return result.parameters.query("parameter == @parameter").set_index("group")


def test_guess_and_slip_stay_below_a_half_and_a_bound_is_shown(simulated):
    log = simulated()
    log["correct"] = (np.random.default_rng(0).random(len(log)) < 0.8).astype(int)
    splits = {"know": 0, "learn": 0}
    held, free = (knowzones.trace(log, splits=splits, bounded=b) for b in (True, False))
    assert (values(held, "guess")[["value", "shrunk"]] < 0.5).all(axis=None)
    assert set(values(held, "guess")["status"]) == {"on the upper bound"}
    assert values(free, "guess")["value"].tolist() == pytest.approx(
        log.groupby("skill")["correct"].mean().tolist(), abs=1e-4
    )
    assert "above 0.5" in free.notices[-1]


def test_a_small_group_shrinks_and_an_unseen_one_is_pooled(simulated):
    rare = pd.DataFrame({"student": 0, "skill": 99, "correct": [0, 0, 0]})
    log = pd.concat([simulated()[rare.columns], rare])
    result = knowzones.trace(log)
    know = values(result, "know")
    assert result.summary["observations"] == len(log)
    assert know.loc["99", "value"] < 0.001
    assert 0.15 < know.loc["99", "shrunk"] < know["shrunk"].drop("99").mean()
    first = pd.DataFrame({"student": "new", "skill": ["new", "newer", 0, 1, 2, 3, 99]})
    new, newer, *seen = result.predict(first)
    assert min(seen) < new == newer < max(seen)


def test_a_new_student_on_a_known_item_gets_that_items_value(simulated):
    log = simulated(students=150, skills=1, length=30)
    splits = {"know": 0, "learn": 0, "slip": 0.1, "guess": "student+item"}
    log["correct"] = (np.random.default_rng(0).random(len(log)) < 0.1 + 0.1 * log["item"]) * 1
    result = knowzones.trace(log, splits=splits)
    new = pd.DataFrame({"student": "new", "skill": 0, "item": range(4)})
    assert result.predict(new) == pytest.approx([0.1, 0.2, 0.3, 0.4], abs=0.04)


def test_help_that_gives_the_answer_away_informs_only_transitions(simulated):
    log = simulated()
    log.loc[log["help"] == 1, "correct"] = 0
    result = knowzones.trace(log, "dbn", {"all": "none"})
    assert any("Help informs only learn and forget" in notice for notice in result.notices)
    assert result.size == 13
    one = log.head(1)
    assert result.predict(one.assign(help=1)) == result.predict(one.assign(help=0))
    assert knowzones.trace(log, splits={"learn": "help"}).size == 14
    table = knowzones.search(log, by=["help"]).table
    assert "help" in set(table["learn"])
    assert "help" not in {*table["guess"], *table["slip"], *table["know"]}


@pytest.mark.parametrize("column", ["hints", "answer", "correct"])
def test_a_column_that_gives_the_answer_away_is_refused(simulated, column):
    log, rng = simulated(), np.random.default_rng(0)
    log["hints"] = (1 - log["correct"]) * rng.integers(0, 3, len(log))
    log["answer"] = np.where(log["correct"], log["item"], rng.integers(100, 250, len(log)))
    with pytest.raises(InputError, match=f"“{column}” gives away"):
        knowzones.trace(log, splits={"guess": f"skill+{column}"})
    with pytest.raises(InputError, match="gives away"):
        knowzones.search(log, by=["skill", column])


def test_bins_of_the_latency_cannot_predict_it(simulated):
    with pytest.raises(InputError, match="gives away"):
        knowzones.trace(
            simulated("decomposition"), "decomposition", {"E": "latency"}, bins={"latency": 4}
        )


def test_a_parameter_that_no_row_informs_is_not_counted(simulated):
    log = simulated("dbn")
    log["correct"] = log["correct"].where(log["help"] == 0)
    result = knowzones.trace(log, "dbn", {"all": "none"})
    absent = result.parameters.query("status == 'not estimated'")["parameter"]
    assert set(absent) == {
        f"{r}_help_{s}" for r in ("guess", "slip") for s in ("massed", "distributed")
    }
    assert result.size == 13
    assert result.aic == pytest.approx(26 - 2 * result.log_likelihood)
    assert result.bic == pytest.approx(
        13 * np.log(log["correct"].count()) - 2 * result.log_likelihood
    )
    assert np.isfinite(result.predict(log)).all()


def test_a_time_out_is_noticed_and_a_limit_keeps_its_rows_as_practice(simulated):
    log, pooled = simulated("decomposition"), {"all": "none"}
    assert not knowzones.trace(log, "decomposition", pooled).notices
    assert not knowzones.trace(log.round({"latency": 0}), "decomposition", pooled).notices
    log["latency"] = log["latency"].clip(upper=6.002)
    assert "a latency limit of 6." in knowzones.trace(log, "decomposition", pooled).notices[0]
    limited = knowzones.trace(log, "decomposition", pooled, latency_limit=6)
    blank = log.assign(latency=log["latency"].where(log["latency"] < 6))
    assert limited.log_likelihood == knowzones.trace(blank, "decomposition", pooled).log_likelihood
    dropped = knowzones.trace(blank.dropna(), "decomposition", pooled)
    assert limited.log_likelihood > dropped.log_likelihood


def test_no_answer_predicts_itself_under_another_skill(simulated):
    log = simulated()[["student", "skill", "correct"]].assign(skill=["a~~b~~a", "b"] * 960)
    result, head = knowzones.trace(log), log.head(5)
    flipped = head.assign(correct=[*head["correct"][:4], 1 - head["correct"][4]])
    assert len(result.predict(head)) == 5
    assert result.predict(head).tolist() == result.predict(flipped).tolist()


def test_a_row_that_was_left_out_still_gets_a_number(simulated):
    log = simulated().astype({"skill": str})
    log.loc[[3, len(log) - 1], "skill"] = ""
    predicted = knowzones.trace(log).predict(log)
    assert len(predicted) == len(log)
    assert predicted[-1] == pytest.approx(log["correct"][log["skill"] != ""].mean())


def test_names_are_not_patterns_and_results_repeat(simulated):
    log = simulated()
    names = ["x^2 (a)", "x.*", "[", "x + y"]
    named = log.assign(skill=np.array(names)[log["skill"]])
    one, other = knowzones.trace(log, threads=1), knowzones.trace(named, threads=3)
    assert list(values(other, "know").index) == names
    assert one.log_likelihood == other.log_likelihood
    assert one.predict(log).tolist() == other.predict(named).tolist()


@pytest.mark.parametrize("model", ["bkt", "dbn", "decomposition"])
@pytest.mark.parametrize("rows", [1, 2, 40])
@pytest.mark.parametrize("correct", [0, 1])
def test_no_fit_is_nan(simulated, model, rows, correct, tmp_path):
    log = simulated("decomposition").head(rows).assign(correct=correct, latency=2.0)
    result = knowzones.trace(log, model, test=log, out=tmp_path)
    assert np.isfinite([result.log_likelihood, result.bic, *result.predict(log)]).all()
    assert result.parameters.query("rows > 0")[["value", "shrunk"]].notna().all(axis=None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"splits": {"guess": "row"}}, "about one row in each group"),
        ({"splits": {"guess": "itme"}}, "no column “itme”"),
        ({"splits": {"gues": "item"}}, "no parameter 'gues'"),
        ({"splits": {"slip": 1.5}}, "is a probability"),
        ({"splits": {"slip": "nan"}}, "cannot be the constant"),
        ({"model": "irt"}, "no model 'irt'"),
        ({"model": "decomposition"}, "needs a column “latency”"),
        ({"latency_limit": 5}, "is for decomposition"),
    ],
)
def test_bad_requests_are_refused(simulated, options, message):
    with pytest.raises(InputError, match=message):
        knowzones.trace(simulated().reset_index(names="row"), **options)


def test_predicting_needs_the_columns_that_were_fitted(simulated):
    log = simulated("dbn")
    with pytest.raises(InputError, match="no column “help”"):
        knowzones.trace(log, "dbn").predict(log.drop(columns="help"))


def test_a_negative_rate_does_not_run_away_in_predictions(simulated):
    log = simulated("decomposition", length=40)
    log.loc[0, "latency"] = 5000
    constants = {"E": 1, "L": 0, "A": 1, "b": -0.5, "h": 1, "m": 1}
    predicted = knowzones.trace(log, "decomposition", constants).predict(log)
    assert predicted.max() == pytest.approx(1 + np.e)
