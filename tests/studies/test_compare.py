import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import integrate, optimize, stats

import knowzones
from knowzones.cli import main
from knowzones.engine.progress import Cancelled
from knowzones.examples import STUDIES
from knowzones.reports.comparison import residuals
from tests.studies.conftest import settings


def utility_for(share, noise=0.5):
    """The lead in utility that wins `share` of the time, by the exact integral."""

    def wins(lead):
        def density(x):
            return stats.logistic.pdf(x, lead, noise) * stats.logistic.cdf(x, 0, noise)

        return integrate.quad(density, -15, 15)[0]

    return optimize.brentq(lambda lead: wins(lead) - share, -3, 3)


def test_the_fit_finds_the_exact_utility_and_the_right_model_wins(folder):
    result = knowzones.compare(settings(recovery=20))
    assert result.table["model"].tolist() == ["HINT", "DEAF"]
    assert result.parameters["value"][0] == pytest.approx(utility_for(0.75), abs=0.06)
    assert result.parameters["error"][0] == pytest.approx(0.125, abs=0.04)
    assert result.table["g2"][0] < 0.5
    best = result.table.iloc[0]
    assert best["bic"] == pytest.approx(3 * np.log(400) - 2 * best["log_likelihood"])
    assert best["bic_fitted"] == pytest.approx(2 * np.log(400) - 2 * best["log_likelihood"])
    # By the delta method: in each of two conditions, d(2 ln L)/dp times the error of DEAF's p.
    error = 2 * (150 / 0.475 - 50 / 0.525) * np.sqrt(2 * 0.25 / 20_000)
    assert result.table["delta_bic_error"][1] == pytest.approx(error, rel=0.4)
    assert result.verdict.startswith("HINT explains the data best")
    assert result.verdict.endswith("very strong evidence.")

    recovery = result.recovery.set_index(["source", "chosen"])["share"]
    assert recovery["HINT", "HINT"] == 1
    assert recovery["DEAF", "DEAF"] >= 0.85

    pair = result.nested.iloc[0]
    assert np.isnan(pair["f"])
    assert "2 free cells are too few for 2 fitted values" in pair["note"]
    table = [[150, 50], [40, 160]]
    expected = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    assert pair["chi_squared"] == pytest.approx(expected, abs=4)


def test_the_result_does_not_depend_on_threads(folder):
    one, two = (knowzones.compare(settings(), threads=n).table for n in (1, 3))
    pd.testing.assert_frame_equal(one, two)
    assert not one.equals(knowzones.compare(settings(), seed=1).table)


def test_the_papers_objective_fits_too(folder):
    result = knowzones.compare(settings(objective="r2-mad"))
    assert result.table["mad"][0] < 0.02
    assert any("assume the most likely fit" in note for note in result.notices)


@pytest.mark.parametrize("counts", [False, True])
def test_a_time_that_any_fit_could_meet_is_no_evidence(folder, counts):
    data = [{"condition": "plain", "outcome": "left", "mean_time": 0.4}]
    data[0] |= {"count": 50, "n": 100} if counts else {}
    models = {
        "FREE": {"file": "choice.lisp", "vary": {"at begin": [0, 1]}},
        "FIXED": {"file": "choice.lisp", "set": {"at begin": 0.2}},
    }
    result = knowzones.compare(settings(data=data, models=models))
    assert result.table["model"][0] == "FREE"
    assert result.table["delta_bic"][1] < 2 * np.log(0.15 / 0.001) + 1
    assert "leads only by how closely it meets 1 mean time" in result.verdict


def test_a_variant_that_outfits_its_parent_is_not_tested_against_it(folder):
    models = settings()["models"]
    models["HINT"]["vary"]["u take-hint"] = [4, 5]
    data = pd.read_csv("data.csv").assign(count=100)
    pair = knowzones.compare(settings(models=models, data=data)).nested.iloc[0]
    assert np.isnan(pair["chi_squared_p"])
    assert "needs wider bounds" in pair["note"]


@pytest.mark.parametrize(("offset", "noted"), [(0.1, False), (0.3, True)])
def test_a_winner_that_misses_the_times_is_pointed_out(folder, offset, noted):
    data = pd.DataFrame({"condition": ["plain", "hinted"], "mean_time": [1.0, 1.4]})
    table = data.assign(mean_time=data["mean_time"] + offset)
    models = {"A": {"predictions": table, "parameters": 1}}
    notes = knowzones.compare(settings(data=data, models=models)).notices
    assert any("further from the mean times" in note for note in notes) == noted


def test_rounding_costs_a_table_of_predictions_nothing(folder):
    rows = [{"condition": "plain", "outcome": outcome} for outcome in "abc"]
    models = {"THIRDS": {"predictions": [r | {"proportion": 0.33} for r in rows], "parameters": 0}}
    result = knowzones.compare(settings(data=[r | {"count": 300} for r in rows], models=models))
    assert result.table["g2"][0] == pytest.approx(0, abs=0.01)


def test_values_that_the_data_cannot_tell_apart_are_flagged(folder):
    vary = {"u go-left": [-3, 3], "u go-right": [-3, 3], "u take-hint": [-3, 5], "lf": [0.1, 1]}
    older = {"p go-left": [0.8, 1], "c go-left": [0, 2]}
    models = {
        "NEW": {"file": "choice.lisp", "vary": vary},
        "OLD": {"file": "choice.lisp", "version": 5, "vary": older},
    }
    result = knowzones.compare(settings(models=models))
    flags = result.parameters.set_index("parameter")["flag"]
    assert ":u of go-right" in flags[":u of go-left"]
    assert flags[":lf"] == "hardly changes the predictions here"
    assert flags[":p of go-left"] == "cannot be told apart from :c of go-left"
    assert any("ACT-R 5 and 7" in note for note in result.summary["notices"])


def test_predictions_from_another_simulator_compete(folder):
    table = pd.read_csv("data.csv").assign(proportion=[0.75, 0.25, 0.2, 0.8]).drop(columns="count")
    models = settings()["models"] | {"OTHER": {"predictions": table, "parameters": 2}}
    best = knowzones.compare(settings(models=models)).table.iloc[0]
    assert best["model"] == "OTHER"
    assert best["g2"] == pytest.approx(0, abs=0.01)


def test_a_model_that_never_gives_what_people_did_is_named(folder):
    models = {"LEFTY": {"file": "choice.lisp", "without_productions": ["go-right", "take-hint"]}}
    result = knowzones.compare(settings(models=models))
    assert np.isfinite(result.table["bic"][0])
    assert any(note.startswith("No run of LEFTY reached plain: right") for note in result.notices)


def test_the_callback_stops_a_study_and_nothing_is_written(folder):
    def cancel(share, step):
        if step != "Reading the study":
            raise Cancelled

    with pytest.raises(Cancelled):
        knowzones.compare(settings(), progress=cancel, out="results")
    assert not (folder / "results").exists()


def test_spreading_activation_explains_andersons_fan_effect(tmp_path):
    runner = CliRunner()
    assert runner.invoke(main, ["examples", str(tmp_path)]).exit_code == 0
    assert runner.invoke(main, ["examples", str(tmp_path)]).exit_code == 2
    study = tmp_path / "fan" / "study.toml"
    study.write_text("recovery = 0\nstarts = 2\nfinal_runs = 20000\n" + study.read_text())
    ran = runner.invoke(main, ["compare", str(study), "--out", str(tmp_path / "out")])
    assert "SPREADING explains the data best" in ran.output

    best = pd.read_csv(tmp_path / "out" / "comparison.csv").iloc[0]
    assert best["model"] == "SPREADING"
    assert best["r"] >= 0.86
    assert best["rmse"] <= 0.053
    assert pd.read_csv(tmp_path / "out" / "nested.csv")["f_p"][0] < 0.001
    assert not json.loads((tmp_path / "out" / "summary.json").read_text())["simulated_data"]


def test_the_scatterplot_model_behind_the_simulated_data_wins(tmp_path):
    for file in STUDIES["scatterplot"].iterdir():
        (tmp_path / file.name).write_text(file.read_text())
    study = tmp_path / "study.toml"
    study.write_text(
        "recovery = 0\nstarts = 1\nruns = 300\nfinal_runs = 20000\n" + study.read_text()
    )
    result = knowzones.compare(study, out=tmp_path / "out")
    assert result.summary["best"] == "KNOW-QUANTITATIVES"
    assert "is simulated" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(("left", "noted"), [(0.75, False), (0.5, True)])
def test_a_winner_that_misses_the_data_is_pointed_out(folder, left, noted):
    table = pd.read_csv("data.csv").drop(columns="count")
    table["proportion"] = [left, 1 - left, 0.2, 0.8]
    result = knowzones.compare(settings(models={"A": {"predictions": table, "parameters": 1}}))
    notes = [note for note in result.notices if "misses the counts" in note]
    assert len(notes) == noted
    assert all("G² = 52.3 on 1 df" in note for note in notes)


@pytest.mark.parametrize(("count", "kind"), [(8, "bar"), (9, "scatter")])
def test_many_cells_do_not_crowd_the_residual_plot(count, kind):
    cells = pd.DataFrame({"condition": range(count), "predicted": 0.5, "residual": 0.1})
    figure = residuals(cells.assign(model="A", outcome="yes", given="", measure="proportion"))
    assert [(trace["type"], trace["y"]) for trace in figure["data"]] == [(kind, [0.1] * count)]
